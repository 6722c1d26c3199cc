"""The difference between the overall compositions of sequences."""

from __future__ import annotations

import numpy as np

from nexusnet.errors import InputError
from nexusnet.methods.distances.differences import differences
from nexusnet.methods.distances.pairs import pairwise
from nexusnet.methods.distances.states import require_categories
from nexusnet.model import Characters, Distances


def base_frequency(characters: Characters) -> Distances:
    """Σ|x - y| over the shares x and y that each state has in the two sequences, from 0 to 2.

    A network of these distances shows which groups could be due to composition alone.
    """
    require_categories(characters, "base-frequency")
    weights, size = characters.effective_weights, int(characters.states.max(initial=0)) + 1
    counts = np.array([np.bincount(r[r >= 0], weights[r >= 0], size) for r in characters.states])
    totals = counts.sum(axis=1, keepdims=True)
    for taxon in np.flatnonzero(totals == 0)[:1]:
        raise InputError(f"'{characters.taxa[taxon]}' has no known state; leave it out")
    sums = differences(counts / totals, np.ones(size))
    return pairwise(characters, lambda rows: sums(rows)[0], width=2)
