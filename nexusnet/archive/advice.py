"""What a curator needs to know of a regenerated file: why it changed, and which copy to keep."""

from __future__ import annotations

from collections.abc import Sequence

from nexusnet.archive.diff.matrices import compare_distances
from nexusnet.archive.diff.result import Tolerance
from nexusnet.archive.entry import Entry
from nexusnet.archive.verify import Verdict
from nexusnet.model import Distances, Network, Splits, Trees
from nexusnet.nexus import Document
from nexusnet.nexus.blocks import name_of
from nexusnet.pipeline.method import StoppingRule
from nexusnet.pipeline.recipe import Recipe

_MATTERS = Tolerance(1e-4)
"""A smaller change in the distances is no cause, beside the error of SplitsTree's solver."""


def why(stored: Document, fresh: Document, entry: Entry, like: str | None) -> str:
    """The causes of the changes that `entry` reports, the chief one first."""
    causes = [f"you asked for {' '.join(entry.applied)}"] if entry.applied else []
    if entry.block:
        causes.append(f"the stored {entry.block} block did not follow from the data")
    old, new = stored.distances, fresh.distances
    if stored.taxa != fresh.taxa or (old and new and any(compare_distances(old, new, _MATTERS, 0))):
        causes = causes or [_other_numbers(stored, (Distances,), like)]
    elif (
        entry.moved and entry.block != name_of(Splits) and not like and _is_refitted(stored, fresh)
    ):
        causes.append("SplitsTree stops fitting the weights early; the new ones are the optimum")
    elif not (causes or entry.moved) and fresh.bootstrap:
        causes = ["the support was measured again, with other random draws"]
    return ", and ".join(causes) or _other_numbers(stored, (Trees, Splits, Network), like)


def _is_refitted(stored: Document, fresh: Document) -> bool:
    old, new = (Recipe.of(side).steps.get(Splits) for side in (stored, fresh))
    if not (old and new and old.method is new.method):
        return False
    return isinstance(old.method.check, StoppingRule) and bool(old.like or not old.ours)


def _other_numbers(stored: Document, blocks: Sequence[type], like: str | None) -> str:
    """Why a result that follows from its data comes out otherwise today."""
    if like:
        return f"you asked for --like {like}"
    for step in filter(None, map(Recipe.of(stored).steps.get, blocks)):
        method = step.method
        if step.by_first_release and method.earlier and not step.like:
            return f"release 0.1.0 {method.earlier.summary}"
        if method.variant and (step.like or not step.ours):
            return method.variant.defect or f"SplitsTree computes {method.name} in its own way"
    return "the program that wrote it rounds, filters or settles ties in another way"


def which_to_keep(entry: Entry, verdict: Verdict) -> str:
    if entry.applied and entry.regenerated != "same":
        return "Keep both: the regenerated file is another analysis."
    if verdict.differing == [Network] and Splits in verdict.followed:
        return "Use the regenerated file: only the stored drawing was wrong."
    if entry.status == "differs":
        return "Keep both until you know which is right: the data, or the stored result."
    if verdict.branches is not None:
        also = ", and the NEXUS file for today's results" if entry.regenerated != "same" else ""
        return f"Keep the workflow for SplitsTree{also}."
    if entry.regenerated == "new":
        return "Keep the regenerated file, which holds the same data and the results."
    if entry.regenerated == "same":
        return (
            "Keep the original: the results are the same, and it has the layout that was arranged."
            if verdict.has_moved_vertices
            else "Keep either: both hold the same results."
        )
    reason = "for its arranged layout" if verdict.has_moved_vertices else "if it was published"
    return f"Use the regenerated file for new work. Keep the original {reason}."
