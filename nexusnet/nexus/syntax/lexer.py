"""Cutting text into the tokens that a parser can take next.

This gives the same tokens as lark's contextual lexer. That one compiles a regular expression for
each state of each parser, which costs a small job about 10 ms. Here each terminal is compiled once,
when it is first tried.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lark import Lark
    from lark.lexer import TerminalDef

_compiled = cache(re.compile)

# Such a token may be most of a huge file, so it has only a place. Its text stays in the file.
_NOT_COPIED = ("BODY", "PLAIN_COMMANDS", "PLAIN_SPLITS")


def _initial(terminal: TerminalDef) -> str:
    """The first character of a keyword, which spares compiling and trying most of them."""
    return terminal.pattern.value[0].casefold() if terminal.pattern.type == "str" else ""


class Lexer:
    """The terminals that one state of a parser accepts, in the order in which lark tries them."""

    def __init__(self, parser: Lark, accepted: Collection[str]) -> None:
        names = {*accepted, *parser.lexer_conf.ignore}
        terminals = sorted(
            (terminal for terminal in parser.terminals if terminal.name in names),
            key=lambda t: (-t.priority, -t.pattern.max_width, -len(t.pattern.value), t.name),
        )
        self._terminals = [
            (t.name, t.priority, t.pattern.to_regexp(), _initial(t)) for t in terminals
        ]
        self._keywords = {
            t.pattern.value.lower(): t.name for t in terminals if t.pattern.type == "str"
        }
        self._longest = max(map(len, self._keywords), default=0)

    def match(self, text: str, offset: int, end: int) -> tuple[str, str, int] | None:
        """The terminal that matches at an offset, its text, and where it ends."""
        first = text[offset].casefold()
        for name, priority, pattern, initial in self._terminals:
            if initial and initial != first:
                continue
            if found := _compiled(pattern).match(text, offset, end):
                if name.endswith(_NOT_COPIED):
                    return name, "", found.end()
                # A keyword wins over a terminal such as NAME, unless that has a higher priority.
                word, terminal = found[0], name
                if not priority and len(word) <= self._longest:
                    terminal = self._keywords.get(word.lower(), name)
                return terminal, word, found.end()
        return None
