"""Average-linkage clustering."""

from __future__ import annotations

import numpy as np

from nexusnet.methods.trees.clustering import Clustering, Dendrogram
from nexusnet.model import Distances, DistancesLike, Tree
from nexusnet.model.arrays import Floats, Ints
from nexusnet.runtime.jit import kernel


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
def _closest(matrix: Floats, live: Ints, bounds: Floats) -> tuple[int, int]:
    """Tighten the lowest bound until it is a distance."""
    while True:
        a = 0
        for slot in range(len(live) - 1):
            if bounds[slot] < bounds[a]:
                a = slot
        row, least, b = matrix[live[a]], np.inf, a
        for slot in range(a + 1, len(live)):
            if row[live[slot]] < least:
                least, b = row[live[slot]], slot
        if least == bounds[a]:
            return a, b
        bounds[a] = least


@kernel
def _unite(matrix: Floats, live: Ints, bounds: Floats, sizes: Floats, a: int, b: int) -> None:
    """Give slot a the mean distances of both, and move the last slot into b."""
    first, second, moved = live[a], live[b], live[-1]
    size_a, size_b = sizes[first], sizes[second]
    live[b], sizes[first] = moved, size_a + size_b
    for slot in range(len(live) - 1):
        row = live[slot]
        mean = (matrix[first, row] * size_a + matrix[second, row] * size_b) / (size_a + size_b)
        matrix[first, row] = matrix[row, first] = mean
        if slot < a:
            bounds[slot] = min(bounds[slot], mean)
        if slot < b:
            bounds[slot] = min(bounds[slot], matrix[moved, row])
    bounds[a] = bounds[b] = -np.inf


class Upgma(Clustering):
    """`bounds[a]` is never above the distance from slot a to any later slot."""

    def __init__(self, matrix: Floats) -> None:
        super().__init__(matrix)
        self.sizes = np.ones(len(matrix))
        self.heights = [0.0] * len(matrix)
        self.bounds = np.full(len(matrix), -np.inf)
        self.search = _closest.sized(len(matrix) ** 2 * 4)
        self.unite = _unite.sized(len(matrix) ** 2 * 2)

    def criterion(self) -> Floats:
        return self.matrix[np.ix_(self.live, self.live)]

    def closest(self) -> tuple[int, int]:
        return self.search(self.matrix, self.live, self.bounds)

    def lengths(self, a: int, b: int) -> tuple[float, float]:
        first, second = self.live[a], self.live[b]
        height = float(self.matrix[first, second]) / 2
        return max(height - self.heights[first], 0), max(height - self.heights[second], 0)

    def join(self, a: int, b: int) -> tuple[float, float]:
        lengths = self.lengths(a, b)
        self.heights[self.live[a]] = float(self.matrix[self.live[a], self.live[b]]) / 2
        self.unite(self.matrix, self.live, self.bounds, self.sizes, a, b)
        self.live = self.live[:-1]
        return lengths

    def last_edge(self) -> float:
        return sum(self.lengths(0, 1))
