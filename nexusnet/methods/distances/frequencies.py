"""Distances between rows of a frequency table, such as texts by words.

A table of counts (whole numbers from 0 up, some above 1) is first divided by its row totals,
so that the length of a text does not matter. Other tables are used as they are, and so is any
table if `normalize` is off. Time O(taxa² x columns).
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from nexusnet.errors import InputError
from nexusnet.methods.distances.differences import differences
from nexusnet.methods.distances.pairs import pairwise, quotient
from nexusnet.methods.distances.states import as_numbers
from nexusnet.model import Characters, Distances
from nexusnet.model.arrays import Bools, Floats


def euclidean(characters: Characters, *, normalize: bool = True) -> Distances:
    """sqrt(Σ (p - q)²) over the relative frequencies p and q of two rows."""
    table = _frequencies(characters, "euclidean", normalize)
    return _from_squares(characters, table, characters.effective_weights, np.sqrt)


def cosine(characters: Characters) -> Distances:
    """1 - p.q / (|p| |q|): one minus the cosine of the angle between two rows."""
    table, weights = _numbers(characters, "cosine"), characters.effective_weights
    lengths = np.sqrt(_row_sums(characters, table**2, "cosine"))
    # Half the squared distance between unit vectors is the same number, without cancellation.
    return _from_squares(characters, table / lengths, weights, lambda squares: squares / 2)


def chi_square(characters: Characters) -> Distances:
    """sqrt(Σ (p - q)² / c), the distance of correspondence analysis.

    p and q are two rows over their own totals, and c is a column's share of the grand total.
    """
    table = characters.as_counts(_numbers(characters, "chi-square"))
    _refuse(characters, table < 0, "is negative, but chi-square needs counts or frequencies")
    totals, columns = _row_sums(characters, table, "chi-square"), table.sum(axis=0)
    weights = characters.effective_weights * totals.sum() / np.where(columns > 0, columns, np.inf)
    return _from_squares(characters, table / totals, weights, np.sqrt)


def burrows_delta(characters: Characters, *, normalize: bool = True) -> Distances:
    """The mean absolute difference of standard scores (Burrows 2002).

    Scores use each column's sample standard deviation. Columns that do not vary are dropped.
    """
    table = _frequencies(characters, "delta", normalize)
    varying = np.ptp(table, axis=0) > 1e-12 * np.abs(table).max(axis=0)  # by more than rounding
    table, weights = table[:, varying], characters.effective_weights[varying]
    if not weights.any():
        return Distances(characters.taxa, np.zeros((len(table), len(table))))
    sums = differences((table - table.mean(axis=0)) / table.std(axis=0, ddof=1), weights)
    return pairwise(characters, lambda rows: quotient(sums(rows)), width=8)


def _from_squares(
    characters: Characters, table: Floats, weights: Floats, finish: Callable[[Floats], Floats]
) -> Distances:
    sums = differences(table, weights, squared=True)
    return pairwise(characters, lambda rows: finish(sums(rows)[0]), width=8)


def _frequencies(characters: Characters, method: str, normalize: bool) -> Floats:
    table = _numbers(characters, method)
    counts = table.max(initial=0) > 1 and table.min() >= 0 and (table == np.rint(table)).all()
    return table / _row_sums(characters, table, method) if normalize and counts else table


def _row_sums(characters: Characters, table: Floats, method: str) -> Floats:
    sums: Floats = (table * characters.effective_weights).sum(axis=1, keepdims=True)
    for taxon in np.flatnonzero(sums == 0)[:1]:
        raise InputError(
            f"every value of '{characters.taxa[taxon]}' is 0, so {method} cannot compare it; "
            "leave it out, or keep more columns"
        )
    return sums


def _numbers(characters: Characters, method: str) -> Floats:
    table = as_numbers(characters)
    _refuse(characters, np.isnan(table), f"is missing or not a number, but {method} needs numbers")
    return table


def _refuse(characters: Characters, cells: Bools, fault: str) -> None:
    for taxon, column in np.argwhere(cells)[:1]:
        raise InputError(
            f"character '{characters.label(column)}' of '{characters.taxa[taxon]}' {fault}; "
            "correct it, or use the method gower"
        )
