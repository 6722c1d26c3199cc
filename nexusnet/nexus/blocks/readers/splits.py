"""Reading the Cycle, SPLITS and st_Bootstrap blocks."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from lark import Token

from nexusnet.errors import InputError
from nexusnet.model import Bootstrap, Cycle, Splits
from nexusnet.model.arrays import Bytes, Floats, Ints
from nexusnet.model.splits import Compatibility
from nexusnet.nexus.blocks.readers.base import BlockReader, Placed, first_word
from nexusnet.nexus.blocks.writers.splits import CELLS_PER_CHUNK, DASHES, NO_LABEL
from nexusnet.nexus.notes import BOOTSTRAP, expect
from nexusnet.nexus.syntax.numbers import parse_integer, parse_number, plain_floats, plain_naturals
from nexusnet.nexus.syntax.parser import at
from nexusnet.nexus.syntax.text import shown

MAX_MEMBERSHIPS = 2_000_000_000
"""Splits times taxa."""

_COMPATIBILITIES: dict[str, Compatibility] = {
    "cyclic": "cyclic",
    "weakly": "weakly compatible",
    "non": "non compatible",
    "incompatible": "non compatible",
    "compatible": "compatible",
}


class CycleReader(BlockReader):
    def value(self) -> Cycle | None:
        self.check_count("ntax", len(self.index), "taxa")
        return _cycle(self)


def _cycle(reader: BlockReader) -> Cycle | None:
    with reader.checking(reader.block.need("cycle").start):
        numbers = map(parse_integer, " ".join(reader.need("cycle")).split())
        return Cycle(reader.index.taxa, np.array(list(numbers)) - 1)
    return None


class SplitRow(NamedTuple):
    offset: int
    fields: tuple[str, ...]
    """The fields before `numbers`. An interval is spelt '(low,high'."""
    numbers: str
    """The taxon numbers, and any fields before them that only FORMAT can tell from them."""


def _plain_rows(pieces: Iterator[Placed]) -> Iterator[SplitRow]:
    """The rows of PLAIN_SPLITS, from the pieces between its commas."""
    for offset, text in pieces:
        fields: tuple[str, ...] = (first_word(text),) if text[0] == "'" else ()
        numbers = text[len(fields[0]) :] if fields else text
        if "(" in numbers:  # the comma was that of an interval
            before, _, low = numbers.partition("(")
            high, _, numbers = next(pieces)[1].partition(")")
            fields += (*before.split(), f"({low},{high}")
        yield SplitRow(offset, fields, numbers.partition("|")[0])


class SplitMatrixReader(BlockReader):
    """Reads the matrix, which SPLITS and st_Bootstrap share."""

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
        first = next(child for child in children if isinstance(child, Token))
        return SplitRow(at(first), tuple(fields), " ".join(numbers))

    def split_matrix(self, children: list[SplitRow | Token]) -> list[SplitRow]:
        rows = []
        for child in children:
            if isinstance(child, SplitRow):
                rows.append(child)
            else:
                rows += _plain_rows(self.cut_at_commas(child))
        return rows

    def columns(self, names: list[str]) -> tuple[dict[str, list[str]], Bytes]:
        """The words of each of the named fields, and the sides in the form of `Splits.bits`."""
        rows, table = self.get("matrix"), []
        if rows:  # SplitsTree4 writes ntax=0 when a filter leaves no split
            self.check_count("ntax", len(self.index), "taxa")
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

    def field(self, name: str, words: list[str]) -> Floats:
        """The numbers in one column."""
        numbers = np.zeros((len(words), 2) if name == "interval" else len(words))
        text = " ".join(words)
        plain = plain_floats(text.replace("(", "").replace(",", " ") if numbers.ndim > 1 else text)
        if plain is not None and plain.size == numbers.size:
            return plain.reshape(numbers.shape)
        for row, word in enumerate(words):
            try:
                numbers[row] = _bounds(word) if name == "interval" else parse_number(word)
                if name == "weight" and not abs(numbers[row]) < np.inf:
                    raise InputError(f"found {shown(word)}; a weight must be a finite number")
            except InputError as error:
                self.fault(self.file.error(error.message, self.need("matrix")[row].offset))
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
        cells = []
        for row in chunk:
            with self.checking(rows[row].offset):
                for taxon in map(parse_integer, sides[row].split()):
                    if not 1 <= taxon <= size:
                        message = f"split {row + 1} lists taxon {taxon}; expected 1 to {size}"
                        raise InputError(message)
                    cells.append(taxon + (row - chunk.start) * (size + 1))
        return np.array(cells, np.int64)


def _bounds(interval: str) -> tuple[float, float]:
    low, _, high = interval.removeprefix("(").partition(",")
    return (parse_number(low), parse_number(high)) if low else (np.nan, np.nan)


class SplitsReader(SplitMatrixReader):
    def value(self) -> Splits | None:
        settings, properties = self.settings("format"), self.settings("properties")
        fields = ("label", "weight", "confidence", "interval")
        cycle = _cycle(self) if self.block.find("cycle") else None
        words, bits = self.columns([f for f in fields if settings.flag(f"{f}s", f == "weight")])
        labels = list(map(self.text, self.get("splitslabels", words.pop("label", ()))))
        numbers = {name: self.field(name, column) for name, column in words.items()}
        if self.faults:
            return None
        fit = properties.number("fit")
        if fit is not None and not -1 <= fit <= 100:
            self.quirk(f"fit={properties['fit']}")
        return Splits(
            self.index.taxa,
            bits,
            numbers.get("weight", np.ones(len(bits))),
            cycle,
            numbers.get("confidence"),
            numbers.get("interval"),
            tuple("" if label == NO_LABEL else label for label in labels) if labels else None,
            fit if fit is not None and 0 <= fit < np.inf else None,
            "leastsquares" in properties,
            next((name for key, name in _COMPATIBILITIES.items() if key in properties), None),
        )


class BootstrapReader(SplitMatrixReader):
    def resampling(self, tokens: list[Token]) -> int:
        """The number, or 0 for a length that is the same as that of the characters."""
        return 0 if tokens[1].lower() == "same" else parse_integer(tokens[1])

    def value(self) -> Bootstrap | None:
        matrix, rows = self.block.need("matrix"), self.need("matrix")
        words, bits = self.columns(["label"] * self.settings("format").flag("labels") + ["percent"])
        percentages = self.field("percent", words["percent"]).tolist()
        if self.faults:
            return None
        # Moving the decimal point is exact, which dividing by 100 is not.
        shares = [
            float(f"{word}e-2") if word.replace(".", "", 1).isdecimal() else percentage / 100
            for word, percentage in zip(words["percent"], percentages, strict=True)
        ]
        note = self.block.notes.get(BOOTSTRAP, {})
        dashes = self.file.text.find(DASHES[:5], matrix.start, matrix.end)
        characters = self.counts.count("nchar") or 0
        return Bootstrap(
            Splits(self.index.taxa, bits, np.zeros(len(bits)), confidences=np.array(shares)),
            shown=len(bits) if dashes < 0 else bisect(rows, dashes, key=lambda row: row.offset),
            replicates=self.get("runs", 0),
            characters=characters,
            length=self.get("length") or characters,
            seed=expect(note["seed"], int) if "seed" in note else self.get("seed") or None,
        )
