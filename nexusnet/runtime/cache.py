"""A checksum that says whether numba's cached code for a kernel can be trusted.

Numba does not notice when a kernel calls one in another file that has changed. It also loads cache
files unchecked, and damaged machine code can crash the process. One checksum over the sources and
the cache files guards against both.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from nexusnet import __version__


class CachedCode:
    """The files that numba keeps in `folder` for one function, which was built from `sources`."""

    def __init__(self, folder: Path, function: Callable[..., Any], sources: Iterable[Path]) -> None:
        self._folder = folder
        self._name = f"{Path(function.__code__.co_filename).stem}.{function.__name__}"
        self._record = folder / f"{self._name}.sha256"
        self._sources = b"".join([__version__.encode(), *map(Path.read_bytes, sources)])

    def is_intact(self) -> bool:
        """Whether the sources and the cache files are as they were at the last `record`."""
        try:
            return self._record.read_bytes() == self._checksum()
        except OSError:
            return False

    def record(self) -> None:
        with suppress(OSError):  # without a record, the next process simply compiles again
            self._record.write_bytes(self._checksum())

    def remove(self) -> None:
        for path in self._files():
            path.unlink(missing_ok=True)

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob(f"{self._name}-*.nb[ic]"))

    def _checksum(self) -> bytes:
        contents = b"".join([self._sources, *map(Path.read_bytes, self._files())])
        return hashlib.sha256(contents).hexdigest().encode()
