"""From counts of co-occurrence to distances between 0 and 1."""

from collections.abc import Callable

import numpy as np

from nexusnet.errors import InputError, chosen
from nexusnet.messages import note
from nexusnet.model.arrays import Floats
from nexusnet.text.association import FORMULAS
from nexusnet.text.cooccurrence import Contingency, Cooccurrence


def raw_distances(counts: Cooccurrence, formula: str) -> Floats:
    """One of `FORMULAS` for every pair, made symmetric. The values may be negative."""
    table = Contingency(counts)
    directed = chosen("co-occurrence distance", formula, FORMULAS)(table)
    if floored := np.count_nonzero(np.triu(table.floored | table.floored.T, 1)):
        note(
            f"{formula} is undefined for {floored} of the word pairs, mostly words that never "
            "meet, and gives them extreme values; widen --window, or lower --step"
        )
    distances = (directed + directed.T) / 2
    np.fill_diagonal(distances, 0)
    return distances


def _stretched(raw: Floats) -> Floats:
    return (raw - float(raw.min())) / (max(1.0, float(raw.max())) - float(raw.min()))


def _linear(raw: Floats) -> Floats:
    if raw.min() < 0:
        raise InputError("some of these distances are negative; normalize them by affine or log")
    return _stretched(raw)


def _affine(raw: Floats) -> Floats:
    least: float = 2 / (2 * np.log(len(raw)) + 1)
    return least + (1 - least) * _stretched(raw)


NORMALIZATIONS: dict[str, Callable[[Floats], Floats]] = {
    "auto": lambda raw: _affine(raw) if raw.min() < 0 else _linear(raw),
    "linear": _linear,
    "affine": _affine,
    "log": lambda raw: _linear(np.log1p(99 * _stretched(raw))),
}
