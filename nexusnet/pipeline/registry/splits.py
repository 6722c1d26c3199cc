"""The methods that give trees and splits, the filters of splits, and their options."""

from __future__ import annotations

from functools import partial

from nexusnet.model import Characters, Distances, Splits, Trees
from nexusnet.pipeline.method import JoinsReplayed, Method, Trait, Variant
from nexusnet.pipeline.method_options import SWITCH, Option, amount, share, whole, words

WHICH = Option("which", whole, "The tree to use, counting from 1.", "Which")
THRESHOLD = Option("threshold", share, "Keep splits in more than this share of trees.", "Threshold")
EDGE_WEIGHTS = Option(
    "edge_weights",
    words("mean", "median", "count", "sum", "none"),
    "How a split's lengths in the trees combine.",
    "EdgeWeights",
)
STRICT = Option(
    "strict", {True: "Strict", False: "Majority"}, "Keep only splits in every tree.", "Method"
)
MIN_WEIGHT = Option("min_weight", amount, "Least weight of characters per split.", "MinSplitWeight")
ALL_TRIVIAL = Option("all_trivial", SWITCH, "Give every taxon its own split.", "AddAllTrivial")
MINIMUM = Option("minimum", amount, "The least value to keep.")
MAXIMUM = Option("maximum", whole, "The highest dimension to keep.")

_tree = partial(Method, (Distances,), Trees)
_decomposition = partial(Method, (Distances,), Splits)
_tree_splits = partial(Method, (Trees,), Splits)
_filter = partial(Method, (Splits,), Splits)


def default_for(trees: Trees) -> str:
    """The method that gives splits when the user and the file name none."""
    return "consensus-network" if len(trees.trees) > 1 and not trees.is_partial else "tree"


# fmt: off
METHODS = [
    _tree("nj", "NJ", ".methods.trees:neighbor_joining",
        "Neighbor-joining", traits=Trait.ACCEPTS_NEGATIVE, aliases=("neighbor-joining",),
        check=JoinsReplayed(".methods.trees.joining:NeighborJoining")),
    _tree("bionj", "BioNJ", ".methods.trees:bionj",
        "Neighbor-joining weighted by variances", traits=Trait.ACCEPTS_NEGATIVE,
        variant=Variant(".splitstree4.trees:bionj",
            "SplitsTree4's BioNJ is plain neighbor-joining with negative lengths kept"),
        check=JoinsReplayed(
            ".methods.trees.joining:BioNJ", ".methods.trees.joining:NeighborJoining")),
    _tree("upgma", "UPGMA", ".methods.trees:upgma",
        "Average linkage; a rooted, ultrametric tree",
        variant=Variant(".splitstree4.trees:upgma",
            "SplitsTree4's UPGMA makes the last edge too long, so its tree is not ultrametric"),
        check=JoinsReplayed(".methods.trees.linkage:Upgma", ".splitstree4.trees:OverlongUpgma")),

    _decomposition("split-decomposition", "SplitDecomposition",
        ".methods.splits.decomposition:split_decomposition",
        "Weakly compatible splits", traits=Trait.LEAVES_RESIDUE),
    _decomposition("buneman", "BunemanTree", ".methods.splits.decomposition:buneman_tree",
        "The splits that every quartet supports"),
    _tree_splits("tree", "TreeSelector", ".pipeline.selection:selected_tree_splits",
        "The splits of one tree", (WHICH,)),
    _tree_splits("consensus-network", "ConsensusNetwork", ".methods.trees:consensus_network",
        "The splits common among the trees", (THRESHOLD, EDGE_WEIGHTS)),
    _tree_splits("consensus-tree", "ConsensusTree", ".methods.trees:consensus_tree",
        "Majority or strict consensus", (STRICT, EDGE_WEIGHTS)),
    Method((Characters,), Splits, "binary", "Binary2Splits", ".methods.splits.binary:binary_splits",
        "One split for each binary character", (MIN_WEIGHT, ALL_TRIVIAL),
        variant=Variant(".splitstree4.filters:binary_splits")),
]

FILTERS = [
    _filter("weight", "weight", ".methods.splits.filters:by_weight",
        "Drop light splits", (MINIMUM,), Trait.CUTS_BY_WEIGHT),
    _filter("confidence", "confidence", ".methods.splits.filters:by_confidence",
        "Drop poorly supported splits", (MINIMUM,), Trait.NEEDS_SUPPORT),
    _filter("dimension", None, ".methods.splits.filters:by_dimension",
        "Drop splits until boxes are small", (MAXIMUM,),
        variant=Variant(".splitstree4.filters:by_dimension")),
    _filter("greedy-compatible", "greedycompatible", ".methods.splits.filters:greedy_compatible",
        "Keep a heavy tree"),
    _filter("greedy-weakly-compatible", "greedywc",
        ".methods.splits.filters:greedy_weakly_compatible",
        "Keep a heavy, weakly compatible set", aliases=("weaklycompatible",)),
    _filter("closest-tree", "closesttree", ".methods.splits.filters:closest_tree",
        "Keep the tree nearest to the splits",
        variant=Variant(".splitstree4.filters:closest_tree")),
    Method((Splits, Distances), Splits, "refit", None, ".methods.splits.filters:refit",
        "Fit the weights to the distances again", traits=Trait.REFITS | Trait.ACCEPTS_NEGATIVE,
        variant=Variant(".splitstree4.filters:refit")),
    _filter("noncircular-dimension", "dimension", ".methods.splits.filters:by_dimension",
        "As dimension, but circular splits are left alone", (MAXIMUM,), Trait.SPARES_CIRCULAR,
        variant=Variant(".splitstree4.filters:by_dimension")),
]
# fmt: on
