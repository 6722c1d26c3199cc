"""Testing many triples and quartets, with bootstrap shares and posterior probabilities."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nexusnet.errors import InputError, listing
from nexusnet.messages import note, progress
from nexusnet.methods.table import Table
from nexusnet.methods.treetest import patterns, report
from nexusnet.methods.treetest.inequalities import TOLERANCE, Judgement, judge
from nexusnet.methods.treetest.moments import Moments, central_moments, pattern_probabilities
from nexusnet.model import Characters, Taxa
from nexusnet.model.arrays import Floats, Ints

SIZES = {3: "triples", 4: "quartets"}
REPLICATES = 1000
_MOST_RESAMPLED_UNASKED = 500
_TABLES_AT_ONCE = 8192


class Resampling(NamedTuple):
    replicates: int | None = None
    """By default 1000, or none for more than 500 subsets."""
    alpha: float = 1.0
    seed: int = 1


@dataclass(frozen=True, eq=False)
class SubsetTests:
    """The tests of subsets of one size. Each array has one entry for each row of `members`."""

    members: Ints
    counts: Floats
    """Patterns by subsets; probabilities if the input was moments."""
    outcome: Judgement
    bootstrap: dict[str, Floats]
    """By constraint, the share of multinomial resamples that pass."""
    posterior: dict[str, Floats]
    """The same for draws from Dirichlet(counts + alpha). It is not a Bayes factor."""

    @cached_property
    def moments(self) -> Moments:
        return central_moments(self.counts)

    def by_taxon(self, taxa: int) -> tuple[Ints, Ints]:
        """How many of the subsets hold each taxon, and how many of those fail."""
        failing = self.members[~self.outcome.passes["all"]]
        tested, failed = (np.bincount(m.ravel(), minlength=taxa) for m in (self.members, failing))
        return tested, failed

    def failure_shares(self, taxa: int) -> Floats:
        """The share of its subsets that fail, for each taxon; NaN for one that is in none."""
        tested, failed = self.by_taxon(taxa)
        return failed / np.where(tested, tested, np.nan)


@dataclass(frozen=True, eq=False)
class TreeTest:
    """Passing means "not refuted", not "is a tree"."""

    taxa: Taxa
    tests: dict[str, SubsetTests]
    """Under "triples" and "quartets"."""
    resampling: Resampling

    @property
    def compatible(self) -> bool:
        return all(tests.outcome.passes["all"].all() for tests in self.tests.values())

    def to_json(self) -> dict[str, Any]:
        """Failures by constraint and by taxon, and each subset's moments, slacks and shares."""
        return report.as_json(self)

    def rows(self) -> Table:
        """A table with headings, and a row for each subset."""
        return Table(report.rows(self))

    def per_taxon(self) -> Table:
        """For each taxon, how many triples and quartets hold it, and how many of those fail."""
        columns: list[list[object]] = [["taxon", *self.taxa]]
        for name, tests in self.tests.items():
            tested, failed = tests.by_taxon(len(self.taxa))
            columns += [name, *tested.tolist()], [f"incompatible {name}", *failed.tolist()]
        return Table(map(list, zip(*columns, strict=True)))

    def to_frame(self) -> Any:
        """`rows` as a pandas DataFrame."""
        return self.rows().to_frame()

    def __str__(self) -> str:
        return report.text(self)


def from_characters(
    characters: Characters, sizes: Iterable[int], sample: int, resampling: Resampling
) -> TreeTest:
    """Test every subset of each size, or `sample` of them where there are more."""
    taxa, sizes = characters.taxa, sorted(sizes)
    if not set(sizes) <= set(SIZES) or sample < 1:
        raise InputError("subsets have 3 or 4 taxa, and the sample needs at least one")
    if len(taxa) < sizes[0]:
        raise InputError(f"the tree test needs at least {sizes[0]} taxa; there are {len(taxa)}")
    bits = patterns.packed(patterns.signs(characters))
    tables = []
    for size in (size for size in sizes if size <= len(taxa)):
        members = patterns.choose_subsets(len(taxa), size, sample, resampling.seed)
        tables.append(_with_data(taxa, members, patterns.pattern_counts(bits, members)))
    if characters.datatype not in ("dna", "rna") and not all(c[-1].all() for _, c in tables):
        note(
            "some subsets have no column that is absent in all their taxa; if the data cannot hold "
            "one, as in a word list of just these languages, the test is biased towards failing"
        )
    return _tested(taxa, tables, resampling)


def _with_data(taxa: Taxa, members: Ints, counts: Floats) -> tuple[Ints, Floats]:
    has_data = counts.any(axis=0)
    if has_data.all():
        return members, counts
    problem = f"no column is known in all of {listing(taxa.take(members[has_data.argmin()]))}"
    if not has_data.any():
        raise InputError(f"{problem}; choose other taxa")
    note(f"{problem}; {np.count_nonzero(~has_data):,} such subsets are left out")
    return members[has_data], counts[:, has_data]


def from_counts(counts: ArrayLike, resampling: Resampling) -> TreeTest:
    """Test 8 or 16 pattern counts, in the order +++, ++-, +-+, ..."""
    table = _numbers(counts, "counts", 8, 16)
    if (table < 0).any() or (table % 1).any() or not 0 < table.sum() < 1e15:
        raise InputError("counts must be whole numbers of 0 or more, and not all 0")
    return _from_table(table, resampling)


def from_moments(moments: ArrayLike) -> TreeTest:
    """Test 7 or 15 moments, in the order m1, m2, m3, s12, s13, s23, s123."""
    values = _numbers(moments, "moments", 7, 15)
    if np.abs(values).max() > 16:
        raise InputError("these are too large for moments of data coded +1 and -1")
    table = pattern_probabilities(values)
    if table.min() < -TOLERANCE:
        note(
            f"no data has these moments: they give one pattern the probability {table.min():.4g}, "
            "so the verdict means little; check them"
        )
    return _from_table(table, Resampling(replicates=0))


def _numbers(values: ArrayLike, what: str, three: int, four: int) -> Floats:
    numbers = np.array(values, np.float64).ravel()
    if len(numbers) not in (three, four) or not np.isfinite(numbers).all():
        raise InputError(
            f"give {three} finite {what} for three taxa or {four} for four; found {len(numbers)}"
        )
    return numbers


def _from_table(table: Floats, resampling: Resampling) -> TreeTest:
    size = len(table).bit_length() - 1
    tables = [(np.arange(size)[None], table[:, None])]
    if size == 4:
        margins = [table.reshape(2, 2, 2, 2).sum(axis=omitted).ravel() for omitted in (3, 2, 1, 0)]
        tables.insert(0, (np.array(list(combinations(range(4), 3))), np.column_stack(margins)))
    return _tested(Taxa.numbered(size), tables, resampling)


def _tested(taxa: Taxa, tables: list[tuple[Ints, Floats]], resampling: Resampling) -> TreeTest:
    replicates, alpha, seed = resampling
    if replicates is None:
        few = sum(len(members) for members, _ in tables) <= _MOST_RESAMPLED_UNASKED
        replicates = REPLICATES if few else 0
    if replicates < 0 or not 0 < alpha < np.inf:
        raise InputError("replicates cannot be negative, and alpha must be above 0")
    rng = np.random.default_rng(abs(seed))
    draws: dict[str, Callable[[Floats], ArrayLike]] = {
        "bootstrap": lambda seen: rng.multinomial(int(seen.sum()), seen / seen.sum(), replicates),
        "posterior": lambda seen: rng.dirichlet(seen + alpha, replicates),
    }
    tests = {}
    for members, counts in tables:
        shares = [_shares(counts, draws[name], name) if replicates else {} for name in draws]
        tests[SIZES[members.shape[1]]] = SubsetTests(members, counts, _judged(counts), *shares)
    return TreeTest(taxa, tests, Resampling(replicates, alpha, seed))


def _judged(counts: Floats) -> Judgement:
    """Judge the tables in batches that are small enough to stay in the processor's cache."""
    batches = np.array_split(counts, counts.shape[1] // _TABLES_AT_ONCE + 1, axis=1)
    slacks, passes, degenerate = zip(*(judge(central_moments(b)) for b in batches), strict=True)
    return Judgement(
        {name: np.concatenate([batch[name] for batch in slacks]) for name in slacks[0]},
        {name: np.concatenate([batch[name] for batch in passes]) for name in passes[0]},
        np.concatenate(degenerate),
    )


def _shares(counts: Floats, draw: Callable[[Floats], ArrayLike], title: str) -> dict[str, Floats]:
    shares: dict[str, list[float]] = {}
    with progress(title, counts.shape[1]) as advance:
        for table in counts.T:
            for name, passed in _judged(np.transpose(draw(table))).passes.items():
                shares.setdefault(name, []).append(float(passed.mean()))
            advance(1)
    return {name: np.array(values) for name, values in shares.items()}
