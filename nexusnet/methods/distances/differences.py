"""Weighted sums of the differences between rows of numbers."""

from __future__ import annotations

import numpy as np

from nexusnet.methods.distances.pairs import Measure, pair_count
from nexusnet.model.arrays import Floats
from nexusnet.runtime.jit import kernel


def differences(
    values: Floats, weights: Floats, *, squared: bool = False, cap: float = np.inf
) -> Measure:
    """Two rows of results: the sum of weight x min(|difference|, cap), and the sum of weights.

    Both run in column order over the columns where neither value is NaN.
    """
    used = weights > 0
    columns, weights = np.ascontiguousarray(values.T[used]), weights[used]

    def measure(rows: range) -> Floats:
        sums = np.zeros((2, pair_count(rows, len(values))))
        add = _add_differences.sized(2 * sums.size * len(weights))
        add(columns, weights, squared, cap, rows.start, rows.stop, sums)
        return sums

    return measure


@kernel
def _add_differences(
    columns: Floats, weights: Floats, squared: bool, cap: float, start: int, stop: int, out: Floats
) -> None:
    size = columns.shape[1]
    for k in range(len(weights)):
        weight = weights[k]
        first = 0
        for i in range(start, stop):
            own, others = columns[k, i], columns[k, i + 1 :]
            sums, compared = out[0, first:], out[1, first:]
            for j in range(size - i - 1):
                gap = abs(own - others[j])
                known = gap == gap
                gap = cap if gap > cap else gap
                sums[j] += weight * (gap * gap if squared else gap) if known else 0.0
                compared[j] += weight if known else 0.0
            first += size - i - 1
