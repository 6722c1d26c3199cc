"""Where the files of a rerun are worked on: local processes, or a Dask cluster."""

from __future__ import annotations

import multiprocessing
import os
import queue
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from nexusnet.archive.entry import Outcome, Settings
from nexusnet.errors import InputError, needs_extra
from nexusnet.runtime import process

Submit = Callable[[str, bytes], "Future[Outcome]"]


def _work(path: str, data: bytes, settings: Settings) -> Outcome:
    from nexusnet.archive.job import rerun_file  # only workers pay for the imports

    return rerun_file(path, data, settings)


def _start_worker(setup: Callable[[], None]) -> None:
    setup()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Workers inherit this, and so print no traceback if interrupted while they start."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


@contextmanager
def local_workers(settings: Settings, jobs: int, seconds: float) -> Iterator[tuple[Submit, int]]:
    """A way to submit files, and how many to keep in hand. A worker past its time is killed."""
    from pebble import ProcessPool

    def submit(path: str, data: bytes) -> Future[Outcome]:
        return pool.schedule(_work, [path, data, settings], timeout=seconds)

    spawn = multiprocessing.get_context("spawn")
    pool = ProcessPool(
        jobs, initializer=_start_worker, initargs=[process.worker_setup()], context=spawn
    )
    try:
        with _deaf_to_ctrl_c():
            _ = pool.active  # asking starts the workers
        yield submit, 16 * jobs
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()


def _work_within(seconds: float, settings: Settings, path: str, data: bytes) -> Outcome:
    """A cluster's workers are not ours to kill, so late work is abandoned in its thread."""
    from pebble.concurrent import thread

    outcome: Outcome = thread(_work)(path, data, settings).result(seconds)
    return outcome


@contextmanager
def cluster_workers(
    settings: Settings, address: str, seconds: float
) -> Iterator[tuple[Submit, int]]:
    """As `local_workers`, on a Dask cluster. Files travel as bytes, so it needs no shared disk."""
    with needs_extra("cluster", "running on a cluster"):
        from distributed import Client
    try:
        client: Any = Client(address, timeout=20, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at '{address}': {error}") from None
    with client:
        executor = client.get_executor(pure=False)
        submit = partial(executor.submit, partial(_work_within, seconds, settings))
        yield submit, 4 * max(sum(client.nthreads().values()), 1)


def outcomes(
    files: Iterable[tuple[str, bytes]], submit: Submit, in_hand: int, seconds: float
) -> Iterator[Outcome]:
    """Outcomes as they come, with only a few files in memory. No file's fate stops the others."""
    done: queue.SimpleQueue[Future[Outcome]] = queue.SimpleQueue()
    pending: dict[Future[Outcome], str] = {}

    def next_outcome() -> Outcome:
        future = None
        while future is None:
            with suppress(queue.Empty):
                future = done.get(timeout=0.2)  # Windows does not interrupt an endless wait
        path = pending.pop(future)
        try:
            return future.result()
        except TimeoutError:
            return Outcome.unsettled(path, f"stopped after {seconds:g} s; raise --time-limit")
        except Exception as error:
            return Outcome.unsettled(path, f"the worker failed: {type(error).__name__}: {error}")

    for path, data in files:
        future = submit(path, data)
        pending[future] = path
        future.add_done_callback(done.put)
        while len(pending) >= in_hand or not done.empty():
            yield next_outcome()
    while pending:
        yield next_outcome()
