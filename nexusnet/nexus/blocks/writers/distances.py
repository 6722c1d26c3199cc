"""Writing the DISTANCES block."""

from __future__ import annotations

from collections.abc import Iterator

from nexusnet.model import Distances
from nexusnet.nexus.blocks.writers.taxa import numbered, padded
from nexusnet.nexus.spelling import Spelling
from nexusnet.nexus.syntax.numbers import format_row
from nexusnet.nexus.syntax.printer import Node, settings


def write_distances(distances: Distances, spelling: Spelling) -> Iterator[Node]:
    yield settings("dimensions", ntax=len(distances.taxa))
    labels = "left" if spelling.for_splitstree4 else True
    yield settings("format", labels=labels, diagonal=True, triangle="both")
    rows = zip(padded(numbered(spelling)), map(format_row, distances.matrix), strict=True)
    yield Node("distance_matrix", (Node("distance_row", row) for row in rows))
