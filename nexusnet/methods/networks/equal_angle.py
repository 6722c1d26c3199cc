"""The planar network of circular splits.

Each split is a chord of the circle of taxa. The vertices of the network are the regions that
the chords cut the disc into, and an edge joins two regions that share a piece of chord.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nexusnet.model import Network, Splits, View
from nexusnet.model.arrays import Floats, Ints
from nexusnet.model.network import taxon_labels
from nexusnet.runtime.jit import kernel


class Drawing(NamedTuple):
    """A network under construction. Vertex 0 holds the first taxon."""

    coordinates: Floats
    edges: Ints
    edge_splits: Ints
    taxon_vertices: Ints

    @classmethod
    def point(cls, taxa: int) -> Drawing:
        """The network of no splits."""
        no_edges = np.empty((0, 2), np.int64)
        return cls(np.zeros((1, 2)), no_edges, no_edges[:, 0], np.zeros(taxa, np.int64))

    def renumbered(self, numbers: Ints) -> Drawing:
        """The drawing of some splits, with the `numbers` that they have among all."""
        return self._replace(edge_splits=numbers[self.edge_splits])

    def network(self, splits: Splits, *, to_scale: bool, weights: Floats | None = None) -> Network:
        """The finished network. Each edge weighs as its split does, unless `weights` are given."""
        return Network(
            splits.taxa,
            self.coordinates,
            self.edges,
            splits.weights[self.edge_splits] if weights is None else weights,
            self.edge_splits,
            self.taxon_vertices,
            taxon_labels(splits.taxa, self.taxon_vertices),
            view=View(to_scale),
        )


def chord_ends(arcs: Ints, cycle: Ints) -> tuple[Ints, Ints, Ints]:
    """Number the ends of the chords 1, 2, ... around the circle, so that nested arcs do not cross.

    Returns the splits from the longest arc to the shortest, the (opening, closing) end of each
    split, and for each taxon the last end before it, or 0.
    """
    longest_first = (arcs[:, 0] - arcs[:, 1]).argsort(kind="stable")
    # Between two taxa, arcs close from the shortest up and then open from the longest down.
    listed = np.concatenate([2 * longest_first[::-1] + 1, 2 * longest_first])
    gaps = arcs.ravel()
    ends = np.empty(len(gaps), np.int64)
    ends[listed[gaps[listed].argsort(kind="stable")]] = np.arange(1, len(gaps) + 1)
    passed = np.bincount(gaps, minlength=len(cycle)).cumsum()
    return longest_first, ends.reshape(-1, 2), passed[cycle.argsort()]


@kernel
def _count_crossings(ends: Ints, closings: Ints, tree: Ints) -> int:
    """The number of pairs of chords that cross, in O(k log k) with a Fenwick `tree`."""
    for split in range(len(ends)):
        closings[ends[split, 0]] = ends[split, 1]
    crossings = closed = 0
    for end in range(1, len(tree)):
        if closings[end] == 0:
            closed += 1
            continue
        # This chord crosses those that opened before it, are still open and close before it.
        crossings -= closed
        node = closings[end]
        while node > 0:
            crossings += tree[node]
            node -= node & -node
        node = closings[end]
        while node < len(tree):
            tree[node] += 1
            node += node & -node
    return crossings


@kernel
def _link_earlier_ends(order: Ints, ends: Ints, before: Ints, after: Ints) -> None:
    """Give each end the neighbours that it has on the circle at the time its chord is drawn."""
    for end in range(len(after)):
        before[end], after[end] = end - 1, end + 1
    for rank in range(len(order) - 1, -1, -1):
        for side in range(1, -1, -1):
            end = ends[order[rank], side]
            after[before[end]] = after[end]
            before[after[end]] = before[end]


@kernel
def _insert_chords(
    order: Ints, ends: Ints, vectors: Floats, rim: Ints, points: Floats, edges: Ints, splits: Ints
) -> None:
    """Fill `points`, `edges` and their `splits`, and `rim[0]` with the region after each end.

    Each chord runs close to the rim, so it divides just the regions on the rim between its ends.
    """
    regions, split_at, before, after = rim[0], rim[1], rim[2], rim[3]
    _link_earlier_ends(order, ends, before, after)
    vertex = edge = 0
    for split in order:
        opening, closing = ends[split, 0], ends[split, 1]
        split_at[opening] = split_at[closing] = split
        regions[opening] = regions[before[opening]]
        after[before[opening]], after[before[closing]] = opening, closing
        end = opening
        while end != closing:
            old = regions[closing] = regions[end]
            vertex += 1
            points[vertex, 0] = points[old, 0] + vectors[split, 0]
            points[vertex, 1] = points[old, 1] + vectors[split, 1]
            edges[edge, 0], edges[edge, 1], splits[edge] = old, vertex, split
            edge += 1
            if end != opening:
                edges[edge, 0], edges[edge, 1], splits[edge] = vertex - 1, vertex, split_at[end]
                edge += 1
            regions[end] = vertex
            end = after[end]


def equal_angle(arcs: Ints, vectors: Floats, cycle: Ints, most_vertices: int) -> Drawing | None:
    """The network of Dress and Huson (2004), or None if it would pass `most_vertices`.

    With k splits and x crossing pairs it has 1 + k + x vertices and k + 2x edges, and takes time
    in proportion. Longer arcs are drawn first, which gives SplitsTree4's inner vertices.
    """
    count = len(arcs)
    order, ends, before_taxa = chord_ends(arcs, cycle)
    rim = np.zeros((6, 2 * count + 2), np.int64)
    crossings = int(_count_crossings.sized(8 * count)(ends, rim[4], rim[5]))
    if 1 + count + crossings > most_vertices:
        return None
    points = np.zeros((1 + count + crossings, 2))
    edges = np.empty((count + 2 * crossings, 2), np.int64)
    edge_splits = np.empty(len(edges), np.int64)
    _insert_chords.sized(4 * len(edges))(order, ends, vectors, rim, points, edges, edge_splits)
    return Drawing(points, edges, edge_splits, rim[0][before_taxa])
