"""Writing the TAXA and TRAITS blocks."""

from __future__ import annotations

from collections.abc import Iterator

from nexusnet.model import Taxa, Traits
from nexusnet.nexus.notes import PLACES, format_note
from nexusnet.nexus.spelling import Spelling, quote
from nexusnet.nexus.syntax.printer import Node, node, settings


def write_taxa(taxa: Taxa, spelling: Spelling) -> Iterator[Node]:
    yield settings("dimensions", ntax=len(taxa))
    yield Node("taxlabels", numbered(spelling))


def write_traits(traits: Traits, spelling: Spelling) -> Iterator[Node | str]:
    def row(label: str, *values: str | None) -> Node:
        return node("trait_row", label, *("?" if v is None else spelling.quote(v) for v in values))

    yield settings("dimensions", nTRAITS=len(traits.values))
    yield settings("format", labels="yes", missing="?", separator="tab")
    if traits.places:
        north, east = zip(*(map(float, traits.places[name]) for name in traits.values), strict=True)
        if spelling.for_splitstree4:
            yield format_note(PLACES, {"latitude": north, "longitude": east})
        else:
            yield from (Node("latitudes", map(repr, north)), Node("longitudes", map(repr, east)))
    # SplitsTree4 holds these labels to the rules for taxa.
    yield Node("trait_labels", [quote(spelling.text(n, like_taxon=True)) for n in traits.values])
    yield Node("trait_matrix", map(row, spelling.quoted_taxa, *traits.values.values()))


def numbered(spelling: Spelling) -> list[str]:
    return [f"[{number}] {label}" for number, label in enumerate(spelling.quoted_taxa, 1)]


def padded(labels: list[str]) -> list[str]:
    """Row labels of one width, unless one is so long that this would bloat the file."""
    width = min(max(map(len, labels)), 60)
    return [label.ljust(width) for label in labels]
