"""Substitutions per site between aligned DNA or RNA sequences.

Sites where either sequence has a gap, a missing base or an ambiguity code are left out. Options:
`gamma`, the shape of a gamma distribution of rates; `invariant`, the share of sites that cannot
change; `frequencies`, of A, C, G and T; `ml`, to maximise the likelihood instead of using the
closed formula; and `ratio`, the transitions expected per transversion, which only the
likelihood uses. Time O(taxa² x sites).
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from nexusnet.methods.distances.bases import (
    ACGT,
    Exchanges,
    Frequencies,
    Scheme,
    base_frequencies,
    equal_exchanges,
    exchange_matrix,
    f84_exchanges,
    f84_terms,
    hky85_exchanges,
    k3st_exchanges,
    substitution_model,
)
from nexusnet.methods.distances.likelihood import Model, Rates, ml_distances
from nexusnet.methods.distances.pairs import in_single_precision, pairwise
from nexusnet.methods.distances.states import StateTables, require_datatype, total
from nexusnet.model import Characters, Distances
from nexusnet.model.arrays import Floats

A, C, G, T = ACGT
_ROUNDING = 1e-13  # a smaller eigenvalue or distance is 0


def jukes_cantor(
    characters: Characters, *, gamma: float | None = None, invariant: float = 0.0, ml: bool = False
) -> Distances:
    """-3/4 ln(1 - 4p/3), for a share p of differing sites (Jukes and Cantor 1969)."""
    return _equal_input(characters, "jukes-cantor", "equal", Rates(gamma, invariant), ml)


def f81(
    characters: Characters,
    *,
    frequencies: Frequencies = None,
    gamma: float | None = None,
    invariant: float = 0.0,
    ml: bool = False,
) -> Distances:
    """-B ln(1 - p/B), where B is 1 minus the sum of squared frequencies (Felsenstein 1981)."""
    return _equal_input(characters, "f81", frequencies, Rates(gamma, invariant), ml)


def k2p(
    characters: Characters,
    *,
    gamma: float | None = None,
    invariant: float = 0.0,
    ml: bool = False,
    ratio: float = 2.0,
) -> Distances:
    """-ln(1 - 2P - Q)/2 - ln(1 - 2Q)/4, for P transitions and Q transversions (Kimura 1980)."""
    rates = Rates(gamma, invariant)
    if ml:
        return _likeliest(characters, "k2p", hky85_exchanges, "equal", rates, ratio)
    if rates == Rates():  # ln(1/x) in place of -ln(x) gives SplitsTree4's last bit
        return kimura(characters, lambda decayed: np.log(1 / np.maximum(decayed, 0)))
    return kimura(characters, lambda decayed: -rates.exponent(decayed))


def k3st(
    characters: Characters,
    *,
    gamma: float | None = None,
    invariant: float = 0.0,
    ml: bool = False,
    ratio: float = 2.0,
    transversion_ratio: float = 2.0,
) -> Distances:
    """The three-substitution-type distance, with two kinds of transversion (Kimura 1981).

    The likelihood expects `transversion_ratio` changes A-T or C-G for each A-C or G-T.
    """
    rates = Rates(gamma, invariant)
    if ml:
        return _likeliest(
            characters, "k3st", k3st_exchanges, "equal", rates, ratio, transversion_ratio
        )

    def formula(shares: Floats) -> Floats:
        p = _transitions(shares)
        r = shares[A, C] + shares[C, A] + shares[G, T] + shares[T, G]
        t = _transversions(shares) - r
        g = rates.exponent
        return -(g(1 - 2 * p - 2 * r) + g(1 - 2 * p - 2 * t) + g(1 - 2 * r - 2 * t)) / 4

    return _closed_form(characters, "k3st", formula)


def f84(
    characters: Characters,
    *,
    frequencies: Frequencies = None,
    gamma: float | None = None,
    invariant: float = 0.0,
    ml: bool = False,
    ratio: float = 2.0,
) -> Distances:
    """Transitions and transversions with unequal frequencies (Felsenstein and Churchill 1996)."""
    rates = Rates(gamma, invariant)
    if ml:
        return _likeliest(characters, "f84", f84_exchanges, frequencies, rates, ratio)
    a, b, c = f84_terms(base_frequencies(characters, "f84", frequencies))

    def formula(shares: Floats) -> Floats:
        p, q = _transitions(shares), _transversions(shares)
        first = rates.exponent(1 - p / (2 * a) - (a - b) * q / (2 * a * c))
        second = rates.exponent(1 - q / (2 * c))
        return np.where(
            first + second == -np.inf, np.inf, -2 * a * first + 2 * (a - b - c) * second
        )

    return _closed_form(characters, "f84", formula)


def hky85(
    characters: Characters,
    *,
    frequencies: Frequencies = None,
    gamma: float | None = None,
    invariant: float = 0.0,
    ratio: float = 2.0,
) -> Distances:
    """The likeliest distance under the model of Hasegawa, Kishino and Yano (1985)."""
    return _likeliest(
        characters, "hky85", hky85_exchanges, frequencies, Rates(gamma, invariant), ratio
    )


def tn93(
    characters: Characters,
    *,
    frequencies: Frequencies = None,
    gamma: float | None = None,
    invariant: float = 0.0,
) -> Distances:
    """Two kinds of transition, and unequal frequencies (Tamura and Nei 1993)."""
    a, c, g, t = base_frequencies(characters, "tn93", frequencies).tolist()
    exponent, purines, pyrimidines = Rates(gamma, invariant).exponent, a + g, c + t
    k1, k2 = 2 * a * g / purines, 2 * c * t / pyrimidines
    k3 = 2 * purines * pyrimidines - k1 * pyrimidines - k2 * purines

    def formula(shares: Floats) -> Floats:
        p1, p2, q = shares[A, G] + shares[G, A], shares[C, T] + shares[T, C], _transversions(shares)
        exponents: Floats = (
            k1 * exponent(1 - p1 / k1 - q / (2 * purines))
            + k2 * exponent(1 - p2 / k2 - q / (2 * pyrimidines))
            + k3 * exponent(1 - q / (2 * purines * pyrimidines))
        )
        return -exponents

    return _closed_form(characters, "tn93", formula)


def gtr(
    characters: Characters,
    *,
    frequencies: Frequencies = None,
    gamma: float | None = None,
    invariant: float = 0.0,
    ml: bool = False,
    exchanges: Exchanges = None,
) -> Distances:
    """-trace(Π ln(Π⁻¹F)) under any reversible model (Lanave et al. 1984; Waddell and Steel 1997).

    F is the pair's table of bases, made symmetric, and Π its margins. Only the likelihood uses
    `frequencies` and `exchanges`, the relative rates between each two bases.
    """
    rates = Rates(gamma, invariant)
    if not ml:
        return reversible(characters, rates)
    shares = base_frequencies(characters, "gtr", frequencies)
    return ml_distances(characters, ACGT, Model(exchange_matrix(exchanges, shares), shares, rates))


def reversible(characters: Characters, rates: Rates, margins: Floats | None = None) -> Distances:
    """The closed form of `gtr`, with each pair's own frequencies unless `margins` gives them."""

    def formula(shares: Floats) -> Floats:
        tables = np.nan_to_num(shares[np.ix_(ACGT, ACGT)].T)
        tables = (tables + tables.mT) / 2
        diagonal = tables.sum(axis=1) if margins is None else np.tile(margins, (len(tables), 1))
        # A base that both sequences lack gets the eigenvalue 1, which adds nothing.
        roots = np.sqrt(np.where(diagonal > 0, diagonal, 1))
        scaled = tables / (roots[:, None] * roots[..., None]) + np.eye(4) * (diagonal == 0)[:, None]
        eigenvalues, vectors = np.linalg.eigh(scaled)
        exponents = rates.exponent(np.where(eigenvalues > _ROUNDING, eigenvalues, 0))
        distances = -((diagonal[..., None] * vectors**2).sum(axis=1) * exponents).sum(axis=1)
        distances = np.where(
            np.isfinite(distances), np.where(distances > _ROUNDING, distances, 0), np.inf
        )
        return np.where(np.isnan(shares[A, A]), np.nan, in_single_precision(distances))

    return _closed_form(characters, "gtr", formula)


def kimura(characters: Characters, growth: Callable[[Floats], Floats]) -> Distances:
    """The two-parameter distance, with `growth` in the place of -ln."""

    def formula(shares: Floats) -> Floats:
        p, q = _transitions(shares), _transversions(shares)
        return growth(1 - 2 * p - q) / 2 + growth(1 - 2 * q) / 4

    return _closed_form(characters, "k2p", formula)


def _equal_input(
    characters: Characters, method: str, frequencies: Frequencies, rates: Rates, ml: bool
) -> Distances:
    if ml:
        return _likeliest(characters, method, equal_exchanges, frequencies, rates, 1.0)
    b = 1 - sum(base_frequencies(characters, method, frequencies) ** 2)

    def formula(shares: Floats) -> Floats:
        p = 1 - (shares[A, A] + shares[C, C] + shares[G, G] + shares[T, T])
        identical = _transitions(shares) + _transversions(shares) == 0
        return np.where(identical, 0, -b * rates.exponent(1 - p / b))

    return _closed_form(characters, method, formula)


def _likeliest(
    characters: Characters,
    method: str,
    scheme: Scheme,
    frequencies: Frequencies,
    rates: Rates,
    *ratios: float,
) -> Distances:
    shares = base_frequencies(characters, method, frequencies)
    return ml_distances(characters, ACGT, substitution_model(scheme, shares, rates, *ratios))


def _closed_form(
    characters: Characters, method: str, formula: Callable[[Floats], Floats]
) -> Distances:
    require_datatype(characters, method, "dna", "rna")
    tables = StateTables.of(characters, range(4))
    return pairwise(characters, lambda rows: formula(tables.shares(rows)), len(tables))


# The order of these sums is SplitsTree4's.
def _transitions(f: Floats) -> Floats:
    return total(f[[A, C, G, T], [G, T, A, C]])


def _transversions(f: Floats) -> Floats:
    return total(f[[A, A, C, C], [C, T, A, G]]) + total(f[[G, G, T, T], [C, T, A, G]])
