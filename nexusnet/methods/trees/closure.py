"""The Z-closure, which extends the splits of partial trees to more taxa (Huson et al. 2004).

A partial split is a pair of disjoint sets of taxa. If of the four intersections of two partial
splits A|B and C|D only A ∩ D is empty, any tree that shows both also shows A|B+D and A+C|D.
"""

from __future__ import annotations

import numpy as np

from nexusnet.messages import progress
from nexusnet.methods.trees.sample import Sample, Words, taxon_counts
from nexusnet.model.arrays import Bools, Bytes
from nexusnet.runtime.jit import kernel

_PAIRS_AT_ONCE = 20_000_000


def partial_splits(sample: Sample) -> Words:
    """The distinct splits with two taxa or more on each side, as pairs of sides.

    The commonest come first, then those of the largest trees, because early splits extend others.
    """
    sides = sample.sides[sample.splits]
    pairs = np.stack([sides, sample.held[sample.trees] ^ sides], axis=1)
    counts = sample.weights[sample.trees]
    inner = (taxon_counts(pairs).min(axis=1) > 1) & (counts > 0)
    pairs = np.pad(pairs[inner], ((0, 0), (0, 0), (0, -sides.shape[1] % 8)))
    _, firsts, copies = np.unique(_keys(pairs), return_index=True, return_inverse=True)
    pairs, totals = pairs[firsts], np.bincount(copies, counts[inner])
    return pairs[np.lexsort((-taxon_counts(pairs).sum(axis=1), -totals))].view(np.uint64)


def z_closure(partial: Words, size: int) -> Words:
    """The splits after the rule has been applied until it changes nothing.

    Where the splits conflict, the result depends on their order.
    """
    pairs, fresh = partial.copy(), np.ones(len(partial), np.bool_)
    everyone = np.packbits(np.arange(64 * pairs.shape[2]) < size).view(np.uint64)
    with progress("Z-closure", None) as advance:
        while fresh.any():
            changed, step = np.zeros_like(fresh), _PAIRS_AT_ONCE // len(pairs) + 1
            sweep = _sweep.sized(10 * (len(pairs) - len(full_splits(pairs, size))) * len(pairs))
            for start in range(0, len(pairs), step):
                sweep(pairs, everyone, fresh, changed, start, min(start + step, len(pairs)))
                advance(1)
            distinct = np.sort(np.unique(_keys(pairs), return_index=True)[1])
            pairs, fresh = pairs[distinct], changed[distinct]
    return pairs


def full_splits(partial: Words, size: int) -> Bytes:
    """Those of the splits that hold every taxon, as rows of `Splits.bits`."""
    pairs = partial.view(np.uint8)[..., : (size + 7) // 8]
    pairs = pairs[taxon_counts(pairs).sum(axis=1) == size]
    sides: Bytes = np.where(pairs[:, 0, :1] & 128, pairs[:, 1], pairs[:, 0])
    return sides


def uncontradicted(partial: Words) -> Words:
    """The splits that conflict with none of the others."""
    alone = [
        not (pair[:, None, None] & partial).any(axis=3).all(axis=(0, 2)).any() for pair in partial
    ]
    return partial[np.array(alone, np.bool_)]


def _keys(pairs: Words | Bytes) -> Bytes:
    width = 2 * pairs.shape[2]
    return pairs.reshape(len(pairs), width).view(f"V{width * pairs.itemsize}").ravel()


@kernel
def _is_full(pairs: Words, split: int, everyone: Words) -> bool:
    for word in range(len(everyone)):
        if pairs[split, 0, word] | pairs[split, 1, word] != everyone[word]:
            return False
    return True


@kernel
def _absorb(pairs: Words, split: int, side: int, other: int, other_side: int) -> bool:
    """Add a side of one split to a side of another, and say whether that grew."""
    grew = False
    for word in range(pairs.shape[2]):
        before = pairs[split, side, word]
        pairs[split, side, word] |= pairs[other, other_side, word]
        grew |= pairs[split, side, word] != before
    return grew


@kernel
def _sweep(
    pairs: Words, everyone: Words, fresh: Bools, changed: Bools, start: int, stop: int
) -> None:
    """Try each split with every other until it is full. Pairs that are not `fresh` were tried."""
    for one in range(start, stop):
        if _is_full(pairs, one, everyone):
            continue
        for other in range(len(pairs)):
            if not (fresh[one] or fresh[other]):
                continue
            met = 0  # bit 2s + t says that side s of one meets side t of the other
            for word in range(len(everyone)):
                a, b = pairs[one, 0, word], pairs[one, 1, word]
                c, d = pairs[other, 0, word], pairs[other, 1, word]
                met |= (a & c != 0) + 2 * (a & d != 0) + 4 * (b & c != 0) + 8 * (b & d != 0)
            if met in (7, 11, 13, 14):
                side, other_side = int(met < 12), int(met in (7, 13))
                changed[other] |= _absorb(pairs, other, 1 - other_side, one, side)
                changed[one] |= _absorb(pairs, one, 1 - side, other, other_side)
                if _is_full(pairs, one, everyone):
                    break
