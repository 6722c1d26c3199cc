"""Kernels: plain loops over arrays that run compiled only when that pays.

Importing numba and loading cached code takes longer than a whole small analysis, so a process
runs kernels as ordinary Python until it has met more work than that is worth. Work is counted in
steps: passes through an interpreted innermost loop, of about 0.2 microseconds each.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Generic, ParamSpec, TypeVar, cast

P = ParamSpec("P")
R = TypeVar("R")

on_compile: Callable[[str], object] | None = None
"""Is given a message for the user, once in a process, when a kernel is not in the cache."""

short_lived = False
"""Set by a process that ends with its job, and so has less to gain from compiled code."""

# The steps interpreted before the change to compiled code: by a program that may go on to repeat
# its job, which is also the most for any one call, and by a short-lived one.
_PATIENCE, _PATIENCE_TO_LOAD, _PATIENCE_TO_COMPILE = 300_000, 750_000, 20_000_000
_steps = 0.0
_compiling = threading.Lock()


def counted(start: int, stop: int) -> Iterable[int]:
    """`range` with bounds of at least 0. Compiled, its index is unsigned, and so quicker."""
    return range(start, stop)


def lanes(start: int, stop: int) -> Iterable[int]:
    """`counted` for an innermost loop whose passes are independent.

    Compiled, it can use vector instructions. Interpreted, it makes a single pass with a slice
    for its index, so the body may not branch, and may use the index only as a whole subscript.
    """
    return (cast(int, slice(start, stop)),)


class Kernel(Generic[P, R]):
    """One source for both ways of running. Both must give the same bits."""

    def __init__(self, function: Callable[P, R], *, allocates: bool = True) -> None:
        self.interpreted, self._allocates = function, allocates
        self._compiled: Callable[P, R] | None = None

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        """The call from another kernel, which runs the way its caller does."""
        return self.interpreted(*args, **kwargs)

    def sized(self, steps: float) -> Callable[P, R]:
        """The quicker form for a job of about `steps` steps."""
        global _steps
        _steps += steps
        if _steps > _PATIENCE_TO_COMPILE or (_steps > _PATIENCE and not self._can_wait(steps)):
            _steps = float("inf")
            return self._compiled or self.compiled
        return self.interpreted

    def _can_wait(self, steps: float) -> bool:
        if not short_lived or steps > _PATIENCE:
            return False
        return _steps < _PATIENCE_TO_LOAD or not _cached(self.interpreted.__code__.co_filename)

    @property
    def compiled(self) -> Callable[P, R]:
        from nexusnet.runtime.compiler import entry_point

        with _compiling:
            self._compiled = self._compiled or entry_point(self.interpreted, self._allocates)
        return self._compiled


@cache
def _cached(source: str) -> bool:
    """Whether numba has kept code from a source file. This guess must not import numba."""
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or Path(source).with_name("__pycache__"))
    return any(folder.rglob(f"{Path(source).stem}.*.nbi"))


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """Declare a kernel. Call it from ordinary code as `name.sized(steps)(arguments)`."""
    return Kernel(function)


def in_place_kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """A kernel that makes no array, nor do those it calls. It is spared counting references."""
    return Kernel(function, allocates=False)


def interruptible(job: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
    """Run one long compiled call in a thread, so that Ctrl-C need not wait for it to return."""
    from concurrent.futures import Future, wait

    outcome: Future[R] = Future()

    def run() -> None:
        try:
            outcome.set_result(job(*args, **kwargs))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not outcome.done():
        wait([outcome], timeout=0.1)  # Windows does not interrupt an endless wait
    return outcome.result()
