"""The Phi test for recombination. Phi is the mean incompatibility of nearby sites."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nexusnet.errors import InputError
from nexusnet.messages import note, progress
from nexusnet.methods.recombination import incompatibility
from nexusnet.methods.recombination.incompatibility import Scores, Sites
from nexusnet.methods.recombination.moments import approximation
from nexusnet.methods.recombination.permutations import permutation_p
from nexusnet.methods.table import Table
from nexusnet.model import Characters
from nexusnet.model.arrays import Ints

PERMUTATIONS = 1000
MOST_STATES = 127
_MOST_SHUFFLED_UNASKED = 500  # informative sites; with more, permutations must be asked for
_SITES_AT_ONCE = 512


@dataclass(frozen=True, eq=False)
class PhiTest:
    """A small `p` says that nearby sites agree better than distant ones: recombination."""

    p: float
    """By the normal approximation."""
    p_permutation: float | None
    permutations: int
    phi: float
    mean: float
    variance: float
    z: float
    window: int
    k: int
    """Two informative sites are near if they are at most this many informative sites apart."""
    span: range
    """The sites of the alignment, counted from 0."""
    positions: Ints = field(repr=False)
    """Where the informative sites are in the alignment."""
    sites: Sites = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        figures = ("p", "p_permutation", "permutations", "phi", "mean", "variance", "z")
        return {name: getattr(self, name) for name in (*figures, "window", "k")} | {
            "sequences": self.sites.shape[1],
            "sites": len(self.span),
            "informative_sites": len(self.sites),
        }

    def to_frame(self) -> Any:
        """The figures of `to_json` as a pandas DataFrame with one row."""
        return Table.of_one(self.to_json()).to_frame()

    def __str__(self) -> str:
        p = f"= {self.p:.3g}" if self.p > 1e-300 else "< 1e-300"
        lines = [
            f"{self.sites.shape[1]:,} sequences, {len(self.span):,} sites, of which "
            f"{len(self.sites):,} are informative; window {self.window:,} (k = {self.k:,})",
            f"Phi = {self.phi:.4g}; without recombination it has mean {self.mean:.4g} "
            f"and variance {self.variance:.4g}",
            f"p {p} by the normal approximation",
        ]
        if self.permutations:
            lines.append(f"p = {self.p_permutation:.3g} by {self.permutations:,} permutations")
        return "\n".join(lines)

    def profile(self, region: int | None = None, step: int | None = None) -> Table:
        """The test in each `region` of so many sites, moved along the alignment by `step`.

        The defaults are 1000 sites or half the alignment, whichever is less, and a fortieth of a
        region. Sites count from 1. A region with too few informative sites has no figures.
        """
        region = min(1000, len(self.span) // 2) if region is None else region
        step = max(region // 40, 1) if step is None else step
        if not self.window < region <= len(self.span) or step < 1:
            raise InputError(
                f"a region of {region:,} sites must be longer than the window of {self.window:,} "
                f"and fit in the {len(self.span):,} sites, and its step must be 1 or more; "
                "change --region, --window or --step"
            )
        starts = np.array(self.span[: len(self.span) - region + 1 : step])
        bounds = self.positions.searchsorted([starts, starts + region]).T.tolist()
        table = Table([["start", "end", "middle", "informative_sites", "phi", "z", "p"]])
        with progress("regions", len(starts)) as advance:
            for start, matrix in zip(starts.tolist(), _matrices(self.sites, bounds), strict=True):
                figures: list[object] = [None] * 3
                if _is_testable(len(matrix), k := _reach(len(matrix), region, self.window)):
                    squares = np.square(matrix, dtype=np.uint32).sum()
                    test = approximation(_near_sum(matrix, k), k, matrix.sum(axis=1), squares)
                    figures = [test.phi, test.z, test.p]
                place = start + 1, start + region, start + region // 2
                table.append([*place, len(matrix), *figures])
                advance(1)
        return table


def phi_test(
    characters: Characters,
    positions: Ints | None = None,
    *,
    window: int = 100,
    permutations: int | None = None,
    seed: int = 1,
) -> PhiTest:
    """Test an alignment. `positions` says where its columns stand, if some have been left out."""
    if window < 1 or (permutations or 0) < 0:
        raise InputError("the window must be 1 or more, and the number of permutations 0 or more")
    states = (
        _homozygous_alleles(characters) if characters.datatype == "genotypes" else characters.states
    )
    if characters.values is not None or states.max(initial=0) >= MOST_STATES:
        raise InputError(
            f"the Phi test needs aligned sequences, or other characters of up to {MOST_STATES} "
            "states in their order along a chromosome or text; it cannot use amounts"
        )
    if characters.is_weighted:
        note("the Phi test ignores the weights of characters")
    positions = np.arange(characters.count) if positions is None else positions
    columns, sites = incompatibility.informative_sites(states)
    if (count := len(sites)) < 4:
        raise InputError(
            f"too few informative sites for the Phi test: found {count}, and it needs 4 or more "
            "at which two states each occur in two sequences"
        )
    span = range(positions[0], positions[-1] + 1)
    if not _is_testable(count, k := _reach(count, len(span), window)):
        raise InputError(
            f"a window of {window:,} covers all {len(span):,} sites, so no informative sites are "
            f"far apart; try --window {max(len(span) // 4, 1)}"
        )
    near = sum(
        _near_sum(incompatibility.scores(some[:_SITES_AT_ONCE], some), k)
        for some in (sites[at : at + _SITES_AT_ONCE + k] for at in range(0, count, _SITES_AT_ONCE))
    )
    test = approximation(near, k, *incompatibility.score_sums(sites))
    if not test.mean:
        note("no two sites are incompatible, so one tree explains them all and p is 1")
    if permutations is None:
        permutations = PERMUTATIONS if count <= _MOST_SHUFFLED_UNASKED else 0
    share = permutation_p(sites, near, k, permutations, seed) if permutations else None
    figures = test.p, share, permutations, test.phi, test.mean, test.variance, test.z
    return PhiTest(*figures, window, k, span, positions[columns], sites)


def _homozygous_alleles(characters: Characters) -> NDArray[np.int16]:
    """Without their phase, heterozygous calls do not say which alleles go together."""
    note("the Phi test treats heterozygous calls as unknown")
    alleles = sorted({call[0] for call in characters.genotypes})
    codes = [alleles.index(call[0]) if len(set(call)) == 1 else -1 for call in characters.genotypes]
    return np.array([*codes, -1], np.int16)[characters.states]


def _reach(informative: int, length: int, window: int) -> int:
    """k: how many informative sites a window holds on average, with halves rounded up."""
    return max(1, (2 * window * informative + length) // (2 * length))


def _is_testable(informative: int, k: int) -> bool:
    return informative >= max(4, k + 2)


def _near_sum(matrix: Scores, k: int) -> int:
    """The sum of the first k diagonals above the main one."""
    return int(np.triu(np.tril(matrix, k), 1).sum())


def _matrices(sites: Sites, bounds: list[list[int]]) -> Iterator[Scores]:
    """The scores within each stretch of sites. Stretches overlap, so several share one matrix."""
    held: Scores = np.zeros((0, 0), np.uint8)
    first = 0
    for start, stop in bounds:
        if stop > max(start, first + len(held)):
            ahead = sites[start : stop + _SITES_AT_ONCE]
            first, held = start, incompatibility.scores(ahead, ahead)
        yield held[start - first : stop - first, start - first : stop - first]
