"""Anything that a user hands over, as a Document; and a Document back to a file."""

from __future__ import annotations

import os
from typing import Any

from numpy.typing import ArrayLike

from nexusnet.files import StrPath, write_atomically
from nexusnet.formats.inputs import InputFile
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.reading import read_file
from nexusnet.model import Distances, Tree, Trees, Value
from nexusnet.nexus import Document

DocumentLike = Document | StrPath | Value | Tree | ArrayLike


def read(path: StrPath, **options: Any) -> Document:
    """Read NEXUS, a spreadsheet, a word list, PHYLIP, FASTA or Newick; the content decides.

    `options` are the fields of `formats.options.ReadOptions`, such as `encoding`. Every block is
    checked here, so that bad input raises InputError at once.
    """
    return as_document(path, ReadOptions.of(options)).validated()


def write(document: DocumentLike, path: StrPath, *, encoding: str | None = None) -> None:
    """Write the format that the name promises, or else NEXUS. The file is written whole or not.

    In NEXUS, what was read and not changed keeps its bytes.
    """
    from nexusnet.pipeline.convert import output_bytes

    write_atomically(path, output_bytes(as_document(document), path, encoding=encoding))


def read_path(path: StrPath, options: ReadOptions) -> Document:
    return read_file(InputFile(path), options)


def read_bytes(data: bytes, source: str, options: ReadOptions) -> Document:
    return read_file(InputFile(source, data), options)


def as_document(source: DocumentLike, options: ReadOptions | None = None) -> Document:
    """`options` say how to read a file or a DataFrame."""
    if isinstance(source, Document):
        return source
    if isinstance(source, str | os.PathLike):
        return read_path(source, options or ReadOptions())
    if isinstance(source, Tree):
        return Document.of(Trees(source.taxa, (source,)))
    if isinstance(source, Value):
        return Document.of(source)
    if hasattr(source, "columns"):
        from nexusnet.formats.frames import read_frame

        return Document.of(read_frame(source, options or ReadOptions()))
    return Document.of(Distances.of(source))
