"""Parsing a stretch of a file by a rule of the grammar, and wording a syntax error."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import TYPE_CHECKING, cast

from nexusnet.errors import InputError
from nexusnet.nexus.syntax.text import FileText, shown

if TYPE_CHECKING:
    from lark import Lark, ParseTree, Token

_EXPECTED = {
    "_NEXUS": "#NEXUS",
    "NUMBER": "a number",
    "DECIMALS": "a number",
    "COUNT": "a whole number",
    "CHARACTER_NUMBER": "a character number",
    "RANGE": "a range such as 1-10",
    "NAME": "a name",
    "KEY": "a name",
    "QUALIFIER": "a name",
    "VALUE": "a value",
    "STATES": "a state",
    "NEWICK": "a tree",
    "LABEL": "a label with matching quotes",
    "ROW_LABEL": "a label",
    "ATTRIBUTE": "an attribute",
    "EQUAL": "'='",
    "RPAR": "')'",
    "COMMA": "','",
    "SEMICOLON": "';'",
}


class ParseError(InputError):
    """Text that does not follow the rule."""

    offset = 0
    """Where the first word that does not fit begins; the end of the text if that came too soon."""
    expected: Collection[str] = ()
    """The terminals that could have stood there."""
    tokens: Collection[Token] = ()
    """The tokens of the rules that were still open."""


def at(token: Token) -> int:
    """Where a token of `parse` begins in the file."""
    return cast("int", token.start_pos)


def parse(parser: Lark, rule: str, file: FileText, start: int, text: str) -> ParseTree:
    """The tree of `text`, which is a stretch of the masked file that begins at `start`."""
    from lark import Token, UnexpectedInput

    steps = parser.parse_interactive(text, start=rule)
    token = None
    try:
        for token in steps.iter_parse():
            token.start_pos = at(token) + start
    except UnexpectedInput as failure:
        is_moved = token is not None and getattr(failure, "token", None) is token
        offset = (failure.pos_in_stream or 0) + (0 if is_moved else start)
        word = re.match(r"[^\s,;]+|.", file.masked[offset : offset + 50])
        found = shown(word[0] if word else "")
    else:
        if "$END" in steps.choices():
            return cast("ParseTree", steps.feed_eof())
        offset, found = start + len(file.text[start : start + len(text)].rstrip()), "the end"
    tokens = [value for value in steps.parser_state.value_stack if isinstance(value, Token)]
    names = {name.rpartition("__")[2] for name in steps.choices()}  # without an import's prefix
    expected = set(filter(str.isupper, names))
    message = f"found {found}; expected {_in_words(expected, tokens)}"
    error = ParseError(message, file.name, *file.place(offset))
    error.offset, error.expected, error.tokens = offset, expected, tokens
    raise error


def _in_words(names: Collection[str], tokens: list[Token]) -> str:
    if "END" in names or "_END" in names:
        return "a command or END;"
    if "BEGIN" in names:
        return "BEGIN and a block name"
    words = dict.fromkeys(word for name, word in _EXPECTED.items() if name in names)
    after_label = tokens and tokens[-1].type == "LABEL" and "LABEL" not in names
    return " or ".join(words) + ("; a label with a space needs quotes" if after_label else "")
