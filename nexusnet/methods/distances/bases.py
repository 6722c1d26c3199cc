"""Base frequencies, and the rate matrices of the nucleotide models."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from nexusnet.errors import InputError, check_choice
from nexusnet.methods.distances.likelihood import Model, Rates
from nexusnet.methods.distances.states import require_datatype
from nexusnet.model import Characters
from nexusnet.model.arrays import Floats
from nexusnet.model.characters import ALPHABETS

Frequencies = Sequence[float] | Literal["empirical", "equal"] | None
"""Those of A, C, G and T. None, like "empirical", counts them in the whole alignment."""

Exchanges = Sequence[Sequence[float]] | None
"""The relative rates between A, C, G and T; if not symmetric, a rate matrix. None is equal."""

Scheme = Callable[[Floats, float, float], Floats]
"""A model's exchanges, from the frequencies, the ratio of transitions and that of transversions."""

_TRANSITIONS = [0, 1, 2, 3], [2, 3, 0, 1]

ACGT = tuple(ALPHABETS["dna"].index(base) for base in "acgt")
"""The state of each base."""


def base_frequencies(characters: Characters, method: str, given: Frequencies) -> Floats:
    """The frequencies of A, C, G and T that `method` is to use."""
    require_datatype(characters, method, "dna", "rna")
    if given is None or isinstance(given, str):
        check_choice("set of frequencies", given or "empirical", ("empirical", "equal"))
        return np.full(4, 0.25) if given == "equal" else _counted(characters, method)
    shares = np.array(given, np.float64)
    if shares.shape != (4,) or not (shares > 0).all() or abs(shares.sum() - 1) > 0.02:
        raise InputError(
            f"the base frequencies are {shares.tolist()}; "
            "give four numbers above 0, for A, C, G and T, that add up to 1"
        )
    # Shares that add up are left as typed, to the last bit.
    return shares if abs(shares.sum() - 1) < 1e-12 else shares / shares.sum()


def _counted(characters: Characters, method: str) -> Floats:
    weights = characters.effective_weights
    counts: Floats = np.array(
        [((characters.states == base).sum(axis=0) * weights).sum() for base in ACGT]
    )
    for base in np.flatnonzero(counts == 0)[:1]:
        raise InputError(
            f"{method} needs the frequency of each base, but no sequence has {'ACGT'[base]}; "
            "give the frequencies, or use the method jukes-cantor"
        )
    return counts / float(counts.sum())


def exchange_matrix(
    exchanges: Exchanges, frequencies: Floats, is_rate_matrix: bool = False
) -> Floats:
    """The symmetric rates. Those of a rate matrix are first divided by the frequencies."""
    given = np.ones((4, 4)) if exchanges is None else np.array(exchanges, np.float64)
    if given.shape != (4, 4) or not (given[~np.eye(4, dtype=np.bool_)] > 0).all():
        raise InputError("gtr needs a rate above 0 between each two of the four bases")
    if is_rate_matrix or (given != given.T).any():
        given /= frequencies
    return (given + given.T) / 2


def f84_terms(frequencies: Floats) -> tuple[float, float, float]:
    """The constants A, B and C of the F84 distance."""
    a, c, g, t = frequencies.tolist()
    return c * t / (c + t) + a * g / (a + g), c * t + a * g, (a + g) * (c + t)


def equal_exchanges(frequencies: Floats, ratio: float, transversion_ratio: float) -> Floats:
    return np.ones((4, 4))


def hky85_exchanges(frequencies: Floats, ratio: float, transversion_ratio: float) -> Floats:
    """With equal frequencies, these are K2P's."""
    _, b, c = f84_terms(frequencies)
    exchange = np.ones((4, 4))
    exchange[_TRANSITIONS] = ratio * c / b
    return exchange


def f84_exchanges(frequencies: Floats, ratio: float, transversion_ratio: float) -> Floats:
    a, b, c = f84_terms(frequencies)
    exchange = np.ones((4, 4))
    exchange[_TRANSITIONS] += (ratio * c - b) / a / (frequencies + frequencies[_TRANSITIONS[1]])
    if exchange.min() <= 0:
        raise InputError(f"f84 cannot have a ratio as low as {ratio}; use the method hky85")
    return exchange


def k3st_exchanges(frequencies: Floats, ratio: float, transversion_ratio: float) -> Floats:
    exchange = np.ones((4, 4))
    exchange[[0, 1, 2, 3], [3, 2, 1, 0]] = transversion_ratio
    exchange[_TRANSITIONS] = ratio * (1 + transversion_ratio)
    return exchange


def substitution_model(
    scheme: Scheme, frequencies: Floats, rates: Rates, ratio: float, transversion_ratio: float = 1.0
) -> Model:
    """A model that makes `ratio` transitions per transversion, if `scheme` tells them apart."""
    for value in (ratio, transversion_ratio):
        if not 0 < value < np.inf:
            raise InputError(f"a ratio of substitutions is {value}; give a number above 0")
    return Model(scheme(frequencies, ratio, transversion_ratio), frequencies, rates)
