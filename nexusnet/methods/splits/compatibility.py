"""Which splits can be shown together in a tree, in the plane, or by split decomposition."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from nexusnet.methods.splits.fit import induced_distances
from nexusnet.model import Cycle, Distances, Splits
from nexusnet.model.arrays import Bools
from nexusnet.model.splits import Compatibility


def find_cycle(splits: Splits) -> Cycle:
    """Neighbor-Net's ordering of the taxa by the number of splits between them.

    If the splits are circular, they are all arcs of it.
    """
    from nexusnet.methods.neighbornet import ordering

    counts = induced_distances(splits.reweighted(np.ones(len(splits))))
    return ordering(Distances(splits.taxa, counts))


def with_cycle(splits: Splits) -> Splits:
    """The same splits with a new cycle and their class, both as SplitsTree4 finds them."""
    cyclic = replace(splits, cycle=find_cycle(splits))
    return replace(cyclic, compatibility=classify(cyclic))


def classify(splits: Splits) -> Compatibility:
    """The first class that holds. 'cyclic' refers to the cycle that the splits carry."""
    if is_compatible(splits):
        return "compatible"
    if splits.is_circular:
        return "cyclic"
    is_arc = splits.arcs[:, 0] >= 0
    arcs, others = (side_masks(splits.take(np.flatnonzero(part))) for part in (is_arc, ~is_arc))
    return "weakly compatible" if all(admit_weakly(others, arcs)) else "non compatible"


def is_compatible(splits: Splits) -> bool:
    """Whether all the splits fit one tree, in O(kn)."""
    innermost = np.full(len(splits.taxa), -1)
    counts = np.bitwise_count(splits.bits).sum(axis=1, dtype=np.int64)
    for split in np.argsort(-counts)[: np.count_nonzero(counts > 1)]:
        members = np.flatnonzero(np.unpackbits(splits.bits[split]))
        if np.ptp(innermost[members]):
            return False
        innermost[members] = split
    return True


def side_masks(splits: Splits) -> list[int]:
    """Each split as an integer with a bit for every taxon on the side without the first."""
    return [int.from_bytes(key) for key in splits.keys]


def incompatible(a: int, b: int) -> bool:
    """Whether the splits with these side masks cut the taxa into four parts."""
    return a & b not in (0, a, b)


def conflicts(splits: Splits) -> list[int]:
    """For each split, an integer whose bit j says that it is incompatible with split j."""
    sides = splits.sides
    holding = np.ascontiguousarray(np.packbits(sides.T, axis=1, bitorder="little"))
    found = []
    for side in sides:
        inside = holding[side]
        divided = np.bitwise_or.reduce(inside) & ~np.bitwise_and.reduce(inside)
        found.append(int.from_bytes(divided & np.bitwise_or.reduce(holding[~side]), "little"))
    return found


def flags(bits: int, count: int) -> Bools:
    """One of the integers from `conflicts` as an array."""
    packed = np.frombuffer(bits.to_bytes((count + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").view(np.bool_)


def first_compatible(splits: Splits) -> Bools:
    """Whether each split fits one tree with those that were accepted before it."""
    accepted: Bools = splits.sizes == 1
    left = np.flatnonzero(~accepted)
    holding = np.ascontiguousarray(splits.bits[left].T)
    while len(left):
        accepted[left[0]] = True
        side, others = holding[:, :1], holding[:, 1:]
        shared = side & others
        fit = ~shared.any(axis=0) | (shared == side).all(axis=0) | (shared == others).all(axis=0)
        left, holding = left[1:][fit], others.compress(fit, axis=1)
    return accepted


def admit_weakly(masks: Iterable[int], kept: list[int]) -> Iterator[bool]:
    """Whether each split is weakly compatible with those `kept`, which it then joins."""
    for mask in masks:
        rivals = [other for other in kept if incompatible(mask, other)]
        admitted = not any(
            _forbidden(mask, second, third)
            for index, second in enumerate(rivals)
            for third in rivals[:index]
        )
        if admitted:
            kept.append(mask)
        yield admitted


def _forbidden(a: int, b: int, c: int) -> bool:
    """Whether some four taxa are paired off in a different way by each of three splits."""
    # The first taxon lies outside all three sides, so that part is never empty.
    if a & b & ~c and a & c & ~b and b & c & ~a:
        return True
    return bool(a & b & c and a & ~(b | c) and b & ~(a | c) and c & ~(a | b))
