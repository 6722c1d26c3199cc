"""What the checks of one document have found, and the tools that they share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from nexusnet.archive.diff.result import Difference, Tolerance
from nexusnet.archive.entry import Status
from nexusnet.errors import InputError
from nexusnet.messages import collected_notes
from nexusnet.model import Cycle, Distances, Value
from nexusnet.nexus import Document
from nexusnet.nexus.blocks import name_of
from nexusnet.pipeline.planner import Planner
from nexusnet.pipeline.runner import Workspace
from nexusnet.pipeline.selection import included
from nexusnet.pipeline.steps import Step
from nexusnet.splitstree4 import SPLITSTREE4

Fault = str | None
"""Where and by how much a check fails; None if it passes."""

EXACT = Tolerance(1e-9)
# Weights add up several rounded distances, and Newick lengths have eight decimals.
FROM_ROUNDED = Tolerance(1e-5, 3e-8)


class Verdict:
    """The stored blocks of a document, sorted by whether they follow. The checks fill it in."""

    def __init__(self, document: Document) -> None:
        self.document, self.planner = document, Planner(document)
        self.recipe = self.planner.recipe
        self.followed: list[type] = []
        self.differing: list[type] = []
        self.unverified: list[type] = []
        self.notes: list[str] = []
        self.ordering: Cycle | None = None
        """The ordering on which the stored splits were computed."""
        self.unrounded: Distances | None = None
        """The stored distances as they were before saving, where characters give them."""

    @property
    def status(self) -> Status:
        if self.differing or self.unverified:
            return "differs" if self.differing else "unverified"
        return "reproduced" if self.followed else "computed"

    @property
    def block(self) -> str | None:
        """The name of the first block that does not follow."""
        return name_of(self.differing[0]) if self.differing else None

    def give_up(self, model: type, reason: str) -> None:
        self.unverified.append(model)
        self.notes.append(f"{name_of(model)} cannot be checked: {reason}")

    def stored(self, model: type) -> Any:
        return included(self.document, model)

    @property
    def best_distances(self) -> Distances:
        return self.unrounded or self.stored(Distances)

    @property
    def ordering_step(self) -> Step:
        """The step that orders the taxa. Every file that holds distances has one."""
        step = self.planner.producer(Cycle)
        assert step is not None
        return step

    def again(self, step: Step, *inputs: Value) -> Any:
        """The result of a step on these inputs, and on the stored blocks for any others."""
        return Workspace(*inputs, document=self.document).run([step])

    def by_either_form(self, step: Step, check: Callable[[Step], Fault]) -> Fault:
        """Check our own step in the form recorded, and another's in SplitsTree4's or the right one.

        If SplitsTree4's form passes, the defects that shaped the result are added to the notes.
        """

        def attempt(form: Step) -> Fault:
            with collected_notes() as defects:
                fault = attempted(lambda: check(form))
            self.notes += defects if form.like and fault is None else []
            return fault

        forms = [step] if step.ours else [step.imitating(SPLITSTREE4), step]
        return unless_one_passes(map(attempt, forms))


def attempted(check: Callable[[], Fault]) -> Fault:
    try:
        return check()
    except InputError as error:
        return f"computing it again fails: {error.message}"


def unless_one_passes(attempts: Iterable[Fault]) -> Fault:
    """None as soon as an attempt passes, else the fault of the first."""
    first = None
    for fault in attempts:
        if fault is None:
            return None
        first = first or fault
    return first


def fault_from(differences: Iterable[Difference]) -> Fault:
    found = [str(difference) for difference in differences]
    return f"computed again, {'. '.join(found)}" if found else None
