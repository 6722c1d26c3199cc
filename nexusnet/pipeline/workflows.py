"""The steps that an algorithm of a SplitsTree 5 or 6 workflow stands for."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from nexusnet.errors import InputError
from nexusnet.messages import note
from nexusnet.model import Splits, Trees
from nexusnet.nexus.workflows import Algorithm, DataNode
from nexusnet.pipeline.method import Method
from nexusnet.pipeline.registry import FILTERS, METHODS, find, folded
from nexusnet.pipeline.steps import Step

Options = dict[str, Any]
_MOST_DIMENSIONS = 4

# Options are known by SplitsTree4's names too. This table has those that were renamed.
_RENAMED: Mapping[str, Callable[[str], Options]] = {
    "PropInvariableSites": lambda text: {"invariant": text},
    "TsTvRatio": lambda text: {"ratio": text},
    "ACvATRatio": lambda text: {"transversion_ratio": text},
    "BaseFrequencies": lambda text: {"frequencies": text},
    "RateMatrix": lambda text: {"exchanges": text},
    "UseML_Distances": lambda text: {"ml": text},
    "MatchAmbiguityCodes": lambda text: {"ambiguous": {"true": "overlap"}[text]},
    "LeastSquares": lambda text: {"variance": text},
    "ThresholdPercent": lambda text: {"threshold": float(text) / 100},
    "Consensus": lambda text: {"strict": {"Strict": True, "Majority": False}[text]},
}
# The releases that save no option for ambiguity codes all average over them.
_UNSTATED = {"ambiguous": "average"}
# Options that we lack, each with the value at which it changes nothing, or None if it never does.
_IDLE_AT = {
    **dict.fromkeys(["InferenceAlgorithm", "UsePreconditioner", "UseDual", "ActiveCleanup"]),
    **dict.fromkeys(["SetBaseFrequencies", "SetSiteVarParams", "Seed", "RecomputeCycle"]),
    **dict.fromkeys(["MatchGapToGap", "FudgeFactor", "FillZeros", "GapsAsMissing"], "false"),
    **dict.fromkeys(["UsePropInvariableSites", "UseGamma", "EstimateVariance"]),
    **dict.fromkeys(["ApplyRefineHeuristic", "MinSpanningTree"], "false"),
    "ModifyWeightsUsingLeastSquares": "false",
    "CircularOrdering": "SplitsTree4",
    "Regularization": "nnls",
    "Weights": "NNet2004",
    "LambdaFrac": None,
}
# Options that filter the splits, in the order in which they do. Each gives a filter and its option.
_FILTERING: Mapping[str, Callable[[str], tuple[str, Any]]] = {
    "FilterAlgorithm": lambda text: (text, text not in ("None", "DimensionFilter")),
    "CutOff": lambda text: ("weight", float(text)),
    "WeightThreshold": lambda text: ("weight", float(text)),
    "ConfidenceThreshold": lambda text: ("confidence", as_share(float(text))),
    "MaximumDimension": lambda text: ("noncircular-dimension", int(text)),
    "MaxDimension": lambda text: ("noncircular-dimension", int(text)),
    "HighDimensionFilter": lambda text: ("dimension", _MOST_DIMENSIONS * (text == "true")),
}


def as_share(support: Any) -> Any:
    """SplitsTree6 gives support in per cent, and SplitsTree5 as a share."""
    return support / 100 if np.max(support, initial=0) > 1 else support


def steps_of(node: DataNode) -> list[Step]:
    """The method that made a node's value from its parent's, then the filters of its splits.

    Splits that are made from splits have filters only. The method's result may be the splits of
    the tree that the node holds. One step that `is_known` denies stands for an algorithm we lack.
    """
    assert node.algorithm and node.parent and node.parent.model and node.model
    algorithm, reads = node.algorithm, node.parent.model
    options = {name: " ".join(words) for name, words in algorithm.options.items()}
    try:
        filters = _take_filters(options)
        if reads is node.model is Splits:
            _require_idle(options)
            return filters if algorithm.options else _lacking(algorithm, reads, Splits)
        step = _method_step(algorithm.name, reads, options)
    except (InputError, KeyError, ValueError):
        return _lacking(algorithm, reads, node.model)
    fits = step.method.output in (node.model, Splits if node.model is Trees else None)
    return [step, *filters] if fits else _lacking(algorithm, reads, node.model)


def steps_along(branch: Sequence[DataNode]) -> tuple[list[Step], int, list[Step]]:
    """The steps of a branch up to any bootstrap, its number of replicates, and later filters."""
    steps: list[Step] = []
    replicates, later = 0, steps[:]
    for parent, node in pairwise(branch):
        assert node.algorithm
        taken, asked = steps_of(node), "".join(node.algorithm.options.get("Replicates", ()))
        if node.model is not parent.model or (node.model is Splits and are_known(taken)):
            (later if replicates else steps).extend(taken)
        elif node.model is Splits and asked.isdecimal():
            replicates = int(asked)
        elif steps:  # what is done to the input data has been done to the stored block
            note(f"left out the workflow's step '{node.algorithm.name}', which nexusnet lacks")
    return steps, replicates, later


def are_known(steps: Sequence[Step]) -> bool:
    return all(step.is_known for step in steps)


def _lacking(algorithm: Algorithm, reads: type, output: type) -> list[Step]:
    options = ", ".join(f"{name}={' '.join(words)}" for name, words in algorithm.options.items())
    return [Step.lacking(f"{algorithm.name} {options}".strip(), reads, output)]


def _take_filters(options: dict[str, str]) -> list[Step]:
    chosen = [read(options.pop(name)) for name, read in _FILTERING.items() if name in options]
    return [
        Step.of(find(name, FILTERS), {"minimum": value, "maximum": value})
        for name, value in chosen
        if value
    ]


def _method_step(name: str, reads: type, written: dict[str, str]) -> Step:
    method, implied = _method_named(name, reads)
    given = {**_UNSTATED, **implied}
    for option in method.options:
        if option.splitstree4 in written:
            given[option.name] = option.read(written.pop(option.splitstree4))
    for key in written.keys() & _RENAMED.keys():
        given |= _RENAMED[key](written.pop(key))
    _require_idle(written)
    return Step.of(method, given)


def _method_named(name: str, reads: type) -> tuple[Method, Mapping[str, Any]]:
    methods = [row for row in METHODS if row.main_input is reads and row.splitstree4]
    for method in METHODS:
        for theirs, implied in method.splitstree6.items():
            if folded(theirs) == folded(name) and method.main_input is reads:
                return method, implied
    return find(name, methods), {}


def _require_idle(options: Mapping[str, str]) -> None:
    for name, text in options.items():
        if _IDLE_AT[name] not in (None, text):
            raise ValueError(name)
