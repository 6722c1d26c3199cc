"""Spectral analysis: the Hadamard conjugation of DNA."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from nexusnet.errors import InputError
from nexusnet.messages import note
from nexusnet.methods.splits.binary import require_bases
from nexusnet.methods.splits.compatibility import with_cycle
from nexusnet.model import Characters, Splits
from nexusnet.model.arrays import Bools, Floats

MAX_TAXA = 22
_ROUNDING = 1e-12


def spectral_splits(
    characters: Characters,
    *,
    min_weight: float = 0,
    at_vs_gc: float = 1,
    ag_vs_ct: float = 1,
    ac_vs_gt: float = 1,
) -> Splits:
    """The splits heavier than `min_weight` in the corrected spectrum (Hendy and Penny 1993).

    Each of the three ways to pair off the bases gives a two-state spectrum, which counts by its
    option. Every substitution shows in two of them, so half their sum is in substitutions per site
    under Kimura's three-parameter model. Sites with an unknown cell are left out.
    """
    return heavy_splits(characters, min_weight, (at_vs_gc, ag_vs_ct, ac_vs_gt), _logarithms)


def heavy_splits(
    characters: Characters,
    min_weight: float,
    factors: Sequence[float],
    logarithms: Callable[[Floats], Floats],
) -> Splits:
    """As `spectral_splits`, with a choice of what to do where no logarithm exists."""
    require_bases(characters)
    size = len(characters.taxa)
    if size > MAX_TAXA:
        raise InputError(
            f"a spectrum holds every possible split, so the limit is {MAX_TAXA} taxa, not {size}"
        )
    complete = (characters.states >= 0).all(axis=0)
    counts = characters.effective_weights[complete]
    if not counts.any():
        raise InputError("every site has an unknown cell; use a distance method instead")
    if not complete.all():
        note(
            f"left out {np.count_nonzero(~complete)} of {characters.count} sites with unknown cells"
        )
    spectrum = np.zeros(1 << (size - 1))
    for bases, factor in zip(("atu", "ag", "ac"), factors, strict=True):
        if factor:
            among = np.array([symbol.lower() in bases for symbol in characters.symbols])
            observed = _observed(among[characters.states[:, complete]], counts)
            spectrum += factor / 2 * _hadamard(logarithms(_hadamard(observed))) / len(spectrum)
    heavy = np.flatnonzero(spectrum > min_weight + _ROUNDING)
    sides = (2 * heavy[:, None] >> np.arange(size)) & 1
    return with_cycle(Splits.from_sides(characters.taxa, sides, spectrum[heavy]))


def _observed(marked: Bools, counts: Floats) -> Floats:
    """The share of sites with each split, whose bit i says that it parts taxon i + 1 from 0."""
    patterns = (1 << np.arange(len(marked) - 1)) @ (marked[1:] ^ marked[0])
    shares: Floats = np.bincount(patterns, counts, 1 << (len(marked) - 1)) / counts.sum()
    return shares


def _logarithms(agreements: Floats) -> Floats:
    if agreements.min() <= _ROUNDING:
        raise InputError(
            "these sequences differ too much for the spectrum to be corrected; "
            "leave out the most distant taxa, or use a distance method"
        )
    return np.log(agreements)


def _hadamard(values: Floats) -> Floats:
    for _ in range(len(values).bit_length() - 1):
        even, odd = values[::2], values[1::2]
        values = np.concatenate([even + odd, even - odd])
    return values
