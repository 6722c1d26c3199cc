"""Writing the blocks that have one row for each taxon: TAXA, DISTANCES and TRAITS."""

from __future__ import annotations

from collections.abc import Iterator

from nexusnet.model import Distances, Taxa, Traits
from nexusnet.nexus.spelling import Spelling
from nexusnet.nexus.syntax.numbers import format_row
from nexusnet.nexus.syntax.printer import Node, node, settings


def write_taxa(taxa: Taxa, spelling: Spelling) -> Iterator[Node]:
    yield settings("dimensions", ntax=len(taxa))
    yield Node("taxlabels", _numbered(spelling))


def write_distances(distances: Distances, spelling: Spelling) -> Iterator[Node]:
    yield settings("dimensions", ntax=len(distances.taxa))
    labels = "left" if spelling.for_splitstree4 else True
    yield settings("format", labels=labels, diagonal=True, triangle="both")
    rows = zip(padded(_numbered(spelling)), map(format_row, distances.matrix), strict=True)
    yield Node("distance_matrix", (Node("distance_row", row) for row in rows))


def write_traits(traits: Traits, spelling: Spelling) -> Iterator[Node]:
    def row(label: str, *values: str | None) -> Node:
        return node("trait_row", label, *("?" if v is None else spelling.quote(v) for v in values))

    yield settings("dimensions", nTRAITS=len(traits.values))
    yield settings("format", labels="yes", missing="?", separator="tab")
    yield Node("trait_labels", map(spelling.quote, traits.values))
    yield Node("trait_matrix", map(row, spelling.quoted_taxa, *traits.values.values()))


def _numbered(spelling: Spelling) -> list[str]:
    return [f"[{number}] {label}" for number, label in enumerate(spelling.quoted_taxa, 1)]


def padded(labels: list[str]) -> list[str]:
    """Row labels of one width, unless one is so long that this would bloat the file."""
    width = min(max(map(len, labels)), 60)
    return [label.ljust(width) for label in labels]
