"""The lines of a matrix of characters or distances."""

from __future__ import annotations

from typing import NamedTuple

from nexusnet.nexus.blocks.readers.base import BlockReader


class MatrixRow(NamedTuple):
    """A label, or '', and the text after it, each with its offset."""

    offset: int
    label: str
    start: int
    text: str


class Line(NamedTuple):
    """A line as the grammar gives it. Only FORMAT tells whether the first word is a label."""

    offset: int
    first_word: str
    rest: str

    def as_row(self, reader: BlockReader, labelled: bool) -> MatrixRow:
        offset, word, rest = self
        if labelled:
            return MatrixRow(offset, reader.label(word), offset + len(word), rest)
        return MatrixRow(offset, "", offset, word + rest)
