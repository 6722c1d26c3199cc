"""The standard streams, made to deliver every byte or to fail."""

from __future__ import annotations

import errno
import io
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class _Output(io.FileIO):
    """Fails only once, because Python would try the unwritten bytes again on its way out."""

    failed = False

    def write(self, data: ReadableBuffer, /) -> int:
        try:
            return len(memoryview(data)) if self.failed else super().write(data)
        except OSError as error:
            self.failed = True
            if error.errno == errno.EINVAL and os.name == "nt":  # its word for a closed pipe
                raise BrokenPipeError(errno.EPIPE, "the pipe is closed") from None
            raise


def prepare() -> None:
    """Call this before any file is opened, which could take the number of a closed stream."""
    # Each stand-in for a closed stream gives no input, takes no result, or drops the messages.
    for name, flags, mode in (
        ("stdin", os.O_RDONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_WRONLY, "w"),
    ):
        if getattr(sys, name) is None:
            os.set_inheritable(number := os.open(os.devnull, flags), True)
            setattr(sys, name, os.fdopen(number, mode, encoding="utf-8"))
            setattr(sys, f"__{name}__", getattr(sys, name))
    if not sys.stdout.isatty():
        # Under PYTHONUNBUFFERED a short write goes unnoticed. A buffer writes the rest, or fails.
        buffer = io.BufferedWriter(_Output(sys.stdout.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(buffer, sys.stdout.encoding)
    # A console that cannot show a label gets an escape in its place.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
