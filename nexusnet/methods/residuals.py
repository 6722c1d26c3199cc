"""Pairs of taxa whose distance the splits explain far worse than they explain the rest."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nexusnet.methods.splits.fit import induced_distances, matrix_for
from nexusnet.model import DistancesLike, Splits

_MOST_NAMED = 3
_TIMES_THE_NEXT = 2
_TIMES_THE_USUAL = 6
_LEAST_SHARE = 0.02


class Misfit(NamedTuple):
    """A pair of taxa, their distance, and the total weight of the splits that part them."""

    first: str
    second: str
    distance: float
    induced: float

    def __str__(self) -> str:
        return (
            f"'{self.first}' and '{self.second}' are {self.distance:.4g} apart in DISTANCES "
            f"but {self.induced:.4g} in SPLITS"
        )


def worst_pairs(distances: DistancesLike, splits: Splits, count: int) -> tuple[list[Misfit], float]:
    """The pairs with the largest residuals, worst first, and the root mean square of the others."""
    matrix, induced = matrix_for(distances, splits), induced_distances(splits)
    sizes = np.triu(np.abs(matrix - induced), 1)
    pairs, worst = len(matrix) * (len(matrix) - 1) // 2, []
    for _ in range(min(count, pairs)):
        i, j = divmod(int(sizes.argmax()), len(matrix))
        worst.append(Misfit(splits.taxa[i], splits.taxa[j], matrix[i, j], induced[i, j]))
        sizes[i, j] = 0
    return worst, float(np.linalg.norm(sizes) / max(pairs - count, 1) ** 0.5)


def outlying_pairs(distances: DistancesLike, splits: Splits) -> list[Misfit]:
    """The few pairs, if any, whose residuals stand far outside the rest, as a typing error would.

    Each is at least twice the next largest residual, six times the root mean square of the
    others, and 2% of the distance.
    """
    worst, usual = worst_pairs(distances, splits, _MOST_NAMED + 1)
    sizes = [abs(pair.distance - pair.induced) for pair in worst]
    for count in range(len(worst) - 1, 0, -1):
        least = _LEAST_SHARE * max(worst[count - 1].distance, worst[count - 1].induced)
        bound = max(_TIMES_THE_NEXT * sizes[count], _TIMES_THE_USUAL * usual, least)
        if usual and sizes[count - 1] > bound:
            return worst[:count]
    return []
