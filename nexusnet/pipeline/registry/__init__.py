"""The registry of methods. It drives the stages, `run`, `bootstrap`, `rerun`, help and docs.

A new method is one function and one row in a module of this package.
`method.py` explains the columns.
"""

from __future__ import annotations

from collections.abc import Sequence

from nexusnet.errors import no_such
from nexusnet.model import Characters, Cycle, Distances, Network, Splits, Trees
from nexusnet.pipeline.method import Method
from nexusnet.pipeline.registry import circular, distances, networks, splits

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

METHODS = [*distances.METHODS, *circular.METHODS, *splits.METHODS, *networks.METHODS]
FILTERS = splits.FILTERS

DEFAULTS: dict[type, str] = {
    Trees: "nj",
    Cycle: "neighbor-net",
    Splits: "neighbor-net",
    Network: "equal-angle",
}
"""The default method for each block. Where the data decide, a `default_for` does instead."""
SPLITS_OF_ONE_TREE = "tree"
ROOTED_LAYOUT = "rooted-equal-angle"

ANALYSES = (Splits, Trees, Network)
"""The outputs of the methods that `run --method` accepts."""


def emitting(*outputs: type) -> list[Method]:
    return [method for method in METHODS if method.output in outputs]


def find(name: str, methods: Sequence[Method]) -> Method:
    """The method with our name or SplitsTree4's, whatever the case and punctuation."""
    wanted = folded(name)
    for method in methods:
        names = (method.name, method.splitstree4 or "", *method.aliases)
        if wanted and wanted in map(folded, names):
            return method
    raise no_such("method", name, (method.name for method in methods))


def folded(name: str) -> str:
    """A method's name without letter case, punctuation or British spelling."""
    return "".join(filter(str.isalnum, name.casefold())).replace("neighbour", "neighbor")
