"""Weighted least squares on a set of arcs, whose normal equations have no structure to exploit."""

from __future__ import annotations

import numpy as np

from nexusnet.methods.neighbornet.cholesky import eliminate, pack, substitute, workspace
from nexusnet.model.arrays import Floats, Ints
from nexusnet.runtime.jit import kernel, lanes


@kernel
def _assemble(parted: Floats, starts: Ints, stops: Ints, front: Floats) -> None:
    """Sum the precision of the pairs that two arcs both part, from the sums for single arcs."""
    for row in range(len(starts)):
        a, b = starts[row], stops[row]
        for j in lanes(row, len(starts)):
            # The arcs are sorted, so their four ends lie in the order a, p, q, r.
            c, d = starts[j], stops[j]
            inner, r = np.minimum(b, d), np.maximum(b, d)
            p, q = np.minimum(c, inner), np.maximum(c, inner)
            by_one = parted[a, p] + parted[q, r] + parted[a, r] + parted[p, q]
            by_one -= parted[a, q] + parted[p, r]
            front[row, j] = (parted[a, b] + parted[c, d] - by_one) * 0.5


def solve(parted: Floats, arcs: Ints, right: Floats) -> Floats:
    """Solve the normal equations, given the total precision of the pairs that each arc parts."""
    count, width = len(arcs), len(arcs) + 1
    front, panel = workspace(width)
    front.fill(0)
    starts, stops = np.divmod(arcs, len(parted))
    _assemble.sized(80 * count)(parted, starts, stops, front)
    front[:count, count] = right
    eliminate.sized(3 * count * count)(front, count, width, panel)
    rows, weights = np.empty(width * (width + 1) // 2), np.empty(count)
    pack.sized(10 * count)(front, width, rows)
    substitute.sized(count * count)(rows, count, width, weights)
    return weights
