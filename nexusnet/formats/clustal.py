"""Alignments in blocks of named lines: Clustal, and Stockholm."""

from __future__ import annotations

import re

from nexusnet.errors import InputError
from nexusnet.formats.cells import tidy
from nexusnet.formats.inputs import InputFile
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.sequences import Sequences
from nexusnet.nexus import Document


def read(file: InputFile, options: ReadOptions) -> Document:
    """A line may end in a count of residues. Lines that mark conservation are no sequences."""
    parts: dict[str, list[str]] = {}
    first_lines: dict[str, int] = {}
    in_block: set[str] = set()
    lines = list(enumerate(file.text(options.encoding).split("\n"), 1))
    heading = next(number for number, line in lines if line.strip())
    for number, line in lines[heading:]:
        if line.startswith("# STOCKHOLM"):
            raise InputError("a second alignment starts here; give each its own file", line=number)
        if not line.strip(" \t*:./"):
            in_block.clear()
        elif not line.startswith("#"):
            name, *letters = re.sub(r"\s\d+\s*$", "", line).split() or [line]
            if name in in_block:
                raise InputError(f"duplicate taxon '{name}'; give each its own name", line=number)
            in_block.add(name)
            first_lines.setdefault(name, number)
            parts.setdefault(name, []).extend(letters)
    if not parts:
        raise InputError("there are no sequences; check that the file is complete")
    texts = ["".join(letters).replace(".", "-") for letters in parts.values()]
    sequences = Sequences(list(map(tidy, parts)), texts, list(first_lines.values()))
    return Document.of(sequences.characters(file.name, options), source=file.name)
