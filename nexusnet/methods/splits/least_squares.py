"""Non-negative least squares for any splits, from the normal equations.

Those have a row for each split, where the plain problem has one for each pair of taxa.
"""

from __future__ import annotations

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.linalg.lapack import dpstrf, dtrtri
from scipy.optimize import nnls

from nexusnet.messages import progress
from nexusnet.model.arrays import Bools, Floats, Ints
from nexusnet.runtime.process import one_blas_thread

# Up to this many splits, scipy's solver is quick. It changes one split at a time.
_FEW_SPLITS = 500
# As a share of the largest distance.
_NEGLIGIBLE = 1e-12
# A split depends on others if they leave this little of the greatest squared norm unexplained.
_DEPENDENT = 1e-9


@one_blas_thread()
def best_weights(sides: Floats, matrix: Floats) -> Floats:
    """The weights that fit the distances best. `sides` marks one side of each split with 1.

    Each round lets in the splits that would help most. At first it drops all that come out
    negative, which is quick. Once that gains nothing, it finds exactly which ones must go.
    """
    scale = matrix.max() or 1.0
    sums, gram = (sides @ (matrix / scale) * (1 - sides)).sum(axis=1), _shared_pairs(sides)
    if len(sides) <= _FEW_SPLITS:
        return _all_at_once(gram, sums) * scale
    weights, used, factor = np.zeros(len(sides)), np.arange(0), np.zeros((0, 0))
    is_exact = False
    with progress("Fitting split weights", None) as advance:
        while True:
            gains = (sums - weights[used] @ gram[used]) / gram.diagonal()
            gains[used] = 0
            helpful = np.argsort(-gains * np.sqrt(gram.diagonal()), kind="stable")
            entering = helpful[gains[helpful] > _NEGLIGIBLE][: max(len(used), 2 * len(matrix))]
            if not len(entering):
                return weights * scale
            wider, wider_factor = _widened(gram, used, factor, entering)
            if is_exact:
                wider = wider[_stay_positive(wider_factor, sums[wider])]
            trial = _pruned(gram, sums, wider)
            # For weights that are the best on their own splits, this is what they explain.
            if sums @ (trial[0] - weights) > 0:
                weights, used, factor = trial
            elif is_exact:
                return weights * scale
            else:
                is_exact = True
            advance(1)


def _shared_pairs(sides: Floats) -> Floats:
    """For each two splits, the number of pairs of taxa that both separate.

    Those pairs lie in opposite quarters. With the sides as 1 and -1, one product counts them.
    """
    signs = 2 * sides - 1
    squares = signs.sum(axis=1) ** 2
    gram: Floats = signs @ signs.T.copy()  # else numpy computes half, and mirrors it slowly
    gram *= gram
    gram -= squares
    gram += (sides.shape[1] ** 2 - squares)[:, None]
    gram /= 8
    return gram


def _all_at_once(gram: Floats, sums: Floats) -> Floats:
    """Pivoting allows for splits that depend on each other: they come last, and have no row."""
    factor, pivots, rank, _ = dpstrf(gram)
    factor, ordered, weights = np.triu(factor[:rank]), pivots - 1, np.zeros(len(sums))
    target = solve_triangular(factor[:, :rank], sums[ordered[:rank]], trans="T")
    weights[ordered] = nnls(factor, target)[0]
    return weights


def _widened(gram: Floats, used: Ints, factor: Floats, entering: Ints) -> tuple[Ints, Floats]:
    """The splits in use and the entering ones that are independent, with their Cholesky factor."""
    above = solve_triangular(factor, gram[np.ix_(used, entering)], trans="T")
    unexplained = gram[np.ix_(entering, entering)] - above.T @ above
    corner, pivots, rank, _ = dpstrf(unexplained, _DEPENDENT * gram.diagonal().max())
    taken, below = pivots[:rank] - 1, np.zeros((rank, len(used)))
    wider = np.block([[factor, above[:, taken]], [below, np.triu(corner[:rank, :rank])]])
    return np.append(used, entering[taken]), wider


def _stay_positive(factor: Floats, sums: Floats) -> Bools:
    """Which of some independent splits keep a weight in the best fit.

    The dual problem tells. It takes a step for each split that gets 0, and those are the fewer.
    """
    inverse = dtrtri(factor)[0].T
    multipliers = nnls(inverse, -inverse @ sums)[0]
    return np.asarray(multipliers == 0)


def _pruned(gram: Floats, sums: Floats, splits: Ints) -> tuple[Floats, Ints, Floats]:
    """Solve and drop the negative weights until none is left: the weights, splits and factor."""
    while True:
        factor = cholesky(gram[np.ix_(splits, splits)], check_finite=False)
        found = cho_solve((factor, False), sums[splits], check_finite=False)
        if (found > 0).all():
            return np.bincount(splits, found, len(sums)).astype(np.float64), splits, factor
        splits = splits[found > 0]
