"""The splits of the median network (Bandelt, Forster, Sykes and Richards 1995)."""

from __future__ import annotations

import numpy as np

from nexusnet.methods.splits.binary import binary_splits, purines_and_pyrimidines, with_trivial
from nexusnet.methods.splits.compatibility import with_cycle
from nexusnet.model import Characters, Splits
from nexusnet.model.arrays import Bools


def median_network(
    characters: Characters,
    *,
    min_support: float = 1,
    relaxed_support: bool = False,
    all_trivial: bool = True,
    ry: bool = False,
) -> Splits:
    """A split for each complete two-state character. Their convex hull is the median network.

    It holds every median of three sequences, and with them all most parsimonious trees.
    A split needs `min_support` characters that give it or, with `relaxed_support`, that vary but
    are constant on one of its sides. With `ry`, only transversions count.
    """
    characters = purines_and_pyrimidines(characters) if ry else characters
    if not relaxed_support:
        return binary_splits(characters, min_weight=min_support, all_trivial=all_trivial)
    splits = binary_splits(characters, min_weight=0, all_trivial=False)
    varying = (characters.states != characters.states[0]).any(axis=0)
    support = constant_on_a_side(splits, characters) @ (characters.effective_weights * varying)
    splits = splits.take(np.flatnonzero(support >= min_support))
    return with_cycle(with_trivial(splits, 0) if all_trivial else splits)


def constant_on_a_side(splits: Splits, characters: Characters) -> Bools:
    """For each split and character, whether all the taxa of one side have the same cell."""
    constant = np.zeros((len(splits), characters.count), np.bool_)
    for row, side in zip(constant, splits.sides, strict=True):
        for cells in (characters.states[side], characters.states[~side]):
            row |= (cells == cells[0]).all(axis=0)
    return constant
