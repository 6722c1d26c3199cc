"""The filters of splits whose results differ in SplitsTree4."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from nexusnet.messages import note
from nexusnet.methods.splits import filters
from nexusnet.methods.splits.closest import heaviest_compatible
from nexusnet.methods.splits.dimension import within_dimension
from nexusnet.methods.splits.fit import fit
from nexusnet.model import DistancesLike, Splits


def by_dimension(splits: Splits, *, maximum: int) -> Splits:
    """SplitsTree4 cuts the weights to four decimals, so the result depends on their scale."""
    scores = np.trunc(10_000 * splits.weights.astype(np.float32)).astype(np.float64)
    return splits.take(within_dimension(splits, scores, int(maximum)))


def closest_tree(splits: Splits) -> Splits:
    """SplitsTree4 keeps the splits that are not in the tree, with weight 0."""
    chosen = np.isin(np.arange(len(splits)), heaviest_compatible(splits))
    if not chosen.all():
        note("SplitsTree4's closest tree keeps the splits that it rejects, with weight 0")
    return splits.reweighted(np.where(chosen, splits.weights, 0))


def refit(splits: Splits, distances: DistancesLike) -> Splits:
    """SplitsTree4 measures the fit as it did before the refit, even if that was by sums."""
    refitted = replace(filters.refit(splits, distances), least_squares=splits.least_squares)
    return replace(refitted, fit=fit(distances, refitted))
