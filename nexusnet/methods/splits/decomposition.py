"""Split decomposition and the Buneman tree."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from nexusnet.messages import progress
from nexusnet.methods.splits.compatibility import find_cycle, is_compatible
from nexusnet.methods.splits.fit import fit, induced_distances
from nexusnet.model import Distances, DistancesLike, Splits, Taxa
from nexusnet.model.arrays import Bools, Floats, Ints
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


def _decompose(table: Distances, title: str, *, strict: bool) -> Splits:
    # An index above this is more than rounding in any quartet.
    clear = 4 * _ROUNDING * float(table.matrix.max())

    def lower(sides: Bools, indices: Floats, new: int) -> None:
        scan = _lower_indices.sized(8 * len(sides) * new)
        room = np.empty((2, new + 1), np.int64), np.empty(new + 1)
        scan(table.matrix, sides, indices, new, strict, clear, *room)

    splits = grown_splits(table.taxa, title, lower)
    splits = replace(splits, cycle=find_cycle(splits))
    planar: Compatibility = "cyclic" if splits.is_circular else "weakly compatible"
    found = "compatible" if is_compatible(splits) else planar
    return replace(splits, fit=fit(table, splits), compatibility=found)


def grown_splits(taxa: Taxa, title: str, lower: Callable[[Bools, Floats, int], None]) -> Splits:
    """The splits whose index stays positive while `lower` brings in one taxon after another."""
    size = len(taxa)
    sides, indices = np.zeros((0, size), np.bool_), np.zeros(0)
    with progress(title, size - 1) as advance:
        for new in range(1, size):
            # The newcomer alone, then each split with it on the first taxon's side and opposite.
            sides = np.concatenate([np.zeros((1, size), np.bool_), sides.repeat(2, axis=0)])
            indices = np.concatenate([[np.inf], indices.repeat(2)])
            sides[::2, new] = True
            lower(sides, indices, new)
            sides, indices = sides[indices > 0], indices[indices > 0]
            advance(1)
    return Splits.from_sides(taxa, sides, indices)


@kernel
def part(side: Bools, new: int, room: Ints) -> tuple[Ints, Ints]:
    """The taxa so far on the `new` one's side, and opposite, written into two rows of `room`."""
    nears = fars = 0
    # The newest taxa first: a split that they barely joined is the likeliest to fail.
    for taxon in range(new, -1, -1):
        room[0, nears] = room[1, fars] = taxon
        is_near = int(side[taxon] == side[new])
        nears, fars = nears + is_near, fars + 1 - is_near
    return room[0, :nears], room[1, :fars]


@kernel
def _lower_indices(
    matrix: Floats,
    sides: Bools,
    indices: Floats,
    new: int,
    strict: bool,
    clear: float,
    taxa: Ints,
    reach: Floats,
) -> None:
    """Bring each index down to its least value on the quartets that hold the `new` taxon x.

    Let reach(b) be the least d(b,a) - d(x,a) over the taxa a on the side of x. With it in place of
    each such term, a pair b, c gets a lower bound without a loop over a. On a tree it is tight.
    """
    own = matrix[new]
    for split in range(len(sides)):
        near, far = part(sides[split], new, taxa)
        least = 2 * indices[split]
        for first, b in enumerate(far):
            row, lowest = matrix[b], np.inf
            for a in near:
                lowest = min(lowest, row[a] - own[a])
            reach[b] = lowest
            for c in far[: first + 1]:
                one, other = own[b] + reach[c], own[c] + lowest
                bound = (min(one, other) if strict else max(one, other)) - row[c]
                if bound > clear and bound >= least - clear * 1e-8:
                    continue
                for a in near:
                    one, other = own[b] + matrix[c, a], own[c] + row[a]
                    across = min(one, other) if strict else max(one, other)
                    gap = across - own[a] - row[c]
                    least = min(least, gap if gap > _ROUNDING * across else 0.0)
                if least == 0:
                    break
            if least == 0:
                break
        indices[split] = least / 2
