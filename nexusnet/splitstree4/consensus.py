"""SplitsTree4's variants of the consensus methods."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from nexusnet.messages import note
from nexusnet.methods.trees import average, consensus
from nexusnet.model import Distances, Splits, Trees
from nexusnet.splitstree4 import solver


def _unweighted(trees: Trees) -> Trees:
    if all(tree.weight == 1 for tree in trees.trees):
        return trees
    return replace(trees, trees=tuple(replace(tree, weight=1) for tree in trees.trees))


def consensus_network(trees: Trees, **options: Any) -> Splits:
    """SplitsTree4 ignores the weights of trees."""
    return consensus.consensus_network(_unweighted(trees), **options)


def consensus_tree(trees: Trees, **options: Any) -> Splits:
    return consensus.consensus_tree(_unweighted(trees), **options)


def average_distances(trees: Trees, **sampling: Any) -> Distances:
    note("SplitsTree4's average consensus halves every distance")
    means = average.average_distances(_unweighted(trees), **sampling)
    return Distances(means.taxa, means.matrix / 2)


def average_consensus(trees: Trees, **sampling: Any) -> Splits:
    return solver.neighbor_net(average_distances(trees, **sampling))
