"""The LogDet and paralinear distances, which allow the composition to differ between sequences."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from nexusnet.errors import InputError
from nexusnet.methods.distances.likelihood import Rates
from nexusnet.methods.distances.pairs import in_single_precision, pairwise
from nexusnet.methods.distances.states import StateTables, require_categories, total
from nexusnet.model import Characters, Distances
from nexusnet.model.arrays import Floats
from nexusnet.model.characters import MISSING

_MOST_STATES = 64


def logdet(
    characters: Characters, *, invariant: float = 0.0, impute_gaps: bool = False
) -> Distances:
    """-(1 - Σm²)/(r - 1) x (ln det F - Σ ln(xy)/2) (Lockhart et al. 1994).

    F holds the shares of each two of the r states that the pair shows, x and y are its margins
    and m their mean. `invariant` x m is first taken off the diagonal. `impute_gaps` spreads the
    sites that face a gap or missing state over their row or column of F. Any alphabet will do.
    """
    return _scaled(characters, invariant, impute_gaps, lambda m, r: (1 - (m**2).sum(1)) / (r - 1))


def paralinear(
    characters: Characters, *, invariant: float = 0.0, impute_gaps: bool = False
) -> Distances:
    """-(ln det F - Σ ln(xy)/2) / r (Lake 1994), in the terms of `logdet`."""
    return _scaled(characters, invariant, impute_gaps, lambda m, r: 1 / r)


def _scaled(
    characters: Characters,
    invariant: float,
    impute_gaps: bool,
    scale: Callable[[Floats, Floats], Floats],
) -> Distances:
    rates = Rates(invariant=invariant)

    def formula(shares: Floats) -> Floats:
        identity = np.eye(shares.shape[1])
        mean = (shares.sum(axis=1) + shares.sum(axis=2)) / 2
        variable = shares - rates.invariant * mean[:, None] * identity
        unused = mean == 0
        variable += unused[:, None] * identity
        x, y = variable.sum(axis=2), variable.sum(axis=1)
        scaled = np.nan_to_num(variable / np.sqrt(x[:, :, None] * y[:, None]), posinf=0, neginf=0)
        determinant = np.linalg.det(scaled)
        regular = determinant > 0
        doubtful = regular & (determinant < 1e-9)  # perhaps 0 but for rounding
        regular[doubtful] = np.linalg.matrix_rank(scaled[doubtful]) == len(identity)
        distances = -scale(mean, (~unused).sum(axis=1)) * np.log(determinant)
        distances = np.where(regular, np.maximum(distances, 0), np.inf)
        return np.where((shares * (1 - identity)).any(axis=(1, 2)), distances, 0)

    return from_tables(characters, int(characters.states.max(initial=0)) + 1, impute_gaps, formula)


def from_tables(
    characters: Characters, size: int, impute_gaps: bool, formula: Callable[[Floats], Floats]
) -> Distances:
    """Apply `formula` to the tables, pairs by states by states, of the pairs that have one."""
    require_categories(characters, "logdet")
    if size > _MOST_STATES:
        raise InputError(
            f"logdet takes at most {_MOST_STATES} states, not {size}; use the method uncorrected-p"
        )
    cells = np.maximum(characters.states, MISSING)
    planes = (cells == state for state in (*range(size), MISSING))
    tables = StateTables(planes, size + 1, characters.weights)

    def measure(rows: range) -> Floats:
        counts = tables.counts(rows)
        known = counts[:-1, :-1]
        if impute_gaps:
            first = np.nan_to_num(counts[:-1, -1] / known.sum(axis=1), posinf=0)
            second = np.nan_to_num(counts[-1, :-1] / known.sum(axis=0), posinf=0)
            known = known * (1 + first[:, None] + second)
        compared = total(known)
        distances = np.full(len(compared), np.nan)
        distances[compared > 0] = formula((known / compared).transpose(2, 0, 1)[compared > 0])
        return in_single_precision(distances)

    return pairwise(characters, measure, 4 * len(tables))
