"""The blocks of a file and their commands, as the rule `file` finds them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from nexusnet.errors import InputError
from nexusnet.nexus.notes import read_notes
from nexusnet.nexus.syntax.grammar import OUTLINE, parser
from nexusnet.nexus.syntax.parser import ParseError, at, parse
from nexusnet.nexus.syntax.settings import Settings
from nexusnet.nexus.syntax.text import FileText, unquote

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


class Block:
    """One BEGIN ... END; of a file."""

    def __init__(self, file: FileText, children: list[Any]) -> None:
        begin, name, *commands, last = children
        self.file = file
        self.name = str(name)
        self.name_span = at(name), at(name) + len(name)
        self.commands = [_command(*command.children) for command in commands]
        self.is_unclosed = not isinstance(last, str)
        """Whether the last command runs into END without a semicolon of its own."""
        if self.is_unclosed:
            command = _command(*last.children[:2])
            self.commands.append(command._replace(end=command.end - len("END")))
            last = last.children[-1]
        self.start, self.end = at(begin), at(last) + len(last)

    def error(self, message: str) -> InputError:
        return self.file.error(message, self.start)

    def body(self, command: Command) -> str:
        return self.file.masked[command.body_start : command.end]

    def find(self, name: str) -> Command | None:
        found = [command for command in self.commands if command.name == name]
        if len(found) > 1:
            message = f"found a second {name.upper()}; a block has only one"
            raise self.file.error(message, found[1].start)
        return found[0] if found else None

    def need(self, name: str) -> Command:
        if command := self.find(name):
            return command
        raise self.error(
            f"the {self.name} block has no {name.upper()}; is a ';' missing before it?"
        )

    def parse(self, rule: str) -> ParseTree:
        """The block's tree by its own rule. It has one child for each of `commands`."""
        for command in self.commands:
            self._check_size(command)
        text = self.file.masked[self.start : self.end]
        if self.is_unclosed:
            text = text[: -len(" END;")] + ";END;"
        tree = parse(parser(rule, rule), rule, self.file, self.start, text)
        if len(tree.children) != len(self.commands):
            raise self.error(f"a quote in the {self.name} block is left open; close it")
        return tree

    def parse_command(self, command: Command, grammar: Lark, rule: str) -> ParseTree:
        """The tree of one command, so that a fault elsewhere in the block does not matter."""
        self._check_size(command)
        text = self.file.masked[command.start : command.end]
        return parse(grammar, rule, self.file, command.start, f"{text};")

    def _check_size(self, command: Command) -> None:
        is_long = command.end - command.start > MAX_WORDS and command.name not in _BULK
        if is_long and len(self.body(command).split(None, MAX_WORDS)) > MAX_WORDS:
            message = f"{command.name.upper()} has more than the limit of {MAX_WORDS:,} words"
            raise self.file.error(message, command.start)

    def settings(self, name: str, trees: Mapping[Command, Any] | None = None) -> Settings:
        """The settings of all commands of a name. LINK and DIMENSIONS need no `trees`."""
        settings = Settings(self.file, name)
        for command in self.commands:
            if command.name == name and trees:
                settings.add(trees[command])
            elif command.name == name:
                settings.add(self.parse_command(command, parser(*OUTLINE), "header").children)
        return settings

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


def _command(name: Token, body: Token | None = None) -> Command:
    name_end = at(name) + len(name)
    return Command(name.lower(), at(name), name_end, at(body) + len(body) if body else name_end)


def find_blocks(file: FileText) -> list[Block]:
    """The blocks of a file. Comments are taken to nest unless the file only parses otherwise."""
    try:
        return _find_blocks(file, nesting=True)
    except InputError as error:
        if not file.nested:
            raise
        try:
            return _find_blocks(file, nesting=False)
        except InputError:
            raise error from None


def _find_blocks(file: FileText, *, nesting: bool) -> list[Block]:
    file.mask(nesting=nesting)
    if file.masked.count(";") > MAX_COMMANDS:
        raise file.error(f"there are more than the limit of {MAX_COMMANDS:,} commands", 0)
    try:
        blocks: list[Any] = parse(parser(*OUTLINE), "file", file, 0, file.masked).children
    except ParseError as error:
        name = next((token for token in error.tokens if token.type == "NAME"), None)
        if name and not file.masked[error.offset :].strip():
            error.message = (
                f"the file ends inside the {name[:40]} block that begins on line "
                f"{file.place(at(name))[0]}; expected END; "
                "(the file may be cut off, or a quote left open)"
            )
        raise
    return [Block(file, block.children) for block in blocks]
