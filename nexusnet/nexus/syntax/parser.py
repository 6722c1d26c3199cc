"""Parsing a stretch of a file by a rule of the grammar, and wording a syntax error."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from nexusnet.errors import InputError
from nexusnet.nexus.syntax.lexer import Lexer
from nexusnet.nexus.syntax.text import FileText, Span, shown

if TYPE_CHECKING:
    from lark import Lark, ParseTree, Token

_EXPECTED = {
    "a number": ("NUMBER", "DECIMALS"),
    "a whole number": ("COUNT", "CHARACTER_NUMBER"),
    "a range such as 1-10": ("RANGE", "MEMBER"),
    "a name": ("NAME", "KEY", "QUALIFIER"),
    "a value": ("VALUE",),
    "a state": ("STATES",),
    "a tree": ("NEWICK",),
    "a label with matching quotes": ("LABEL",),
    "a label": ("ROW_LABEL",),
    "an attribute": ("ATTRIBUTE",),
    "'='": ("EQUAL",),
    "')'": ("RPAR",),
    "','": ("COMMA",),
    "';'": ("SEMICOLON",),
    "END;": ("_END",),
}


class ParseError(InputError):
    """Text that does not follow the rule."""

    offset = 0
    """Where the first word that does not fit begins."""


def at(token: Token) -> int:
    """Where a token of `parse` begins in the file."""
    return cast("int", token.start_pos)


def end_of(token: Token) -> int:
    return cast("int", token.end_pos)


def parse(parser: Lark, rule: str, file: FileText, span: Span, closing: str = "") -> ParseTree:
    """The tree of a stretch of the masked file, followed by the `closing` that it lacks."""
    from lark import Token, UnexpectedToken

    steps: Any = parser.parse_interactive("", rule)
    lexers, ignored = _lexers(parser), parser.lexer_conf.ignore
    text = file.masked[: span[1]] + closing if closing else file.masked
    offset, end = span[0], span[1] + len(closing)
    progress = steps.parser_state
    with suppress(UnexpectedToken):
        while offset < end:
            if (state := progress.position) not in lexers:
                lexers[state] = Lexer(parser, steps.choices())
            if not (found := lexers[state].match(text, offset, end)):
                break
            terminal, word, word_end = found
            if terminal not in ignored:
                progress.feed_token(Token(terminal, word, offset, end_pos=word_end))
            offset = word_end
        else:
            return cast("ParseTree", steps.feed_eof())
    raise _worded(steps, file, min(offset, end - 1))


@cache
def _lexers(parser: Lark) -> dict[int, Lexer]:
    """The lexer for each state that a parser has been in."""
    return {}


def _worded(steps: Any, file: FileText, offset: int) -> ParseError:
    names = {name.rpartition("__")[2] for name in steps.choices()}  # without an import's prefix
    expected = " or ".join(words for words, meant in _EXPECTED.items() if names & set(meant))
    last = [getattr(value, "type", "") for value in steps.parser_state.value_stack[-1:]]
    if last == ["LABEL"] and "LABEL" not in names:
        expected += "; a label with a space needs quotes"
    (word,) = re.findall(r"^(?:[^\s,;]+|.?)", file.masked[offset : offset + 50])[:1]
    error = ParseError(f"found {shown(word)}; expected {expected}", file.name, *file.place(offset))
    error.offset = offset
    return error
