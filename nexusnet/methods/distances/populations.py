"""Distances between populations. Time O(populations² x alleles).

Populations are a numeric matrix with one character for each genotype seen at a locus. It counts
the samples that have the genotype, and its label names both, as in 'chr1:10 GT=0/1'.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from nexusnet.errors import InputError
from nexusnet.messages import note
from nexusnet.methods.distances.genotypes import (
    BEFORE_GENOTYPE,
    as_genotypes,
    is_pooled,
    summed_scores,
)
from nexusnet.methods.distances.pairs import (
    Measure,
    in_single_precision,
    log_or_saturated,
    pairwise,
)
from nexusnet.methods.distances.replicates import shared_by_replicates
from nexusnet.methods.sites import numbered
from nexusnet.model import Characters, Distances, Taxa
from nexusnet.model.arrays import Floats, Ints


def pool(characters: Characters, populations: Taxa, members: Ints) -> Characters:
    """Count the genotypes. `members` says how often each population holds each row of the data."""
    genotypes = as_genotypes(characters, "--populations")
    width = len(genotypes.symbols) + 1  # with a first place for missing calls
    starts = np.arange(genotypes.count) * width + 1
    found, is_seen = [], np.zeros(genotypes.count * width, np.bool_)
    for times in members:
        counts = np.zeros(len(is_seen), np.int64)
        for sample in np.flatnonzero(times):
            counts[starts + genotypes.states[sample]] += times[sample]
        counts[::width] = 0
        is_seen |= counts > 0
        found.append((np.flatnonzero(counts), counts[counts > 0]))
    seen = np.flatnonzero(is_seen)
    table = np.zeros((len(populations), len(seen)))
    for row, (places, numbers) in zip(table, found, strict=True):
        row[np.searchsorted(seen, places)] = numbers
    names = list(map(genotypes.label, range(genotypes.count)))
    if len(set(names)) < len(names):
        names = [f"{number}:{name}" for number, name in enumerate(names, 1)]
    loci, states = np.divmod(seen - 1, width)
    labels = tuple(
        names[locus] + BEFORE_GENOTYPE + genotypes.symbols[state]
        for locus, state in zip(loci.tolist(), states.tolist(), strict=True)
    )
    weights = None if genotypes.weights is None else genotypes.weights[loci]
    return replace(Characters.from_values(populations, table, labels), weights=weights)


def locus_numbers(characters: Characters) -> Ints:
    """The locus of each character, of populations or of samples."""
    if not is_pooled(characters):
        return np.arange(characters.count)
    return numbered([label.partition(BEFORE_GENOTYPE)[0] for label in characters.labels or ()])


def nei(characters: Characters) -> Distances:
    """-ln(Σxy / sqrt(Σx² Σy²)) over the allele frequencies x and y (Nei 1972).

    The sums run over the loci called in both. The taxa are pooled populations, or single samples.
    """
    if is_pooled(characters):
        sums = _summed(characters, _alleles(characters), _identities)
    else:
        characters = as_genotypes(characters, "nei")
        sums = summed_scores(characters, _sample_identities)

    def measure(rows: range) -> Floats:
        between, first, second = sums(rows)[:3]
        distances = -log_or_saturated(between / np.sqrt(first * second))
        return in_single_precision(np.maximum(distances, 0))

    return pairwise(characters, measure, width=32)


def fst(characters: Characters) -> Distances:
    """Weir and Cockerham's (1984) theta for each two populations, over all loci and alleles.

    An estimate below 0 says that the two do not differ, and becomes 0.
    """
    if not is_pooled(characters):
        raise InputError(
            "fst compares populations; give each sample's population with --populations, or use "
            "the method ibs for the samples themselves"
        )
    alleles = _alleles(characters)
    single = np.flatnonzero(alleles.samples.max(axis=1, initial=0) <= 1)
    if len(single) > 1:
        first, second = characters.taxa.take(single[:2])
        raise InputError(
            f"'{first}' and '{second}' have one sample each, which is too few for fst; "
            "merge or leave out such populations, or use the method nei"
        )
    sums = _summed(characters, alleles, _variances)
    negative: list[float] = []

    def measure(rows: range) -> Floats:
        between, total, compared = sums(rows)
        theta: Floats = np.where(total > 0, between / total, 0 / compared)
        negative.extend(theta[theta < 0])
        return np.maximum(theta, 0)

    distances = pairwise(characters, measure)
    if negative:
        note(
            f"fst: set {len(negative)} negative estimates to 0; the lowest was {min(negative):.3g}"
        )
    return distances


@dataclass(eq=False)
class _Alleles:
    """Arrays of populations by the alleles of all loci."""

    samples: Floats
    """How many were called at the allele's locus. A tetraploid counts as two."""
    frequencies: Floats
    heterozygotes: Floats
    """How many samples have this allele and another. As in StAMPP, AAAB counts as half of AABB."""
    columns: Ints
    """A character of each allele's locus, which gives its weight."""


@shared_by_replicates
def _alleles(pooled: Characters) -> _Alleles:
    assert pooled.values is not None
    locus_of = locus_numbers(pooled)
    kinds = [label.partition(BEFORE_GENOTYPE)[2] for label in pooled.labels or ()]
    # An entry says what share of one column's genotype is one allele.
    numbers: dict[str, int] = {}
    entries = []
    for kind, columns in zip(dict.fromkeys(kinds), _members(numbered(kinds)), strict=True):
        genotype = kind.split("/")
        for name in dict.fromkeys(genotype):
            facts = numbers.setdefault(name, len(numbers)), genotype.count(name), len(genotype)
            entries.append(np.stack(np.broadcast_arrays(columns, *facts)))
    column, allele, copies, ploidy = np.hstack(entries)
    keys = locus_of[column] * len(numbers) + allele
    _, firsts, place = np.unique(keys, return_index=True, return_inverse=True)
    loci = locus_of[column[firsts]]
    samples = np.nan_to_num(pooled.values)[:, column] * np.maximum(ploidy / 2, 1)
    carried = _added_by(place, samples * copies / ploidy)
    called = _added_by(loci, carried)[:, loci]
    frequencies = carried / np.where(called > 0, called, 1)
    heterozygotes = _added_by(place, samples * (1 - np.abs(2 * copies / ploidy - 1)))
    return _Alleles(called, frequencies, heterozygotes, column[firsts])


def _members(groups: Ints) -> list[Ints]:
    return np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1])


def _added_by(groups: Ints, table: Floats) -> Floats:
    """The sum of the columns in each group."""
    return np.array([np.bincount(groups, row) for row in table])


Terms = Callable[[_Alleles, int, int], list[Floats]]
"""What each allele adds to some sums, for two populations."""


def _summed(pooled: Characters, alleles: _Alleles, terms: Terms) -> Measure:
    """The weighted sum of each term."""
    size, weights = len(pooled.taxa), pooled.effective_weights[alleles.columns]

    def measure(rows: range) -> Floats:
        pairs = ((i, j) for i in rows for j in range(i + 1, size))
        sums = [(_terms(pooled, alleles, terms, i, j) * weights).sum(axis=1) for i, j in pairs]
        return np.transpose(sums)

    return measure


@shared_by_replicates
def _terms(pooled: Characters, alleles: _Alleles, terms: Terms, i: int, j: int) -> Floats:
    return np.array(terms(alleles, i, j))


def _identities(alleles: _Alleles, i: int, j: int) -> list[Floats]:
    """The terms xy, x² and y² of Nei's identity, at the loci that both populations have."""
    x, y = alleles.frequencies[[i, j]]
    return [x * y, x * x * (alleles.samples[j] > 0), y * y * (alleles.samples[i] > 0)]


def _sample_identities(x: Floats, y: Floats) -> list[Floats]:
    return [(x * y).sum(axis=-1), (x * x).sum(axis=-1), (y * y).sum(axis=-1)]


def _variances(alleles: _Alleles, i: int, j: int) -> list[Floats]:
    """The paper's a and a + b + c for two populations, and 1 where these are defined."""
    (n1, n2), (p1, p2) = alleles.samples[[i, j]], alleles.frequencies[[i, j]]
    n = (n1 + n2) / 2
    p = (n1 * p1 + n2 * p2) / (2 * n)
    h = (alleles.heterozygotes[i] + alleles.heterozygotes[j]) / (2 * n)
    variance = (n1 * (p1 - p) ** 2 + n2 * (p2 - p) ** 2) / n
    within = p * (1 - p) - variance / 2
    a = n * n / (n1 * n2) * (variance - (within - h / 4) / (n - 1))
    b = n / (n - 1) * (within - (2 * n - 1) / (4 * n) * h)
    defined = (n1 * n2 > 0) & (n > 1)
    return [np.where(defined, term, 0) for term in (a, a + b + h / 2, 1)]
