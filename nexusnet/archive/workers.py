"""Where the files of a rerun are worked on: local processes, or a Dask cluster."""

from __future__ import annotations

import multiprocessing
import os
import queue
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from time import monotonic
from typing import Any, NamedTuple

from nexusnet.archive.entry import Outcome, Settings
from nexusnet.errors import InputError, needs_extra
from nexusnet.messages import note
from nexusnet.runtime import jit, process

_STEPS_PER_FILE = 25_000
"""What the kernels do for a typical file, which tells a worker whether compiled code will pay."""


class Resources(NamedTuple):
    """The options that decide where and for how long files are worked on."""

    jobs: int | None
    seconds: float
    scheduler: str | None


class Pool(NamedTuple):
    submit: Callable[[str, bytes], Future[Outcome]]
    in_hand: int
    """How many files to have submitted at a time."""
    while_waiting: Callable[[], None] = lambda: None


def started(settings: Settings, resources: Resources, files: int) -> AbstractContextManager[Pool]:
    """Workers for this many files."""
    if resources.scheduler:
        return _cluster_workers(settings, resources.scheduler, resources.seconds)
    jobs = min(process.core_count(resources.jobs), files)
    return _local_workers(settings, jobs, files // jobs, resources.seconds)


def _work(path: str, data: bytes, settings: Settings) -> Outcome:
    from nexusnet.archive.job import rerun_file  # only workers pay for the imports

    outcome = rerun_file(path, data, settings)
    process.collect_new_garbage()
    return outcome


def _start_worker(setup: Callable[[], None], files: int) -> None:
    setup()
    jit.expect(files * _STEPS_PER_FILE)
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
def _local_workers(
    settings: Settings, jobs: int, files_each: int, seconds: float
) -> Iterator[Pool]:
    """Processes on this computer. One that is past its time is killed."""
    from pebble import CONSTS, ProcessPool

    def submit(path: str, data: bytes) -> Future[Outcome]:
        return pool.schedule(_work, [path, data, settings], timeout=seconds)

    spawn = multiprocessing.get_context("spawn")
    CONSTS.sleep_unit = 0.02  # stopping the pool waits for threads that sleep this long
    setup = [process.worker_setup(), files_each]
    pool = ProcessPool(jobs, initializer=_start_worker, initargs=setup, context=spawn)
    try:
        with _deaf_to_ctrl_c():
            _ = pool.active  # asking starts the workers
        yield Pool(submit, 16 * jobs)
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()


def _work_within(seconds: float, settings: Settings, path: str, data: bytes) -> Outcome:
    """A cluster's workers are not ours to kill, so late work is abandoned in its thread."""
    from pebble.concurrent import thread

    outcome: Outcome = thread(_work)(path, data, settings).result(seconds)
    return outcome


@contextmanager
def _cluster_workers(settings: Settings, address: str, seconds: float) -> Iterator[Pool]:
    """The workers of a Dask cluster. Files travel as bytes, so it needs no shared disk."""
    with needs_extra("cluster", "running on a cluster"):
        from distributed import Client
    try:
        client: Any = Client(address, timeout=20, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at '{address}': {error}") from None
    empty_since: float | None = None

    def wait_for_workers() -> None:
        """Some clusters start workers only once they have work, so having none is no error yet."""
        nonlocal empty_since
        if client.nthreads():
            empty_since = None
        elif empty_since is None:
            empty_since = monotonic()
            note(
                f"the scheduler at {address} has no workers; waiting up to {seconds:g} s for one. "
                f"Start one with: dask worker {address}"
            )
        elif monotonic() - empty_since > seconds:
            raise InputError(
                f"the scheduler at {address} has had no workers for {seconds:g} s; start some "
                "and run again, or leave out --scheduler to work on this computer"
            )

    with client:
        executor = client.get_executor(pure=False)
        submit = partial(executor.submit, partial(_work_within, seconds, settings))
        yield Pool(submit, 4 * max(sum(client.nthreads().values()), 1), wait_for_workers)


def outcomes(files: Iterable[tuple[str, bytes]], pool: Pool, seconds: float) -> Iterator[Outcome]:
    """Outcomes as they come, with only a few files in memory. No file's fate stops the others."""
    done: queue.SimpleQueue[Future[Outcome]] = queue.SimpleQueue()
    pending: dict[Future[Outcome], str] = {}

    def next_outcome() -> Outcome:
        future = None
        while future is None:
            try:
                future = done.get(timeout=0.5)  # Windows does not interrupt an endless wait
            except queue.Empty:
                pool.while_waiting()
        path = pending.pop(future)
        try:
            return future.result()
        except TimeoutError:
            return Outcome.unsettled(path, f"stopped after {seconds:g} s; raise --time-limit")
        except Exception as error:
            return Outcome.unsettled(path, f"the worker failed: {type(error).__name__}: {error}")

    for path, data in files:
        future = pool.submit(path, data)
        pending[future] = path
        future.add_done_callback(done.put)
        while len(pending) >= pool.in_hand or not done.empty():
            yield next_outcome()
    while pending:
        yield next_outcome()
