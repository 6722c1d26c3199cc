"""Trees as flat arrays, so that depth never meets a recursion limit."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from nexusnet.errors import InputError, listing
from nexusnet.model.arrays import Floats, Ints, freeze
from nexusnet.model.columns import pandas
from nexusnet.model.taxa import Taxa
from nexusnet.notebook import Drawable

if TYPE_CHECKING:
    from networkx import Graph

SUPPORT_ANNOTATIONS = {
    key: re.compile(rf'{key}(?<!\w{key})="?([\d.][\d.eE+/-]*)"?\s*[\],;:]')
    for key in ("posterior", "prob", "pp1", "localPP", "support", "bootstrap", "label", "B")
}
"""How to find the support in text such as [&height=2,posterior=0.98], the best key first.

The keys are those of BEAST, MrBayes, ASTRAL (two), FigTree and others (three), and NHX.
"""


@dataclass(frozen=True, eq=False)
class Tree(Drawable):
    """Nodes numbered so that children come before their parent; the root is last.

    Siblings are drawn and written in the order of their numbers.
    """

    taxa: Taxa
    parents: Ints
    """The parent of each node; -1 for the root."""
    lengths: Floats
    """The length of the edge above each node; NaN where none was given."""
    node_taxa: Ints
    """The taxon at each node, or -1. An inner node may hold one, and a tree may lack some taxa."""
    node_labels: tuple[str, ...] | None = None
    """Text on nodes that hold no taxon, such as support values; '' where there is none."""
    name: str = "tree"
    rooted: bool = False
    weight: float = 1.0
    """How much the tree counts in a consensus."""
    run: int = 0
    """Which of several pooled files it came from, since each has a burn-in of its own."""

    def __post_init__(self) -> None:
        freeze(self, parents=np.int64, lengths=np.float64, node_taxa=np.int64)
        # Files hold thousands of trees, so these tests use numpy's quickest calls.
        misplaced = np.count_nonzero(self.parents <= np.arange(len(self.parents)))
        if self.parents[-1] != -1 or misplaced > 1:
            raise InputError("the nodes of a tree must come before their parents, the root last")
        uses = np.bincount(self.node_taxa + 1)[1:]
        if np.count_nonzero(uses > 1):
            raise InputError(
                f"taxon '{self.taxa[uses.argmax()]}' occurs more than once in tree '{self.name}'; "
                "give each leaf its own label"
            )

    @cached_property
    def postorder(self) -> list[int] | None:
        """The nodes in the order in which Newick lists them, or None if they are numbered so."""
        children: list[list[int]] = [[] for _ in range(len(self.parents))]
        for node, parent in enumerate(self.parents[:-1].tolist()):
            children[parent].append(node)
        order, stack = [], [len(children) - 1]
        while stack:
            order.append(stack.pop())
            stack += children[order[-1]]
        order.reverse()
        return None if order == list(range(len(order))) else order

    def taxon_counts(self) -> list[int]:
        """The number of taxa at or below each node."""
        counts: list[int] = (self.node_taxa >= 0).astype(int).tolist()
        for node, parent in enumerate(self.parents[:-1].tolist()):
            counts[parent] += counts[node]
        return counts

    def trimmed(self) -> Tree:
        """The tree without the nodes that neither hold a taxon nor join two branches that do.

        Paths keep their length.
        """
        counts = np.array(self.taxon_counts())
        if not counts[-1]:
            raise InputError(f"tree '{self.name}' holds none of the taxa {listing(self.taxa)}")
        branches = np.bincount(self.parents[:-1], counts[:-1] > 0, len(counts))
        keep = (self.node_taxa >= 0) | (branches > 1)
        parents = self.parents.copy()
        absent_length = np.nan if np.isnan(self.lengths).all() else 1
        lengths = np.nan_to_num(self.lengths, nan=absent_length)
        for node in range(len(parents) - 2, -1, -1):
            parent = parents[node]
            if not keep[parent]:
                parents[node] = parents[parent]
                lengths[node] += lengths[parent]
        kept = np.flatnonzero(keep)
        lengths[kept[-1]] = np.nan
        return replace(
            self,
            parents=np.append(keep.cumsum() - 1, -1)[parents[kept]],
            lengths=lengths[kept],
            node_taxa=self.node_taxa[kept],
            node_labels=self.node_labels and tuple(self.node_labels[node] for node in kept),
        )

    def relabelled(self, **fields: Any) -> Tree:
        """The tree with other taxa, labels or run. What is known of its shape is kept."""
        twin = replace(self, **fields)
        vars(twin).update(vars(self) | vars(twin))  # copies the cached property
        return twin

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each node. The parent of the root is -1."""
        return pandas().DataFrame(
            {
                "tree": self.name,
                "node": range(len(self.parents)),
                "parent": self.parents,
                "length": self.lengths,
                "taxon": np.array([*self.taxa, ""], object)[self.node_taxa],
                "label": self.node_labels or "",
            }
        )

    def to_networkx(self) -> Graph:
        """A graph whose nodes have `taxa` and `label`, and whose edges have `weight`."""
        from networkx import Graph

        graph = Graph(name=self.name, root=len(self.parents) - 1)
        for node, taxon in enumerate(self.node_taxa.tolist()):
            taxa = (self.taxa[taxon],) if taxon >= 0 else ()
            text = self.node_labels[node] if self.node_labels else ""
            graph.add_node(node, taxa=taxa, label=taxa[0] if taxa else text)
        for node, parent in enumerate(self.parents[:-1].tolist()):
            length = float(self.lengths[node])
            graph.add_edge(node, parent, **({} if math.isnan(length) else {"weight": length}))
        return graph


@dataclass(frozen=True, eq=False)
class Trees(Drawable):
    """One or more trees on the same taxa."""

    taxa: Taxa
    trees: tuple[Tree, ...]

    @cached_property
    def is_partial(self) -> bool:
        """Whether any tree lacks some of the taxa."""
        return any(np.count_nonzero(t.node_taxa >= 0) < len(self.taxa) for t in self.trees)

    def to_frame(self) -> Any:
        """The frames of all the trees, one after another."""
        return pandas().concat([tree.to_frame() for tree in self.trees], ignore_index=True)

    def to_networkx(self) -> Graph:
        """The graph of the only tree."""
        if len(self.trees) != 1:
            raise InputError(f"a graph holds one tree, not {len(self.trees)}; write Newick")
        return self.trees[0].to_networkx()


def on_shared_taxa(trees: Sequence[Tree]) -> Trees:
    """The trees on the taxa of them all, which are matched by name."""
    lists = {id(tree.taxa): tree.taxa for tree in trees}
    taxa = Taxa(dict.fromkeys(label for labels in lists.values() for label in labels))
    numbers = {
        key: np.array([*map(taxa.find, labels), -1])
        for key, labels in lists.items()
        if labels != taxa
    }
    moved = (
        tree.relabelled(taxa=taxa, node_taxa=numbers[id(tree.taxa)][tree.node_taxa])
        if id(tree.taxa) in numbers
        else tree
        for tree in trees
    )
    return Trees(taxa, tuple(moved))


def pooled(runs: Sequence[Trees]) -> Trees:
    """The trees of several files, each of which is a run of its own."""
    trees: list[Tree] = []
    for run in runs:
        earlier = trees[-1].run + 1 if trees else 0
        trees += [tree.relabelled(run=earlier + tree.run) for tree in run.trees]
    return on_shared_taxa(trees)
