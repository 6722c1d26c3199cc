"""Choosing among splits. Each filter keeps the cycle, and the data that goes with each split."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from nexusnet.errors import InputError
from nexusnet.methods.splits.closest import heaviest_compatible
from nexusnet.methods.splits.compatibility import admit_weakly, first_compatible, side_masks
from nexusnet.methods.splits.dimension import within_dimension
from nexusnet.methods.splits.fit import fit, matrix_for
from nexusnet.model import Distances, DistancesLike, Splits
from nexusnet.model.arrays import Floats, Ints

MAX_REFIT_SPLITS = 5_000
# Files hold float32, in which a value equal to a threshold may fall just below it.
_STORED_ROUNDING = 2.0**-23


def by_weight(splits: Splits, *, minimum: float) -> Splits:
    """The splits whose weight is at least `minimum`."""
    return splits.take(_at_least(splits.weights, minimum))


def by_confidence(splits: Splits, *, minimum: float) -> Splits:
    """The splits whose confidence is at least `minimum`."""
    if splits.confidences is None:
        raise InputError("these splits have no confidence values; run 'nexusnet bootstrap' first")
    return splits.take(_at_least(splits.confidences, minimum))


def _at_least(values: Floats, minimum: float) -> Ints:
    return np.flatnonzero(values >= minimum - _STORED_ROUNDING * abs(minimum))


def by_dimension(splits: Splits, *, maximum: int) -> Splits:
    """Splits of which at most `maximum` are pairwise incompatible, so no box has more dimensions.

    As long as there are larger such sets, the split among them whose weight is most outweighed by
    those it conflicts with is dropped. This is SplitsTree4's rule.
    """
    if maximum < 1:
        raise InputError(f"the greatest dimension is {maximum}; it must be at least 1 (a tree)")
    return splits.take(within_dimension(splits, splits.weights, int(maximum)))


def greedy_compatible(splits: Splits) -> Splits:
    """From the heaviest down, each split that fits one tree with those kept before it."""
    ranking = np.argsort(-splits.weights, kind="stable")
    return splits.take(ranking[first_compatible(splits.take(ranking))])


def greedy_weakly_compatible(splits: Splits) -> Splits:
    """From the heaviest down, each split that is weakly compatible with those kept before it."""
    ranked = splits.take(np.argsort(-splits.weights, kind="stable"))
    if ranked.is_circular:
        return ranked
    return ranked.take(np.flatnonzero(list(admit_weakly(side_masks(ranked), []))))


def closest_tree(splits: Splits) -> Splits:
    """The compatible splits with the greatest sum of squared weights. The search is exact."""
    return splits.take(heaviest_compatible(splits))


def refit(splits: Splits, distances: DistancesLike) -> Splits:
    """The same splits with the non-negative weights that fit the distances best by least squares.

    Splits whose weight becomes 0 stay. Unless the k splits are circular, this takes O(k³).
    """
    matrix = matrix_for(distances, splits)
    if not len(splits):
        weights = splits.weights
    elif splits.is_circular and len(set(splits.keys)) == len(splits):
        from nexusnet.methods.neighbornet import best_weights_for

        weights = best_weights_for(Distances(splits.taxa, matrix), splits)
    elif len(splits) <= MAX_REFIT_SPLITS:
        from nexusnet.methods.splits.least_squares import best_weights

        weights = best_weights(splits.sides.astype(np.float64), matrix)
    else:
        raise InputError(
            f"there are {len(splits):,} splits, and the limit for a refit of splits that are not "
            f"circular is {MAX_REFIT_SPLITS:,}; filter them by weight first"
        )
    refitted = replace(splits, weights=weights, intervals=None, least_squares=True)
    return replace(refitted, fit=fit(matrix, refitted))
