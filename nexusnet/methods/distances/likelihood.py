"""Maximum-likelihood distances under a reversible model of substitution."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from nexusnet.errors import InputError
from nexusnet.methods.distances.pairs import in_single_precision, log_or_saturated, pairwise
from nexusnet.methods.distances.states import StateTables, tallied
from nexusnet.model import Characters, Distances
from nexusnet.model.arrays import Floats

# A pair whose likelihood still rises at this many substitutions per site is saturated.
_LONGEST = 50.0
# Newton's error after a step this short is about its square.
_TOLERANCE = 1e-4
_MOST_STEPS = 200
# The logarithms of the times at which the search for a maximum starts.
_GRID = np.linspace(-7, 1.5, 69)
# Up to this many sites for each cell of a pair's table, tallying them beats counting bits.
_SITES_PER_CELL = 4


@dataclass(frozen=True)
class Rates:
    """How rates vary among sites: a gamma distribution of this shape, and a share at rate 0."""

    gamma: float | None = None
    invariant: float = 0.0

    def __post_init__(self) -> None:
        if self.gamma is not None and not 0 < self.gamma < np.inf:
            raise InputError(f"gamma is {self.gamma}; give a shape above 0, or leave it out")
        if not 0 <= self.invariant < 1:
            raise InputError(f"invariant is {self.invariant}; give a share from 0 to below 1")

    def decay(self, exponents: Floats) -> tuple[Floats, Floats, Floats]:
        """The mean of exp(rate x exponent) over the variable sites, and its two derivatives."""
        if self.gamma is None:
            value = np.exp(exponents)
            return value, value, value
        base = 1 - exponents / self.gamma
        value = base**-self.gamma
        return value, value / base, value / base**2 * (1 + 1 / self.gamma)

    def exponent(self, decayed: Floats) -> Floats:
        """The inverse of `decay`, for a value seen over all sites; -inf if it is saturated."""
        variable = (decayed - self.invariant) / (1 - self.invariant)
        if self.gamma is None:
            return log_or_saturated(variable)
        return self.gamma * (1 - np.maximum(variable, 0) ** (-1 / self.gamma))


class Model:
    """A reversible process with one substitution per unit of time at a variable site.

    It gives the chance of each unordered pair of states, a <= b, at the two ends of a path.
    """

    def __init__(self, exchangeabilities: Floats, frequencies: Floats, rates: Rates) -> None:
        self.rates = rates
        self._cells = first, second = np.triu_indices(len(frequencies))
        self._differing = first != second
        root = np.sqrt(frequencies)
        exchange = exchangeabilities * (1 - np.eye(len(root)))
        leaving = (exchange * frequencies).sum(axis=1)
        symmetric = exchange * np.outer(root, root) - np.diag(leaving)
        self.eigenvalues, vectors = np.linalg.eigh(symmetric / (leaving * frequencies).sum())
        self.eigenvalues[-1] = 0
        vectors *= root[:, None]
        self._terms = (1 - rates.invariant) * (vectors[first] * vectors[second]).T
        self._fixed = rates.invariant * np.diag(frequencies)[self._cells]
        self._on_grid = np.log(
            self.chances(rates.decay(np.outer(np.exp(_GRID), self.eigenvalues))[0])
        )

    def folded(self, counts: Floats) -> Floats:
        """Tables of state pairs as shares, pairs by unordered cells."""
        first, second = self._cells
        folded = counts.T[:, first, second] + counts.T[:, second, first] * self._differing
        shares: Floats = np.divide(folded, folded.sum(axis=1, keepdims=True), order="C")
        return shares

    def chances(self, decayed: Floats) -> Floats:
        """The chance of each cell, given how far each eigenvalue's term has decayed."""
        chances: Floats = decayed @ self._terms + self._fixed
        return np.maximum(chances, 1e-100)

    def slopes(self, observed: Floats, times: Floats) -> tuple[Floats, Floats]:
        """The first and second derivatives of each pair's log-likelihood."""
        value, first, second = self.rates.decay(np.outer(times, self.eigenvalues))
        chances, rising = self.chances(value), first * self.eigenvalues @ self._terms
        ratios = observed / chances
        by_term = ratios @ self._terms.T
        slope = np.vecdot(by_term, first * self.eigenvalues)
        bend = np.vecdot(by_term, second * self.eigenvalues**2)
        return slope, bend - np.vecdot(ratios / chances, rising**2)

    def _guesses(self, observed: Floats) -> Floats:
        """The top of a parabola through the likeliest time of the grid and its neighbours."""
        likelihoods, pairs = observed @ self._on_grid.T, np.arange(len(observed))
        best = likelihoods.argmax(axis=1)
        middle = best.clip(1, len(_GRID) - 2)
        before, at, after = (likelihoods[pairs, middle + step] for step in (-1, 0, 1))
        shift = np.nan_to_num((after - before) / (4 * at - 2 * (before + after))).clip(-1, 1)
        top: Floats = np.exp(_GRID[middle] + shift * (_GRID[1] - _GRID[0]))
        # A time too short for the grid is close to the share of differing sites.
        differing: Floats = observed @ self._differing
        return np.where(best > 0, top, differing)

    def likeliest_times(self, observed: Floats) -> Floats:
        """Newton's method on the slope, falling back on bisection where it leaves its bracket."""
        times = self._guesses(observed)
        active = np.flatnonzero(times > 0)
        low, high = np.zeros(len(active)), np.full(len(active), _LONGEST)
        for _ in range(_MOST_STEPS):
            if not len(active):
                break
            now = times[active]
            slope, bend = self.slopes(observed[active], now)
            low, high = np.where(slope > 0, now, low), np.where(slope > 0, high, now)
            newton = now - slope / bend
            trusted = (bend < 0) & (low <= newton) & (newton <= high)
            times[active] = np.where(trusted, newton, np.minimum((low + high) / 2, 2 * now))
            moving = np.abs(times[active] - now) > _TOLERANCE * now
            active, low, high = active[moving], low[moving], high[moving]
        return np.where(times > 0.999 * _LONGEST, np.inf, in_single_precision(times))


def ml_distances(
    characters: Characters,
    states: Sequence[int],
    model: Model,
    search: Callable[[Model, Floats], Floats] = Model.likeliest_times,
) -> Distances:
    """Substitutions per site, invariable sites included. `states` are in the model's order."""
    size = len(states)
    is_short = characters.count <= _SITES_PER_CELL * size**2
    counts = tallied(characters, states) if is_short else StateTables.of(characters, states).counts

    def measure(rows: range) -> Floats:
        return search(model, model.folded(counts(rows))) * (1 - model.rates.invariant)

    return pairwise(characters, measure, 4 * size**2)
