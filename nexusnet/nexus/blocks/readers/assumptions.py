"""Reading the st_Assumptions block."""

from __future__ import annotations

import re
from typing import Any

from lark import ParseTree, Token

from nexusnet.errors import InputError
from nexusnet.model import Assumptions, PostProcess, SiteExclusion, Transform
from nexusnet.model.ranges import MAX_MEMBERS, parse_range
from nexusnet.nexus.blocks.readers.base import BlockReader
from nexusnet.nexus.blocks.writers.assumptions import BY_NUMBER, SELECTIONS
from nexusnet.nexus.notes import OTHER_STATEMENTS, STAND_INS, expect_all
from nexusnet.nexus.syntax.parser import at
from nexusnet.nexus.syntax.settings import Settings
from nexusnet.nexus.syntax.text import QUOTED_SEMICOLON, unquote

Fields = dict[str, Any]
"""What one statement says, by field of `Assumptions`. It is empty for an unknown statement."""


class AssumptionsReader(BlockReader):
    def uptodate(self, _: object) -> Fields:
        return {"up_to_date": True}

    def foreign_command(self, _: object) -> Fields:
        return {}

    def selection(self, tokens: list[Token]) -> Fields:
        name, *words = tokens
        members: list[Any] = []
        with self.checking(at(name)):
            for word in words:
                members += self._selected(name.lower(), word)
                if len(members) > MAX_MEMBERS:
                    raise InputError(f"{name} lists more than the limit of {MAX_MEMBERS:,} numbers")
        return {SELECTIONS[name.lower()]: tuple(members)}

    def _selected(self, name: str, word: str) -> list[str] | range:
        if unquote(word).lower() == "none":
            return []
        if name in BY_NUMBER:
            return parse_range(word, None)
        if name == "extaxa" and re.fullmatch(r"[\d\s-]+", word) and self.index.lookup(word) is None:
            return [self.index.taxa[taxon] for taxon in parse_range(word, len(self.index))]
        return [self.text(word)]

    def attribute(self, tokens: list[Token]) -> tuple[str, str]:
        return str(tokens[0]), " ".join(map(unquote, tokens[1:]))

    def method(self, children: list[Any]) -> Fields:
        step, *rest = children
        if not (rest and isinstance(rest[0], Token)):
            return {}
        options = dict[str, str](child for child in rest if isinstance(child, tuple))
        name = unquote(rest[0]).rpartition(".")[2]  # early versions give the Java package too
        return {"transforms": {step.lower(): Transform(name, tuple(options.items()))}}

    def post_process(self, children: list[ParseTree]) -> Fields:
        settings = Settings(self.file, "splitspostprocess", children)
        refit, name = settings.flag("leastsquares"), settings.get("filter", "none").lower()
        return {"post_process": PostProcess(refit, name, settings.number("value"))}

    def exclude(self, children: list[ParseTree]) -> Fields:
        settings = Settings(self.file, "exclude", children)
        missing = settings.get("missing", "no")
        share = None if missing == "no" else 0.0 if missing == "yes" else settings.number("missing")
        exclusion = SiteExclusion(
            gaps=settings.flag("gaps"),
            missing=share,
            constant=settings.get("constant", "no") != "no",
            uninformative=settings.flag("nonparsimony"),
            codons=tuple(position for position in (1, 2, 3) if settings.flag(f"codon{position}")),
        )
        return {"exclusion": exclusion}

    def value(self) -> Assumptions:
        fields: Fields = {}
        transforms: dict[str, Transform] = {}
        other: tuple[str, ...] = ()
        record: dict[str, dict[str, Any]] = {}
        for block in self.blocks():
            fields["up_to_date"] = False  # SplitsTree4 resets it at each block
            for command, stated in self.commands.items():
                if not stated:
                    text = " ".join(self.file.masked[command.start : command.end].split())
                    other += (text.replace(QUOTED_SEMICOLON, ";"),)
                transforms |= stated.pop("transforms", {})
                fields |= stated
            notes = dict(block.notes)
            if OTHER_STATEMENTS in notes:
                other = expect_all(notes.pop(OTHER_STATEMENTS).get("all"), str)
            record |= {key: content for key, content in notes.items() if key != STAND_INS}
        return Assumptions(transforms=transforms, other=other, record=record, **fields)
