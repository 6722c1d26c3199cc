"""Average-linkage clustering."""

from __future__ import annotations

import numpy as np

from nexusnet.methods.trees.clustering import Clustering, Dendrogram
from nexusnet.model import Distances, DistancesLike, Tree
from nexusnet.model.arrays import Floats, Ints
from nexusnet.runtime.jit import counted, kernel, lanes


def upgma(distances: DistancesLike) -> Tree:
    """The rooted, ultrametric UPGMA tree (Sokal and Michener 1958).

    The two clusters with the least mean distance d are joined at height d/2. Ties go as in
    SplitsTree4. About O(n²) time on typical data.
    """
    table = Distances.of(distances).non_negative()
    clustering = Upgma(table.matrix)
    dendrogram = Dendrogram(table, clustering, "UPGMA")
    return dendrogram.rooted(clustering.lengths(0, 1) if len(table.taxa) > 1 else [0])


@kernel
def _nearest(matrix: Floats, live: Ints, a: int) -> float:
    """The least distance from slot a to a later slot."""
    row, least = matrix[live[a]], np.inf
    for slot in counted(a + 1, len(live)):
        if row[live[slot]] < least:
            least = row[live[slot]]
    return least


@kernel
def _closest(matrix: Floats, live: Ints, bounds: Floats) -> tuple[int, int]:
    """The first pair with the least distance. Tightens the `bounds` that it tests."""
    a, hoped = 0, bounds[0]
    for slot in range(1, len(live) - 1):  # with argmin, numba would import scipy
        if bounds[slot] < hoped:
            a, hoped = slot, bounds[slot]
    least = _nearest(matrix, live, a)
    bounds[a] = least
    for slot in range(len(live) - 1 if least > hoped else 0):
        if bounds[slot] < least or (bounds[slot] == least and slot < a):
            bounds[slot] = _nearest(matrix, live, slot)
            if bounds[slot] < least or (bounds[slot] == least and slot < a):
                a, least = slot, bounds[slot]
    row, b = matrix[live[a]], a + 1
    while row[live[b]] != least:
        b += 1
    return a, b


@kernel
def _edges(matrix: Floats, heights: Floats, first: int, second: int) -> tuple[float, float]:
    height = matrix[first, second] / 2
    return max(height - heights[first], 0.0), max(height - heights[second], 0.0)


@kernel
def _unite(matrix: Floats, live: Ints, state: Floats, a: int, b: int) -> None:
    """Give slot a the mean distances of both, and move the last slot into b."""
    bounds, sizes, heights = state[0], state[1], state[2]
    first, second, moved = live[a], live[b], live[-1]
    size_a, size_b, united = sizes[first], sizes[second], matrix[first]
    live[b], sizes[first], heights[first] = moved, size_a + size_b, united[second] / 2
    for row in lanes(0, len(matrix)):
        united[row] = (united[row] * size_a + matrix[second, row] * size_b) / (size_a + size_b)
    live = live[:-1]
    for row in live:
        matrix[row, first] = united[row]
    for slot in counted(0, a):
        bounds[slot] = min(bounds[slot], united[live[slot]])
    if b < len(live):
        for slot in counted(0, b):
            bounds[slot] = min(bounds[slot], matrix[moved, live[slot]])
        bounds[b] = _nearest(matrix, live, b)
    bounds[a] = _nearest(matrix, live, a)


@kernel
def _join_all(matrix: Floats, live: Ints, state: Floats, rows: Ints, lengths: Floats) -> None:
    for step in range(len(rows)):
        a, b = _closest(matrix, live, state[0])
        rows[step, 0], rows[step, 1] = live[a], live[b]
        lengths[step, 0], lengths[step, 1] = _edges(matrix, state[2], live[a], live[b])
        _unite(matrix, live, state, a, b)
        live = live[:-1]


class Upgma(Clustering):
    """The rows of `state` are the bounds of the slots, and the sizes and heights of the clusters.

    `bounds[a]` is never above the distance from slot a to any later slot.
    """

    def __init__(self, matrix: Floats) -> None:
        super().__init__(matrix)
        self.state = np.repeat([[-np.inf], [1.0], [0.0]], len(matrix), axis=1)

    def criterion(self) -> Floats:
        return self.matrix[np.ix_(self.live, self.live)]

    def closest(self) -> tuple[int, int]:
        return _closest.sized(4 * len(self.live))(self.matrix, self.live, self.state[0])

    def lengths(self, a: int, b: int) -> tuple[float, float]:
        return _edges(self.matrix, self.state[2], self.live[a], self.live[b])

    def join(self, a: int, b: int) -> tuple[float, float]:
        lengths = self.lengths(a, b)
        _unite.sized(4 * len(self.live))(self.matrix, self.live, self.state, a, b)
        self.live = self.live[:-1]
        return lengths

    def join_next(self, rows: Ints, lengths: Floats) -> None:
        join_all = _join_all.sized(6 * len(self.matrix) ** 2)
        join_all(self.matrix, self.live, self.state, rows, lengths)
        self.live = self.live[: len(self.live) - len(rows)]

    def last_edge(self) -> float:
        return sum(self.lengths(0, 1))
