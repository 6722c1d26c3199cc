"""Distances for presence and absence.

Among the characters known in both taxa, a is the weighted share present in both, and b and c
the shares present in one alone. The state 1 means present. Time O(taxa² x characters).
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from nexusnet.messages import note
from nexusnet.methods.distances.pairs import log_or_saturated, pairwise
from nexusnet.methods.distances.states import StateTables, presence
from nexusnet.model import Characters, Distances
from nexusnet.model.arrays import Floats

Formula = Callable[[Floats, Floats, Floats], Floats]

_SITE_LENGTH = 6


def jaccard(characters: Characters) -> Distances:
    """(b + c) / (a + b + c): shared absences count for nothing."""
    return _zero_if_both_empty(characters, "jaccard", lambda a, b, c: (b + c) / (a + b + c))


def dice(characters: Characters) -> Distances:
    """1 - S, where S = 2a / (2a + b + c) is the share of presences that have a match."""
    return _zero_if_both_empty(characters, "dice", dice_formula)


def upholt(characters: Characters) -> Distances:
    """Substitutions per base from restriction sites of six bases: -ln(S) / 6 (Upholt 1977)."""
    return _zero_if_both_empty(characters, "upholt", upholt_formula)


def nei_li(characters: Characters) -> Distances:
    """Substitutions per base from restriction sites of six bases (Nei and Li 1979).

    The distance is -3/2 ln((4 S^(1/12) - 1) / 3), with S as in `dice`.
    """

    def formula(a: Floats, b: Floats, c: Floats) -> Floats:
        return -1.5 * log_or_saturated((4 * _matched(a, b, c) ** (0.5 / _SITE_LENGTH) - 1) / 3)

    return _zero_if_both_empty(characters, "nei-li", formula)


def gene_content(characters: Characters, *, ml: bool = False) -> Distances:
    """1 - a / min(a + b, a + c): the part of the smaller genome not shared.

    With `ml`, the likelihood estimate under gene gain and loss.
    """
    if not ml:
        return from_presence(
            characters, "gene-content", lambda a, b, c: 1 - a / (a + np.minimum(b, c))
        )
    absent, present = presence(characters, "gene-content")
    weights = characters.effective_weights
    genes, known = (np.einsum("ik,k->i", marks, weights) for marks in (present, present | absent))

    def formula(a: Floats, b: Floats, c: Floats) -> Floats:
        mean_size = genes.sum() / known.sum()
        shared, beta = a / mean_size, 1 - (a + b + c) / mean_size
        return np.maximum(0, -log_or_saturated((beta + np.sqrt(beta**2 + 4 * shared**2)) / 2))

    return from_presence(characters, "gene-content", formula)


def dice_formula(a: Floats, b: Floats, c: Floats) -> Floats:
    return 1 - 2 * a / (2 * a + b + c)


def upholt_formula(a: Floats, b: Floats, c: Floats) -> Floats:
    return -log_or_saturated(_matched(a, b, c)) / _SITE_LENGTH


def _matched(a: Floats, b: Floats, c: Floats) -> Floats:
    return 2 * a / ((a + b) + (a + c))


def from_presence(characters: Characters, method: str, formula: Formula) -> Distances:
    """The distances that `formula(a, b, c)` gives."""
    tables = StateTables(presence(characters, method), 2, characters.weights)

    def measure(rows: range) -> Floats:
        shares = tables.shares(rows)
        return formula(shares[1, 1], shares[1, 0], shares[0, 1])

    return pairwise(characters, measure, len(tables))


def _zero_if_both_empty(characters: Characters, method: str, formula: Formula) -> Distances:
    empty_pairs = 0

    def guarded(a: Floats, b: Floats, c: Floats) -> Floats:
        nonlocal empty_pairs
        empty = a + b + c == 0
        empty_pairs += int(np.count_nonzero(empty))
        return np.where(empty, 0, formula(a, b, c))

    distances = from_presence(characters, method, guarded)
    if empty_pairs:
        note(
            f"{method}: in {empty_pairs} of the pairs neither taxon has a 1 among the characters "
            "known in both; their distance is 0"
        )
    return distances
