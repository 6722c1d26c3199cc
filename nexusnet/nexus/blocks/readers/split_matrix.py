"""Reading the matrix of splits that SPLITS and st_Bootstrap share."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from lark import Token

from nexusnet.errors import InputError
from nexusnet.model.arrays import Bytes, Floats, Ints
from nexusnet.nexus.blocks.readers.base import BlockReader, cut_at_commas
from nexusnet.nexus.blocks.writers.splits import CELLS_PER_CHUNK
from nexusnet.nexus.syntax.numbers import integers, parse_number, plain_naturals
from nexusnet.nexus.syntax.parser import at
from nexusnet.nexus.syntax.text import shown

MAX_MEMBERSHIPS = 2_000_000_000
"""Splits times taxa."""


class SplitRow(NamedTuple):
    offset: int
    fields: tuple[str, ...]
    """The fields before `numbers`. An interval is spelt '(low,high'."""
    numbers: str
    """The taxon numbers, and any fields before them that only FORMAT can tell from them."""
    end: int


class SplitMatrixReader(BlockReader):
    def interval(self, bounds: list[Token]) -> str:
        return "(" + ",".join(bounds)

    def other_side(self, _: object) -> None:
        return None

    def split(self, children: list[Any]) -> SplitRow:
        fields: list[str] = []
        numbers: list[Token] = []
        for child in filter(None, children):
            if isinstance(child, Token) and child.type != "SPLIT_LABEL":
                numbers.append(child)
            else:
                fields += [*" ".join(numbers).split(), child]
                numbers = []
        start, text = self.span(numbers)
        offset = at(children[0]) if isinstance(children[0], Token) else start
        return SplitRow(offset, tuple(fields), text, start + len(text))

    def split_matrix(self, children: list[SplitRow | Token]) -> list[SplitRow]:
        rows = []
        for child in children:
            if isinstance(child, SplitRow):
                rows.append(child)
            else:
                rows += [SplitRow(i, (), text, i + len(text)) for i, text in cut_at_commas(child)]
        return rows

    def columns(self, rows: list[SplitRow], names: list[str]) -> tuple[dict[str, list[str]], Bytes]:
        """The words of each of the named fields, and the sides in the form of `Splits.bits`."""
        table = []
        for row in rows:
            lacking = len(names) - len(row.fields)
            words = [*row.fields, *row.numbers.split(None, max(lacking, 0)), ""]
            if lacking < 0 or len(words) <= len(names) or ("interval" in names and lacking):
                expected = ", ".join([*names, "taxon numbers"])
                message = f"this split does not fit FORMAT; expected {expected}"
                raise self.file.error(message, row.offset)
            table.append(words)
        self.check_count("nsplits", len(rows), "splits")
        fields = {name: [words[column] for words in table] for column, name in enumerate(names)}
        return fields, self._bits(rows, [words[len(names)] for words in table])

    def field(self, rows: list[SplitRow], name: str, words: list[str]) -> Floats:
        """The numbers in one column."""
        numbers = np.zeros((len(words), 2) if name == "interval" else len(words))
        for row, word in enumerate(words):
            try:
                numbers[row] = _bounds(word) if name == "interval" else parse_number(word)
                if name == "weight" and not abs(numbers[row]) < np.inf:
                    raise InputError(f"found {shown(word)}; a weight must be a finite number")
            except InputError as error:
                self.fault(self.file.error(error.message, rows[row].offset))
        if "(" in words or "NA" in words:
            self.quirk(f"a split without its {name}")
        return numbers

    def _bits(self, rows: list[SplitRow], sides: list[str]) -> Bytes:
        size = len(self.index)
        if len(rows) * size > MAX_MEMBERSHIPS:
            raise InputError(f"splits times taxa exceeds the limit of {MAX_MEMBERSHIPS:,}")
        bits = np.zeros((len(rows), (size + 7) // 8), np.uint8)
        step = CELLS_PER_CHUNK // size
        for first in range(0, len(rows), step):
            chunk = range(first, min(first + step, len(rows)))
            marked = np.zeros((len(chunk), size + 1), np.bool_)
            marked.ravel()[self._cells(rows, sides, chunk)] = True
            bits[first : chunk.stop] = np.packbits(marked[:, 1:] ^ marked[:, 1:2], axis=1)
        for row in () if self.faults else np.flatnonzero(~bits.any(axis=1)):
            message = f"split {row + 1} has an empty side; both sides need a taxon"
            self.fault(self.file.error(message, rows[row].offset))
        return bits

    def _cells(self, rows: list[SplitRow], sides: list[str], chunk: range) -> Ints:
        """The listed taxa, as flat indices into a table of these rows by taxon numbers."""
        size = len(self.index)
        # No taxon has the number 0, so it can mark where each row ends.
        listed = plain_naturals(" 0 ".join(sides[chunk.start : chunk.stop]))
        if listed is not None and listed.max(initial=0) <= size:
            breaks = np.flatnonzero(listed == 0)
            if len(breaks) == len(chunk) - 1:
                lengths = np.diff(breaks, prepend=0, append=len(listed))
                return np.repeat(np.arange(len(chunk)) * (size + 1), lengths) + listed
        cells = [np.zeros(0, np.int64)]
        for row in chunk:
            with self.checking(rows[row].offset):
                taxa = integers(self.file, sides[row], rows[row].end - len(sides[row]))
                for taxon in taxa[(taxa < 1) | (taxa > size)][:1]:
                    raise InputError(f"split {row + 1} lists taxon {taxon}; expected 1 to {size}")
                cells.append(taxa + (row - chunk.start) * (size + 1))
        return np.concatenate(cells)


def _bounds(interval: str) -> tuple[float, float]:
    low, _, high = interval.removeprefix("(").partition(",")
    return (parse_number(low), parse_number(high)) if low else (np.nan, np.nan)
