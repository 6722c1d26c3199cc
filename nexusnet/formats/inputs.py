"""A file that is about to be read, whether it is on disk or piped in, and gzipped or not."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from nexusnet.errors import InputError
from nexusnet.files import GZIP_SIGNATURE, StrPath, as_input, decode

# Bytes. Past `_ALWAYS_UNPACKED`, a file may unpack to only `_MAX_GROWTH` times its packed size.
MAX_UNPACKED = 2**29
_ALWAYS_UNPACKED = 2**24
_MAX_GROWTH = 200


class InputFile:
    """Nothing is read until a reader asks, so the reader of a huge file can use `stream` alone."""

    def __init__(self, name: StrPath, data: bytes | None = None) -> None:
        """The file or folder at `name`, or else `data`, which messages call `name`."""
        self.name = os.fspath(name)
        self.path = as_input(name) if data is None else None
        self.is_folder = bool(self.path and self.path.is_dir())
        if self.path and not (self.is_folder or self.path.is_file()):
            data, self.path = self.path.read_bytes(), None  # a pipe can be read only once
        self._data = data or b""

    def beside(self, name: StrPath) -> InputFile:
        """A file that belongs with this one, by its name within the same folder."""
        if self.path is None:
            raise InputError(f"this needs the file '{name}' beside it; give its path, not a pipe")
        return InputFile(Path(self.path if self.is_folder else self.path.parent, name))

    def unzipped(self) -> InputFile:
        """The first file in this zip archive."""
        import zipfile

        try:
            archive = zipfile.ZipFile(io.BytesIO(self.content))
            member = archive.infolist()[0]
            check_unpacked_size(member.file_size, len(self.content), "unpack it yourself first")
            return InputFile(self.name, archive.read(member))
        except (zipfile.BadZipFile, IndexError, NotImplementedError):
            raise InputError("the zip data is damaged; get a new copy", self.name) from None

    @contextmanager
    def stream(self) -> Iterator[io.BufferedIOBase]:
        """The unpacked bytes, with no limit on their number."""
        with self.path.open("rb") if self.path else io.BytesIO(self._data) as raw:
            is_packed = raw.read(2) == GZIP_SIGNATURE
            raw.seek(0)
            if not is_packed:
                yield raw
                return
            import gzip
            import zlib

            try:
                yield gzip.GzipFile(fileobj=raw)
            except (gzip.BadGzipFile, EOFError, zlib.error):
                message = "the gzip data is cut short or damaged; get a new copy"
                raise InputError(message, self.name) from None

    @cached_property
    def head(self) -> bytes:
        """The first unpacked bytes, which are enough for a signature."""
        if self.is_folder:
            return b""
        with self.stream() as stream:
            return stream.read(2**16)

    @cached_property
    def start(self) -> str:
        """`head` as text for signatures. Any character beyond ASCII comes out wrong."""
        narrow = self.head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")  # without a BOM
        return re.sub("\r\n?", "\n", narrow.decode("ascii", "replace"))

    @cached_property
    def content(self) -> bytes:
        """All the unpacked bytes."""
        packed = self.path.stat().st_size if self.path else len(self._data)
        with self.stream() as stream:
            pieces = [stream.read(packed + 1)]
            while piece := stream.read(2**22):
                pieces.append(piece)
                check_unpacked_size(sum(map(len, pieces)), packed, "unpack it yourself first")
        return b"".join(pieces)

    def text(self, encoding: str | None) -> str:
        """The decoded content, with plain line ends. Empty and binary files are refused."""
        text = decode(self.content, self.name, encoding)[0].lstrip("\ufeff").rstrip("\x1a")
        if len(re.findall(r"[\x00-\x08\x0e-\x1a]", text[:2000])) > 2:
            raise InputError(
                "this is binary data, not text; save it as CSV, xlsx or NEXUS "
                "(for UTF-16 with no byte-order mark, use --encoding utf-16-le)"
            )
        if not text or text.isspace():
            raise InputError("the input is empty; check the step that made it")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def check_unpacked_size(size: int, packed: int, remedy: str) -> None:
    """A small file must not be able to fill the memory."""
    limit = min(max(_ALWAYS_UNPACKED, _MAX_GROWTH * packed), MAX_UNPACKED)
    if size > limit:
        raise InputError(f"this unpacks to more than {limit >> 20} MiB; {remedy}")
