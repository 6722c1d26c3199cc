"""Kernels: plain loops over arrays, run as Python for a small job and compiled for a large one.

Importing numba takes longer than a whole small analysis, so a kernel runs as ordinary Python unless
its job, whether one call or a loop of calls, takes more than LARGE_JOB steps. After the first large
job numba is loaded anyway, and every kernel with more than a moment's work runs compiled.

A kernel takes arrays and numbers by position, raises no error, and may call other kernels.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from functools import cache
from importlib.util import find_spec
from typing import Generic, ParamSpec, TypeVar, cast

from nexusnet.messages import note

P = ParamSpec("P")
R = TypeVar("R")

LARGE_JOB = 500_000
"""In steps. A step is one pass through an interpreted innermost loop: about 0.2 microseconds."""

# Less work than this, in a whole process, is not worth loading a kernel for, let alone compiling.
_MOMENT = 5_000

on_compile: Callable[[str], object] | None = None
"""Receives a message for the user, once in a process, when a kernel is not in the cache."""

_use_compiled = False
_lock = threading.Lock()


def expect(steps: float) -> None:
    """State the size of a whole job, so that a large one is compiled from the start."""
    global _use_compiled
    if steps > LARGE_JOB and _has_numba():
        _use_compiled = True


@cache
def _has_numba() -> bool:
    """Numba is not installed where it has no wheels, because pip would then need a compiler."""
    if not (found := find_spec("numba") is not None):
        note(
            "numba is not installed, so large jobs are very slow; "
            "on an Intel Mac, install nexusnet under Python 3.13 to get it"
        )
    return found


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
    """A function that runs either interpreted or compiled. Both must give the same bits."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.interpreted = function
        self._compiled: Callable[P, R] | None = None
        self._steps = 0.0

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        """Call this kernel from another. In a compiled caller, numba compiles this one too."""
        return self.interpreted(*args, **kwargs)

    def sized(self, steps: float) -> Callable[P, R]:
        """The form to call for about `steps` steps of work."""
        # A loop in the user's program cannot state its size, so the calls are added up.
        self._steps += steps
        if not _use_compiled:
            expect(self._steps)
        return self.compiled if _use_compiled and self._steps > _MOMENT else self.interpreted

    @property
    def compiled(self) -> Callable[P, R]:
        if self._compiled is None:
            from nexusnet.runtime.compiler import compile_kernel

            with _lock:
                self._compiled = self._compiled or compile_kernel(self.interpreted)
        return self._compiled


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """Declare a kernel. Call it from ordinary code as `name.sized(steps)(arguments)`."""
    return Kernel(function)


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
