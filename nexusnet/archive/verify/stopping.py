"""The rule by which SplitsTree's solvers stop, and the edits that hide within it.

With A the pair-by-arc matrix of a cycle, V the variances, and r the distances d minus those that
the weights induce, the descent is AᵀV⁻¹r. At the optimum it is 0 for every arc with weight, and not
positive for the others. The solvers stop when what is left of it is a small share of ‖AᵀV⁻¹d‖.
"""

from __future__ import annotations

import math

import numpy as np

from nexusnet.methods.neighbornet.circle import Circle
from nexusnet.methods.neighbornet.variances import Variance
from nexusnet.model import Distances, Splits
from nexusnet.model.arrays import Floats
from nexusnet.splitstree4.defects import LIGHTEST_SPLIT, STOPPING_RULE
from nexusnet.splitstree4.solver import Equations

# The removed splits that are found again are not quite the original ones.
_SLACK_OF_COMPLETION = 2
# Among orderings that tie, the one at hand may have arcs that the solver never saw. Those arcs
# are therefore held to the rule only this loosely.
_SLACK_OF_OTHER_ARCS = 100
_MOST_STEPS = 400


class StoppingTest:
    """Whether circular splits could be where the solver stopped.

    Splits may have been removed since: those below the weight `lightest`, and if `crossing`, those
    that cross the remaining ones and do not outweigh them.
    """

    def __init__(
        self,
        distances: Distances,
        splits: Splits,
        variance: Variance,
        lightest: float = 0.0,
        *,
        crossing: bool = False,
    ) -> None:
        assert splits.cycle is not None
        circle = self.circle = Circle(distances, splits.cycle)
        self.equations = Equations(circle, variance)
        arcs, weights = circle.arcs_of(splits)
        self.arcs, self.weights = arcs[weights > 0], weights[weights > 0]
        self.norm = math.sqrt(self.equations.squared_norm) or 1.0
        # Every solver drops splits of next to no weight, which matters if the distances are tiny.
        counted = self.equations.precision * (circle.target > 0)
        total = float((counted * circle.target).sum()) * circle.unit
        self.limit = 1.01 * STOPPING_RULE + LIGHTEST_SPLIT * float(counted.sum()) / (total or 1)
        self.ceilings = np.triu(np.full(circle.work.shape, lightest / circle.unit), 1)
        """The most that each absent arc can have weighed."""
        for arc, weight in zip(self.arcs.tolist(), self.weights, strict=True) if crossing else ():
            start, stop = divmod(arc, circle.size)
            self.ceilings[:start, start + 1 : stop] += weight
            self.ceilings[start + 1 : stop, stop + 1 :] += weight
        self.ceilings.put(self.arcs, 0)

    def excess(self) -> float:
        """What is left of the descent, in multiples of what the rule allows."""
        descent = self.equations.descent(self.arcs, self.weights)
        own = np.linalg.norm(descent.take(self.arcs))
        descent.put(self.arcs, 0)
        others = np.linalg.norm(descent.clip(0))
        excess = float(max(own, others / _SLACK_OF_OTHER_ARCS) / self.norm / self.limit)
        if excess <= 1 or not self.ceilings.any():
            return excess
        return self._completed() / self._limit_of_completion

    @property
    def fails_on_any_cycle(self) -> bool:
        """Whether none was removed, and the splits break the rule whatever the other arcs are."""
        own = np.linalg.norm(self.equations.descent(self.arcs, self.weights).take(self.arcs))
        return bool(not self.ceilings.any() and own > self.limit * self.norm)

    @property
    def _limit_of_completion(self) -> float:
        return _SLACK_OF_COMPLETION * self.limit

    def _completed(self) -> float:
        """The least descent met while the absent arcs are fitted to what the splits leave over."""
        from scipy.optimize import Bounds, minimize

        circle, free, least = self.circle, np.flatnonzero(self.ceilings), math.inf
        every = np.flatnonzero(~np.tri(circle.size, dtype=np.bool_))
        weights = np.zeros(circle.steps)
        weights[self.arcs] = self.weights
        # The search goes faster if the error curves alike along every variable.
        curvatures = circle.arc_sums(np.triu(self.equations.precision, 1)).ravel()
        scales = 1 / np.sqrt(curvatures[free])
        # An arc that parts taxa at distance 0 can lose a steep descent to next to no weight.
        excused = curvatures * LIGHTEST_SPLIT / circle.unit / self.norm
        excused[self.arcs] = 0

        def error(scaled: Floats) -> tuple[float, Floats]:
            nonlocal least
            weights[free] = scaled * scales
            residuals = circle.residuals(every, weights[every])
            squares = float((np.square(residuals) * self.equations.precision).sum())
            residuals *= self.equations.precision
            descent = circle.arc_sums(residuals).ravel() / self.norm
            left = np.where(weights > 0, np.abs(descent), descent) - excused
            least = min(least, float(np.linalg.norm(left.clip(0))))
            return squares / 2 / self.norm, -descent[free] * scales

        def stop_if_met(_: Floats) -> None:
            if least <= self._limit_of_completion:
                raise StopIteration

        minimize(
            error,
            np.zeros(len(free)),
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(0, self.ceilings.take(free) / scales),
            callback=stop_if_met,
            options={"maxfun": _MOST_STEPS, "ftol": 0, "gtol": 0},
        )
        return least

    def smallest_edit(self) -> float:
        """By how much the distance of the median pair must grow or shrink to break the rule."""
        circle, pairs = self.circle, np.flatnonzero(~np.tri(self.circle.size, dtype=np.bool_))
        is_plain = not self.ceilings.any()
        descent = self.equations.descent(self.arcs, self.weights).take(self.arcs) * is_plain
        # An edit e adds e to the descent of each split that parts the pair, so the squared norm is
        # the quadratic parting·e² + 2·pull·e + ‖descent‖².
        parting, pull = (
            (circle.target - circle.residuals(self.arcs, values)).take(pairs)
            for values in (np.ones(len(descent)), descent)
        )
        room = max((self.limit * self.norm) ** 2 - float(descent @ descent), 0)
        parting = parting.clip(0.5)
        edits = (np.abs(pull) + np.sqrt(pull**2 + parting * room)) / parting
        edits /= self.equations.precision.take(pairs)
        median = edits.argpartition(len(edits) // 2)[len(edits) // 2]
        edit = edits[median] if is_plain else self._edit_that_fails(pairs[median], edits[median])
        return float(edit * circle.unit)

    def _edit_that_fails(self, pair: int, edit: float) -> float:
        """Removed splits can take up part of an edit, so it is doubled until they cannot."""
        target = self.circle.target
        true = target.flat[pair]
        for _ in range(30):
            target.flat[pair] = true + (edit := 2 * edit)
            if self.excess() > 1:
                break
        target.flat[pair] = true
        return edit
