"""The normal approximation to Phi, from its mean and variance over all orders of the sites."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from nexusnet.model.arrays import Floats, Ints


class Approximation(NamedTuple):
    """Phi, with its exact mean and variance over all orders of the sites."""

    phi: float
    mean: float
    variance: float

    @property
    def z(self) -> float:
        return (self.phi - self.mean) / math.sqrt(self.variance) if self.variance else 0.0

    @property
    def p(self) -> float:
        """The lower tail of the normal distribution. It is 1 if every order gives the same Phi."""
        return math.erfc(-self.z / math.sqrt(2)) / 2 if self.variance else 1.0


def approximation(near: int, k: int, totals: Floats, squares: float) -> Approximation:
    """From the sum of the scores of near pairs, each site's total, and the sum of squared scores.

    The first is Mantel's (1967) statistic for the scores and the 0/1 matrix of nearness. Its second
    moment has a term for two pairs of sites that share both sites, one, or none. The arithmetic
    is exact, because the variance is a small difference of large numbers.
    """
    count = len(totals)
    neighbours = np.minimum(np.arange(count), k)
    neighbours = neighbours + neighbours[::-1]
    pairs = int(neighbours.sum())
    terms = zip(_products(neighbours, pairs), _products(totals, squares), (2, 4, 1), strict=True)
    second = sum(
        Fraction(ways * nearness * score, math.perm(count, sites))
        for sites, (nearness, score, ways) in enumerate(terms, 2)
    )
    mean = Fraction(int(totals.sum()), math.perm(count, 2))
    return Approximation(2 * near / pairs, float(mean), float(second / pairs**2 - mean**2))


def _products(row_sums: Floats | Ints, squares: float) -> tuple[int, int, int]:
    """The sums of m[i, j] m[i, j], m[i, j] m[i, k] and m[i, j] m[k, l] over distinct indices."""
    rows, same = row_sums.astype(np.int64).tolist(), int(squares)
    sharing = sum(row * row for row in rows) - same
    return same, sharing, sum(rows) ** 2 - 4 * sharing - 2 * same
