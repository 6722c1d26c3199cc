"""Reading the attributes of vertices, edges and labels in a NETWORK block."""

from __future__ import annotations

from collections.abc import Mapping

from nexusnet.errors import InputError
from nexusnet.model import Label, Style
from nexusnet.model.network import Colour
from nexusnet.nexus.blocks.writers.network import DEFAULT_FONT
from nexusnet.nexus.syntax.numbers import parse_integer, parse_number
from nexusnet.nexus.syntax.text import shown, unquote

Attributes = tuple[tuple[str, tuple[str, ...]], ...]
"""The name and the words of each attribute, as written."""
ByName = Mapping[str, tuple[str, ...]]

_SHORT_NAMES = {
    "width": "w",
    "weight": "w",
    "height": "h",
    "line": "l",
    "ll": "l",
    "shape": "s",
    "eclass": "s",
    "c": "fg",
    "fgc": "fg",
    "b": "bg",
    "bgc": "bg",
    "font": "f",
}


def short_names(attributes: Attributes) -> ByName:
    return {_SHORT_NAMES.get(key.lower(), key.lower()): words for key, words in attributes}


def word_of(attributes: ByName, key: str) -> str | None:
    words = attributes.get(key)
    if words is not None and len(words) != 1:
        raise InputError(f"found {key}={shown(' '.join(words))}; expected one value, then ','")
    return words[0] if words else None


def _integer(attributes: ByName, key: str) -> int | None:
    word = word_of(attributes, key)
    return None if word is None else parse_integer(word)


def _colour(attributes: ByName, key: str) -> Colour | None:
    if key not in attributes or list(attributes[key]) == ["null"]:
        return None
    colour = tuple(map(parse_integer, attributes[key]))
    if len(colour) not in (3, 4) or not 0 <= min(colour) <= max(colour) <= 255:
        found = shown(" ".join(attributes[key]))
        raise InputError(f"found {key}={found}; expected red, green and blue from 0 to 255")
    return colour


def read_style(attributes: ByName) -> Style:
    width, height, line = (_integer(attributes, key) for key in "whl")
    colours = _colour(attributes, "fg"), _colour(attributes, "bg")
    shape = word_of(attributes, "s")  # a letter, or RECT or OVAL in full
    return Style(width, height, line, shape and shape[0].lower(), *colours)


def read_label(text: str, attributes: ByName, font: str | None) -> Label:
    """`font` is that of the label before; it is the one attribute that carries over."""
    if not attributes:
        return Label(text, font)
    if name := word_of(attributes, "f"):
        font = None if unquote(name) == DEFAULT_FONT else unquote(name)
    angle = word_of(attributes, "a")
    return Label(
        text,
        font,
        _colour(attributes, "lc") or _colour(attributes, "fg"),
        _colour(attributes, "lk"),
        _integer(attributes, "l"),
        _integer(attributes, "x"),
        _integer(attributes, "y"),
        None if angle is None else parse_number(angle),
    )
