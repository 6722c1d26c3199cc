"""How far distances are from fitting a tree, judged four taxa at a time."""

from math import comb
from typing import NamedTuple

import numpy as np

from nexusnet.model import Distances, DistancesLike
from nexusnet.model.arrays import Floats

_MOST_EXACT = 12_000_000
_SAMPLE = 1_000_000
_SAMPLE_PER_TAXON = 1000
_BATCH = 50_000
# Sums closer than this share of the mean distance are equal, even if saved with 7 digits.
_TIE = 1e-6


class Treelikeness(NamedTuple):
    """Both scores are 0 for a tree. A taxon's score is the mean over the quartets that hold it."""

    delta: float
    q_residual: float
    delta_per_taxon: Floats
    q_residual_per_taxon: Floats
    quartets: int
    sampled: bool


def treelikeness(distances: DistancesLike) -> Treelikeness:
    """The delta score (Holland et al. 2002) and the Q-residual.

    Sort a quartet's three sums of opposite distances, m1 >= m2 >= m3. Delta is the mean of
    (m1 - m2)/(m1 - m3), and the Q-residual that of (m1 - m2)² with the mean distance scaled to 1.
    Up to 131 taxa every quartet is used. Beyond, a fixed sample of at least a million is, with
    about a thousand or more for each taxon. With fewer than four taxa the scores are 0.
    """
    matrix = Distances.of(distances).matrix
    size = len(matrix)
    mean = matrix.sum() / max(size * (size - 1), 1) or 1.0
    sampled = comb(size, 4) > _MOST_EXACT
    sums = (_sampled_sums if sampled else _exact_sums)(matrix, mean)
    delta, residual, seen = sums.sum(axis=1).tolist()
    per_taxon = sums[:2] / np.maximum(sums[2], 1)
    delta, residual = delta / max(seen, 1), residual / max(seen, 1)
    return Treelikeness(delta, residual, per_taxon[0], per_taxon[1], int(seen) // 4, sampled)


def _scores(first: Floats, second: Floats, third: Floats, mean: float) -> tuple[Floats, Floats]:
    low, high = np.minimum(first, second), np.maximum(first, second)
    largest = np.maximum(high, third)
    lead = largest - np.clip(third, low, high)
    spread = largest - np.minimum(low, third)
    lead[spread <= _TIE * mean] = 0
    return lead / np.maximum(spread, _TIE * mean), (lead / mean) ** 2


def _exact_sums(matrix: Floats, mean: float) -> Floats:
    """For each taxon, the sums of both scores and the number of quartets, over all a<b<c<d."""
    size = len(matrix)
    sums = np.zeros((3, size))
    sums[2] = comb(size - 1, 3)
    for b in range(1, size - 2):
        c, d = np.add(np.triu_indices(size - b - 1, 1), b + 1)
        before = matrix[:b]
        scores = _scores(
            before[:, b, None] + matrix[c, d],
            before.take(c, axis=1) + matrix[b, d],
            before.take(d, axis=1) + matrix[b, c],
            mean,
        )
        for per_taxon, score in zip(sums, scores, strict=False):
            per_pair = score.sum(axis=0)
            per_taxon[:b] += score.sum(axis=1)
            per_taxon[b] += per_pair.sum()
            per_taxon += np.bincount(c, per_pair, size) + np.bincount(d, per_pair, size)
    return sums


def _sampled_sums(matrix: Floats, mean: float) -> Floats:
    size = len(matrix)
    sums = np.zeros((3, size))
    stream = np.random.PCG64(0)  # a bit generator's raw stream is the same in every numpy release
    wanted = max(_SAMPLE, _SAMPLE_PER_TAXON * size // 4)
    while wanted:
        a, b, c, d = drawn = (stream.random_raw((4, _BATCH)) % size).astype(np.int64)
        distinct = (a != b) & (a != c) & (a != d) & (b != c) & (b != d) & (c != d)
        a, b, c, d = quartets = drawn[:, distinct][:, :wanted]
        wanted -= len(a)
        first, second = matrix[a, b] + matrix[c, d], matrix[a, c] + matrix[b, d]
        scores = _scores(first, second, matrix[a, d] + matrix[b, c], mean)
        for members in quartets:
            sums += [np.bincount(members, score, size) for score in (*scores, None)]
    return sums
