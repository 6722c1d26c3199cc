"""Central moments of a few taxa coded +1 and -1, for many tables of pattern counts at once.

Counts are arrays of patterns by tables. Patterns run +++, ++-, +-+, ..., the first taxon slowest.
"""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from nexusnet.model.arrays import Floats

Moments = dict[tuple[int, ...], Floats]
"""By ascending taxon numbers: the mean for one taxon, else the mean product of x - mean."""

# Whole counts give no covariance between 0 and this, up to the limit on characters.
_ROUNDING = 2e-15


def subsets(size: int) -> list[tuple[int, ...]]:
    """The keys of `Moments` in their usual order: 1, 2, 3, 12, 13, 23, 123."""
    return [s for order in range(1, size + 1) for s in combinations(range(size), order)]


def subset_name(subset: Iterable[int]) -> str:
    return "".join(str(taxon + 1) for taxon in subset)


def _cell(subset: tuple[int, ...], size: int) -> tuple[int, ...]:
    return tuple(int(taxon in subset) for taxon in range(size))


def central_moments(counts: Floats) -> Moments:
    """The moments of each table, dividing by N. Whole counts give a zero covariance exactly."""
    size = len(counts).bit_length() - 1
    sums = counts.reshape(*[2] * size, -1).astype(np.float64, order="C")
    for taxon in range(size):  # a Walsh-Hadamard transform gives the sum of each product of x
        plus, minus = np.moveaxis(sums, taxon, 0)
        plus[:], minus[:] = plus + minus, plus - minus
    total = sums[_cell((), size)]
    single = [sums[_cell((taxon,), size)] for taxon in range(size)]
    central = sums / total
    for taxon in range(size):
        without, including = np.moveaxis(central, taxon, 0)
        including -= single[taxon] / total * without
    moments = {subset: central[_cell(subset, size)] for subset in subsets(size)}
    for taxon in range(size):
        moments[taxon,] = single[taxon] / total
    for i, j in combinations(range(size), 2):
        covariance = (total * sums[_cell((i, j), size)] - single[i] * single[j]) / total**2
        moments[i, j] = np.where(np.abs(covariance) < _ROUNDING, 0, covariance)
    return moments


def pattern_probabilities(values: Floats) -> Floats:
    """The one table that has these 7 or 15 moments. If an entry is negative, no data has them."""
    size = len(values).bit_length()
    table = np.zeros([2] * size + [1])
    table[_cell((), size)] = 1
    for subset, value in zip(subsets(size)[size:], values[size:], strict=True):
        table[_cell(subset, size)] = value
    for taxon, mean in enumerate(values[:size]):
        without, including = np.moveaxis(table, taxon, 0)
        plus = ((1 + mean) * without + including) / 2
        without[:], including[:] = plus, without - plus
    return table.ravel()


def restricted(moments: Moments, taxa: tuple[int, ...]) -> Moments:
    """The moments of some of the taxa, numbered afresh."""
    return {s: moments[tuple(taxa[i] for i in s)] for s in subsets(len(taxa))}
