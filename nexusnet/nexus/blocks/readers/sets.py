"""Reading the SETS block, and the sets that other programs keep in ASSUMPTIONS."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from lark import Token

from nexusnet.errors import InputError
from nexusnet.model import Characters, Sets
from nexusnet.model.characters import MAX_CHARACTERS
from nexusnet.model.ranges import MAX_MEMBERS, RANGE, parse_range
from nexusnet.nexus.blocks.readers.base import BlockReader
from nexusnet.nexus.blocks.writers.sets import Members
from nexusnet.nexus.notes import TAXON_PARTITIONS, expect, expect_all
from nexusnet.nexus.syntax.grammar import terminal
from nexusnet.nexus.syntax.outline import Block, Command
from nexusnet.nexus.syntax.parser import at
from nexusnet.nexus.syntax.text import shown, unquote
from nexusnet.nexus.taxon_index import folded


class Definition(NamedTuple):
    """A command that defines a set or a partition."""

    name: str
    qualifiers: dict[str, str]
    parts: list[tuple[str, list[Token]]]
    """The name and the members of each part. A set is one part with the name ''."""


class Scope:
    """The sets of taxa, or those of characters. A set may name an earlier one of its scope."""

    def __init__(self, count: int | None, *, of_taxa: bool) -> None:
        self.count, self.of_taxa = count, of_taxa
        self.sets: dict[str, Members] = {}
        self.by_folded_name: dict[str, Members] = {}
        self.partitions: dict[str, dict[str, Members]] = {}
        self._size = 0

    def add(self, name: str, members: Members) -> None:
        self.sets[name] = self.by_folded_name[folded(name)] = members

    def counted(self, members: Sequence[int]) -> Sequence[int]:
        self._size += len(members)
        if self._size > MAX_MEMBERS:
            raise InputError(f"the sets have more than the limit of {MAX_MEMBERS:,} members")
        return members


class SetsReader(BlockReader):
    def members(self, tokens: list[Token]) -> tuple[str, list[Token]]:
        return "", tokens

    def part(self, children: list[Any]) -> tuple[str, list[Token]]:
        return children[0], children[1][1] if children[1:] else []

    def qualifier(self, tokens: list[Token]) -> tuple[str, str]:
        return tokens[0].lower(), unquote(tokens[-1])

    def qualifiers(self, pairs: list[tuple[str, str]]) -> dict[str, str]:
        return dict(pairs)

    def set(self, children: list[Any]) -> Definition:
        _, name, *parts = children
        return Definition(name, parts.pop(0) if parts and isinstance(parts[0], dict) else {}, parts)

    def value(self) -> Sets:
        taxa, columns = Scope(len(self.index), of_taxa=True), self._character_scope()
        for block in self.blocks():
            for command, content in self.commands.items():
                with self.checking(command.start):
                    if isinstance(content, Definition):
                        self._define(command, content, taxa if "tax" in command.name else columns)
                    elif block.name.lower() in ("characters", "concepts"):
                        name, span = content
                        members = columns.counted(parse_range(span, columns.count))
                        columns.add(str(name), tuple(members))
            for name, parts in block.notes.get(TAXON_PARTITIONS, {}).items():
                taxa.partitions[name] = {
                    part: tuple(map(self.index.taxa.find, expect_all(labels, str)))
                    for part, labels in expect(parts, dict).items()
                }
        return Sets(self.index.taxa, taxa.sets, columns.sets, taxa.partitions, columns.partitions)

    def defaults(self, labels: Sequence[str]) -> list[tuple[str, dict[str, Members]]]:
        """'wtset' or 'exset' and the parts, for each default of the characters with these labels.

        Only these commands and the CHARSETs that they may name are parsed, so that a fault in any
        other set does not keep the characters from being read.
        """
        commands = [(block, command) for block in self.parsed.blocks for command in block.commands]
        defaults = [
            (block, command)
            for block, command in commands
            if block.name.lower() == "assumptions" and command.name in ("wtset", "exset")
            if block.body(command).lstrip().startswith("*")
        ]
        self.character_labels, columns = labels, self._character_scope()
        for block, command in commands if defaults else ():
            if command.name == "charset" and block in self.parsed.models:
                with suppress(InputError):  # it is a fault here only if a default names it
                    self._define(command, self._alone(block, command), columns)
        return [
            (command.name, self._parts(command, definition, columns))
            for block, command in defaults
            if not self._is_about_other_matrix(command, definition := self._alone(block, command))
        ]

    def _alone(self, block: Block, command: Command) -> Any:
        self.block = block
        return self.transform(block.parse_command(command, "set", ("sets", "set")))

    def _character_scope(self) -> Scope:
        matrix = self.parsed.block(Characters)
        count = matrix.settings("dimensions").count("nchar", MAX_CHARACTERS) if matrix else None
        return Scope(count, of_taxa=False)

    def _is_about_other_matrix(self, command: Command, definition: Definition) -> bool:
        """Whether a set of characters names, itself or by a LINK, a matrix that is not in use."""
        matrix, link = self.parsed.block(Characters), self.block.settings("link")
        named = folded(definition.qualifiers.get("characters", link.get("characters", "")))
        if not (matrix and named) or "tax" in command.name:
            return False
        if matrix.title:
            return named != folded(matrix.title)
        # A matrix loses its title when it is rewritten, but those that are set aside keep theirs.
        others = (b for b in self.parsed.blocks if b.name.lower().endswith(("characters", "data")))
        return any(folded(block.title) == named for block in others)

    def _define(self, command: Command, definition: Definition, scope: Scope) -> None:
        if command.name in ("wtset", "exset") or self._is_about_other_matrix(command, definition):
            self.findings.unread.append(command)
        elif command.name.endswith("partition"):
            scope.partitions[self.text(definition.name)] = self._parts(command, definition, scope)
        else:
            members = chain.from_iterable(self._parts(command, definition, scope).values())
            scope.add(self.text(definition.name), tuple(members))

    def _parts(self, command: Command, definition: Definition, scope: Scope) -> dict[str, Members]:
        parts: dict[str, list[int]] = {}
        if "vector" in definition.qualifiers:
            tokens = [token for _, members in definition.parts for token in members]
            is_set = command.name in ("taxset", "charset", "exset")
            entries = "".join(tokens) if is_set else tokens
            if scope.count not in (None, len(entries)):
                message = f"the vector has {len(entries)} entries; expected {scope.count}"
                raise self.file.error(message, command.start)
            for index, entry in enumerate(entries):
                if not (is_set and entry == "0"):
                    parts.setdefault(unquote(entry), []).append(index)
        else:
            for name, tokens in definition.parts:
                members = parts.setdefault(name and self.text(name), [])
                for token in tokens:
                    try:
                        members += scope.counted(self._members_named(token, scope))
                    except InputError as error:
                        raise self.file.error(error.message, at(token)) from None
        return {part: tuple(dict.fromkeys(members)) for part, members in parts.items()}

    def _members_named(self, token: Token, scope: Scope) -> Sequence[int]:
        if RANGE.fullmatch(token) and "/" not in token:
            return self._run_together(token, scope.count) or parse_range(token, scope.count)
        label = self.label(token)
        if scope.of_taxa and self.index.lookup(label) is not None:
            return [self.find_taxon(at(token), label)]
        self.quirk(f"{shown(label)} as a member of a set")
        if folded(label) in scope.by_folded_name:
            return scope.by_folded_name[folded(label)]
        if label.lower() == "all" and scope.count:
            return range(scope.count)
        if (index := self._lookup(label, scope)) is not None:
            return [index]
        quoted = terminal("QUOTED").pattern
        if run := re.fullmatch(rf"({quoted}|[^-]+?)\s*-\s*({quoted}|[^\\]+?)\s*(\\.+)?", token):
            first, last = (self._range_end(unquote(end), scope) for end in run.group(1, 2))
            if first and last:
                return parse_range(f"{first}-{last}{run[3] or ''}", scope.count)
        if scope.of_taxa:
            return [self.find_taxon(at(token), label)]
        raise InputError(f"found {shown(label)}; expected a range, a character or a set")

    def _run_together(self, token: str, count: int | None) -> range | None:
        """SplitsTree4 saves 897-898 as 897898, and 1-2 as 12.

        We can tell if there is no such number, or if another set has it and none has its halves.
        """
        first = int(token[: len(token) // 2]) if token.isdecimal() and len(token) > 1 else 0
        is_saved = self.file.text.startswith(" [Sets]", self.block.end)
        if not (is_saved and count and 0 < first < count and token == f"{first}{first + 1}"):
            return None
        if int(token) <= count:
            sets = [c for key, c in self.commands.items() if key.name == "charset"]
            words = [word for found in sets for _, words in found.parts for word in words]
            ranges = [parse_range(word, None) for word in words if re.fullmatch(r"[\d -]+", word)]
            uses = [sum(n - 1 in span for span in ranges) for n in (int(token), first, first + 1)]
            if uses[0] < 2 or any(uses[1:]):
                return None
        self.quirk(f"{token} for {first}-{first + 1}")
        return range(first - 1, first + 1)

    def _range_end(self, word: str, scope: Scope) -> str | None:
        if word == "." or word.isdecimal():
            return word
        return None if (index := self._lookup(word, scope)) is None else str(index + 1)

    def _lookup(self, label: str, scope: Scope) -> int | None:
        return self.index.lookup(label) if scope.of_taxa else self._columns.get(folded(label))

    @cached_property
    def character_labels(self) -> Sequence[str]:
        characters = self.parsed.value(Characters)
        return (characters and characters.labels) or ()

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {folded(label): index for index, label in enumerate(self.character_labels) if label}
