"""SplitsTree4's median network."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from nexusnet.messages import note
from nexusnet.methods.networks.median import constant_on_a_side
from nexusnet.methods.splits import binary
from nexusnet.model import Characters, Splits
from nexusnet.model.alphabets import GAP, MISSING
from nexusnet.splitstree4.character_splits import thinned


def median_network(
    characters: Characters,
    *,
    min_support: float = 1,
    relaxed_support: bool = False,
    all_trivial: bool = True,
    ry: bool = False,
) -> Splits:
    """SplitsTree4 keeps every trivial split, and gives those that it adds the weight 1."""
    plain = replace(characters, states=characters.states.clip(MISSING))
    recoded = ry and characters.datatype in ("dna", "rna")
    marked = binary.two_states(binary.purines_and_pyrimidines(plain) if recoded else plain)[1]
    splits = binary.column_splits(characters, marked)
    if all_trivial and len(binary.with_trivial(splits, 1)) > len(splits):
        note("SplitsTree4 gives an edge of length 1 to each taxon that no character sets apart")
    if min_support > 1 and ((splits.sizes == 1) & (splits.weights < min_support)).any():
        note("SplitsTree4 keeps the trivial splits, however little support they have")
    if relaxed_support and min_support > 1:
        note("SplitsTree4 takes the relaxed support, constant characters included, for the weight")
        cells = replace(plain, states=np.where(characters.states == GAP, GAP, plain.states))
        splits = binary.with_trivial(splits, 1) if all_trivial else splits
        splits = splits.reweighted(constant_on_a_side(splits, cells).sum(axis=1, dtype=np.float64))
    return thinned(splits, min_support, all_trivial)
