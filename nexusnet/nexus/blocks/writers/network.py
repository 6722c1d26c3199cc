"""Writing the NETWORK block."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from nexusnet.model import Label, Network, Style
from nexusnet.model.network import PLAIN_VERTEX
from nexusnet.nexus.notes import EDGES, format_note
from nexusnet.nexus.spelling import Spelling, quote
from nexusnet.nexus.syntax.numbers import format_row, format_rows
from nexusnet.nexus.syntax.printer import Node, node, print_node, settings

DEFAULT_FONT = "SansSerif-PLAIN-11"
LARGEST_ATTRIBUTE = 10_000
"""SplitsTree4 refuses a larger `w=` or `s=` on an edge."""


def write_network(network: Network, spelling: Spelling) -> Iterator[Node | str]:
    view, vertices, edges = network.view, len(network.coordinates), len(network.edges)
    yield settings("dimensions", ntax=len(network.taxa), nvertices=vertices, nedges=edges)
    yield settings(
        "draw",
        to_scale=bool(view.to_scale),
        equal_edges=not view.to_scale,
        hoffset=view.horizontal_offset,
        voffset=view.vertical_offset,
        hflip=1 if view.flip_horizontal else None,
        vflip=1 if view.flip_vertical else None,
        rotateAbout=view.rotation or None,
        zoom=view.zoom,
    )
    if view.layout:
        yield node("layout", view.layout)
    places = sorted(network.taxa_at.items())
    entries = (node("vertex_taxa", str(at + 1), *map(spelling.quote, taxa)) for at, taxa in places)
    yield Node("translate", entries)
    yield node("vertices", _vertex_rows(network))
    if network.vertex_labels:
        yield Node("vertex_labels", _captions(network.vertex_labels, "l", spelling))
    rows, note = _edge_rows(network, spelling)
    yield node("edges", rows)
    if note:
        yield format_note(EDGES, note)
    if network.edge_labels:
        yield Node("edge_labels", _captions(network.edge_labels, "ll", spelling))
    if bends := sorted(network.bends.items()):
        entries = (node("bends", str(edge + 1), format_row(np.ravel(xy))) for edge, xy in bends)
        yield Node("internal", entries)


def _vertex_rows(network: Network) -> str:
    """All vertices as one token of PLAIN_ROWS, since there may be millions."""
    styles = [style_text(PLAIN_VERTEX)] * len(network.coordinates)
    for vertex, style in network.vertex_styles.items():
        styles[vertex] = style_text(style)
    numbers = format_row(np.arange(1, len(styles) + 1)).split()
    rows = zip(numbers, format_rows(network.coordinates), styles, strict=True)
    return "".join([f"{number} {point}{style},\n" for number, point, style in rows])


def _edge_rows(network: Network, spelling: Spelling) -> tuple[str, dict[str, Any]]:
    """All edges as one token of PLAIN_ROWS, and the note with what SplitsTree4 would refuse."""
    weights, splits = network.edge_weights, network.edge_splits + 1
    note: dict[str, Any] = {}
    if spelling.for_splitstree4:
        heaviest = np.abs(weights).max(initial=0)
        if heaviest > LARGEST_ATTRIBUTE:
            # The scale is a power of two, so that scaling back is exact.
            note["scale"] = 2.0 ** math.frexp(heaviest / LARGEST_ATTRIBUTE)[1]
            weights = weights / note["scale"]
        if (large := splits > LARGEST_ATTRIBUTE).any():
            note["splits"] = splits[large | (splits == 0)].tolist()
            splits = np.where(large, 0, splits)
    ends = format_rows(np.column_stack([np.arange(len(weights)), network.edges]) + 1)
    names = {split: f" s={split}" if split else "" for split in set(splits.tolist())}
    values = format_row(weights).split()
    for edge, style in network.edge_styles.items():
        values[edge] += style_text(style._replace(width=None, shape=None))
    rows = zip(ends, splits.tolist(), values, strict=True)
    return "".join([f"{edge}{names[split]} w={value},\n" for edge, split, value in rows]), note


def _captions(labels: Mapping[int, Label], placement: str, spelling: Spelling) -> Iterator[Node]:
    previous_font: str | None = ""
    for index, label in sorted(labels.items()):
        font = quote(label.font or DEFAULT_FONT) if label.font != previous_font else None
        attributes = _attributes(
            (placement, "x", "y", "a", "f", "lc", "lk"),
            (label.placement, label.x, label.y, label.angle, font, label.colour, label.background),
        )
        yield node("caption", str(index + 1), spelling.quote_caption(label.text), *attributes)
        previous_font = label.font


def style_text(style: Style) -> str:
    """The attributes of a vertex or an edge, as they stand in PLAIN_ROWS."""
    attributes = _attributes(("w", "h", "l", "s", "fg", "bg"), style)
    return "".join(f" {print_node(attribute, 'network')}" for attribute in attributes)


def _attributes(keys: Iterable[str], values: Iterable[object]) -> list[Node]:
    return [
        node("attribute", key, *map(str, value if isinstance(value, tuple) else [value]))
        for key, value in zip(keys, values, strict=True)
        if value is not None
    ]
