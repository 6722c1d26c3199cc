"""Split decomposition and the Buneman tree."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from nexusnet.messages import progress
from nexusnet.methods.splits.compatibility import find_cycle, is_compatible
from nexusnet.methods.splits.fit import fit, induced_distances
from nexusnet.model import Distances, DistancesLike, Splits
from nexusnet.model.arrays import Bools, Floats
from nexusnet.model.splits import Compatibility
from nexusnet.runtime.jit import kernel

# Files hold float32, so an index below this share of its quartet's distances is only rounding.
_ROUNDING = 2.0**-23


def split_decomposition(distances: DistancesLike) -> Splits:
    """The weakly compatible splits with a positive isolation index (Bandelt and Dress 1992).

    The index of A|B, which becomes its weight, is the least value over a, a' in A and b, b' in B of
    (max(d(a,b) + d(a',b'), d(a,b') + d(a',b)) - d(a,a') - d(b,b')) / 2.
    Taxa are added one at a time: O(n⁶) at worst, and near O(n³) when few splits survive.
    """
    return _decompose(Distances.of(distances).non_negative(), "Split decomposition", strict=False)


def buneman_tree(distances: DistancesLike) -> Splits:
    """The compatible splits with a positive Buneman index: the isolation index with min for max."""
    return _decompose(Distances.of(distances).non_negative(), "Buneman tree", strict=True)


def split_prime_residue(distances: DistancesLike) -> Floats:
    """What is left of each distance once the splits of `split_decomposition` are taken away."""
    table = Distances.of(distances)
    residue = table.matrix - induced_distances(split_decomposition(table))
    return np.where(np.abs(residue) > _ROUNDING * table.matrix, residue, 0)


@kernel
def _lower_indices(matrix: Floats, sides: Bools, indices: Floats, new: int, strict: bool) -> None:
    """Bring each index down to its least value on the quartets that hold the `new` taxon."""
    near, far = np.empty(new + 1, np.int64), np.empty(new + 1, np.int64)
    for split in range(len(sides)):
        nears = fars = 0
        # The newest taxa first: a split that they barely joined is the likeliest to fail.
        for taxon in range(new, -1, -1):
            if sides[split, taxon] == sides[split, new]:
                near[nears] = taxon
                nears += 1
            else:
                far[fars] = taxon
                fars += 1
        least = 2 * indices[split]
        for first in range(fars):
            b = far[first]
            for second in range(first, fars):
                c = far[second]
                for a in near[:nears]:
                    one, other = matrix[new, b] + matrix[c, a], matrix[new, c] + matrix[b, a]
                    across = min(one, other) if strict else max(one, other)
                    gap = across - matrix[new, a] - matrix[b, c]
                    least = min(least, gap if gap > _ROUNDING * across else 0.0)
                if least == 0:
                    break
            if least == 0:
                break
        indices[split] = least / 2


def _decompose(table: Distances, title: str, *, strict: bool) -> Splits:
    size = len(table.taxa)
    sides, indices = np.zeros((0, size), np.bool_), np.zeros(0)
    with progress(title, size - 1) as advance:
        for new in range(1, size):
            # The newcomer alone, then each split with it on the first taxon's side and opposite.
            sides = np.concatenate([np.zeros((1, size), np.bool_), sides.repeat(2, axis=0)])
            indices = np.concatenate([[np.inf], indices.repeat(2)])
            sides[::2, new] = True
            lower = _lower_indices.sized(8 * len(sides) * new)
            lower(table.matrix, sides, indices, new, strict)
            sides, indices = sides[indices > 0], indices[indices > 0]
            advance(1)
    splits = Splits.from_sides(table.taxa, sides, indices)
    splits = replace(splits, cycle=find_cycle(splits))
    planar: Compatibility = "cyclic" if splits.is_circular else "weakly compatible"
    found = "compatible" if is_compatible(splits) else planar
    return replace(splits, fit=fit(table, splits), compatibility=found)
