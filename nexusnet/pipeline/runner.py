"""The one loop that takes steps, for stages, bootstrap replicates, checks and regenerated files."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from nexusnet.errors import InputError, TooLargeError, located
from nexusnet.messages import note
from nexusnet.model import Distances, Splits, Tree, Trees, Value
from nexusnet.nexus import Document
from nexusnet.nexus.blocks import name_of
from nexusnet.pipeline.method import Trait, load
from nexusnet.pipeline.recipe import Recipe, stored_outgroup
from nexusnet.pipeline.registry import emitting, find
from nexusnet.pipeline.selection import input_for
from nexusnet.pipeline.steps import Step
from nexusnet.pipeline.variances import with_estimates

# Further digits are rounding noise, which would only clutter files and diffs.
_WEIGHT_DIGITS = 13


class Workspace:
    """Where steps find their inputs and leave their results. It holds the results in memory.

    An input that is not among the `values` comes from the document, if there is one.
    """

    def __init__(self, *values: Value, document: Document | None = None) -> None:
        self.values: dict[type, Any] = {type(value): value for value in values}
        self.document = document
        self.taken: dict[type, Step] = {}

    def get(self, model: type, step: Step) -> Any:
        if model in self.values or self.document is None:
            return self.values.get(model)
        return input_for(step, self.document, model)

    def store(self, step: Step, value: Any) -> None:
        self.values[step.method.output] = value

    def run(self, steps: Iterable[Step]) -> Any:
        """Take each step in turn, and return the last result."""
        value = None
        for planned in steps:
            step, value = self._take(planned)
            self.taken[step.method.output] = step
            self.store(step, value)
        return value

    def options(self, step: Step) -> Mapping[str, Any]:
        """A step's options as its function takes them."""
        if step.has(Trait.ROOTED) and self.document:
            return {**step.options, "outgroup": stored_outgroup(self.document, step)}
        return with_estimates(step, self._distance_step, self.get)

    def _distance_step(self) -> Step | None:
        recorded = Recipe.of(self.document).steps if self.document else {}
        return self.taken.get(Distances) or recorded.get(Distances)

    def _take(self, step: Step) -> tuple[Step, Any]:
        """The step as it is to be recorded, and its result."""
        inputs = [self.get(model, step) for model in step.method.inputs]
        for model, value in zip(step.method.inputs, inputs, strict=True):
            if value is None:
                raise InputError(f"{step.method.name} needs {name_of(model)}, which the file lacks")
        if step.method.is_filter:
            return step, _filtered(step, inputs, self.get(Distances, step))
        try:
            return _within_size(step, inputs, self.options(step))
        except InputError:
            # A method knows no file, so its complaint gets the line of the block that it read.
            line = self.document.line_of(step.method.main_input) if self.document else None
            with located(None, line):
                raise


def _function(step: Step) -> partial[Any]:
    variant = step.method.variant if step.like else None
    if variant and not variant.function:
        note(variant.defect)
    return partial(load((variant and variant.function) or step.method.function), **step.options)


def _within_size(step: Step, inputs: list[Any], options: Mapping[str, Any]) -> tuple[Step, Any]:
    """A result that would be too large gives way to a smaller kind, unless the user named it."""
    method, function = step.method, partial(_function(step), **options)
    try:
        result = function(*inputs)
    except TooLargeError as error:
        if step.whole:
            return step, function(*inputs, whole=True)
        note(error.message)
        smaller = Step.of(find(method.if_too_large or "", emitting(method.output)), step.options)
        smaller = replace(smaller, like=step.like, instead_of=method)
        return smaller, _function(smaller)(*inputs)
    value = Trees(result.taxa, (result,)) if isinstance(result, Tree) else result
    return replace(step, whole=False) if step.whole else step, value


def _filtered(step: Step, inputs: list[Any], distances: Distances | None) -> Splits:
    """What a filter leaves, with its cycle, compatibility and fit brought up to date."""
    splits, optional = rounded(inputs[0]), step.has(Trait.SPARES_CIRCULAR)
    if optional and splits.compatibility in ("compatible", "cyclic"):
        return splits
    from nexusnet.methods.splits.compatibility import classify, with_cycle
    from nexusnet.methods.splits.fit import fit

    kept = rounded(_function(step)(splits, *inputs[1:]))
    if optional and len(kept) == len(splits):
        return splits
    kept = replace(kept, compatibility=classify(kept)) if kept.is_circular else with_cycle(kept)
    return replace(kept, fit=fit(distances, kept)) if distances and splits.fit is not None else kept


def rounded(splits: Splits) -> Splits:
    """The splits with their weights as they are written."""
    largest = np.abs(splits.weights).max(initial=0)
    if not 1e-200 < largest < 1e200:
        return splits
    decimals = _WEIGHT_DIGITS - math.ceil(math.log10(largest))
    return splits.reweighted(np.round(splits.weights, decimals))
