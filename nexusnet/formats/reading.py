"""Reading a file of any format."""

from __future__ import annotations

from nexusnet.errors import located
from nexusnet.formats.inputs import InputFile
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.registry import format_of, function
from nexusnet.nexus import Document


def read_file(file: InputFile, options: ReadOptions) -> Document:
    """What a file holds. Its content decides the format."""
    with located(file.name):
        row = format_of(file)
        options.check_use(row.options, f"a {row.name.upper()} file")
        document: Document = function(row.reader)(file, options)
        return document
