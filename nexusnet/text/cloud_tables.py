"""The numbers behind the charts of one text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nexusnet.text.cloud import Cloud

if TYPE_CHECKING:
    import networkx


def cloud_rows(cloud: Cloud, kind: str, *, gap: int, min_degree: int) -> Iterator[list[object]]:
    """Headings, then the rows for one kind of chart. A cloud's table is its distances."""
    if kind == "observed":
        return _links(cloud.graph(gap=gap, min_degree=min_degree))
    return {"histogram": _counts, "dispersion": _positions}.get(kind, _distances)(cloud)


def _distances(cloud: Cloud) -> Iterator[list[object]]:
    yield ["taxon", *cloud.words]
    for word, distances in zip(cloud.words, cloud.distances.matrix.tolist(), strict=True):
        yield [word, *distances]


def _counts(cloud: Cloud) -> Iterator[list[object]]:
    yield ["word", "count", "frequency", "mean_position"]
    for word, positions in cloud.positions.items():
        yield [word, len(positions), len(positions) / len(cloud.tokens.ids), positions.mean()]


def _positions(cloud: Cloud) -> Iterator[list[object]]:
    yield ["word", "position"]
    for word, positions in cloud.positions.items():
        yield from ([word, position] for position in positions.tolist())


def _links(graph: networkx.Graph) -> Iterator[list[object]]:
    """Each word's centralities, then the weight of its link to every other word."""
    yield ["word", *next(iter(graph.nodes.values())), *(f"with {word}" for word in graph)]
    for word, node in graph.nodes.items():
        weights = (graph[word].get(other, {}).get("weight", 0) for other in graph)
        yield [word, *node.values(), *weights]
