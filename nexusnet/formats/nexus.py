"""NEXUS as one of the formats. The package `nexusnet.nexus` does the work."""

from __future__ import annotations

from typing import get_args

from nexusnet.errors import InputError
from nexusnet.formats.inputs import InputFile
from nexusnet.formats.options import Alphabet, ReadOptions
from nexusnet.nexus import Document, parse


def read(file: InputFile, options: ReadOptions) -> Document:
    """Flags that serve several files, such as those of `diff`, are not meant to overrule NEXUS."""
    own = ReadOptions() if options.shared else options
    if own.datatype not in (None, *get_args(Alphabet)):
        raise InputError(f"--datatype {own.datatype} applies only to tables; leave it out")
    marks = own.missing_marks
    return parse(
        file.content, file.name, options.encoding, datatype=own.datatype, missing_marks=marks
    )
