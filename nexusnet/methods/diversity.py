"""How much a sample of DNA sequences varies."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nexusnet.model import Characters


class Diversity(NamedTuple):
    sites: int
    """The sites used: those where every sequence has a base."""
    segregating_sites: int
    nucleotide_diversity: float
    """The mean number of differences per site between two sequences (Nei and Li 1979)."""
    tajimas_d: float | None
    """None with fewer than four sequences, or with no segregating site (Tajima 1989)."""


def diversity(characters: Characters) -> Diversity | None:
    """The statistics of DNA or RNA, or None if there are no two sequences with a complete site.

    Sites with a gap, a missing base or an ambiguity code are left out. Weights are ignored.
    """
    size = len(characters.taxa)
    if characters.datatype not in ("dna", "rna") or size < 2:
        return None
    counts = np.array([(characters.states == base).sum(axis=0) for base in range(4)])
    counts = counts[:, counts.sum(axis=0) == size]
    if not (sites := counts.shape[1]):
        return None
    segregating = int((counts.max(axis=0) < size).sum())
    differences = float((counts * (size - counts)).sum() / (size * (size - 1)))
    d = _tajimas_d(size, segregating, differences) if segregating and size > 3 else None
    return Diversity(sites, segregating, differences / sites, d)


def _tajimas_d(n: int, segregating: int, differences: float) -> float:
    a1, a2 = (sum(1 / i**power for i in range(1, n)) for power in (1, 2))
    c1 = (n + 1) / (3 * (n - 1)) - 1 / a1
    c2 = 2 * (n**2 + n + 3) / (9 * n * (n - 1)) - (n + 2) / (a1 * n) + a2 / a1**2
    variance = c1 / a1 * segregating + c2 / (a1**2 + a2) * segregating * (segregating - 1)
    return float((differences - segregating / a1) / variance**0.5)
