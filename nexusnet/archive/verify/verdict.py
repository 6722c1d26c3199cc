"""What the checks of one document have found, and the tools that they share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from nexusnet.archive.diff.result import Difference, Tolerance
from nexusnet.archive.entry import Status
from nexusnet.errors import InputError
from nexusnet.messages import collected_notes
from nexusnet.model import Bootstrap, Cycle, Distances, Value
from nexusnet.nexus import Document
from nexusnet.nexus.blocks import name_of
from nexusnet.pipeline.planner import Planner
from nexusnet.pipeline.recipe import BootstrapPlan
from nexusnet.pipeline.runner import Workspace
from nexusnet.pipeline.selection import included
from nexusnet.pipeline.steps import Step
from nexusnet.splitstree4 import SPLITSTREE4

Fault = str | None
"""Where and by how much a check fails; None if it passes."""

EXACT = Tolerance(1e-9)


class UncheckableError(Exception):
    """The file lacks something that a check needs. The message says what."""


class Writer(NamedTuple):
    """The program that saved a file, as far as the checks must allow for it."""

    name: str = "SplitsTree4"
    rounding: float = 0.0
    """The absolute error of a saved number, if it was saved with a fixed number of decimals."""
    has_workflows: bool = False
    """Whether it is SplitsTree 5 or 6."""


class Verdict:
    """The stored blocks of a document, sorted by whether they follow. The checks fill it in."""

    def __init__(self, document: Document, writer: Writer | None = None) -> None:
        self.document, self.writer = document, writer or Writer()
        self.planner = Planner(document)
        self.recipe = self.planner.recipe
        self.followed: list[type] = []
        self.differing: list[type] = []
        self.unverified: list[type] = []
        self.reasons: list[str] = []
        """Why blocks differ or are unverified."""
        self.notes: list[str] = []
        self.limits: list[str] = []
        """Notes on what the checks could have missed."""
        self.smallest_edit: float | None = None
        """The smallest edit of a typical distance that the checks would have caught."""

        self.unsaved: dict[type, Value] = {}
        """Blocks that lie between two stored ones, and had to be found again."""
        self.unrounded: Distances | None = None
        """The stored distances as they were before saving, where characters give them."""
        self.ordering: Cycle | None = None
        """The ordering on which the stored splits were computed."""
        self.earlier_step: Step | None = None
        """A step as release 0.1.0 took it, if only that gives the stored result."""
        self.has_checked_support = self.has_moved_vertices = False
        self.repeats: dict[BootstrapPlan, Bootstrap] = {}
        """The bootstraps of `basis` that the checks have run, which need not be run again."""

        self.basis = document
        """What to regenerate: the document, with its recipe mended where the checks found how."""
        self.kept: list[type] = []
        """The blocks that cannot be regenerated."""
        self.is_outdated = False
        """Whether today's result differs from the stored one, although that follows."""
        self.is_drawn = False
        """Whether the regenerated file is to have a NETWORK, although the stored one has none."""
        self.branches: list[Verdict] | None = None
        """For a workflow, each chain of blocks as a document of its own, the main one first."""

    @property
    def status(self) -> Status:
        if self.differing or self.unverified:
            return "differs" if self.differing else "unverified"
        return "reproduced" if self.followed else "computed"

    @property
    def block(self) -> str | None:
        """The name of the first block that does not follow."""
        return name_of(self.differing[0]) if self.differing else None

    def give_up(self, model: type, reason: str, subject: str | None = None) -> None:
        """Record that a block cannot be checked, and so must be carried over."""
        self.unverified.append(model)
        self.kept.append(model)
        self.reasons.append(f"{subject or name_of(model)} cannot be checked: {reason}")

    def conclude(self, model: type, fault: Fault, basis: str, steps: Iterable[Step]) -> None:
        """Record that a block follows from the block called `basis`, or with a fault differs."""
        (self.differing if fault else self.followed).append(model)
        if fault:
            names = " and ".join(map(str, steps))
            self.reasons.append(
                f"{name_of(model)} does not follow from {basis} by {names}: {fault}"
            )

    def withdraw(self, model: type) -> None:
        """Take back the latest conclusion, which was that this block differs."""
        self.differing.remove(model)
        self.reasons.pop()

    def adopt(self, trial: Verdict) -> None:
        """Go on with another recipe, by which a block has been found to follow."""
        self.basis, self.recipe, self.is_outdated = trial.document, trial.recipe, True
        self.unrounded, self.smallest_edit = trial.unrounded, trial.smallest_edit
        self.ordering, self.has_checked_support = trial.ordering, trial.has_checked_support
        self.followed += trial.followed
        self.limits += trial.limits

    def stored(self, model: type) -> Any:
        """A block's value without its hidden parts, or the one found for an unsaved block."""
        return self.unsaved[model] if model in self.unsaved else included(self.document, model)

    @property
    def best_distances(self) -> Distances:
        return self.unrounded or self.stored(Distances)

    def tolerance(self, step: Step) -> Tolerance:
        """For weights and lengths, which add up several rounded distances."""
        # SplitsTree4 saves the lengths in a tree with eight decimals.
        return EXACT if step.ours else Tolerance(1e-5, 3e-8 + 8 * self.writer.rounding)

    def workspace(self, *inputs: Value) -> Workspace:
        """It holds these inputs, and the stored blocks for any others."""
        return Workspace(*self.unsaved.values(), *inputs, document=self.document)

    def again(self, step: Step, *inputs: Value) -> Any:
        """The step's result, computed again."""
        return self.workspace(*inputs).run([step])

    def by_any_form(self, step: Step, check: Callable[[Step], Fault]) -> Fault:
        """Check our own step in the form recorded, and another's in SplitsTree4's or the right one.

        If a wrong form passes, the defects that shaped the result are added to the notes.
        """

        def attempt(form: Step) -> Fault:
            with collected_notes() as defects:
                fault = attempted(lambda: check(form))
            if fault is None and form.like:
                self.notes += [text.replace("SplitsTree4", self.writer.name) for text in defects]
            if fault is None and form.method is not step.method:
                self.notes.append(f"release 0.1.0 {form.method.summary}")
                self.is_outdated, self.earlier_step = True, form
            return fault

        forms = [step] if step.ours else [step.imitating(SPLITSTREE4), step]
        if step.by_first_release and step.method.earlier:
            forms.append(replace(step, method=step.method.earlier))
        return unless_one_passes(map(attempt, forms))


def attempted(check: Callable[[], Fault]) -> Fault:
    """The check's outcome. A method that refuses the stored input is a fault too."""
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
