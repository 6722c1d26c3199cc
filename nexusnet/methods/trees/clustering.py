"""What NJ, BioNJ and UPGMA share: join two clusters at a time, then read off the tree."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from nexusnet.messages import progress
from nexusnet.model import Distances, Tree
from nexusnet.model.arrays import Floats, Ints

_JOINS_AT_ONCE = 100


class Clustering(ABC):
    """Clusters in slots 0, 1, ... Slot a uses row and column `live[a]` of `matrix`."""

    def __init__(self, matrix: Floats) -> None:
        self.matrix = matrix.copy()
        self.live = np.arange(len(matrix))

    @abstractmethod
    def criterion(self) -> Floats:
        """For each pair of slots, the number that the next join minimises."""

    @abstractmethod
    def closest(self) -> tuple[int, int]:
        """The first slots a < b that minimise the criterion."""

    @abstractmethod
    def lengths(self, a: int, b: int) -> tuple[float, float]:
        """The edges that would join these two clusters."""

    @abstractmethod
    def join(self, a: int, b: int) -> tuple[float, float]:
        """Put the union of two clusters in slot a, give up slot b, and return their `lengths`."""

    def join_next(self, rows: Ints, lengths: Floats) -> None:
        """Make as many joins as there are `rows`, and fill in the two rows and edges of each."""
        for step in range(len(rows)):
            a, b = self.closest()
            rows[step] = self.live[a], self.live[b]
            lengths[step] = self.join(a, b)

    def last_edge(self) -> float:
        """The length of the path between the last two clusters."""
        return float(self.matrix[self.live[0], self.live[1]])


class Dendrogram:
    """The joins of a clustering. Nodes 0 to n - 1 are the taxa; each join adds a node."""

    def __init__(self, distances: Distances, clustering: Clustering, name: str) -> None:
        """Run `clustering` until two clusters, the `tops`, are left."""
        self.taxa, self.name, self.clustering = distances.taxa, name, clustering
        size = len(self.taxa)
        joins = max(size - 2, 0)
        rows, lengths = np.empty((joins, 2), np.int64), np.empty((joins, 2))
        with progress(name, joins) as advance:
            for start in range(0, joins, _JOINS_AT_ONCE):
                some = slice(start, start + _JOINS_AT_ONCE)
                clustering.join_next(rows[some], lengths[some])
                advance(len(rows[some]))
        self.children: list[list[int]] = [[] for _ in range(size)]
        nodes = list(range(size))
        for first, second in rows.tolist():
            self.children.append([nodes[first], nodes[second]])
            nodes[first] = len(self.children) - 1
        self.lengths = np.zeros(2 * size)
        self.lengths[np.array(self.children[size:], np.int64).ravel()] = lengths.ravel()
        self.tops = [nodes[row] for row in clustering.live]

    def rooted(self, lengths: Sequence[float]) -> Tree:
        """The tree in which the tops hang from a root by these lengths."""
        self.lengths[self.tops] = lengths
        self.children.append(self.tops)
        return self._tree(len(self.children) - 1, rooted=True)

    def unrooted(self) -> Tree:
        """The tree in which one top hangs from the other by the clustering's last edge."""
        if len(self.taxa) < 3:
            return self.rooted([self.clustering.matrix.max() / 2] * len(self.taxa))
        first, second = self.tops
        root, other, place = (first, second, 2) if self.children[first] else (second, first, 0)
        self.lengths[other] = self.clustering.last_edge()
        self.children[root].insert(place, other)
        return self._tree(root, rooted=False)

    def _tree(self, root: int, *, rooted: bool) -> Tree:
        nodes: list[int] = []
        parents, stack = [], [(root, -1)]
        while stack:
            node, parent = stack.pop()
            stack += [(child, len(nodes)) for child in self.children[node]]
            nodes.append(node)
            parents.append(parent)
        # Reversed, this walk lists children before their parent and siblings from left to right.
        order = np.array(nodes[::-1])
        above = np.append(len(nodes) - 1 - np.array(parents[:0:-1], np.int64), -1)
        lengths = np.append(self.lengths[order[:-1]] + 0.0, np.nan)
        node_taxa = np.where(order < len(self.taxa), order, -1)
        return Tree(self.taxa, above, lengths, node_taxa, name=self.name, rooted=rooted)
