"""Reading the CHARACTERS or DATA block."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeVar

import numpy as np
from lark import Token

from nexusnet.errors import InputError, listing
from nexusnet.messages import note
from nexusnet.model import Characters
from nexusnet.model.arrays import Floats
from nexusnet.model.characters import MAX_CHARACTERS, MISSING
from nexusnet.nexus.blocks.readers.base import Placed
from nexusnet.nexus.blocks.readers.characters.alphabet import stated_datatype
from nexusnet.nexus.blocks.readers.characters.cells import Cells, Cutter
from nexusnet.nexus.blocks.readers.characters.columns import ColumnReader
from nexusnet.nexus.blocks.readers.characters.extras import with_extras
from nexusnet.nexus.blocks.readers.characters.states import (
    States,
    measurements,
    resolve_matches,
    sort_ambiguities,
    symbol_states,
    token_states,
)
from nexusnet.nexus.blocks.readers.rows import Line
from nexusnet.nexus.syntax.grammar import terminal
from nexusnet.nexus.syntax.parser import at
from nexusnet.nexus.syntax.text import unquote

A = TypeVar("A", States, Floats)
Order = Sequence[int | None]
"""The taxon of each row, or of each column if the matrix is transposed."""

_MAX_ABSENT_CELLS = 100_000_000


class CharactersReader(ColumnReader):
    def character_row(self, tokens: list[Token]) -> Line:
        return Line(at(tokens[0]), tokens[0].value, tokens[1].value if tokens[1:] else "")

    def character_matrix(self, children: list[Line | Token]) -> list[Line]:
        lines = []
        for child in children:
            if isinstance(child, Line):
                lines.append(child)
                continue
            end = at(child)
            for text in child.splitlines(keepends=True):
                end += len(text)
                if text := text.lstrip():
                    word = text.split(None, 1)[0]
                    lines.append(Line(end - len(text), word, text[len(word) :]))
        return lines

    def value(self) -> Characters | None:
        settings, count = self.settings("format"), self.counts.count("nchar", MAX_CHARACTERS)
        if count is None:
            raise InputError(f"the {self.block.name} block needs DIMENSIONS nchar=")
        settings.choice("statesformat", "statespresent", "individuals")
        cutter = Cutter(self, settings, count)
        rows, order = (self._by_character if cutter.transposed else self._by_taxon)(cutter)
        if self.faults:
            if not cutter.tokens:  # so that `check` names the unknown states too
                symbol_states(cutter, [row for row in rows if row.length == cutter.length])
            return None
        labels, state_labels = self.column_labels(count)
        weights = self.weights(labels)
        if cutter.transposed and not any(labels):
            labels = [row.label for row in rows]
        if stated_datatype(settings) == "continuous":
            values = measurements(cutter, rows)
            values = self._in_order(values.T if cutter.transposed else values, order, np.nan)
            characters = Characters.from_values(self.index.taxa, values)
        else:
            characters = self._discrete(cutter, rows, order, state_labels)
        characters = replace(
            characters,
            weights=weights,
            labels=tuple(map(self.original, labels)) if any(labels) else None,
            state_labels=tuple(tuple(map(self.original, names)) for names in state_labels)
            if any(state_labels)
            else None,
        )
        return with_extras(self.block, characters)

    def _discrete(
        self, cutter: Cutter, rows: list[Cells], order: Order, state_labels: list[tuple[str, ...]]
    ) -> Characters:
        if cutter.tokens:
            states, alphabet = token_states(cutter, rows, state_labels)
        else:
            states, alphabet = symbol_states(cutter, rows)
        states = states.T if cutter.transposed else states
        resolve_matches(states)
        self.findings.quirks += alphabet.quirks
        if alphabet.swap:
            note(
                f"{self.file.name}: the data are {alphabet.datatype.upper()}; read {alphabet.swap}"
            )
        ambiguities = sort_ambiguities(states, list(alphabet.ambiguities))
        states = self._in_order(states, order, MISSING)
        symbols = tuple(alphabet.symbols)
        return Characters(self.index.taxa, states, symbols, alphabet.datatype, ambiguities)

    def _by_taxon(self, cutter: Cutter) -> tuple[list[Cells], Order]:
        lines, stated = self.need("matrix"), self.stated_taxa()
        if own := self.placed(self.get("taxlabels")):
            self.name_taxa(own)
        rows = cutter.rows(lines, stated)
        if not rows:
            raise self.error("the matrix is empty; expected one row for each taxon", "matrix")
        cutter.check_lengths(rows)
        labels = [(row.offset, row.label) for row in rows]
        index = self.name_taxa(labels if cutter.labelled else len(rows))
        order = self.taxa_of_rows(labels) if cutter.labelled else list(range(len(rows)))
        self.check_count("ntax", len(rows), "rows")
        # A matrix may leave out taxa if it has an ntax of its own, or comes from Mesquite.
        may_lack = cutter.labelled and ("ntax" in self.counts or self.block.find("link"))
        if len(rows) != len(index) and not (may_lack or self.faults):
            absent = listing(index.absent(order))
            message = f"the matrix has {len(rows)} rows for {len(index)} taxa"
            self.fault(self.error(f"{message}; it lacks {absent}" if absent else message, "matrix"))
        return rows, order

    def _by_character(self, cutter: Cutter) -> tuple[list[Cells], Order]:
        """The standard labels each row with its character. SplitsTree4 lists the taxa first."""
        lines, size = self.need("matrix"), self.stated_taxa()
        if size is None:
            raise InputError("a transposed matrix needs DIMENSIONS ntax=")
        own, count = self.placed(self.get("taxlabels")), cutter.length
        if cutter.labelled and (header := self._taxon_header(lines, size)):
            (own, lines), cutter.labelled = header, False
        elif cutter.labelled:
            self.quirk("character labels in a transposed matrix")
        index = self.name_taxa(own or size)
        order = self.taxa_of_rows(own) if own else list(range(len(index)))
        cutter.length = len(order)
        self.check_count("ntax", len(order), "taxa")
        rows = cutter.rows(lines, count)
        cutter.check_lengths(rows)
        self.check_count("nchar", len(rows), "rows")
        return rows, order

    def _taxon_header(self, lines: list[Line], size: int) -> tuple[list[Placed], list[Line]] | None:
        """The taxon labels with which a matrix begins, if it does, and the lines after them."""
        matrix, index = self.block.need("matrix"), self.known_index
        found = terminal("ROW_LABEL").finditer(self.file.masked, matrix.body_start, matrix.end)
        words = list(islice(found, size))
        if not (index and words) or any(index.lookup(unquote(word[0])) is None for word in words):
            return None
        end, rest = words[-1].end(), []
        for offset, word, text in lines:
            if tail := (word + text)[max(end - offset, 0) :].strip():
                rest.append(Line(self.file.masked.index(tail, max(offset, end)), "", tail))
        return [(word.start(), self.label(word[0])) for word in words], rest

    def _in_order(self, table: A, order: Order, absent: float) -> A:
        """Rows in the order of the taxa. A taxon without a row gets the value `absent`."""
        if order == list(range(len(self.index))):
            return table
        if lacking := self.index.absent(order):
            if len(lacking) * table.shape[1] > _MAX_ABSENT_CELLS:
                raise InputError(
                    f"the matrix lacks {len(lacking)} taxa; remove them from TAXLABELS"
                )
            message = f"the matrix has no row for {listing(lacking)}; their states are missing"
            note(f"{self.file.name}: {message}")
        placed = np.full_like(table, absent, shape=(len(self.index), table.shape[1]), order="C")
        placed[np.array(order)] = table
        return placed
