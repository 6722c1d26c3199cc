"""How a file says that its blocks were made: reading that from st_Assumptions, and writing it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from nexusnet import __version__
from nexusnet.errors import InputError, located
from nexusnet.model import Assumptions, PostProcess, Transform
from nexusnet.nexus import Document
from nexusnet.pipeline import table
from nexusnet.pipeline.blocks import holds, is_tree, rank
from nexusnet.pipeline.options import whole
from nexusnet.pipeline.steps import Step
from nexusnet.pipeline.table import FILTERS, REFIT, Method

_STATEMENTS = {
    table.CHARACTERS: "chartransform",
    table.DISTANCES: "disttransform",
    table.TREES: "treestransform",
    table.SPLITS: "splitstransform",
}
_STAGE_OF = {block: stage for stage, block in table.STAGES.items()}
_RECORD_ORDER = (
    "taxa",
    "distances",
    "tree",
    "outgroup",
    "splits",
    "filter",
    "bootstrap",
    "network",
)


class Resampling(NamedTuple):
    """A bootstrap, and the filters that were applied once its support was known."""

    replicates: int
    seed: int
    filters: tuple[Step, ...] = ()
    like: str | None = None
    foreign: bool = False
    """Whether another program drew the replicates, and nexusnet only filtered by them."""


class Recipe:
    """The settings of a document."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.assumptions = document.assumptions or Assumptions()
        self.steps: dict[str, Step] = {}
        """The step that emits each block, where the file names one."""
        with located(document.source):
            for source, statement in _STATEMENTS.items():
                if transform := self.assumptions.transforms.get(statement):
                    step = Step.from_transform(transform, source) or self._lacking(
                        transform, source
                    )
                    self.steps.setdefault(step.method.target, step)
            for stage, block in table.STAGES.items():
                if record := self.assumptions.record.get(stage):
                    self._read_record(record, block)

    @classmethod
    def of(cls, document: Document) -> Recipe:
        return cls(document)

    def _lacking(self, transform: Transform, source: str) -> Step:
        later = table.CHAIN[rank(source) + 1 :]
        target = next((block for block in later if holds(self.document, block)), later[0])
        words = [transform.name, *(f"{name} = {text}" for name, text in transform.options)]
        return Step(Method(" ".join(words), transform.name, source, target, "", ""), {})

    def _read_record(self, record: Mapping[str, Any], block: str) -> None:
        try:
            step = Step.from_record(record, table.emitting(block))
        except InputError:
            source = table.CHAIN[max(rank(block) - 1, 0)]
            lacking = Method(str(record.get("method")), None, source, block, "", "")
            self.steps.setdefault(block, Step(lacking, {}))
            return
        # A statement that was edited by hand overrules the record.
        statement = _STATEMENTS.get(step.method.source, "")
        if self.assumptions.transforms.get(statement) == step.to_transform():
            self.steps[block] = step

    @property
    def filters(self) -> tuple[Step, ...]:
        """What is done to the splits before any bootstrap, in order."""
        if record := self.assumptions.record.get("filter"):
            return self._recorded_filters(record)
        post = self.assumptions.post_process or PostProcess()
        steps = [Step.of(REFIT)] if post.least_squares else []
        if post.filter != "none":
            # The manual spells one of them otherwise.
            name = {"weaklycompatible": "greedywc"}.get(post.filter, post.filter)
            with located(self.document.source, self.document.line_of(Assumptions)):
                method = table.find(name, [row for row in FILTERS if row.splitstree4])
            steps.append(Step.of(method, {"minimum": post.value or 0, "maximum": post.value or 4}))
        return tuple(steps)

    @property
    def resampling(self) -> Resampling | None:
        """The bootstrap that nexusnet recorded, if any."""
        record = self.assumptions.record.get("bootstrap")
        if not record:
            return None
        try:
            replicates, seed = whole(record["replicates"]), int(record["seed"])
        except (KeyError, TypeError, ValueError):
            raise self._damaged("bootstrap") from None
        filters, foreign = self._recorded_filters(record), "foreign" in record
        return Resampling(replicates, seed, filters, record.get("like"), foreign)

    @property
    def outgroup(self) -> list[str]:
        """The taxa at which a figure roots the tree, of those that are still in the file."""
        named = self.assumptions.record.get("outgroup", {}).get("taxa")
        if not (isinstance(named, list) and is_tree(self.document)):
            return []
        return [label for label in self.document.taxa if label in named]

    def _recorded_filters(self, record: Mapping[str, Any]) -> tuple[Step, ...]:
        try:
            return tuple(Step.from_record(entry, FILTERS) for entry in record.get("filters", ()))
        except (AttributeError, TypeError):
            raise self._damaged("filter") from None

    def _damaged(self, key: str) -> InputError:
        return InputError(
            f"the comment [nexusnet {key} ...] is damaged; mend or delete it",
            self.document.source,
            self.document.line_of(Assumptions),
        )

    def displaced_by(self, method: Method) -> list[Step]:
        """The recorded steps that do a part of the same job, and so cannot stay beside it."""
        return [
            step
            for step in self.steps.values()
            if rank(step.method.source) < rank(method.target)
            and rank(method.source) < rank(step.method.target)
        ]

    def with_step(self, step: Step, **details: Any) -> Assumptions:
        transforms, record = dict(self.assumptions.transforms), dict(self.assumptions.record)
        for method in (step.method, *(old.method for old in self.displaced_by(step.method))):
            transforms.pop(_STATEMENTS.get(method.source, ""), None)
            record.pop(_STAGE_OF[method.target], None)
        if transform := step.to_transform():
            transforms[_STATEMENTS[step.method.source]] = transform
        assumptions = replace(self.assumptions, transforms=transforms, record=record)
        return recorded(assumptions, _STAGE_OF[step.method.target], **step.to_record(), **details)


def stored_outgroup(document: Document) -> list[str]:
    return Recipe(document).outgroup


def recorded(assumptions: Assumptions, key: str, **entries: Any) -> Assumptions:
    """The assumptions with one record set, or removed if there are no entries."""
    record = {name: value for name, value in assumptions.record.items() if name != key}
    if entries:
        if "like" in entries and not entries["like"]:
            del entries["like"]
        record[key] = {**entries, "version": __version__}
    in_order = {name: record[name] for name in (*_RECORD_ORDER, *record) if name in record}
    return replace(assumptions, record=in_order)


def with_filters(assumptions: Assumptions, filters: Sequence[Step]) -> Assumptions:
    """Record the filters. SplitsTree4 has room for a refit and one more, so it gets the last."""
    named = [step for step in filters if step.method.splitstree4]
    post = PostProcess(
        least_squares=any(step.method == REFIT for step in filters),
        filter=(named and named[-1].method.splitstree4) or "none",
        value=next(iter(named[-1].options.values()), None) if named else None,
    )
    entries = {"filters": [step.to_record() for step in filters]} if filters else {}
    return recorded(replace(assumptions, post_process=post), "filter", **entries)


def with_resampling(assumptions: Assumptions, plan: Resampling) -> Assumptions:
    entries = plan._asdict() | {"filters": [step.to_record() for step in plan.filters]}
    stated = {name: value for name, value in entries.items() if value or name == "seed"}
    return recorded(assumptions, "bootstrap", **stated)
