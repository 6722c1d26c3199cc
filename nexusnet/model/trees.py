"""Trees as flat arrays, so that depth never meets a recursion limit."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from nexusnet.errors import InputError
from nexusnet.model.arrays import Floats, Ints, freeze
from nexusnet.model.taxa import Taxa
from nexusnet.notebook import Drawable

if TYPE_CHECKING:
    from networkx import Graph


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

    def __post_init__(self) -> None:
        freeze(self, parents=np.int64, lengths=np.float64, node_taxa=np.int64)
        below_root = self.parents[:-1]
        if self.parents[-1] != -1 or (below_root <= np.arange(len(below_root))).any():
            raise InputError("the nodes of a tree must come before their parents, the root last")
        uses = np.bincount(self.node_taxa[self.node_taxa >= 0], minlength=1)
        if uses.max() > 1:
            raise InputError(
                f"taxon '{self.taxa[uses.argmax()]}' occurs more than once in tree '{self.name}'; "
                "give each leaf its own label"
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

    @property
    def is_partial(self) -> bool:
        """Whether any tree lacks some of the taxa."""
        return any((tree.node_taxa >= 0).sum() < len(self.taxa) for tree in self.trees)

    def to_networkx(self) -> Graph:
        """The graph of the only tree."""
        if len(self.trees) != 1:
            raise InputError(f"a graph holds one tree, not {len(self.trees)}; write Newick")
        return self.trees[0].to_networkx()
