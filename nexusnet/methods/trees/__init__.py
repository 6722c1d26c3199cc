"""Trees from distances, and splits from trees."""

from nexusnet.methods.trees.average import average_consensus
from nexusnet.methods.trees.clades import prune, robinson_foulds, tree_splits
from nexusnet.methods.trees.consensus import consensus_network, consensus_tree, greedy_consensus
from nexusnet.methods.trees.joining import bionj, neighbor_joining
from nexusnet.methods.trees.linkage import upgma
from nexusnet.methods.trees.supernetwork import filtered_super_network, super_network

__all__ = [
    "average_consensus",
    "bionj",
    "consensus_network",
    "consensus_tree",
    "filtered_super_network",
    "greedy_consensus",
    "neighbor_joining",
    "prune",
    "robinson_foulds",
    "super_network",
    "tree_splits",
    "upgma",
]
