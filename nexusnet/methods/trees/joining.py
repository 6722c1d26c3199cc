"""Neighbor-joining and BioNJ."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from nexusnet.methods.trees.clustering import Clustering, Dendrogram
from nexusnet.model import Distances, DistancesLike, Tree
from nexusnet.model.arrays import Floats, Ints
from nexusnet.runtime.jit import kernel

# As shares of the largest distance: the rounding that a bound may have, and what counts as a tie.
_BOUND_ROUNDING = 1e-10
_TIE = 1e-12


def neighbor_joining(distances: DistancesLike) -> Tree:
    """The neighbor-joining tree (Saitou and Nei 1987), with negative lengths set to 0.

    Ties go to the first pair, and sums are rounded as in SplitsTree4, so both give the same tree.
    Bounds on each row spare most of the search: about O(n²) time on typical data, O(n³) at worst.
    """
    table = Distances.of(distances)
    return _without_negatives(Dendrogram(table, NeighborJoining(table.matrix), "NJ").unrooted())


def bionj(distances: DistancesLike) -> Tree:
    """The BioNJ tree (Gascuel 1997), with negative lengths set to 0.

    It joins as neighbor-joining does, but weights the two joined clusters so that the distances
    from their union have the least variance.
    """
    table = Distances.of(distances)
    return _without_negatives(Dendrogram(table, BioNJ(table.matrix), "BioNJ").unrooted())


def _without_negatives(tree: Tree) -> Tree:
    return replace(tree, lengths=np.maximum(tree.lengths, 0))


@kernel
def _scan(matrix: Floats, sums: Floats, live: Ints, a: int, enough: float) -> tuple[float, int]:
    """The least criterion between slot a and a later one, or the first that is low `enough`."""
    row, own, others = matrix[live[a]], sums[a], float(len(live) - 2)
    least, partner = np.inf, a
    for b in range(a + 1, len(live)):
        value = row[live[b]] - (own + sums[b]) / others
        if value < least:
            least, partner = value, b
            if value <= enough:
                break
    return least, partner


@kernel
def _closest(
    matrix: Floats, sums: Floats, live: Ints, bounds: Floats, slack: float, tie: float
) -> tuple[int, int]:
    """The first pair within `tie` of the least criterion. Tightens the `bounds` that it tests."""
    hopeful = 0
    for a in range(len(live) - 1):
        if bounds[a] < bounds[hopeful]:
            hopeful = a
    least = bounds[hopeful] = _scan(matrix, sums, live, hopeful, -np.inf)[0]
    for a in range(len(live) - 1):
        if a != hopeful and bounds[a] <= least + slack:
            bounds[a] = _scan(matrix, sums, live, a, -np.inf)[0]
            least = min(least, bounds[a])
    a = 0
    while bounds[a] > least + tie:
        a += 1
    return a, _scan(matrix, sums, live, a, least + tie)[1]


@kernel
def _unite(
    matrix: Floats, sums: Floats, live: Ints, bounds: Floats, a: int, b: int, united: Floats
) -> None:
    """Give slot a the `united` row, and close up the slots after b."""
    first, second = live[a], live[b]
    before, after = 1 / (len(live) - 2), 1 / max(len(live) - 3, 1)
    total, most = 0.0, -np.inf
    for slot in range(len(live) - 1):
        source = slot + (slot >= b)
        row, old = live[source], sums[source]
        live[slot] = row
        sums[slot] = old - matrix[first, row] - matrix[second, row] + united[row]
        matrix[first, row] = matrix[row, first] = united[row]
        total += united[row]
        # The criterion of a pair falls by the rises in the mean distances of its two clusters.
        rise = sums[slot] * after - old * before
        bounds[slot] = bounds[source] - rise
        if slot != a:
            most = max(most, rise)
    sums[a], bounds[a] = total, -np.inf
    for slot in range(len(live) - 1):
        bounds[slot] -= most
        if slot < a:
            bounds[slot] = min(bounds[slot], united[live[slot]] - (sums[slot] + total) * after)


class NeighborJoining(Clustering):
    """`bounds[a]` is never above the criterion between slot a and any later slot."""

    tie = 0.0

    def __init__(self, matrix: Floats) -> None:
        super().__init__(matrix)
        self.scale = float(matrix.max())
        # Summing down the columns adds the rows one by one, which fixes the rounding.
        self.sums = self.matrix.sum(axis=0)
        self.bounds = np.full(len(matrix), -np.inf)
        self.search = _closest.sized(len(matrix) ** 2 * 12)
        self.unite = _unite.sized(len(matrix) ** 2 * 4)

    def criterion(self) -> Floats:
        corrections = np.add.outer(self.sums, self.sums) / (len(self.live) - 2)
        return np.asarray(self.matrix[np.ix_(self.live, self.live)] - corrections)

    def closest(self) -> tuple[int, int]:
        slack, tie = _BOUND_ROUNDING * self.scale, self.tie * self.scale
        return self.search(self.matrix, self.sums, self.live, self.bounds, slack, tie)

    def lengths(self, a: int, b: int) -> tuple[float, float]:
        between, others = self.matrix[self.live[a], self.live[b]], len(self.live) - 2
        first, second = self.sums[a] / others, self.sums[b] / others
        return float(between + first - second) / 2, float(between + second - first) / 2

    def join(self, a: int, b: int) -> tuple[float, float]:
        lengths = self.lengths(a, b)
        united = self._united(self.live[a], self.live[b], lengths)
        self.unite(self.matrix, self.sums, self.live, self.bounds, a, b, united)
        self.live, self.sums, self.bounds = self.live[:-1], self.sums[:-1], self.bounds[:-1]
        return lengths

    def _united(self, first: int, second: int, lengths: tuple[float, float]) -> Floats:
        """The row of the union of two rows."""
        both: Floats = self.matrix[first] + self.matrix[second]
        return (both - lengths[0] - lengths[1]) / 2


class BioNJ(NeighborJoining):
    # Here the choice between tied pairs alters lengths, so rounding must not make it.
    tie = _TIE

    def __init__(self, matrix: Floats) -> None:
        super().__init__(matrix)
        self.variances = matrix.copy()
        self.row_of_last_taxon = len(matrix) - 1

    def closest(self) -> tuple[int, int]:
        a, b = super().closest()
        # Among four clusters a pair always ties with the other two. Choose as R's ape does.
        if len(self.live) == 4 and self.row_of_last_taxon in self.live[[a, b]]:
            a, b = sorted({0, 1, 2, 3} - {a, b})
        return a, b

    def join(self, a: int, b: int) -> tuple[float, float]:
        if self.live[b] == self.row_of_last_taxon:
            self.row_of_last_taxon = self.live[a]
        return super().join(a, b)

    def _united(self, first: int, second: int, lengths: tuple[float, float]) -> Floats:
        live, between = self.live, self.variances[first, second]
        of_first, of_second = self.variances[first][live], self.variances[second][live]
        share = 0.5
        if abs(between) > _TIE * self.scale:
            share += (of_second - of_first).sum() / (2 * (len(live) - 2) * between)
            share = min(max(share, 0), 1)
        variances = share * of_first + (1 - share) * of_second - share * (1 - share) * between
        self.variances[first, live] = self.variances[live, first] = variances
        united: Floats = share * (self.matrix[first] - lengths[0])
        united += (1 - share) * (self.matrix[second] - lengths[1])
        self.variances[first, first] = united[first] = 0
        return united
