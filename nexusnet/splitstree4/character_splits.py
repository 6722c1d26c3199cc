"""The splits from characters whose results differ in SplitsTree4."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from nexusnet.messages import note
from nexusnet.methods.splits import binary, parsimony, spectral
from nexusnet.methods.splits.compatibility import with_cycle
from nexusnet.model import Characters, Splits
from nexusnet.model.alphabets import GAP, MISSING
from nexusnet.model.arrays import Bools, Floats


def binary_splits(
    characters: Characters, *, min_weight: float = 1, all_trivial: bool = True
) -> Splits:
    """SplitsTree4 parts the taxa that have the symbol 1 from all others."""
    return thinned(
        binary.column_splits(characters, _among(characters, "1")), min_weight, all_trivial
    )


def dna_splits(
    characters: Characters, *, min_weight: float = 1, all_trivial: bool = True, ry: bool = False
) -> Splits:
    """SplitsTree4 leaves out the sites with R or Y, even where only transversions count."""
    binary.require_bases(characters)
    plain = replace(characters, states=characters.states.clip(MISSING))
    marked = binary.two_states(binary.purines_and_pyrimidines(plain) if ry else plain)[1]
    return thinned(binary.column_splits(characters, marked), min_weight, all_trivial)


def ry_splits(characters: Characters) -> Splits:
    """SplitsTree4 parts the taxa that have A or G from all others."""
    binary.require_bases(characters)
    return with_cycle(binary.column_splits(characters, _among(characters, "ag")))


def _among(characters: Characters, symbols: str) -> Bools:
    if (characters.states < 0).any():
        wanted = " or ".join(symbols.upper())
        note(f"SplitsTree4 counts each unknown cell as a state other than {wanted}")
    states = [state for state, symbol in enumerate(characters.symbols) if symbol.lower() in symbols]
    return np.isin(characters.states, states)


def thinned(splits: Splits, min_weight: float, all_trivial: bool) -> Splits:
    """A least weight of 1 drops nothing, no trivial split is dropped, and added ones weigh 1."""
    if min_weight > 1:
        splits = splits.take(np.flatnonzero((splits.weights >= min_weight) | (splits.sizes == 1)))
    filled = binary.with_trivial(splits, 1) if all_trivial else splits
    if len(filled) > len(splits):
        note("SplitsTree4 gives the weight 1 to taxa that no character sets apart")
    return with_cycle(filled)


def complete_binary_splits(
    characters: Characters, *, min_weight: float, all_trivial: bool
) -> Splits:
    """The correct splits, but for the weight of the added ones. Release 0.1.0 imitated no more."""
    splits = binary.binary_splits(characters, min_weight=min_weight, all_trivial=all_trivial)
    added = (splits.weights == 0) & (splits.sizes == 1)
    return splits.reweighted(np.where(added, 1, splits.weights))


def parsimony_splits(characters: Characters) -> Splits:
    """SplitsTree4 takes a gap for a state, and ignores the weights of characters."""
    if characters.is_weighted:
        note("SplitsTree4's parsimony splits ignore the weights of the characters")
    return parsimony.parsimony_splits(replace(_with_gap_state(characters), weights=None))


def parsimony_tree(characters: Characters) -> Splits:
    """SplitsTree4 takes a gap for a state, and rounds the weights of characters down."""
    weights = np.floor(characters.effective_weights)
    return parsimony.parsimony_tree(replace(_with_gap_state(characters), weights=weights))


def _with_gap_state(characters: Characters) -> Characters:
    gaps = characters.states == GAP
    if gaps.any():
        note("SplitsTree4's parsimony splits take a gap for a state")
    states = np.where(gaps, characters.states.max(initial=0) + 1, characters.states)
    return replace(characters, states=states)


def spectral_splits(
    characters: Characters,
    *,
    min_weight: float = 0,
    at_vs_gc: float = 1,
    ag_vs_ct: float = 1,
    ac_vs_gt: float = 1,
) -> Splits:
    """SplitsTree4 does not halve the sum of the three spectra."""
    note("SplitsTree4's spectrum counts every substitution twice")
    doubled = 2 * at_vs_gc, 2 * ag_vs_ct, 2 * ac_vs_gt
    return spectral.heavy_splits(characters, min_weight, doubled, _logarithms)


def _logarithms(values: Floats) -> Floats:
    defined = values > 1e-12
    if not defined.all():
        note("SplitsTree4 put -100 for logarithms that do not exist, so the weights mean nothing")
    return np.log(values, out=np.full(len(values), -100.0), where=defined)
