"""Reading what a file says about each character: its label, its state labels and its weight."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from lark import Token

from nexusnet.messages import note
from nexusnet.model.arrays import Floats
from nexusnet.model.ranges import parse_range
from nexusnet.nexus.blocks.readers.base import BlockReader, Placed
from nexusnet.nexus.syntax.grammar import terminal
from nexusnet.nexus.syntax.numbers import floats, parse_number
from nexusnet.nexus.syntax.text import shown, unquote

_NUMBERED_LABEL = r"\s+\d+\s+(?:'(?:[^']|'')*+'|\S+)\s*,\s*\d+\s"
"""Biopython writes `CHARLABELS 1 tail, 4 leaf;`, with a number before each label."""


class ColumnReader(BlockReader):
    def charlabels(self, tokens: list[Token]) -> tuple[str, ...]:
        words = terminal("ENTRY_WORD").findall
        runs = (words(token) if token.type == "PLAIN_LABELS" else [token] for token in tokens)
        return _names([word for run in runs for word in run])

    def character_entry(self, tokens: list[Token]) -> Placed:
        return self.span(tokens)

    def charstatelabels(self, children: list[Placed | Token]) -> list[Placed]:
        """The text of each character's entry."""
        runs = (self.cut_at_commas(c) if isinstance(c, Token) else [c] for c in children)
        entries = [entry for run in runs for entry in run]
        if len(entries) != 1:
            return entries
        # SplitsTree4 ends each entry with a line end instead of a comma.
        (offset, text), word = entries[0], terminal("ENTRY_WORD").pattern
        lines = list(re.finditer(rf"(?:(?:{word})[^\S\r\n]*+)++", text))
        is_by_line = any(line[0].split()[0] == "2" for line in lines[1:])
        return [(offset + line.start(), line[0]) for line in lines] if is_by_line else entries

    statelabels = charstatelabels

    def column_labels(self, count: int) -> tuple[list[str], list[tuple[str, ...]]]:
        """The label and the state labels of each character, as written."""
        names, command = self.get("charlabels"), self.block.find("charlabels")
        if command and re.match(_NUMBERED_LABEL, self.block.body(command)):
            numbered = dict(zip(names[::2], names[1::2], strict=False))
            names = [numbered.get(str(column + 1), "") for column in range(count)]
        if len(names) > count:
            self.fault(
                self.error(f"found {len(names)} labels for {count} characters", "charlabels")
            )
        labels = [*names[:count], *[""] * (count - len(names))]
        state_labels: list[tuple[str, ...]] = [()] * count
        for name in ("statelabels", "charstatelabels"):
            for offset, entry in self.get(name):
                number, *words = terminal("ENTRY_WORD").findall(entry)
                if not (number.isdecimal() and len(number) < 10 and 1 <= int(number) <= count):
                    expected = f"expected a character number from 1 to {count}"
                    raise self.file.error(f"found {shown(number)}; {expected}", offset)
                column, slash = int(number) - 1, [*words, "/"].index("/")
                head, states = _names(words[:slash]), _names(words[slash + 1 :])
                if name == "statelabels":
                    state_labels[column] = head + states
                else:
                    labels[column], state_labels[column] = " ".join(head), states
        return labels, state_labels

    def weights(self, labels: list[str]) -> Floats | None:
        """CHARWEIGHTS, or else the standard's default WTSET. Excluded characters weigh nothing."""
        count = len(labels)
        if command := self.block.find("charweights"):
            weights = floats(self.file, self.block.body(command), command.body_start)
            if len(weights) != count or not (np.isfinite(weights) & (weights >= 0)).all():
                message = f"found {len(weights)} weights; expected {count} numbers, each 0 or more"
                raise self.file.error(message, command.start)
            return weights
        weights = np.ones(count)
        if any(block.name.lower() == "assumptions" for block in self.parsed.blocks):
            from nexusnet.nexus.blocks.readers.sets import SetsReader

            sets = SetsReader(self.parsed, self.block)
            sets.findings.taxon_index = self.index
            for name, parts in sorted(sets.defaults(labels), key=lambda found: found[0] == "exset"):
                for part, members in parts.items():
                    weights[list(members)] = parse_number(part) if name == "wtset" else 0
        for token in self.get("eliminate"):
            weights[parse_range(token, count)] = 0
        if (weights == 1).all():
            return None
        self.quirk("weights or exclusions in the standard's form")
        note(f"{self.file.name}: applied the file's WTSET, EXSET or ELIMINATE as character weights")
        return weights


def _names(tokens: Sequence[str]) -> tuple[str, ...]:
    return tuple(["" if token == "_" else unquote(token) for token in tokens])
