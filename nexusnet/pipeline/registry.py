"""The registry of methods. It drives the stages, `run`, `bootstrap`, `rerun`, help and docs.

A new method is one function and one row. `method.py` explains the columns.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from nexusnet.errors import no_such
from nexusnet.model import Characters, Cycle, Distances, Network, Splits, Trees
from nexusnet.pipeline import method_options as o
from nexusnet.pipeline.method import (
    JoinsReplayed,
    Method,
    OrderingSearched,
    Recomputed,
    ShowsSplits,
    StoppingRule,
    Texts,
    Trait,
    Variant,
)

CHAIN: tuple[type, ...] = (Characters, Distances, Trees, Splits, Network)
"""The blocks that an analysis saves, in the order in which they can follow each other."""

STAGES: dict[str, type] = {
    "distances": Distances,
    "cycle": Cycle,
    "tree": Trees,
    "splits": Splits,
    "network": Network,
}
"""The block that each stage emits."""

_distance = partial(Method, (Characters,), Distances)
_ordering = partial(Method, (Distances,), Cycle)
_tree = partial(Method, (Distances,), Trees)
_decomposition = partial(Method, (Distances,), Splits)
_tree_splits = partial(Method, (Trees,), Splits)
_layout = partial(Method, (Splits,), Network)
_filter = partial(Method, (Splits,), Splits)

_RATES = (o.GAMMA, o.INVARIANT)
_THEIR_MISMATCH = Variant(
    ".splitstree4.distances:uncorrected_p",
    ignores_exclusions=".splitstree4.distances:mismatch_ignores_exclusions",
)
_THEIR_HAPLOTYPES = Variant(
    None,
    "SplitsTree4's haplotype networks count a change in the first character twice and may have "
    "extra links, which nexusnet does not imitate",
)

# fmt: off
METHODS = [
    _distance("uncorrected-p", "Uncorrected_P", ".methods.distances.mismatch:uncorrected_p",
        "Share of differing characters", (o.AMBIGUOUS, o.NORMALIZE),
        variant=_THEIR_MISMATCH, aliases=("p",)),
    _distance("hamming", "Hamming", ".methods.distances.mismatch:uncorrected_p",
        "The same as uncorrected-p", (o.AMBIGUOUS, o.NORMALIZE), variant=_THEIR_MISMATCH),
    _distance("gower", None, ".methods.distances.gower:gower",
        "Mixed nominal, ordinal, numeric and asymmetric columns"),
    _distance("jaccard", "Jaccard", ".methods.distances.binary:jaccard",
        "Presence and absence; shared absence is ignored",
        variant=Variant(".splitstree4.distances:jaccard")),
    _distance("dice", "Dice", ".methods.distances.binary:dice",
        "As jaccard, with shared presence counted twice",
        variant=Variant(".splitstree4.distances:dice")),
    _distance("cognates", None, ".methods.distances.cognates:cognates",
        "Share of concepts with no cognate in common", (o.SYNONYMS,)),
    _distance("upholt", "Upholt", ".methods.distances.binary:upholt",
        "Restriction sites (Upholt 1977)", variant=Variant(".splitstree4.distances:upholt")),
    _distance("nei-li", "Nei_Li_RestrictionDistance", ".methods.distances.binary:nei_li",
        "Restriction sites (Nei and Li 1979)", variant=Variant(".splitstree4.distances:nei_li")),
    _distance("gene-content", "GeneContentDistance", ".methods.distances.binary:gene_content",
        "Shared genes", (o.GENOME_ML,),
        variant=Variant(".splitstree4.distances:gene_content",
            ignores_exclusions=".splitstree4.distances:always_ignores_exclusions")),
    _distance("gap", "GapDist", ".methods.distances.mismatch:gap_distance",
        "Share of sites with a gap in just one"),
    _distance("jukes-cantor", "JukesCantor", ".methods.distances.nucleotide:jukes_cantor",
        "DNA, one rate", (*_RATES, o.ML), variant=Variant(".splitstree4.distances:jukes_cantor")),
    _distance("k2p", "K2P", ".methods.distances.nucleotide:k2p",
        "DNA, transitions and transversions", (*_RATES, o.ML, o.RATIO),
        variant=Variant(".splitstree4.distances:k2p")),
    _distance("k3st", "K3ST", ".methods.distances.nucleotide:k3st",
        "DNA, three kinds of substitution", (*_RATES, o.ML, o.RATIO, o.TRANSVERSION_RATIO),
        variant=Variant(".splitstree4.distances:k3st")),
    _distance("f81", "F81", ".methods.distances.nucleotide:f81",
        "DNA, unequal base frequencies", (*_RATES, o.FREQUENCIES, o.ML),
        variant=Variant(".splitstree4.distances:f81")),
    _distance("f84", "F84", ".methods.distances.nucleotide:f84",
        "DNA, k2p with base frequencies", (*_RATES, o.FREQUENCIES, o.ML, o.F84_RATIO),
        variant=Variant(".splitstree4.distances:f84")),
    _distance("hky85", "HKY85", ".methods.distances.nucleotide:hky85",
        "DNA, by maximum likelihood", (*_RATES, o.FREQUENCIES, o.RATIO),
        variant=Variant(".splitstree4.distances:hky85")),
    _distance("logdet", "LogDet", ".methods.distances.logdet:logdet",
        "Robust to changing composition", (o.INVARIANT, o.IMPUTE_GAPS),
        variant=Variant(".splitstree4.distances:logdet")),
    _distance("protein-ml", "ProteinMLdist", ".methods.distances.protein:protein_ml",
        "Protein, by maximum likelihood", (o.MODEL, *_RATES),
        variant=Variant(".splitstree4.distances:protein_ml"),
        check=Recomputed(precision=2e-3)),  # SplitsTree4's rate tables are rounded
    _distance("euclidean", None, ".methods.distances.frequencies:euclidean",
        "Between rows of relative frequencies", (o.NORMALIZE,)),
    _distance("cosine", None, ".methods.distances.frequencies:cosine",
        "One minus the cosine between rows of counts"),
    _distance("chi-square", None, ".methods.distances.frequencies:chi_square",
        "The geometry of correspondence analysis"),
    _distance("delta", None, ".methods.distances.frequencies:burrows_delta",
        "Burrows' Delta on word frequencies", (o.NORMALIZE,), aliases=("burrows-delta",)),
    Method((Texts,), Distances, "ncd", None, ".text.compression:compression_distances",
        "Normalized compression distance over a folder", (o.COMPRESSOR, o.XML)),

    _ordering("neighbor-net", None, ".methods.neighbornet:ordering",
        "The Neighbor-Net ordering", traits=Trait.IMPLIED, check=OrderingSearched()),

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

    Method((Distances, Cycle), Splits,
        "neighbor-net", "NeighborNet", ".methods.neighbornet:circular_splits",
        "Exact least-squares weights on the cycle", (o.VARIANCE,),
        variant=Variant(".splitstree4.solver:circular_splits"), check=StoppingRule()),
    _decomposition("split-decomposition", "SplitDecomposition",
        ".methods.splits.decomposition:split_decomposition",
        "Weakly compatible splits", traits=Trait.LEAVES_RESIDUE),
    _decomposition("buneman", "BunemanTree", ".methods.splits.decomposition:buneman_tree",
        "The splits that every quartet supports"),
    _tree_splits("tree", "TreeSelector", ".pipeline.selection:selected_tree_splits",
        "The splits of one tree", (o.WHICH,)),
    _tree_splits("consensus-network", "ConsensusNetwork", ".methods.trees:consensus_network",
        "The splits common among the trees", (o.THRESHOLD, o.EDGE_WEIGHTS)),
    _tree_splits("consensus-tree", "ConsensusTree", ".methods.trees:consensus_tree",
        "Majority or strict consensus", (o.STRICT, o.EDGE_WEIGHTS)),
    Method((Characters,), Splits, "binary", "Binary2Splits", ".methods.splits.binary:binary_splits",
        "One split for each binary character", (o.MIN_WEIGHT, o.ALL_TRIVIAL),
        variant=Variant(".splitstree4.filters:binary_splits")),

    _layout("equal-angle", "EqualAngle", ".methods.networks.layout:equal_angle_network",
        "Planar for circular splits; convex hull for the rest", (o.USE_WEIGHTS,),
        check=ShowsSplits(notes_moved_vertices=True), if_too_large="outline"),
    _layout("convex-hull", "ConvexHull", ".methods.networks.layout:convex_hull",
        "The full median network", check=ShowsSplits()),
    _layout("outline", None, ".methods.networks.outline:outline",
        "Only the outer edges; stays small", (o.USE_WEIGHTS,), check=ShowsSplits()),
    Method((Characters,), Network, "median-joining", "MedianJoining",
        ".methods.networks.haplotypes:median_joining",
        "Haplotype network with inferred ancestors", (o.EPSILON,), variant=_THEIR_HAPLOTYPES),
    Method((Characters,), Network, "minimum-spanning", "MinSpanningNetwork",
        ".methods.networks.haplotypes:minimum_spanning_network",
        "Haplotype network of all minimum spanning trees", (o.EPSILON,), variant=_THEIR_HAPLOTYPES),
    Method((Distances,), Network, "minimum-spanning-distances", "MinSpanningNetworkForDistances",
        ".methods.networks.haplotypes:minimum_spanning_network",
        "The same from distances", (o.EPSILON,), variant=_THEIR_HAPLOTYPES),
]

FILTERS = [
    _filter("weight", "weight", ".methods.splits.filters:by_weight",
        "Drop light splits", (o.MINIMUM,), Trait.CUTS_BY_WEIGHT),
    _filter("confidence", "confidence", ".methods.splits.filters:by_confidence",
        "Drop poorly supported splits", (o.MINIMUM,), Trait.NEEDS_SUPPORT),
    _filter("dimension", None, ".methods.splits.filters:by_dimension",
        "Drop splits until boxes are small", (o.MAXIMUM,),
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
        "As dimension, but circular splits are left alone", (o.MAXIMUM,), Trait.SPARES_CIRCULAR,
        variant=Variant(".splitstree4.filters:by_dimension")),
]
# fmt: on

ANALYSES = (Splits, Trees, Network)
"""The outputs of the methods that `run --method` accepts."""


def emitting(*outputs: type) -> list[Method]:
    return [method for method in METHODS if method.output in outputs]


def find(name: str, methods: Sequence[Method]) -> Method:
    """The method with our name or SplitsTree4's, whatever the case and punctuation."""
    wanted = _folded(name)
    for method in methods:
        names = (method.name, method.splitstree4 or "", *method.aliases)
        if wanted and wanted in map(_folded, names):
            return method
    raise no_such("method", name, (method.name for method in methods))


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold())).replace("neighbour", "neighbor")
