"""SplitsTree4's split weights for Neighbor-Net, from a solver that stops short of the optimum."""

from __future__ import annotations

import math

import numpy as np

from nexusnet.messages import progress
from nexusnet.methods.neighbornet import ordering
from nexusnet.methods.neighbornet.arcs import subtract_induced, sum_over_arcs
from nexusnet.methods.neighbornet.circle import NO_ARCS, NO_WEIGHTS, Circle
from nexusnet.methods.neighbornet.variances import Variance, variances_on
from nexusnet.model import Cycle, Distances, DistancesLike, Splits
from nexusnet.model.arrays import Floats, Ints
from nexusnet.runtime.jit import kernel, lanes
from nexusnet.splitstree4.defects import LIGHTEST_SPLIT, STOPPING_RULE

# SplitsTree4's cut-offs are absolute numbers, so its result depends on the scale of the distances.
_FLAT_GRADIENT, _PRECISION_OF_ZERO = 1e-4, 1e11
_SHARE_ZEROED = 0.6


@kernel
def _conjugate_gradients(
    arcs: Ints, vectors: Floats, enough: float, steps: int, matrices: Floats, row: Floats
) -> float:
    """Step until the squared residual is `enough`, and return it. Vectors are updated in place."""
    weights, residual, direction, product = vectors[0], vectors[1], vectors[2], vectors[3]
    zeros, precision, work = matrices[0], matrices[1], matrices[2]
    size, count, squared = len(work), len(arcs), 0.0
    for arc in range(count):
        squared += residual[arc] * residual[arc]
    for _ in range(steps):
        if squared <= enough:
            break
        subtract_induced(zeros, arcs, direction, work, row)
        for place in range(size):
            for other in lanes(place, size):
                work[place, other] *= precision[place, other]
        sum_over_arcs(work, row)
        curvature, before, squared = 0.0, squared, 0.0
        for arc in range(count):
            product[arc] = work[arcs[arc] // size, arcs[arc] % size]
            curvature -= direction[arc] * product[arc]
        for arc in range(count):
            weights[arc] += before / curvature * direction[arc]
            residual[arc] += before / curvature * product[arc]
            squared += residual[arc] * residual[arc]
        for arc in lanes(0, count):
            direction[arc] = residual[arc] + squared / before * direction[arc]
    return squared


class Equations:
    """The normal equations as SplitsTree4 weighs them, in the circle's unit."""

    def __init__(self, circle: Circle, variance: Variance) -> None:
        self.circle = circle
        self.matrices = np.zeros((3, circle.size, circle.size))
        variances = variances_on(circle, variance, circle.unit)
        variances = np.ones(()) if variances is None else variances
        self.precision = self.matrices[1]
        self.precision += _PRECISION_OF_ZERO
        np.divide(1, variances, out=self.precision, where=variances > 0)
        self.squared_norm = float(np.square(self.descent(NO_ARCS, NO_WEIGHTS)).sum())

    def descent(self, arcs: Ints, weights: Floats) -> Floats:
        return self.circle.descent(arcs, weights, self.precision)

    def improve(self, arcs: Ints, weights: Floats) -> Floats:
        """Run conjugate gradients on the weights of some arcs until the stopping rule holds."""
        residual, cells = self.descent(arcs, weights).take(arcs), self.circle.steps
        vectors = np.array([weights, residual, residual, residual])
        enough, left = STOPPING_RULE**2 * self.squared_norm, (cells - self.circle.size) // 2
        while left > 0:
            steps = min(left, 1 + 50_000_000 // cells)
            iterate = _conjugate_gradients.sized(30 * cells)
            squared = iterate(arcs, vectors, enough, steps, self.matrices, self.circle.row)
            left = left - steps if squared > enough else 0
        return np.asarray(vectors[0])


def _feasible(
    equations: Equations, arcs: Ints, weights: Floats, anchor: Floats
) -> tuple[Ints, Floats]:
    """Drop arcs until no weight is negative. `anchor` is a feasible point that moves along."""
    while negatives := np.count_nonzero(weights < 0):
        worst = weights.argsort(kind="stable")[: math.ceil(_SHARE_ZEROED * negatives)]
        kept = np.delete(arcs, worst)
        arcs, weights = kept, equations.improve(kept, np.delete(weights, worst))
        blocked = np.flatnonzero(weights < 0)
        if not len(blocked):
            break
        here = anchor.take(arcs)
        reach = here[blocked] / (here[blocked] - weights[blocked])
        anchor.put(arcs, here + reach.min() * (weights - here))
        first = blocked[reach.argmin()]
        arcs = np.delete(arcs, first)
        weights = equations.improve(arcs, np.delete(weights, first))
    return arcs, weights


def _active_set(equations: Equations, arcs: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """Make the weights feasible, then free the dropped arcs one by one while any would help."""
    unit = equations.circle.unit
    anchor = np.full(equations.circle.steps, 1 / unit)
    with progress("Fitting split weights", None) as advance:
        arcs, weights = _feasible(equations, arcs, weights, anchor)
        # The loop is bounded, because with huge distances rounding keeps the gradient from
        # ever counting as flat.
        for _ in range(10 * equations.circle.steps):
            advance(1)
            descent = equations.descent(arcs, weights)
            descent.put(arcs, 0)
            if 2 * descent.max() * unit < _FLAT_GRADIENT:
                break
            place = arcs.searchsorted(steepest := descent.argmax())
            arcs = np.insert(arcs, place, steepest)
            weights = equations.improve(arcs, np.insert(weights, place, 0))
            arcs, weights = _feasible(equations, arcs, weights, anchor)
    return arcs, weights


def circular_splits(
    distances: DistancesLike, cycle: Cycle, *, variance: Variance = "ols"
) -> Splits:
    """The splits of a cycle with SplitsTree4's weights, which are near the optimum but not at it.

    Its active-set method starts from the perfect fit and stops each run of conjugate gradients
    early. The path it takes can hang on the last bit of a distance.
    """
    circle = Circle(Distances.of(distances).non_negative(), cycle)
    equations = Equations(circle, variance)
    arcs = np.flatnonzero(~np.tri(circle.size, dtype=np.bool_))
    weights = circle.unconstrained().take(arcs)
    if (weights < 0).any():
        arcs, weights = _active_set(equations, arcs, weights)
    kept = weights * circle.unit > LIGHTEST_SPLIT
    return circle.splits(arcs[kept], weights[kept])


def neighbor_net(distances: DistancesLike, *, variance: Variance = "ols") -> Splits:
    """Neighbor-Net with SplitsTree4's weights."""
    distances = Distances.of(distances)
    return circular_splits(distances, ordering(distances), variance=variance)
