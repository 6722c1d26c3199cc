"""Reading the entries of a NETWORK block, such as its vertices and edges."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from lark import Token

from nexusnet.errors import InputError
from nexusnet.model import Style
from nexusnet.model.arrays import Floats, Ints
from nexusnet.model.network import PLAIN_VERTEX
from nexusnet.nexus.blocks.readers.base import BlockReader
from nexusnet.nexus.blocks.readers.network.styles import (
    Attributes,
    read_style,
    short_names,
    word_of,
)
from nexusnet.nexus.blocks.writers.network import style_text
from nexusnet.nexus.syntax.grammar import terminal
from nexusnet.nexus.syntax.numbers import parse_integer, parse_number, plain_floats
from nexusnet.nexus.syntax.parser import at
from nexusnet.nexus.syntax.text import shown

_TO_SPACES = str.maketrans("sw=,", "    ")


class NetworkEntry(NamedTuple):
    """The text between two commas: some numbers or labels, and then attributes."""

    offset: int
    words: Sequence[str]
    attributes: Attributes


class EdgesOfSplit(NetworkEntry):
    """An entry of the early form: a split, its weight, and pairs of vertices."""


class Edges(NamedTuple):
    ends: Ints
    weights: Floats
    """NaN where none is stated."""
    splits: Ints
    styles: dict[int, Style]


class EntryReader(BlockReader):
    def attribute(self, tokens: list[Token]) -> tuple[str, tuple[str, ...]]:
        return str(tokens[0]), tuple(map(str, tokens[1:]))

    def vertex(self, children: list[Any]) -> NetworkEntry:
        words = [child for child in children if isinstance(child, Token)]
        return NetworkEntry(at(words[0]), words, tuple(children[len(words) :]))

    edge = caption = vertex_taxa = vertex

    def edges_of_split(self, tokens: list[Token]) -> EdgesOfSplit:
        return EdgesOfSplit(at(tokens[0]), tokens, ())

    def entries(self, children: list[NetworkEntry | Token]) -> Iterator[NetworkEntry]:
        """The entries of a command one by one, with each wide token cut apart."""
        for child in children:
            if isinstance(child, NetworkEntry):
                yield child
                continue
            for offset, text in self.cut_at_commas(child):
                words = text.split(None, 1 if child.type == "PLAIN_LABELS" else 3)
                yield NetworkEntry(
                    offset, words[:3], _plain_attributes(words[3]) if words[3:] else ()
                )

    def read_vertices(self) -> tuple[Floats, dict[int, Style]]:
        """The coordinates of the vertices, and the styles of those that are not plain."""
        children, plain = self.need("vertices"), f"{style_text(PLAIN_VERTEX)},"
        if all(isinstance(run, Token) and run.count(plain) == run.count(",") for run in children):
            table = _table([run.replace(plain, ",") for run in children], 3)
            if table is not None:
                return table[:, 1:], {}
        points, styles = [], {}
        for index, (offset, (number, x, y), attributes) in enumerate(self.entries(children)):
            try:
                _check_number(number, index, "vertex")
                points.append((parse_number(x), parse_number(y)))
                if not (abs(points[-1][0]) < np.inf and abs(points[-1][1]) < np.inf):
                    raise InputError(f"vertex {index + 1} is at {x} {y}; expected finite numbers")
                if (style := _vertex_style(attributes)) != PLAIN_VERTEX:
                    styles[index] = style
            except InputError as error:
                raise self.file.error(error.message, offset) from None
        return np.array(points).reshape(-1, 2), styles

    def read_edges(self, vertices: int, *, popart: bool) -> Edges:
        children = self.need("edges")
        if not popart and all(isinstance(run, Token) and _has_s_and_w(run) for run in children):
            table = _table(children, 5)
            if table is not None and ((table[:, 1:3] >= 1) & (table[:, 1:3] <= vertices)).all():
                numbers = table[:, 1:4].clip(0, 2**53).astype(np.int64)
                if (numbers == table[:, 1:4]).all():
                    return Edges(numbers[:, :2] - 1, table[:, 4], numbers[:, 2] - 1, {})
        ends: list[int] = []
        weights: list[float] = []
        splits, styles = [], {}
        for entry in self.entries(children):
            offset, (number, *words), attributes = entry
            try:
                if isinstance(entry, EdgesOfSplit):
                    self.quirk("edges listed by split")
                    attributes, words = (("s", (number,)), ("w", (words[0],))), words[1:]
                else:
                    _check_number(number, len(weights), "edge")
                    if words[2:] and not popart:
                        raise InputError(f"found {shown(words[2])}; expected an attribute or ','")
                    if words[2:]:
                        attributes = (("w", (words.pop(),)), *attributes)
                ends += [_vertex(word, vertices, 0 if popart else 1) for word in words]
                weight, split, style = _edge_attributes(attributes)
            except InputError as error:
                raise self.file.error(error.message, offset) from None
            if style:
                styles[len(weights)] = style
            weights += [weight] * (len(words) // 2)
            splits += [split] * (len(words) // 2)
        return Edges(
            np.array(ends).reshape(-1, 2), np.array(weights), np.array(splits, int), styles
        )


def _has_s_and_w(run: str) -> bool:
    """Whether each edge has a split and then a weight, and no other attribute."""
    is_in_order = re.match(r"[\d\s]+s=\d+ w=", run)
    return bool(is_in_order) and run.count("=") == 2 * run.count(",") == 2 * run.count("w")


def _table(runs: list[str], columns: int) -> Floats | None:
    """The numbers in runs of PLAIN_ROWS, if each row has that many and they go in order."""
    parts = [np.zeros((0, columns))]
    for run in runs:
        numbers = plain_floats(run.translate(_TO_SPACES))
        if numbers is None or len(numbers) != run.count(",") * columns:
            return None
        parts.append(numbers.reshape(-1, columns))
    table = np.concatenate(parts)
    return table if (table[:, 0] == np.arange(1, len(table) + 1)).all() else None


@lru_cache(maxsize=4096)
def _plain_attributes(text: str) -> Attributes:
    _, *pairs = re.split(f"({terminal('ATTRIBUTE').pattern})=", text)
    return tuple(zip(pairs[::2], (tuple(words.split()) for words in pairs[1::2]), strict=True))


def _check_number(word: str, index: int, what: str) -> None:
    if word != str(index + 1):
        raise InputError(f"found {what} {shown(word)}; expected {index + 1}, as they go in order")


def _vertex(word: str, vertices: int, first: int) -> int:
    vertex = parse_integer(word) - first
    if not 0 <= vertex < vertices:
        raise InputError(f"an edge ends at vertex {word}, but {vertices} vertices are listed")
    return vertex


@lru_cache(maxsize=256)
def _vertex_style(attributes: Attributes) -> Style:
    return read_style(short_names(attributes))


@lru_cache(maxsize=4096)
def _edge_attributes(attributes: Attributes) -> tuple[float, int, Style | None]:
    """The weight, the split and the style of an edge."""
    named = short_names(attributes)
    weight, split = word_of(named, "w"), word_of(named, "s")
    if weight and not abs(parse_number(weight)) < np.inf:
        raise InputError(f"found w={weight}; a weight must be a finite number")
    style = read_style({key: words for key, words in named.items() if key not in ("w", "s")})
    return (
        parse_number(weight) if weight else np.nan,
        max(parse_integer(split or "0") - 1, -1),
        None if style == Style() else style,
    )
