"""SplitsTree4's variants of BioNJ and UPGMA, and the check of a stored tree."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from nexusnet.errors import listing
from nexusnet.methods.splits.compatibility import is_compatible, side_masks
from nexusnet.methods.trees.clades import held_taxa, prune, tree_splits
from nexusnet.methods.trees.clustering import Clustering, Dendrogram
from nexusnet.methods.trees.joining import NeighborJoining
from nexusnet.methods.trees.linkage import Upgma
from nexusnet.model import Distances, DistancesLike, Splits, Tree
from nexusnet.model.arrays import Floats

# Distances are stored as float32, and the lengths in a tree with 8 decimals.
_DISTANCE_ROUNDING = 1e-6
_LENGTH_ROUNDING = 2e-8
_MOST_ATTEMPTS = 200

Start = Callable[[Floats], Clustering]
Join = tuple[int, int]


class _UnweightedBioNJ(NeighborJoining):
    def closest(self) -> tuple[int, int]:
        # The last three clusters are joined at once, in the order of their slots.
        return (0, 1) if len(self.live) == 3 else super().closest()


class OverlongUpgma(Upgma):
    def last_edge(self) -> float:
        return Clustering.last_edge(self)


def bionj(distances: DistancesLike) -> Tree:
    """The variance weight is always ½, so this is neighbor-joining with negative lengths kept."""
    table = Distances.of(distances)
    return Dendrogram(table, _UnweightedBioNJ(table.matrix), "BioNJ").unrooted()


def upgma(distances: DistancesLike) -> Tree:
    """The last edge spans the whole distance between two clusters, their heights included."""
    table = Distances.of(distances).non_negative()
    return Dendrogram(table, OverlongUpgma(table.matrix), "UPGMA").unrooted()


def tree_disagreement(
    distances: DistancesLike, tree: Tree, clustering: Start, rounding: float = 0.0
) -> str | None:
    """Where and by how much `tree` departs from what a clustering gives, or None if it does not."""
    table = Distances.of(distances)
    if unshared := set(table.taxa) ^ set(held_taxa(tree)):
        return f"only one of the tree and the distances has {listing(sorted(unshared))}"
    return splits_disagreement(table, tree_splits(prune(tree, table.taxa)), clustering, rounding)


def splits_disagreement(
    distances: Distances, splits: Splits, clustering: Start, rounding: float = 0.0
) -> str | None:
    """As `tree_disagreement`, for the splits of a tree on the same Taxa as the distances.

    The clustering is replayed. Where pairs tie within rounding, it takes those that the tree
    joins. Roots are ignored, and negative lengths count as 0. `rounding` is a further error that
    each distance and length may have, from being saved with few decimals.
    """
    if not is_compatible(splits):
        return "the splits are not those of a tree"
    if len(splits.taxa) == 1:
        return None
    return _Replay(distances, splits, clustering, rounding).search()


class _Replay:
    """A depth-first search over tied joins. Clusters are masks, as in `side_masks`."""

    def __init__(self, table: Distances, splits: Splits, start: Start, rounding: float) -> None:
        self.table, self.start = table, start
        size = len(table.taxa)
        self.singles = [1 << (size + -size % 8 - 1 - taxon) for taxon in range(size)]
        lengths = dict(zip(side_masks(splits), splits.weights.clip(0).tolist(), strict=True))
        everyone = sum(self.singles)
        self.stored = lengths | {everyone ^ mask: length for mask, length in lengths.items()}
        self.tolerance = _DISTANCE_ROUNDING * float(table.matrix.max()) + rounding
        self.untried: list[tuple[list[Join], int, Join]] = []
        self.seen: set[frozenset[int]] = set()

    def search(self) -> str | None:
        """None if some way leads to the tree, or else what stopped the one that got furthest."""
        joins: list[Join] = []
        reason = self._follow(joins)
        furthest = len(joins)
        for _ in range(_MOST_ATTEMPTS):
            if reason is None or not self.untried:
                break
            earlier, shared, other = self.untried.pop()
            joins = [*earlier[:shared], other]
            found = self._follow(joins)
            if found is None or len(joins) > furthest:
                reason, furthest = found, len(joins)
        return reason

    def _follow(self, joins: list[Join]) -> str | None:
        """Make the `joins`, then extend them until the tree is reached or there is no way on."""
        clustering, masks = self.start(self.table.matrix), self.singles.copy()
        for step in range(len(masks) - 2):
            if step == len(joins):
                options = self._options(clustering, [masks[row] for row in clustering.live])
                if isinstance(options, str):
                    return options
                joins.append(options[0])
                self.untried += [(joins, step, other) for other in options[:0:-1]]
            a, b = joins[step]
            masks[clustering.live[a]] |= masks[clustering.live[b]]
            clustering.join(a, b)
        return self._wrong_length(masks[clustering.live[0]], clustering.last_edge())

    def _options(self, clustering: Clustering, clusters: list[int]) -> list[Join] | str:
        """The pairs of slots that both the method and the tree may join next, or why none is."""
        if (state := frozenset(clusters)) in self.seen:
            return "these clusters were tried before"
        self.seen.add(state)
        criterion = clustering.criterion()
        np.fill_diagonal(criterion, np.inf)
        options, reason = [], None
        for a, b in np.argwhere(criterion <= criterion.min() + self.tolerance).tolist():
            if a < b and clusters[a] | clusters[b] in self.stored:
                pair = clusters[a], clusters[b]
                first, second = map(self._wrong_length, pair, clustering.lengths(a, b))
                reason = reason or first or second
                if not (first or second):
                    options.append((a, b))
        return options or reason or self._wrong_join(clusters, criterion)

    def _wrong_length(self, cluster: int, length: float) -> str | None:
        stored, length = self.stored.get(cluster, 0.0), max(length, 0)
        if abs(stored - length) <= self.tolerance + _LENGTH_ROUNDING:
            return None
        smaller = min(cluster, cluster ^ sum(self.singles), key=int.bit_count)
        return f"the edge to {self._named(smaller)} is {stored:.7g} long, not {length:.7g}"

    def _wrong_join(self, clusters: list[int], criterion: Floats) -> str:
        a, b = divmod(int(criterion.argmin()), len(clusters))
        reason = f"the method joins {self._named(clusters[a])} with {self._named(clusters[b])}"
        in_tree = [
            criterion[i, j]
            for j, second in enumerate(clusters)
            for i, first in enumerate(clusters[:j])
            if first | second in self.stored
        ]
        worse = (
            f", whose best join is worse by {min(in_tree) - criterion[a, b]:.3g}" if in_tree else ""
        )
        return f"{reason}, unlike the tree{worse}"

    def _named(self, cluster: int) -> str:
        members = zip(self.table.taxa, self.singles, strict=True)
        return f"({listing((name for name, single in members if cluster & single), 4)})"
