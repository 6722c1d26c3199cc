"""Least squares on a set that holds a large share of all arcs, by way of those it lacks.

The inverse of A is a four-point stencil, so M, the inverse of the full normal matrix, is sparse.
The inverse for the arcs F alone is M_FF - M_FZ M_ZZ⁻¹ M_ZF, where Z are the absent arcs.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import splu

from nexusnet.model.arrays import Floats, Ints
from nexusnet.runtime.process import one_blas_thread


def _stencil(size: int, arcs: Ints, precision: Floats | None) -> csr_array:
    """The rows of A⁻¹ for some arcs, each pair's column scaled by its standard deviation."""
    starts, stops = np.divmod(arcs[:, None], size)
    one, other = (starts - [1, 0, 1, 0]) % size, stops - [1, 0, 0, 1]
    pairs = np.minimum(one, other) * size + np.maximum(one, other)
    values = np.where(one == other, 0.0, [0.5, 0.5, -0.5, -0.5])
    if precision is not None:
        values /= np.sqrt(np.where(one == other, 1.0, precision.take(pairs)))
    rows = np.arange(0, pairs.size + 1, 4)
    stencil = csr_array((values.ravel(), pairs.ravel(), rows), shape=(len(arcs), size * size))
    stencil.eliminate_zeros()
    return stencil


def complement_solver(
    size: int, arcs: Ints, precision: Floats | None
) -> Callable[[Floats], Floats]:
    """Factor once, and return the function that solves the normal equations of `arcs`."""
    lacking = ~np.tri(size, dtype=np.bool_)
    lacking.put(arcs, False)
    present = _stencil(size, arcs, precision)
    absent = _stencil(size, np.flatnonzero(lacking), precision)
    with one_blas_thread():
        factor = splu(
            (absent @ absent.T).tocsc(),
            permc_spec="MMD_AT_PLUS_A",
            diag_pivot_thresh=0,
            options={"SymmetricMode": True},
        )

    def solve(right: Floats) -> Floats:
        by_pair = present.T @ right
        with one_blas_thread():
            by_pair -= absent.T @ factor.solve(absent @ by_pair)
        return np.asarray(present @ by_pair)

    return solve
