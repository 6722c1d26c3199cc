"""Anything that a user hands over, as a Document; and a Document back to a file."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from nexusnet import nexus
from nexusnet.errors import located
from nexusnet.files import StrPath, write_atomically
from nexusnet.formats.options import ReadOptions
from nexusnet.model import Distances, Tree, Trees, Value
from nexusnet.nexus import Document

DocumentLike = Document | StrPath | Value | Tree | ArrayLike
Source = DocumentLike


def read(path: StrPath, **options: Any) -> Document:
    """Read NEXUS, a spreadsheet, a word list, PHYLIP, FASTA or Newick; the content decides.

    `options` are the fields of `formats.options.ReadOptions`, such as `encoding`. Every block is
    checked here, so that bad input raises InputError at once.
    """
    return read_path(path, ReadOptions(**options)).validated()


def write(document: DocumentLike, path: StrPath, *, encoding: str | None = None) -> None:
    """Write NEXUS, atomically. What was read and not changed keeps its bytes."""
    write_atomically(path, as_document(document).to_bytes(encoding))


def read_path(path: StrPath, options: ReadOptions) -> Document:
    name = os.fspath(path)
    if Path(path).is_dir():
        from nexusnet.formats.reading import load_folder

        return Document.of(*load_folder(name, options), source=name)
    return read_bytes(Path(path).read_bytes(), name, options)


def read_bytes(data: bytes, source: str, options: ReadOptions) -> Document:
    with located(source):
        if not nexus.is_nexus(data):
            from nexusnet.formats.reading import load, unpack

            data = unpack(data, source)
            if not nexus.is_nexus(data):
                return Document.of(*load(data, source, options), source=source)
        return nexus.parse(data, source, options.encoding)


def as_document(source: DocumentLike) -> Document:
    if isinstance(source, Document):
        return source
    if isinstance(source, str | os.PathLike):
        return read_path(source, ReadOptions())
    if isinstance(source, Tree):
        return Document.of(Trees(source.taxa, (source,)))
    if isinstance(source, Value):
        return Document.of(source)
    if hasattr(source, "columns"):
        from nexusnet.formats.frames import from_frame

        return Document.of(from_frame(source))
    return Document.of(Distances.of(source))
