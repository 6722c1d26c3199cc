"""The methods that order the taxa in a circle, and that weight the splits of that circle."""

from __future__ import annotations

from functools import partial

from nexusnet.model import Cycle, Distances, Splits
from nexusnet.pipeline.method import (
    Method,
    OrderingSearched,
    StoppingRule,
    Trait,
    Variant,
)
from nexusnet.pipeline.method_options import Option

VARIANCE = Option(
    "variance",
    {
        "ols": "Ordinary_Least_Squares",
        "fm1": "FitchMargoliash1",
        "fm2": "FitchMargoliash2",
        "estimated": "Estimated",
    },
    "Ordinary least squares, Fitch-Margoliash weights 1/d or 1/d^2, or Bulmer's for sequences.",
    "Variance",
    otherwise="ols",
)

_ordering = partial(Method, (Distances,), Cycle)

# fmt: off
METHODS = [
    _ordering("neighbor-net", None, ".methods.neighbornet:ordering",
        "The Neighbor-Net ordering", traits=Trait.IMPLIED, check=OrderingSearched(),
        cites=("Bryant and Moulton 2004",), title="Neighbor-Net"),
    _ordering("best-fit", None, ".methods.neighbornet:best_fit_ordering",
        "A search for a lower squared error; independent of row order",
        title="a search for the ordering with the best least-squares fit"),

    Method((Distances, Cycle), Splits,
        "neighbor-net", "NeighborNet", ".methods.neighbornet:circular_splits",
        "Exact least-squares weights on the cycle", (VARIANCE,),
        variant=Variant(".splitstree4.solver:circular_splits"), check=StoppingRule(),
        cites=("Bryant and Moulton 2004",), title="Neighbor-Net"),
]
# fmt: on
