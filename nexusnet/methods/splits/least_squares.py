"""Non-negative least squares for any splits, from the normal equations.

Those have a row for each split, where the plain problem has one for each pair of taxa.
"""

from __future__ import annotations

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dpstrf
from scipy.optimize import nnls

from nexusnet.messages import progress
from nexusnet.model.arrays import Floats, Ints

# Up to this many splits, scipy's solver is quick. It changes one split at a time.
_FEW_SPLITS = 500
# As a share of the largest distance.
_NEGLIGIBLE = 1e-12


def best_weights(sides: Floats, matrix: Floats) -> Floats:
    """The weights that fit the distances best. `sides` marks one side of each split with 1.

    Each round lets in the splits that would help, and solves without regard to signs while
    dropping the negative ones. If that gains nothing, scipy's exact solver does the round.
    """
    scale = matrix.max() or 1.0
    sums = (sides @ (matrix / scale) * (1 - sides)).sum(axis=1)
    both = sides @ sides.T
    only = both.diagonal()[:, None] - both
    # Two splits both separate the pairs that lie in opposite quarters.
    gram = both * (len(matrix) - both - only - only.T) + only * only.T
    if len(sides) <= _FEW_SPLITS:
        return _exact(gram, sums, np.arange(len(sides))) * scale
    weights = np.zeros(len(sides))
    with progress("Fitting split weights", None) as advance:
        while True:
            gains = np.where(weights > 0, 0, (sums - gram @ weights) / gram.diagonal())
            helpful = np.argsort(-gains * np.sqrt(gram.diagonal()), kind="stable")
            room = max(np.count_nonzero(weights), 2 * len(matrix))
            entering = helpful[gains[helpful] > _NEGLIGIBLE][:room]
            if not len(entering):
                return weights * scale
            wider = np.union1d(np.flatnonzero(weights), entering)
            trials = (solve(gram, sums, wider) for solve in (_pruned, _exact))
            # For weights that are the best on their own splits, this is what they explain.
            better = next((trial for trial in trials if sums @ (trial - weights) > 0), None)
            if better is None:
                return weights * scale
            weights = better
            advance(1)


def _triangular(gram: Floats, sums: Floats, splits: Ints) -> tuple[Floats, Floats, Ints]:
    """The problem on some splits as a triangular one, and the order of its columns.

    Pivoting allows for splits that depend on each other, as those that are not weakly compatible
    may. They come last, and have no row.
    """
    factor, pivots, rank, _ = dpstrf(gram[np.ix_(splits, splits)])
    factor, ordered = np.triu(factor[:rank]), splits[pivots - 1]
    return factor, solve_triangular(factor[:, :rank], sums[ordered[:rank]], trans="T"), ordered


def _exact(gram: Floats, sums: Floats, splits: Ints) -> Floats:
    factor, target, ordered = _triangular(gram, sums, splits)
    weights = np.zeros(len(sums))
    weights[ordered] = nnls(factor, target)[0]
    return weights


def _pruned(gram: Floats, sums: Floats, splits: Ints) -> Floats:
    weights = np.zeros(len(sums))
    while len(splits):
        factor, target, ordered = _triangular(gram, sums, splits)
        found, splits = solve_triangular(factor[:, : len(target)], target), ordered[: len(target)]
        if found.min() > 0:
            weights[splits] = found
            break
        splits = splits[found > 0]
    return weights
