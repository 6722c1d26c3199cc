"""Gower's distance for characters of mixed kinds."""

from __future__ import annotations

import numpy as np

from nexusnet.methods.distances.differences import differences
from nexusnet.methods.distances.mismatch import agreement, uncorrected_p
from nexusnet.methods.distances.overlaps import Overlaps, packed
from nexusnet.methods.distances.pairs import Measure, pairwise, quotient
from nexusnet.methods.distances.states import presence, total
from nexusnet.model import Characters, Distances
from nexusnet.model.arrays import Floats


def gower(characters: Characters) -> Distances:
    """The weighted mean difference over the characters known in both taxa (Gower 1971).

    A nominal character differs by 0 or 1. A numeric one differs by |x - y| over its observed
    range, and so does an ordinal one, by the rank of its level. An asymmetric one is nominal,
    but is skipped where both taxa lack it. Time O(taxa² x characters).
    """
    if set(characters.kinds or ()) <= {"nominal"}:
        return uncorrected_p(characters)
    kinds = np.array(characters.kinds)
    parts = [
        part(characters.take_columns(columns))
        for kind, part in _PARTS.items()
        if len(columns := np.flatnonzero(kinds == kind))
    ]
    return pairwise(characters, lambda rows: quotient(np.sum([p(rows) for p in parts], axis=0)), 16)


def _nominal(characters: Characters) -> Measure:
    agreements, _ = agreement(characters)

    def measure(rows: range) -> Floats:
        counts = agreements(rows)
        return np.array([np.maximum(counts[-1] - total(counts[:-1]), 0), counts[-1]])

    return measure


def _asymmetric(characters: Characters) -> Measure:
    planes = presence(characters, "an asymmetric column")
    overlaps = Overlaps(packed(planes), [(0, 1), (1, 0), (1, 1)], characters.weights)
    return lambda rows: np.cumsum(overlaps(rows), axis=0)[1:]


def _ordinal(characters: Characters) -> Measure:
    return _by_range(np.where(characters.states >= 0, characters.states, np.nan), characters)


def _numeric(characters: Characters) -> Measure:
    assert characters.values is not None
    return _by_range(characters.values, characters)


def _by_range(values: Floats, characters: Characters) -> Measure:
    lowest = np.fmin.reduce(values)
    spread = np.fmax.reduce(values) - lowest
    return differences(
        (values - lowest) / np.where(spread > 0, spread, 1), characters.effective_weights
    )


_PARTS = {"nominal": _nominal, "asymmetric": _asymmetric, "ordinal": _ordinal, "numeric": _numeric}
