"""Least squares on a set of arcs by plain elimination: for a small circle, or with variances."""

from __future__ import annotations

import numpy as np

from nexusnet.methods.neighbornet.cholesky import PANEL, eliminate, padded, substitute, workspace
from nexusnet.model.arrays import Floats, Ints
from nexusnet.runtime.jit import kernel, lanes


@kernel
def _assemble(
    starts: Ints, stops: Ints, to_start: Floats, to_stop: Floats, right: Floats, front: Floats
) -> None:
    """Sum the precision of the pairs that two arcs both part, from the sums for single arcs.

    Of the three ways to pair off the arcs' four ends, the one that crosses has the largest sum.
    """
    count, own = len(starts), front[len(starts)]
    for j in range(count):
        own[j] = to_stop[starts[j], j]
    for row in range(count):
        a, b, mine = starts[row], stops[row], own[row]
        for j in lanes(row & -PANEL, count):
            alike, unlike = to_start[a, j] + to_stop[b, j], to_stop[a, j] + to_start[b, j]
            largest = np.maximum(mine + own[j], np.maximum(alike, unlike))
            front[row, j] = largest - (alike + unlike) * 0.5
        for j in lanes(count, padded(count + 1)):
            front[row, j] = right[row]


class DenseSolver:
    """Solves normal equations, given the total precision of the pairs that each arc parts.

    That table is symmetric, with the two ends of an arc for its row and column.
    """

    def __init__(self, parted: Floats) -> None:
        self.parted = parted
        self._front, self._panel = workspace(4 * len(parted))

    def __call__(self, arcs: Ints, right: Floats) -> Floats:
        count = len(arcs)
        if count >= len(self._front):
            self._front, self._panel = workspace(count + count // 8 + 1)
        front, weights = self._front, np.empty(count)
        starts, stops = np.divmod(arcs, len(self.parted))
        to_start, to_stop = self.parted.take(starts, axis=1), self.parted.take(stops, axis=1)
        _assemble.sized(40 * count)(starts, stops, to_start, to_stop, right, front)
        eliminate.sized(3 * count * count)(front, count, count + 1, self._panel)
        substitute.sized(count * count)(front.ravel(), len(front), count, count + 1, weights)
        return weights
