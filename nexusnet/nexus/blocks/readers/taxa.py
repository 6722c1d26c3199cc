"""Reading the TAXA block, and the TRAITS and GEOTAGS blocks, which hold facts about the taxa."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from lark import Token

from nexusnet.errors import InputError
from nexusnet.messages import note
from nexusnet.model import Taxa, Traits
from nexusnet.model.sets import Place
from nexusnet.model.taxa import MAX_TAXA
from nexusnet.nexus.blocks.readers.base import BlockReader, Line, Placed
from nexusnet.nexus.notes import PLACES, expect_all
from nexusnet.nexus.spelling import written_labels
from nexusnet.nexus.syntax.grammar import terminal
from nexusnet.nexus.syntax.numbers import parse_integer, parse_number
from nexusnet.nexus.syntax.parser import at, end_of
from nexusnet.nexus.syntax.text import shown, unquote

_WORD_ENDS = r"\s,"


class TaxaReader(BlockReader):
    def value(self) -> Taxa | None:
        stated = self.counts.count("ntax", MAX_TAXA)
        if self.block is not self.parsed.naming_block:
            return None
        tokens = self.need("taxlabels")
        if stated is not None and stated < len(tokens):
            message = f"ntax={stated}, but found {len(tokens)} taxon labels"
            self.fault(self.counts.error("ntax", f"{message}; {self._quoting_advice(tokens)}"))
        else:
            self.check_count("ntax", len(tokens), "taxon labels")
        return self.name_taxa(self.placed(tokens)).taxa

    def _quoting_advice(self, tokens: list[Token]) -> str:
        """In a list of one label a line, advice about the first line that has several words."""
        lines = [tokens[:1]]
        for previous, token in pairwise(tokens):
            if re.search("[\r\n]", self.file.masked[end_of(previous) : at(token)]):
                lines.append([])
            lines[-1].append(token)
        for line in lines if len(lines) > 1 else ():
            if len(line) > 1:
                return f"if {shown(' '.join(line))} is one label, put it in single quotes"
        return "a label with a space needs single quotes"


class TraitsReader(BlockReader):
    def trait_row(self, tokens: list[Token]) -> Line:
        offset, text = self.span(tokens)
        label = _cut(text, r"\s")[0]  # without quotes, it may still hold commas
        return Line(offset, label, text[len(label) :])

    def trait_labels(self, tokens: list[Token]) -> str:
        return self.span(tokens)[1] if tokens else ""

    def value(self) -> Traits | None:
        if self.block.name.lower() == "geotags":
            return self._from_geotags()
        settings = self.settings("format")
        names, by_line = (_cut(self.need("traitlabels"), ends) for ends in (_WORD_ENDS, "\r\n"))
        if len(names) != self.counts.count("ntraits") == len(by_line):
            names = by_line
        self.check_count("ntraits", len(names), "trait labels")
        if (plain := tuple(map(unquote, names))) != written_labels(plain, "splitstree4"):
            self.quirk("a trait label that no taxon could have")
        labels, rows = self._rows()
        order = self.taxa_of_rows(labels or len(rows), may_lack=bool(labels))
        missing = settings.get("missing", "?")
        separator = "," if settings.get("separator", "").lower() == "comma" else "\t"
        table: list[list[str | None]] = [[None] * len(names)] * len(self.index)
        text = cache(self.text)
        for taxon, row in zip(order, rows, strict=True):
            cells = _cut(row.rest, separator)
            if len(cells) != len(names) == len(words := _cut(row.rest)):
                cells = words
            if len(cells) != len(names):
                message = f"this row has {len(cells)} traits; expected {len(names)}"
                self.fault(self.file.error(message, row.offset))
            elif taxon is not None and not self.faults:
                table[taxon] = [None if cell == missing else text(cell) for cell in cells]
        return self._traits(list(map(self.text, names)), table, self._places("trait"))

    def _traits(
        self, names: list[str], table: Sequence[Sequence[str | None]], places: list[Place]
    ) -> Traits:
        if len(set(names)) < len(names):
            raise InputError("a trait label occurs twice; give each trait its own")
        if places and len(places) != len(names):
            raise InputError(f"found {len(places)} places for {len(names)} labels; make them agree")
        values = dict(zip(names, zip(*table, strict=True), strict=True))
        return Traits(self.index.taxa, values, dict(zip(names, places, strict=False)))

    def _rows(self) -> tuple[list[Placed], list[Line]]:
        """The label of each row, if they have any, and the rows."""
        rows = self.need("matrix")
        if not self.settings("format").flag("labels", True):
            return [], list(map(Line.without_label, rows))
        return [(row.offset, self.label(row.first_word)) for row in rows], rows

    def _places(self, prefix: str) -> list[Place]:
        noted = self.block.notes.get(PLACES, {})
        latitudes, longitudes = (
            [*map(_degrees, self.get(prefix + key))] or expect_all(noted.get(key, []), float)
            for key in ("latitude", "longitude")
        )
        if len(latitudes) != len(longitudes):
            note(f"{self.file.name}: ignored the coordinates, as some lack a latitude or longitude")
            return []
        return list(zip(latitudes, longitudes, strict=True))

    def _from_geotags(self) -> Traits | None:
        """One trait for each cluster or, if the block lists none, for each distinct location."""
        labels, rows = self._rows()
        taxa = [self.find_taxon(*label) for label in labels] or self.taxa_of_rows(len(rows))
        places = self._places("clust")
        spots: dict[Place, int] = {}
        counts: Counter[tuple[int | None, int]] = Counter()
        for taxon, line in zip(taxa, rows, strict=True):
            with self.checking(line.offset):
                row = _cut(line.rest)
                if not 2 <= len(row) <= 4:
                    raise InputError("expected a latitude, a longitude, and perhaps two counts")
                spot = _degrees(row[0]), _degrees(row[1])
                if not places:
                    cluster = spots.setdefault(spot, len(spots))
                else:
                    cluster = parse_integer(row[3]) - 1 if row[3:] else _nearest(spot, places)
                if not 0 <= cluster < len(places or spots):
                    raise InputError(f"found cluster {row[3]}; expected 1 to {len(places)}")
                counts[taxon, cluster] += parse_integer(row[2]) if row[2:] else 1
        names = list(map(self.text, _cut(self.get("clustlabels", "")))) if places else []
        names = names or [f"{north:g} {east:g}" for north, east in places or spots]
        table = [[str(counts[t, c]) for c in range(len(names))] for t in range(len(self.index))]
        return self._traits(names, table, places or list(spots))


def _cut(text: str, ends: str = _WORD_ENDS) -> list[str]:
    """The texts in a row. Each is in quotes, or runs up to one of the characters `ends`."""
    found = re.findall(rf"{terminal('QUOTED').pattern}|[^\s{ends}][^{ends}]*", text)
    return list(map(str.rstrip, found))


def _degrees(word: str) -> float:
    """A coordinate such as -25.6 or 25.6S."""
    degrees = parse_number(word[:-1] if word[-1] in "NSEWnsew" and word[1:] else word)
    if not abs(degrees) <= 360:
        raise InputError(f"found {shown(word)}; expected degrees, such as -25.6")
    return -degrees if word[-1] in "SWsw" else degrees


def _nearest(spot: Place, places: list[Place]) -> int:
    """The place at the smallest angle from a spot on the globe."""
    (north, east), (norths, easts) = np.radians(spot), np.radians(places).T
    across = np.cos(north) * np.cos(norths) * np.cos(east - easts)
    return int(np.argmax(np.sin(north) * np.sin(norths) + across))
