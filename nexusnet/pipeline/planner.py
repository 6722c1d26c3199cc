"""Choosing the steps that lead to a block: those asked for, else those recorded, else defaults."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from nexusnet.errors import InputError
from nexusnet.messages import note
from nexusnet.model import Characters, Cycle, Distances, Network, Splits, Trees
from nexusnet.nexus import Document
from nexusnet.nexus.blocks import name_of
from nexusnet.pipeline.method import Method, rank
from nexusnet.pipeline.recipe import Recipe
from nexusnet.pipeline.registry import (
    DEFAULTS,
    METHODS,
    SPLITS_OF_ONE_TREE,
    distances,
    emitting,
    find,
    splits,
)
from nexusnet.pipeline.steps import Step


class Planner:
    """Finds the step that emits each block, given the methods and options that a user asked for."""

    def __init__(
        self,
        document: Document,
        *asked: Method,
        options: Mapping[str, Any] | None = None,
        like: str | None = None,
    ) -> None:
        self.document, self.asked, self.options, self.like = document, asked, options or {}, like
        self.recipe = Recipe.of(document)
        self.steps = {
            model: Step.of(step.instead_of, step.options) if step.instead_of else step
            for model, step in self.recipe.steps.items()
            if step.method in asked or not any(map(step.method.competes_with, asked))
        }
        for method in asked:
            step = self.steps.get(method.output) or Step.of(method)
            self.steps[method.output] = replace(step, whole=bool(method.if_too_large))

    def producer(self, model: type) -> Step | None:
        """The step that emits a block, or None if the document lacks the input for one."""
        step = self.steps.get(model)
        if step is None or not (step.method in self.asked or self.reaches(step.method.main_input)):
            name = self._default(model)
            step = Step.of(find(name, emitting(model))) if name else None
        if step and any(option.name in self.options for option in step.method.options):
            options = Step.of(step.method, {**step.options, **self.options}).options
            return replace(step, options=options)
        return step

    def reaches(self, model: type) -> bool:
        return self.document.has(model) or self.producer(model) is not None

    def _default(self, model: type) -> str | None:
        document = self.document
        if model is Distances and document.characters:
            return distances.default_for(document.characters)
        if model is Splits and Trees in self.steps and self.reaches(Trees):
            return SPLITS_OF_ONE_TREE
        if model in (Cycle, Splits) and (document.has(Characters) or document.has(Distances)):
            return DEFAULTS[model]
        if model is Splits and document.trees:
            return splits.default_for(document.trees)
        if model is Network and self.reaches(Splits):
            step = self.steps.get(Splits)
            return step.method.drawn_by if step else DEFAULTS[Network]
        return None

    def route(self, goal: type, *, afresh: bool, keeping: Collection[type] = ()) -> list[Step]:
        """The steps that end in `goal`, with the recorded filters after the one that gives splits.

        They start at the nearest stored block or, if `afresh`, at the raw data or one of `keeping`.
        """
        steps: list[Step] = []

        def provide(model: type, user: Step | None) -> None:
            if any(step.method.output is model for step in steps):
                return
            step = None if model in keeping else self.producer(model)
            if step is None or (user and self._stays(step, afresh)):
                if not self.document.has(model):
                    raise self._no_input(model, user)
                return
            for needed in step.method.inputs if step.is_known else ():
                provide(needed, step)
            steps.extend([step, *(self.recipe.filters if model is Splits else ())])

        provide(goal, None)
        self._check_all_known(steps)
        self._check_all_used([step.method for step in steps if not step.method.is_filter])
        return [step.imitating(self.like) for step in steps]

    def _stays(self, step: Step, afresh: bool) -> bool:
        """Whether the stored block serves in place of the step that would emit it."""
        model = step.method.output
        changed = any(rank(method.output) <= rank(model) for method in self.asked)
        # An ordering is always computed, because the record says whether a stored one equals it.
        if changed or model is Cycle or not self.document.has(model):
            return False
        if afresh and not step.is_known:
            name = step.method.name
            note(f"kept the stored {name_of(model)}: nexusnet lacks the method '{name}'")
        return not (afresh and step.is_known)

    def _no_input(self, model: type, user: Step | None) -> InputError:
        found = ", ".join(self.document.block_names) or "no blocks"
        need = f"{user.method.name} needs" if user else "nothing here leads to"
        return InputError(f"{need} {name_of(model)}; the file holds {found}", self.document.source)

    def _check_all_known(self, steps: list[Step]) -> None:
        for step in steps:
            if not step.is_known:
                raise InputError(
                    f"the file names the method '{step.method.name}', which nexusnet lacks; "
                    "name another one on the command line",
                    self.document.source,
                )

    def _check_all_used(self, used: list[Method]) -> None:
        names = ", ".join(dict.fromkeys(method.name for method in used)) or "nothing to compute"
        for method in self.asked:
            if method not in used:
                raise InputError(f"{method.name} plays no part in this analysis ({names})")
        taken = {option.name for method in used for option in method.options}
        for name in sorted(self.options.keys() - taken):
            owners = [row.name for row in METHODS if name in (o.name for o in row.options)]
            hint = f"; it belongs to {', '.join(owners)}" if owners else ""
            raise InputError(f"--{name.replace('_', '-')} is not an option of {names}{hint}")
