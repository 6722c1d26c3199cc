"""The blocks of a file and their commands, as the rule `file` finds them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from nexusnet.errors import InputError
from nexusnet.nexus.notes import read_notes
from nexusnet.nexus.syntax.grammar import OUTLINE, parser, terminal
from nexusnet.nexus.syntax.parser import at, end_of, parse
from nexusnet.nexus.syntax.settings import Settings
from nexusnet.nexus.syntax.text import FileText, Patch, as_comment, shown, unquote

if TYPE_CHECKING:
    from lark import Lark, ParseTree, Token

MAX_COMMANDS = 300_000
MAX_WORDS = 500_000
"""In one command, unless it holds bulk data."""

_BULK = {"matrix", "tree", "utree", "vertices", "edges", "internal", "charweights"}
_BULK |= {"charlabels", "charstatelabels", "statelabels"}


class Command(NamedTuple):
    """A command's name in lower case, and the offsets of its name, its body and its end."""

    name: str
    start: int
    body_start: int
    end: int


def _commands(masked: str, child: Any) -> Iterator[Command]:
    """The commands in one child of a block."""
    if not isinstance(child, str):
        name, last = child.children[0], child.children[-1]
        yield Command(name.lower(), at(name), end_of(name), end_of(last))
    elif (run := cast("Token", child)).type == "PLAIN_COMMANDS":
        start = at(run)
        while name := terminal("NAME").search(masked, start, end_of(run)):
            end = masked.index(";", name.end())
            yield Command(name[0].lower(), *name.span(), end)
            start = end + 1


class Block:
    """One BEGIN ... END; of a file."""

    def __init__(self, file: FileText, tree: Any) -> None:
        begin, name, *rest = tree.children
        self.file, self.name, self.name_span = file, str(name), (at(name), end_of(name))
        self.commands = [command for child in rest for command in _commands(file.masked, child)]
        self.start, self.end = at(begin), self._last_word_end()
        self.cut_off: Command | None = None
        """The command inside which the file ends, unless it is known to be whole."""
        if tree.data == "open_block":
            semicolon = re.compile(r"\s*+;").match(file.masked, self.end)
            self.end = semicolon.end() if semicolon else self.end
        elif tree.data == "cut_block":
            # ntax and nchar tell whether a matrix is whole, if a line end shows its last word is.
            stated = "".join(self.body(c) for c in self.commands if c.name == "dimensions").lower()
            is_checked = (
                self.commands[-1].name == "matrix" and "ntax" in stated and "nchar" in stated
            )
            if not (is_checked and file.text.endswith(("\n", "\r"))):
                self.cut_off = self.commands.pop()
        elif isinstance(rest[-1], str):
            self.end = end_of(tree.children[-1])
        else:
            self.commands[-1] = self.commands[-1]._replace(end=self.end - len(" END;"))
        self.has_end = tree.data == "block" and file.masked[self.end - 1] == ";"
        self.is_well_closed = self.has_end and isinstance(rest[-1], str)

    def _last_word_end(self) -> int:
        return self.commands[-1].end if self.commands else self.name_span[1]

    def parse_with(self, block_parser: Lark, rule: str) -> ParseTree:
        """The tree of the block, once it is closed as it should be."""
        if self.is_well_closed and self.commands:
            return parse(block_parser, rule, self.file, (self.start, self.end))
        return parse(block_parser, rule, self.file, (self.start, self._last_word_end()), ";END;")

    def closing(self) -> Patch:
        """What closes the block as it should be. A command that was cut off becomes a comment."""
        cut = as_comment(self.file.text[self.cut_off.start : self.end]) if self.cut_off else ""
        return (self._last_word_end(), self.end), f";{cut}{self.file.newline}END;"

    def error(self, message: str) -> InputError:
        return self.file.error(message, self.start)

    def body(self, command: Command) -> str:
        return self.file.masked[command.body_start : command.end]

    @cached_property
    def named(self) -> defaultdict[str, list[Command]]:
        """The commands of each name."""
        named = defaultdict(list)
        for command in self.commands:
            named[command.name].append(command)
        return named

    def find(self, name: str) -> Command | None:
        found = self.named[name]
        if len(found) > 1:
            message = f"found a second {name.upper()}; a block has only one"
            raise self.file.error(message, found[1].start)
        return found[0] if found else None

    def need(self, name: str) -> Command:
        if command := self.find(name):
            return command
        message = f"the {self.name} block has no {name.upper()}; is a ';' missing before it?"
        raise self.error(message)

    def parse(self, rule: str) -> ParseTree:
        """The block's tree by its own rule. It has one child for each of `commands`."""
        for command in self.commands:
            is_long = command.end - command.start > MAX_WORDS and command.name not in _BULK
            if is_long and len(self.body(command).split(None, MAX_WORDS)) > MAX_WORDS:
                message = f"{command.name.upper()} has more than the limit of {MAX_WORDS:,} words"
                raise self.file.error(message, command.start)
        tree = self.parse_with(parser(rule, rule), rule)
        if len(tree.children) != len(self.commands):
            raise self.error(f"a quote in the {self.name} block is left open; close it")
        return tree

    def parse_command(self, command: Command, rule: str, grammar: tuple[str, ...]) -> ParseTree:
        """The tree of one command, so that a fault elsewhere in the block does not matter."""
        is_closed = self.file.masked.startswith(";", command.end)
        span = command.start, command.end + is_closed
        return parse(parser(*grammar), rule, self.file, span, "" if is_closed else ";")

    def settings(self, name: str) -> Settings:
        """What the block's LINK, DIMENSIONS or OPTIONS say. The rest of it is not parsed."""
        trees = [
            self.parse_command(each, "relation", OUTLINE).children for each in self.named[name]
        ]
        return Settings(self.file, name, *trees)

    @property
    def title(self) -> str:
        command = self.find("title")
        return unquote(self.body(command).strip()) if command else ""

    @cached_property
    def notes(self) -> dict[str, dict[str, Any]]:
        """The JSON objects in this block's `[nexusnet key {...}]` comments."""
        try:
            return read_notes(self.file.text, self.start, self.end)
        except (RecursionError, ValueError):
            raise self.error("a [nexusnet ...] comment here is damaged; delete it") from None

    def lacks_end(self) -> InputError:
        if not self.cut_off:
            return self.error(f"the {self.name} block has no END;")
        message = f"the file ends inside this command of the {self.name} block"
        advice = "it may be cut off, or a quote left open"
        return self.file.error(f"{message}, which is left out; {advice}", self.cut_off.start)


class FileOutline(NamedTuple):
    """The blocks of a file, and the blemishes around them, which change the meaning of none."""

    blocks: list[Block]
    blemishes: list[InputError]
    repairs: list[Patch]
    header: int = 0
    """Where the first #NEXUS begins."""


def outline_of(file: FileText) -> FileOutline:
    """Comments nest in the standard, but not in SplitsTree4. They do here, unless that fails."""
    nested = None
    with suppress(InputError):
        nested = _outline(file, nesting=True)
    if nested and not (file.nested and nested.blemishes):
        return nested
    flat = _outline(file, nesting=False)
    return flat if not (nested and flat.blemishes) else _outline(file, nesting=True)


def _has_too_many_commands(masked: str) -> bool:
    offset = 0
    # str.find skips a matrix much faster than str.count does.
    return all(offset := masked.find(";", offset) + 1 for _ in range(MAX_COMMANDS + 1))


def _outline(file: FileText, *, nesting: bool) -> FileOutline:
    file.mask(nesting=nesting)
    if _has_too_many_commands(file.masked):
        raise file.error(f"there are more than the limit of {MAX_COMMANDS:,} commands", 0)
    children: list[Any] = parse(parser(*OUTLINE), "file", file, (0, len(file.masked))).children
    blocks = [Block(file, child) for child in children if not isinstance(child, str)]
    blemishes = [block.lacks_end() for block in blocks if not block.has_end]
    repairs = [block.closing() for block in blocks if not block.is_well_closed]
    headers = []
    for kind, (first, *others) in groupby(children, lambda child: getattr(child, "type", None)):
        if kind == "HEADER":
            headers.append(at(first))
        elif kind == "STRAY_LINE":
            start, end = at(first), end_of([first, *others][-1])
            message = f"{shown(first.strip())} is outside any block, and is not read"
            blemishes.append(file.error(message, start))
            repairs.append(((start, end), as_comment(file.text[start:end])))
    if not (headers or blocks):
        raise file.error("this is not NEXUS; expected #NEXUS and BEGIN", 0)
    if not headers:
        blemishes.append(file.error("the file does not begin with #NEXUS", 0))
        repairs.append(((0, 0), f"#nexus{file.newline}"))
    return FileOutline(blocks, blemishes, repairs, *headers[:1])
