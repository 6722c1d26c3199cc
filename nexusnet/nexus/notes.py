"""Notes, which keep what a block cannot hold in comments: `[nexusnet key {JSON}]`.

A comment may hold no square bracket, so arrays are written in round ones. The JSON is ASCII,
which every encoding holds and SplitsTree4 passes on unchanged.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any, TypeVar

from nexusnet.errors import InputError

T = TypeVar("T")

# The keys of notes.
LABELS = "labels"  # the originals of taxon labels
RECIPE = "recipe"  # the records of st_Assumptions, where they outlast a save in SplitsTree4
STAND_INS = "stand-ins"  # the originals of other texts in a block
EXTRAS = "characters"  # the fields of Characters that the block cannot hold
EDGES = "edges"  # the weights and split numbers that are too large for SplitsTree4
NODE_LABELS = "node-labels"  # the labels in trees that SplitsTree4 would take for taxa
TAXON_PARTITIONS = "taxon-partitions"  # SplitsTree4 has no TAXPARTITION
PLACES = "places"  # the coordinates of traits, which SplitsTree4 would refuse
BOOTSTRAP = "bootstrap"  # a seed that SplitsTree4 cannot take
OTHER_STATEMENTS = "other-statements"  # the statements of st_Assumptions that it would refuse

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_UNSAFE = {ord(character): f"\\u{ord(character):04x}" for character in "[];"}


def format_note(key: str, content: Mapping[str, Any]) -> str:
    """The comment, on a line of its own."""
    name = key if re.fullmatch(r"[\w-]+", key, re.ASCII) else json.dumps(key)
    pieces = re.split(f"({_STRING})", f"{name} {json.dumps(dict(content))}")
    pieces[::2] = [piece.replace("[", "(").replace("]", ")") for piece in pieces[::2]]
    pieces[1::2] = [string.translate(_UNSAFE) for string in pieces[1::2]]
    return f"[nexusnet {''.join(pieces)}]\n"


def parse_note(text: str) -> Any:
    pieces = re.split(f"({_STRING})", text)
    pieces[::2] = [piece.replace("(", "[").replace(")", "]") for piece in pieces[::2]]
    return json.loads("".join(pieces))


def read_notes(text: str, start: int, end: int) -> dict[str, dict[str, Any]]:
    start = text.find("[nexusnet ", start, end)
    if start < 0:
        return {}
    pattern = re.compile(rf"\[nexusnet ([\w-]+|{_STRING}) (\{{[^\[\]]*)")
    return {
        json.loads(key) if key[0] == '"' else key: parse_note(content)
        for key, content in pattern.findall(text, start, end)
    }


def expect(content: object, expected: type[T]) -> T:
    """A value from a note, checked because someone may have edited the note."""
    if not isinstance(content, expected):
        raise InputError("a [nexusnet ...] comment in this block is damaged; delete it")
    return content


def expect_all(content: object, expected: type[T]) -> tuple[T, ...]:
    return tuple(expect(item, expected) for item in expect(content, list))
