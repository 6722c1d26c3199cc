"""What every layout of splits shares: the cycle, and the direction of each split's edges."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nexusnet.methods.splits.compatibility import find_cycle
from nexusnet.model import Splits
from nexusnet.model.arrays import Bools, Floats, Ints


def around_cycle(splits: Splits) -> tuple[Splits, Ints]:
    """`splits` with a cycle, which is their own if they have one, and the order of that cycle."""
    cycle = splits.cycle or find_cycle(splits)
    return splits if splits.cycle else replace(splits, cycle=cycle), cycle.order


class Angles(NamedTuple):
    """The rule that gives the edges of each split their direction and length."""

    use_weights: bool = True
    fan: float | None = None
    """The angle in radians of a fan that opens upwards from the first taxon, which is a root."""

    def vectors(self, splits: Splits, order: Ints, *, spread: bool = False) -> Floats:
        """The step across each split, away from the first taxon, as SplitsTree4 draws it.

        It points at the middle of the split's span, with the taxa spread evenly over the fan or
        around a circle. The circle is turned so that the first edge at the first taxon runs along
        -x. `spread` fans out splits that would be parallel.
        """
        (starts, stops), taxa = splits.arcs.T, len(order)
        if not splits.is_circular:
            around = splits.sides[:, order]
            starts, stops = around.argmax(axis=1), taxa - around[:, ::-1].argmax(axis=1)
        middles = starts + stops
        turns = middles - (middles[(stops - taxa * starts).argmax()] if len(splits) else 0)
        if spread:
            turns = turns + _fanned(turns % taxa, splits.arcs[:, 0] < 0)
        if self.fan is None:
            steps = np.exp(turns * (1j * np.pi / taxa))
        else:
            steps = 1j * np.exp(turns * (0.5j * self.fan / taxa))
        steps *= -splits.weights if self.use_weights else -1
        return np.asarray(steps).view(np.float64).reshape(-1, 2)


def _fanned(directions: Ints, off_cycle: Bools) -> Floats:
    """A fraction of a step by which to turn each split, so that no two stay parallel.

    Among the splits of one direction, the arcs of the cycle are turned least.
    """
    order = np.lexsort((off_cycle, directions))
    ranks = np.empty(len(order))
    ranks[order] = np.arange(len(order)) - directions[order].searchsorted(directions[order])
    shares: Floats = ranks / np.bincount(directions)[directions]
    return shares


def left_out(splits: Splits, absent: Ints) -> str:
    """Words for a note on the splits that a drawing lacks."""
    weights = np.abs(splits.weights)
    share = weights[absent].sum() / (weights.sum() or 1)
    return (
        f"{len(absent):,} of {len(splits):,} splits are left out of the drawing (the heaviest of "
        f"them weighs {weights[absent].max():.3g}; together they hold {share:.1%} of the weight)"
    )
