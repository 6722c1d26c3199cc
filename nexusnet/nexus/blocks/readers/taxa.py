"""Reading the TAXA block."""

from __future__ import annotations

from collections import Counter

from lark import Token

from nexusnet.model import Taxa
from nexusnet.model.taxa import MAX_TAXA
from nexusnet.nexus.blocks.readers.base import BlockReader
from nexusnet.nexus.syntax.text import shown


class TaxaReader(BlockReader):
    def value(self) -> Taxa | None:
        stated = self.counts.count("ntax", MAX_TAXA)
        if self.block is not self.parsed.naming_block:
            return None
        tokens = self.need("taxlabels")
        if stated not in (None, len(tokens)):
            advice = (
                _quoting_advice(tokens) if len(tokens) > (stated or 0) else "make the two agree"
            )
            message = f"ntax={stated}, but found {len(tokens)} taxon labels; {advice}"
            self.fault(self.counts.error("ntax", message))
        return self.name_taxa(self.placed(tokens)).taxa


def _quoting_advice(tokens: list[Token]) -> str:
    """In a list of one label a line, advice about the first line that has several words."""
    words_by_line = Counter(token.line for token in tokens)
    for line, count in words_by_line.items():
        if count > 1 and len(words_by_line) > 1:
            words = " ".join(token for token in tokens if token.line == line)
            return f"if {shown(words)} is one label, put it in single quotes"
    return "a label with a space needs single quotes"
