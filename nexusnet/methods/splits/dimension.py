"""Thinning out splits until few are pairwise incompatible."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from nexusnet.messages import progress
from nexusnet.methods.splits.compatibility import conflicts, flags
from nexusnet.model import Splits
from nexusnet.model.arrays import Floats, Ints


def within_dimension(splits: Splits, scores: Floats, maximum: int) -> Ints:
    """The splits left by the rule of `filters.by_dimension`, applied to `scores`."""
    # Cliques are sought among the heaviest splits first. Those are dropped last, so the cliques
    # seldom have to be sought again.
    ranking = np.argsort(-scores, kind="stable")
    crowd = _Crowd(conflicts(splits.take(ranking)), scores[ranking], maximum + 1)
    places = np.argsort(ranking)
    kept = np.ones(len(splits), np.bool_)
    with progress("Dimension filter", len(splits)) as advance:
        for split in range(len(splits) - 1, -1, -1):
            crowd.recheck(split)
        while crowd.members:
            worst = crowd.margins[places].argmin()
            kept[worst] = False
            crowd.drop(int(places[worst]))
            advance(1)
    return np.flatnonzero(kept)


class _Crowd:
    """The splits that lie in a clique: a set of `size` pairwise incompatible ones.

    Each member holds one clique as its witness, and is looked at again only when that breaks.
    """

    def __init__(self, rivals: list[int], scores: Floats, size: int) -> None:
        self.rivals, self.size = rivals, size
        # Whole numbers add up exactly in any order, so equal margins stay equal.
        self.scores = np.round(np.ldexp(scores, 32 - np.frexp(np.abs(scores).max(initial=0))[1]))
        self.members = (1 << len(rivals)) - 1
        self.margins = self.scores - [
            (self.scores * flags(row, len(rivals))).sum() for row in rivals
        ]
        self.witnesses: dict[int, list[int]] = {}
        self.watchers: dict[int, list[int]] = defaultdict(list)

    def drop(self, split: int) -> None:
        self._leave(split)
        for watcher in self.watchers.pop(split, ()):
            if split in self.witnesses.get(watcher, ()):
                self.recheck(watcher)

    def recheck(self, split: int) -> None:
        clique = self._clique(self.rivals[split] & self.members, self.size - 1)
        if clique is None:
            self._leave(split)
            return
        self.witnesses[split] = clique
        for other in clique:
            self.watchers[other].append(split)

    def _leave(self, split: int) -> None:
        self.members ^= 1 << split
        self.witnesses.pop(split, None)
        self.margins += self.scores[split] * flags(self.rivals[split], len(self.rivals))
        self.margins[split] = np.inf

    def _clique(self, candidates: int, size: int) -> list[int] | None:
        if not size:
            return []
        while candidates.bit_count() >= size:
            lowest = candidates & -candidates
            candidates ^= lowest
            split = lowest.bit_length() - 1
            rest = self._clique(candidates & self.rivals[split], size - 1)
            if rest is not None:
                return [split, *rest]
        return None
