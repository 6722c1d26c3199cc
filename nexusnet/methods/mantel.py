"""The Mantel test: whether two matrices of distances between the same taxa rise together."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nexusnet.errors import InputError, check_choice
from nexusnet.messages import progress
from nexusnet.methods.table import Table
from nexusnet.model import Taxa
from nexusnet.model.arrays import Floats, Ints

MOST_PERMUTATIONS = 10_000_000
_TIE = 1e-9  # correlations this close count as equal
# For each alternative, a form of r that is larger the more it speaks for that alternative.
_EXTREMENESS: dict[str, np.ufunc] = {
    "greater": np.positive,
    "less": np.negative,
    "two-sided": np.abs,
}


@dataclass(frozen=True, eq=False)
class MantelTest:
    r: float
    p: float
    method: str
    alternative: str
    permutations: int
    names: tuple[str, ...]
    """The names of the matrices A and B, and in a partial test that of the control C."""
    taxa: Taxa = field(repr=False)
    matrices: tuple[Floats, ...] = field(repr=False)

    @property
    def partial(self) -> bool:
        return len(self.matrices) == 3

    def to_json(self) -> dict[str, Any]:
        figures = ("r", "p", "method", "alternative", "partial", "permutations")
        return {name: getattr(self, name) for name in figures} | {"taxa": len(self.taxa)}

    def to_frame(self) -> Any:
        """The figures of `to_json` as a pandas DataFrame with one row."""
        return Table.of_one(self.to_json()).to_frame()

    def pairs(self) -> Table:
        """Each pair of taxa with its distances, which are the points of the scatter plot."""
        columns = (_pair_values(matrix).tolist() for matrix in self.matrices)
        rows = zip(itertools.combinations(self.taxa, 2), *columns, strict=True)
        headings = ["taxon 1", "taxon 2", *"ABC"[: len(self.matrices)]]
        return Table([[*headings], *([*pair, *values] for pair, *values in rows)])

    def __str__(self) -> str:
        title = "Mantel test of {} and {}" + ", given {}" * self.partial
        return (
            f"{title.format(*self.names)}, on {len(self.taxa):,} taxa\n"
            f"{self.method.title()}'s r = {self.r:.4f}\n"
            f"p = {self.p:.3g} ({self.alternative}) by {self.permutations:,} permutations"
        )


def mantel_test(
    taxa: Taxa,
    matrices: Sequence[Floats],
    names: Sequence[str],
    *,
    method: str = "pearson",
    alternative: str = "greater",
    permutations: int = 999,
    seed: int = 1,
) -> MantelTest:
    """Correlate two matrices (Mantel 1967), or do so given a third (Smouse et al. 1986).

    The taxa of the first are shuffled. p is the share of those orders, and the observed one, whose
    r is as extreme as observed. If there are no more orders than `permutations`, all are used.
    """
    check_choice("correlation", method, ("pearson", "spearman"))
    check_choice("alternative", alternative, _EXTREMENESS)
    if not 1 <= permutations <= MOST_PERMUTATIONS:
        raise InputError(f"ask for 1 to {MOST_PERMUTATIONS:,} permutations, not {permutations:,}")
    scaled = [_ranked(matrix) if method == "spearman" else matrix for matrix in matrices]
    first, *others = map(_standardized, scaled, names)
    correlations, *of_controls = _correlations(first, others, permutations, seed)
    for with_control in of_controls:
        shared = np.vdot(*others) / 2
        if max(with_control[0] ** 2, shared**2) > 1 - _TIE:
            raise InputError(f"{names[2]} explains all of A or B, so it cannot be the control")
        # A shuffled matrix that equals the control has nothing left to correlate.
        spread = np.sqrt((1 - with_control**2).clip(_TIE) * (1 - shared**2))
        correlations = (correlations - shared * with_control) / spread
    extremeness = _EXTREMENESS[alternative](correlations)
    p = float(np.mean(extremeness >= extremeness[0] - _TIE))
    r = float(correlations[0].clip(-1, 1))
    return MantelTest(
        r, p, method, alternative, len(correlations) - 1, (*names,), taxa, (*matrices,)
    )


def _pair_values(matrix: Floats) -> Floats:
    return matrix[~np.tri(len(matrix), dtype=np.bool_)]


def _ranked(matrix: Floats) -> Floats:
    """Equal distances share their mean rank."""
    _, places, counts = np.unique(_pair_values(matrix), return_inverse=True, return_counts=True)
    ranks = np.zeros_like(matrix)
    ranks[~np.tri(len(matrix), dtype=np.bool_)] = (counts.cumsum() - (counts - 1) / 2)[places]
    return ranks + ranks.T


def _standardized(matrix: Floats, name: str) -> Floats:
    """The matrix shifted and scaled so that a sum of products over the pairs is a correlation."""
    mean = matrix.sum() / (matrix.size - len(matrix))
    centred = matrix - mean
    np.fill_diagonal(centred, 0)
    if (length := np.linalg.norm(centred)) <= _TIE * abs(mean):
        raise InputError(f"all distances in {name} are equal, so nothing can correlate with them")
    return np.asarray(centred * (math.sqrt(2) / length))


def _correlations(first: Floats, others: list[Floats], permutations: int, seed: int) -> Floats:
    """For each of `others`, its correlations with `first`: as observed, and then shuffled.

    Shuffling is the slow step, so both sides are shuffled about sqrt(permutations) times, and one
    matrix product crosses each order of one with each order of the other. Any two crossings are
    independent random permutations, so p has the usual precision. If the matrices are unrelated,
    the observed crossing is as likely to take any rank among them, so the test stays exact.
    """
    size = len(first)
    if size < 12 and math.factorial(size) <= permutations + 1:
        every_order = np.array(list(itertools.permutations(range(size))))
        return _crossed(first, every_order, others, every_order[:1])
    rng, side = np.random.default_rng(abs(seed)), math.isqrt(permutations) + 1
    orders = np.tile(np.arange(size), (2, side, 1))
    orders[:, 1:] = rng.permuted(orders[:, 1:], axis=2)
    chosen = np.append(0, 1 + rng.choice(side**2 - 1, permutations, replace=False))
    return _crossed(first, orders[0], others, orders[1])[:, chosen]


def _crossed(first: Floats, orders: Ints, others: list[Floats], their_orders: Ints) -> Floats:
    """For each of `others`, its sum of products with `first` under each pair of their orders."""
    size = len(first)
    sums = np.zeros((len(others), len(orders), len(their_orders)))
    with progress("taxa", size - 1) as advance:
        for row in range(1, size):
            cells, theirs = (o[:, :row] + size * o[:, row, None] for o in (orders, their_orders))
            values = first.take(cells)
            for total, other in zip(sums, others, strict=True):
                total += values @ other.take(theirs).T
            advance(1)
    return sums.reshape(len(others), -1)
