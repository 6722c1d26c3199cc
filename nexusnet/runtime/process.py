"""Settings for a process that ends with its job. Most jobs take less time than starting does."""

from __future__ import annotations

import atexit
import gc
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from nexusnet.runtime import jit

_BLAS_THREADS = "OPENBLAS_NUM_THREADS"
_held_back = False


def prepare(tell: Callable[[str], object]) -> None:
    """Set up a command's process. Call this before numpy is imported."""
    global _held_back
    jit.on_compile, jit.short_lived = tell, True
    # Imports make many objects and no garbage, and the last collection would only delay the exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    if _held_back := not {_BLAS_THREADS, "OMP_NUM_THREADS"} & os.environ.keys():
        os.environ[_BLAS_THREADS] = "1"  # starting its threads can outlast a small job


def use_all_cores() -> None:
    """Give linear algebra its threads back, for a job that is large enough to gain."""
    if _held_back:
        from threadpoolctl import threadpool_limits

        os.environ.pop(_BLAS_THREADS, None)
        threadpool_limits(os.cpu_count(), "blas")


def worker_setup() -> Callable[[], None]:
    """A function for each worker process to call before it imports numpy."""
    return partial(_prepare_worker, jit.on_compile)


def _prepare_worker(tell: Callable[[str], object] | None) -> None:
    jit.on_compile, jit.short_lived = tell, True
    for library in ("OPENBLAS", "OMP", "MKL"):  # the workers already fill the cores
        os.environ[f"{library}_NUM_THREADS"] = "1"
    gc.set_threshold(200_000)


def core_count(jobs: int | None = None) -> int:
    """The number of cores to use: as many as the user asked for, or else all."""
    return jobs or os.cpu_count() or 1


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """For work that builds many lasting objects, which the collector would visit over and over."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
