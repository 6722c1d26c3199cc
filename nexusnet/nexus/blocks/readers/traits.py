"""Reading the TRAITS block of SplitsTree4 and PopART."""

from __future__ import annotations

from collections.abc import Callable

from lark import Token

from nexusnet.model import Traits
from nexusnet.nexus.blocks.readers.base import BlockReader
from nexusnet.nexus.syntax.parser import at


class TraitsReader(BlockReader):
    def value(self) -> Traits | None:
        settings, index = self.settings("format"), self.index
        names = _words(tokens := self.need("traitlabels"))
        by_line = self._joined(tokens, lambda gap: "\n" in gap or "\r" in gap)
        if len(names) != self.counts.count("ntraits") == len(by_line):
            names = by_line
        self.check_count("ntraits", len(names), "trait labels")
        rows = self.need("matrix")
        offsets = [at(row[0]) for row in rows]
        order: list[int | None] = list(range(len(index)))
        if settings.flag("labels", True):
            # A label without quotes may hold commas, so it ends only at a space.
            labels = [self._joined(row, bool)[0] for row in rows]
            order = self.taxa_of_rows(list(zip(offsets, map(self.label, labels), strict=True)))
            for row, offset, label in zip(rows, offsets, labels, strict=True):
                row[:] = [token for token in row if at(token) >= offset + len(label)]
        elif len(rows) != len(index):
            raise self.block.error(f"found {len(rows)} rows of traits for {len(index)} taxa")
        missing = settings.get("missing", "?")
        separator = "," if settings.get("separator", "").lower() == "comma" else "\t"
        table: list[list[str | None]] = [[None] * len(names)] * len(index)
        for taxon, offset, row in zip(order, offsets, rows, strict=True):
            cells = self._joined([t for t in row if t != separator], lambda gap: separator in gap)
            if len(cells) != len(names) == len(_words(row)):
                cells = _words(row)
            if len(cells) != len(names):
                message = f"this row has {len(cells)} traits; expected {len(names)}"
                self.fault(self.file.error(message, offset))
            elif taxon is not None:
                table[taxon] = [None if cell == missing else self.text(cell) for cell in cells]
        values = dict(zip(map(self.text, names), zip(*table, strict=True), strict=True))
        if len(values) < len(names):
            raise self.error("a trait label occurs twice; give each trait its own", "traitlabels")
        return Traits(index.taxa, values)

    def _joined(self, tokens: list[Token], separates: Callable[[str], bool]) -> list[str]:
        """Texts of one or more tokens. One ends after a quote, or at a gap that separates."""
        text = self.file.masked
        spans: list[tuple[int, int]] = []
        for token in tokens:
            start = at(token)
            if spans and not (text[spans[-1][0]] in "'\"" or separates(text[spans[-1][1] : start])):
                start = spans.pop()[0]
            spans.append((start, at(token) + len(token)))
        return [text[start:end] for start, end in spans]


def _words(tokens: list[Token]) -> list[str]:
    return [token for token in tokens if token != ","]
