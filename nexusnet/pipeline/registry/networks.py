"""The methods that give a network, and their options."""

from dataclasses import replace
from functools import partial

from nexusnet.model import Characters, Distances, Network, Splits
from nexusnet.pipeline.method import Holds, Method, ShowsSplits, Trait, Variant
from nexusnet.pipeline.method_options import SWITCH, Option, amount, share, whole
from nexusnet.pipeline.registry.splits import ALL_TRIVIAL, RY

USE_WEIGHTS = Option("use_weights", SWITCH, "Draw edges to scale.", "UseWeights")
RUN_CONVEX_HULL = Option(
    "run_convex_hull", SWITCH, "Also draw the splits that do not fit the cycle.", "RunConvexHull"
)
MAX_ANGLE = Option("max_angle", whole, "The width of a rooted network in degrees.", "MaxAngle")
CLADOGRAM = Option("cladogram", SWITCH, "Align the tips, and ignore the weights.", "Cladogram")
MIN_SUPPORT = Option("min_support", whole, "Least characters behind a split.", "MinimumSupport")
RELAXED_SUPPORT = Option(
    "relaxed_support", SWITCH, "Count characters constant on one side.", "UseRelaxedSupport"
)
EPSILON = Option("epsilon", amount, "Also keep links this much longer than needed.", "Epsilon")
PARSIMONY = Option("parsimony", share, "Leave out links less likely than this to be parsimonious.")

_layout = partial(Method, (Splits,), Network, check=ShowsSplits())
_BANDELT = ("Bandelt, Forster and Röhl 1999",)


def _with_theirs(row: Method, function: str) -> Method:
    """A haplotype network that SplitsTree4 builds in a way of its own."""
    return replace(
        row,
        variant=Variant(f".splitstree4.haplotypes:{function}"),
        check=Holds(f".splitstree4.haplotypes:{function}_fault"),
        earlier=replace(row, summary="gave the correct network even when it imitated SplitsTree4"),
    )


# fmt: off
METHODS = [
    _layout("equal-angle", "EqualAngle", ".methods.networks.layout:equal_angle_network",
        "Planar for circular splits; convex hull for the rest", (USE_WEIGHTS, RUN_CONVEX_HULL),
        check=ShowsSplits(notes_moved_vertices=True), if_too_large="outline",
        cites=("Dress and Huson 2004",), title="the equal-angle algorithm"),
    _layout("convex-hull", "ConvexHull", ".methods.networks.layout:convex_hull",
        "The full median network", cites=("Dress and Huson 2004",),
        title="the convex hull algorithm"),
    _layout("outline", None, ".methods.networks.rooted:outline_from",
        "Only the outer edges; stays small", (USE_WEIGHTS,), cites=("Bagci et al. 2021",),
        traits=Trait.ROOTED, title="the phylogenetic outline algorithm"),
    _layout("rooted-equal-angle", "RootedEqualAngle", ".methods.networks.rooted:rooted_equal_angle",
        "A fan above a root on the outgroup's edge", (USE_WEIGHTS, RUN_CONVEX_HULL, MAX_ANGLE),
        traits=Trait.ROOTED, cites=("Gambette and Huson 2008",),
        title="the rooted equal-angle algorithm"),
    _layout("phylogram", "Phylogram", ".methods.networks.phylogram:phylogram",
        "A tree in rows, from a root on the outgroup's edge", (CLADOGRAM,), traits=Trait.ROOTED,
        title="a phylogram layout"),
    Method((Splits,), Network, "no-graph", "NoGraph", ".methods.networks.layout:no_graph",
        "An empty drawing, for splits too many to draw", title="no layout"),
    Method((Characters,), Splits, "median-network", "MedianNetwork",
        ".methods.networks.median:median_network",
        "All medians of the two-state characters", (MIN_SUPPORT, RELAXED_SUPPORT, ALL_TRIVIAL, RY),
        variant=Variant(".splitstree4.median:median_network"), drawn_by="convex-hull",
        cites=("Bandelt et al. 1995",), title="the median network method"),
    _with_theirs(Method((Characters,), Network, "median-joining", "MedianJoining",
        ".methods.networks.haplotypes:median_joining",
        "Haplotype network with inferred ancestors", (EPSILON,), cites=_BANDELT,
        title="the median-joining algorithm"), "median_joining"),
    Method((Characters,), Network, "tcs", None, ".methods.networks.tcs:tcs",
        "Haplotype network by statistical parsimony", (PARSIMONY,),
        aliases=("statistical-parsimony",),
        cites=("Templeton, Crandall and Sing 1992", "Clement et al. 2002"),
        title="statistical parsimony"),
    _with_theirs(Method((Characters,), Network, "minimum-spanning", "MinSpanningNetwork",
        ".methods.networks.haplotypes:minimum_spanning_network",
        "Haplotype network of all minimum spanning trees", (EPSILON,),
        cites=_BANDELT, title="the minimum spanning network method"), "minimum_spanning"),
    Method((Distances,), Network, "minimum-spanning-distances", "MinSpanningNetworkForDistances",
        ".methods.networks.haplotypes:minimum_spanning_network",
        "The same from distances", (EPSILON,), cites=_BANDELT,
        splitstree6={"Min Spanning Network": {}},
        check=Holds(".splitstree4.haplotypes:spanning_distances_fault"),
        title="the minimum spanning network method"),
    Method((Distances,), Network, "minimum-spanning-tree", None,
        ".methods.networks.haplotypes:minimum_spanning_tree",
        "One minimum spanning tree, as for allele profiles", aliases=("mst",),
        cites=("Prim 1957",), title="a minimum spanning tree"),
]
# fmt: on
