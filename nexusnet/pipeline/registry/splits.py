"""The methods that give trees and splits, the filters of splits, and their options."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from nexusnet.model import Characters, Distances, Splits, Trees
from nexusnet.pipeline.method import Holds, JoinsReplayed, Method, StoppingRule, Trait, Variant
from nexusnet.pipeline.method_options import SWITCH, Option, amount, share, whole, words

WHICH = Option("which", whole, "The tree to use, counting from 1.", "Which")
THRESHOLD = Option("threshold", share, "Keep splits in more than this share of trees.", "Threshold")
EDGE_WEIGHTS = Option(
    "edge_weights",
    words("mean", "median", "count", "sum", "none") | {"relative": "TreeSizeWeightedMean"},
    "How a split's lengths in the trees combine.",
    "EdgeWeights",
)
STRICT = Option(
    "strict", {True: "Strict", False: "Majority"}, "Keep only splits in every tree.", "Method"
)
SAMPLING = (
    Option("burn_in", share, "Drop this share of the trees from the start of each file."),
    Option("thin", whole, "Use only every X-th tree."),
    Option("collapse_support", share, "First collapse the edges with less support, from 0 to 1."),
    Option("collapse_length", amount, "First collapse the inner edges that are no longer."),
)
SUPER_WEIGHTS = EDGE_WEIGHTS._replace(
    accepts={
        "shared": "",
        "tree-size-weighted-mean": "TreeSizeWeightedMean",
        "average-relative": "AverageRelative",
        **words("Mean", "Sum", "Min", "None"),
    }
)
CLOSURE = (
    THRESHOLD._replace(splitstree4=None),
    Option("orders", whole, "Run the Z-closure on this many orders.", "NumberOfRuns"),
    Option("z_rule", SWITCH, "Extend the splits of partial trees.", "ZRule"),
    Option("supertree", SWITCH, "Keep only splits that conflict with no other.", "SuperTree"),
)
DISTORTION = (
    Option("min_trees", whole, "Keep splits that fit this many trees.", "MinNumberTrees"),
    Option("max_distortion", whole, "Extra changes that still fit a tree.", "MaxDistortionScore"),
    Option("total_distortion", SWITCH, "Limit the sum over all trees instead.", "UseTotalScore"),
)
MIN_WEIGHT = Option("min_weight", amount, "Least weight of a split.", "MinSplitWeight")
ALL_TRIVIAL = Option("all_trivial", SWITCH, "Give every taxon its own split.", "AddAllTrivial")
RY = Option("ry", SWITCH, "Count only transversions.", "UseRYAlphabet")
SPECTRUM = (
    MIN_WEIGHT._replace(splitstree4="Threshold"),
    Option("at_vs_gc", amount, "How much the spectrum of AT against GC counts.", "Weight_ATvsGC"),
    Option("ag_vs_ct", amount, "How much the spectrum of AG against CT counts.", "Weight_AGvsCT"),
    Option("ac_vs_gt", amount, "How much the spectrum of AC against GT counts.", "Weight_ACvsGT"),
)
MINIMUM = Option("minimum", amount, "The least value to keep.")
MAXIMUM = Option("maximum", whole, "The highest dimension to keep.")

_tree = partial(Method, (Distances,), Trees)
_decomposition = partial(Method, (Distances,), Splits)
_tree_splits = partial(Method, (Trees,), Splits)
_character_splits = partial(Method, (Characters,), Splits)
_filter = partial(Method, (Splits,), Splits)
_THEIR_SITES = ".splitstree4.character_splits:"
_SOME_ORDER = Holds(".splitstree4.supernetwork:disagreement")


def default_for(trees: Trees) -> str:
    """The method that gives splits when the user and the file name none."""
    names = [tree.name for tree in trees.trees]
    # MrBayes's simple format holds one consensus tree twice: with its support, and without.
    if len(names) < 2 or names in (2 * ["con_50_majrule"], 2 * ["con_all_compat"]):
        return "tree"
    return "super-network" if trees.is_partial else "consensus-network"


def _unweighted_before(row: Method, function: str) -> Method:
    """Both SplitsTree4 and release 0.1.0 count each tree once."""
    earlier = replace(row, function=function, summary="ignored the weights of the trees")
    return replace(row, variant=Variant(function), earlier=earlier)


# fmt: off
_BINARY = _character_splits("binary", "Binary2Splits", ".methods.splits.binary:binary_splits",
    "One split for each binary character", (MIN_WEIGHT, ALL_TRIVIAL),
    variant=Variant(_THEIR_SITES + "binary_splits"), splitstree6={"Binary To Splits": {}},
    cites=("Huson and Bryant 2006",), title="the splits of the binary characters")

METHODS = [
    _tree("nj", "NJ", ".methods.trees:neighbor_joining",
        "Neighbor-joining", traits=Trait.ACCEPTS_NEGATIVE, aliases=("neighbor-joining",),
        check=JoinsReplayed(".methods.trees.joining:NeighborJoining"),
        cites=("Saitou and Nei 1987",), title="neighbor-joining"),
    _tree("bionj", "BioNJ", ".methods.trees:bionj",
        "Neighbor-joining weighted by variances", traits=Trait.ACCEPTS_NEGATIVE,
        variant=Variant(".splitstree4.trees:bionj",
            "SplitsTree4's BioNJ is plain neighbor-joining with negative lengths kept"),
        check=JoinsReplayed(
            ".methods.trees.joining:BioNJ", ".methods.trees.joining:NeighborJoining"),
        cites=("Gascuel 1997",), title="BioNJ"),
    _tree("upgma", "UPGMA", ".methods.trees:upgma",
        "Average linkage; a rooted, ultrametric tree",
        variant=Variant(".splitstree4.trees:upgma",
            "SplitsTree4's UPGMA makes the last edge too long, so its tree is not ultrametric"),
        check=JoinsReplayed(".methods.trees.linkage:Upgma", ".splitstree4.trees:OverlongUpgma"),
        cites=("Sokal and Michener 1958",), title="UPGMA"),

    _decomposition("split-decomposition", "SplitDecomposition",
        ".methods.splits.decomposition:split_decomposition",
        "Weakly compatible splits", traits=Trait.LEAVES_RESIDUE,
        cites=("Bandelt and Dress 1992",), title="split decomposition"),
    _decomposition("buneman", "BunemanTree", ".methods.splits.decomposition:buneman_tree",
        "The splits that every quartet supports", cites=("Buneman 1971",),
        title="Buneman's tree construction"),

    _tree_splits("tree", "TreeSelector", ".pipeline.selection:selected_tree_splits",
        "The splits of one tree", (WHICH,), splitstree6={"Tree Selector Splits": {}},
        title="the edges of the tree"),
    _unweighted_before(
        _tree_splits("consensus-network", "ConsensusNetwork", ".methods.trees:consensus_network",
            "The splits common among the trees", (THRESHOLD, EDGE_WEIGHTS, *SAMPLING),
            cites=("Holland and Moulton 2003",), title="the consensus network method"),
        ".splitstree4.consensus:consensus_network"),
    _unweighted_before(
        _tree_splits("consensus-tree", "ConsensusTree", ".methods.trees:consensus_tree",
            "Majority or strict consensus", (STRICT, EDGE_WEIGHTS, *SAMPLING),
            splitstree6={"Consensus Splits": {}, "Consensus Tree Splits": {}},
            cites=("Margush and McMorris 1981",), title="the consensus tree method"),
        ".splitstree4.consensus:consensus_tree"),
    _tree_splits("greedy-consensus", None, ".methods.trees:greedy_consensus",
        "The commonest splits that fit one tree", (EDGE_WEIGHTS, *SAMPLING),
        cites=("Bryant 2003",), title="the greedy consensus method"),
    _tree_splits("average-consensus", "AverageConsensus", ".methods.trees:average_consensus",
        "Neighbor-Net on the mean paths in the trees", SAMPLING,
        variant=Variant(".splitstree4.consensus:average_consensus"),
        check=StoppingRule(distances=".splitstree4.consensus:average_distances"),
        cites=("Lapointe and Cucumel 1997", "Bryant and Moulton 2004"),
        title="the average consensus method"),
    _tree_splits("super-network", "SuperNetwork", ".methods.trees:super_network",
        "The splits of trees that lack some taxa", (SUPER_WEIGHTS, *CLOSURE, *SAMPLING),
        variant=Variant(".splitstree4.supernetwork:super_network"), check=_SOME_ORDER,
        cites=("Huson et al. 2004",), title="the Z-closure super network method"),
    _tree_splits("filtered-super-network", "FilteredSuperNetwork",
        ".methods.trees:filtered_super_network", "Those of them that fit enough trees",
        (SUPER_WEIGHTS, *DISTORTION, ALL_TRIVIAL._replace(splitstree4="AllTrivial"), *SAMPLING),
        variant=Variant(".splitstree4.supernetwork:filtered_super_network"), check=_SOME_ORDER,
        cites=("Huson et al. 2004", "Huson, Steel and Whitfield 2006"),
        title="the filtered super network method"),

    replace(_BINARY, earlier=replace(_BINARY,
        summary="left out the characters with unknown cells even when it imitated SplitsTree4",
        variant=Variant(_THEIR_SITES + "complete_binary_splits"))),
    _character_splits("dna-splits", "DNA2Splits", ".methods.splits.binary:dna_splits",
        "One split for each site with two bases", (MIN_WEIGHT, ALL_TRIVIAL, RY),
        variant=Variant(_THEIR_SITES + "dna_splits"), cites=("Huson and Bryant 2006",),
        title="the sites that have two states"),
    _character_splits("ry-splits", "RYSplits", ".methods.splits.binary:ry_splits",
        "One split for each site with a transversion",
        variant=Variant(_THEIR_SITES + "ry_splits",
            ignores_exclusions=".splitstree4.distances:always_ignores_exclusions"),
        cites=("Huson and Bryant 2006",), title="the sites recoded as purine or pyrimidine"),
    _character_splits("parsimony-splits", "ParsimonySplits",
        ".methods.splits.parsimony:parsimony_splits", "Split decomposition by counts of sites",
        variant=Variant(_THEIR_SITES + "parsimony_splits"), cites=("Bandelt and Dress 1993",),
        title="the parsimony splits method"),
    _character_splits("parsimony-tree", "PTreeSplits", ".methods.splits.parsimony:parsimony_tree",
        "The splits that the sites of every quartet favour",
        variant=Variant(_THEIR_SITES + "parsimony_tree"), cites=("Bandelt and Dress 1993",),
        title="the parsimony tree of quartets"),
    _character_splits("spectral-splits", "SpectralSplits",
        ".methods.splits.spectral:spectral_splits", "Hadamard conjugation of DNA", SPECTRUM,
        variant=Variant(_THEIR_SITES + "spectral_splits"), cites=("Hendy and Penny 1993",),
        title="spectral analysis"),
]

FILTERS = [
    _filter("weight", "weight", ".methods.splits.filters:by_weight",
        "Drop light splits", (MINIMUM,), Trait.CUTS_BY_WEIGHT, title="a threshold on weight"),
    _filter("confidence", "confidence", ".methods.splits.filters:by_confidence",
        "Drop poorly supported splits", (MINIMUM,), Trait.NEEDS_SUPPORT,
        title="a threshold on support"),
    _filter("dimension", None, ".methods.splits.filters:by_dimension",
        "Drop splits until boxes are small", (MAXIMUM,),
        variant=Variant(".splitstree4.filters:by_dimension"),
        title="a limit on the dimension of the network"),
    _filter("greedy-compatible", "greedycompatible", ".methods.splits.filters:greedy_compatible",
        "Keep a heavy tree", title="a greedy choice of compatible splits"),
    _filter("greedy-weakly-compatible", "greedywc",
        ".methods.splits.filters:greedy_weakly_compatible",
        "Keep a heavy, weakly compatible set", aliases=("weaklycompatible",),
        title="a greedy choice of weakly compatible splits"),
    _filter("closest-tree", "closesttree", ".methods.splits.filters:closest_tree",
        "Keep the tree nearest to the splits",
        variant=Variant(".splitstree4.filters:closest_tree"), title="the closest tree method"),
    Method((Splits, Distances), Splits, "refit", None, ".methods.splits.filters:refit",
        "Fit the weights to the distances again", traits=Trait.REFITS | Trait.ACCEPTS_NEGATIVE,
        variant=Variant(".splitstree4.filters:refit"), title="least squares"),
    _filter("noncircular-dimension", "dimension", ".methods.splits.filters:by_dimension",
        "As dimension, but circular splits are left alone", (MAXIMUM,), Trait.SPARES_CIRCULAR,
        variant=Variant(".splitstree4.filters:by_dimension"),
        title="a limit on the dimension of the network"),
]
# fmt: on
