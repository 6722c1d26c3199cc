"""Compile kernels with numba and keep them in its cache. Only `jit` imports this, and late."""

# Numba declares neither the types of its cache nor all of its options.
# mypy: disable-error-code="no-untyped-call, call-overload, attr-defined"

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from nexusnet.runtime import jit

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}


def _unsigned_range(start: int, stop: int) -> Iterable[int]:
    # A signed index might count from the end, and that test rules out vector instructions.
    return range(np.uint64(start), np.uint64(stop))


def _callees(function: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    used = {name: function.__globals__.get(name) for name in function.__code__.co_names}
    return {
        name: value.interpreted if isinstance(value, jit.Kernel) else _unsigned_range
        for name, value in used.items()
        if value is jit.lanes or value is jit.counted or isinstance(value, jit.Kernel)
    }


def _twin(function: Callable[..., Any]) -> FunctionType:
    """The same code, calling the compiled form of each kernel that it names."""
    linked = {name: _linkable(callee) for name, callee in _callees(function).items()}
    scope = function.__globals__ | linked
    return FunctionType(function.__code__, scope, argdefs=function.__defaults__)


@cache
def _linkable(function: Callable[..., Any]) -> object:
    return numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(_twin(function))


def _change_times(function: Callable[..., Any]) -> Iterator[float]:
    yield Path(function.__code__.co_filename).stat().st_mtime
    for callee in _callees(function).values():
        yield from _change_times(callee)


@cache
def _announce(outlook: str) -> None:
    if jit.on_compile:
        jit.on_compile(f"compiling for this computer, which takes some seconds; {outlook}")


class _Cache(FunctionCache):
    """Numba's cache, but quicker to load, and renewed when a kernel in another file changes."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._sources = frozenset(_change_times(function))
        super().__init__(function)

    def _index_key(self, sig: object, codegen: object) -> object:
        return super()._index_key(sig, codegen), self._sources

    def load_overload(self, sig: object, target_context: object) -> object:
        # The inherited method first readies the whole compiler, scipy.linalg included. That takes
        # longer than importing numba, and cached code needs only the runtime.
        rtsys.initialize(target_context)
        with suppress(OSError):
            if code := self._load_overload(sig, target_context):
                return code
        _announce("later runs will not need to")
        return None

    def save_overload(self, sig: object, data: object) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


def entry_point(function: F, allocates: bool) -> F:
    """The compiled form of a kernel, which releases the GIL."""
    dispatcher = numba.njit(nogil=True, _nrt=allocates, **_OPTIONS)(_twin(function))
    try:
        dispatcher._cache = _Cache(function)
    except RuntimeError:
        _announce("to keep the result for later runs, set NUMBA_CACHE_DIR to a writable folder")
    return cast(F, dispatcher)
