"""Parsimony splits: split decomposition by the sites that support each pairing of four taxa."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from nexusnet.errors import InputError
from nexusnet.methods.splits.compatibility import with_cycle
from nexusnet.methods.splits.decomposition import grown_splits, part
from nexusnet.model import Characters, Splits
from nexusnet.model.arrays import Bools, Bytes, Floats
from nexusnet.runtime.jit import kernel

MAX_BYTES = 2_000_000_000
# Weighted counts below this share of their total are only rounding.
_ROUNDING = 1e-12

Sites = NDArray[np.uint16]


def parsimony_splits(characters: Characters) -> Splits:
    """The weakly compatible splits with a positive parsimony index (Bandelt and Dress 1993).

    A site supports aa'|bb' if a and a' share a state, and so do b and b'. The index of A|B is the
    least lead of aa'|bb' over the weaker of the two other pairings, for a, a' in A and b, b' in B.
    Character weights count. A quartet ignores the sites at which one of its taxa is unknown.
    """
    return _decompose(characters, strict=False)


def parsimony_tree(characters: Characters) -> Splits:
    """The compatible splits whose pairings lead the stronger of the two others."""
    return _decompose(characters, strict=True)


def _decompose(characters: Characters, *, strict: bool) -> Splits:
    if characters.datatype == "continuous" or "numeric" in (characters.kinds or ()):
        raise InputError("parsimony splits need states, not amounts; use a distance method instead")
    agreeing, weights = _agreeing_sites(characters)
    bit_counts = np.bitwise_count(np.arange(1 << 16))

    def lower(sides: Bools, indices: Floats, new: int) -> None:
        scan = _lower_indices.sized(30 * len(sides) * new * len(weights))
        scan(agreeing, weights, bit_counts, sides, indices, new, strict)

    return with_cycle(grown_splits(characters.taxa, "Parsimony splits", lower))


def _agreeing_sites(characters: Characters) -> tuple[Sites, Floats]:
    """For each pair of taxa, a bit for each site where they agree; and a weight for each word."""
    states, weights = characters.states, characters.effective_weights
    # A site with one known state supports all three pairings alike.
    varying = ((states >= 0) & (states < states.max(axis=0))).any(axis=0)
    distinct = np.unique(weights[varying])
    groups = [states[:, varying & (weights == weight)] for weight in distinct]
    padded = [np.pad(g, ((0, 0), (0, -g.shape[1] % 16)), constant_values=-1) for g in groups]
    cells = np.hstack([states[:, :0], *padded])
    if len(cells) * cells.size / 8 > MAX_BYTES:
        raise InputError(
            f"parsimony splits of {len(cells):,} taxa and {cells.shape[1]:,} varying sites would "
            f"take more than the limit of {MAX_BYTES / 1e9:g} GB; use split-decomposition"
        )
    agreeing = np.empty((len(cells), len(cells), cells.shape[1] // 8), np.uint8)
    for taxon, row in enumerate(cells):
        agreeing[taxon] = np.packbits((cells == row) & (row >= 0), axis=1)
    return agreeing.view(np.uint16), distinct.repeat([group.shape[1] // 16 for group in padded])


@kernel
def _lower_indices(
    agreeing: Sites,
    weights: Floats,
    bit_counts: Bytes,
    sides: Bools,
    indices: Floats,
    new: int,
    strict: bool,
) -> None:
    """Bring each index down to its least value on the quartets that hold the `new` taxon."""
    taxa = np.empty((2, new + 1), np.int64)
    for split in range(len(sides)):
        near, far = part(sides[split], new, taxa)
        least = indices[split]
        for first, b in enumerate(far):
            for c in far[: first + 1]:
                for a in near:
                    own = one = other = 0.0
                    for word, weight in enumerate(weights):
                        own += weight * bit_counts[agreeing[new, a, word] & agreeing[b, c, word]]
                        one += weight * bit_counts[agreeing[new, b, word] & agreeing[c, a, word]]
                        other += weight * bit_counts[agreeing[new, c, word] & agreeing[b, a, word]]
                    lead = own - (max(one, other) if strict else min(one, other))
                    least = min(least, lead if lead > _ROUNDING * own else 0.0)
                if least == 0:
                    break
            if least == 0:
                break
        indices[split] = least
