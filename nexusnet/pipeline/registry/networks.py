"""The methods that give a network, and their options."""

from functools import partial

from nexusnet.model import Characters, Distances, Network, Splits
from nexusnet.pipeline.method import Method, ShowsSplits, Variant
from nexusnet.pipeline.method_options import SWITCH, Option, amount

USE_WEIGHTS = Option("use_weights", SWITCH, "Draw edges to scale.", "UseWeights")
EPSILON = Option("epsilon", amount, "Also keep links this much longer than needed.", "Epsilon")

_layout = partial(Method, (Splits,), Network)
_THEIR_HAPLOTYPES = Variant(
    None,
    "SplitsTree4's haplotype networks count a change in the first character twice and may have "
    "extra links, which nexusnet does not imitate",
)


# fmt: off
METHODS = [
    _layout("equal-angle", "EqualAngle", ".methods.networks.layout:equal_angle_network",
        "Planar for circular splits; convex hull for the rest", (USE_WEIGHTS,),
        check=ShowsSplits(notes_moved_vertices=True), if_too_large="outline"),
    _layout("convex-hull", "ConvexHull", ".methods.networks.layout:convex_hull",
        "The full median network", check=ShowsSplits()),
    _layout("outline", None, ".methods.networks.outline:outline",
        "Only the outer edges; stays small", (USE_WEIGHTS,), check=ShowsSplits()),
    Method((Characters,), Network, "median-joining", "MedianJoining",
        ".methods.networks.haplotypes:median_joining",
        "Haplotype network with inferred ancestors", (EPSILON,), variant=_THEIR_HAPLOTYPES),
    Method((Characters,), Network, "minimum-spanning", "MinSpanningNetwork",
        ".methods.networks.haplotypes:minimum_spanning_network",
        "Haplotype network of all minimum spanning trees", (EPSILON,), variant=_THEIR_HAPLOTYPES),
    Method((Distances,), Network, "minimum-spanning-distances", "MinSpanningNetworkForDistances",
        ".methods.networks.haplotypes:minimum_spanning_network",
        "The same from distances", (EPSILON,), variant=_THEIR_HAPLOTYPES),
]
# fmt: on
