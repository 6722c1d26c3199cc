"""Does each stored block follow from the stored block before it?"""

from __future__ import annotations

from nexusnet.archive.verify import blocks, splits
from nexusnet.archive.verify.verdict import Fault, Verdict, attempted
from nexusnet.model import Bootstrap, Cycle, Distances, Network, Splits, Trees
from nexusnet.nexus import Document
from nexusnet.nexus.blocks import name_of
from nexusnet.pipeline.method import JoinsReplayed, ShowsSplits
from nexusnet.pipeline.registry import CHAIN
from nexusnet.pipeline.steps import Step

__all__ = ["Verdict", "verify"]

_CHECK_OF = {Distances: blocks.check_distances, Splits: splits.check_splits}


def verify(document: Document) -> Verdict:
    """Check every stored result, by the correct method or by SplitsTree4's known behaviour."""
    verdict = Verdict(document)
    planner, named_steps = verdict.planner, verdict.recipe.steps
    for model in filter(document.has, CHAIN[1:]):
        named = named_steps.get(model)
        step = named or planner.producer(model)
        if step is None or not document.has(step.method.main_input):
            if _is_result(document, model, named):
                verdict.give_up(model, "the file does not hold its input")
        # A SPLITS block that has no method and no split is only there to carry a cycle.
        elif model is not Splits or named or document.splits:
            _judge(verdict, model, step, stated=bool(named) or model is Network)
            if model is Splits and Splits in verdict.followed and document.has(Bootstrap):
                _judge(verdict, Bootstrap, step)
    if verdict.status == "computed":
        for model, step in named_steps.items():
            if not step.is_known and planner.reaches(step.method.main_input):
                _judge(verdict, model, step)
    # A Cycle block is a result only if our cycle stage wrote it. Otherwise it is the user's input.
    awaiting, ordering = named_steps.get(Splits), planner.producer(Cycle)
    ours = awaiting and awaiting.ours and document.cycle and document.distances
    if ours and ordering and Cycle not in verdict.unverified:
        _judge(verdict, Cycle, ordering)
    return verdict


def _judge(verdict: Verdict, model: type, step: Step, *, stated: bool = True) -> None:
    """Check a block against `step`, which is only a guess unless the file `stated` it."""
    needed = [
        step,
        *([verdict.ordering_step] if Cycle in step.method.inputs else []),
        *(verdict.recipe.filters if model is Splits else ()),
    ]
    if lacking := [each.method.name for each in needed if not each.is_known]:
        verdict.give_up(model, f"nexusnet lacks the method '{lacking[0]}'")
        return
    fault, variant = attempted(lambda: _check(verdict, model, step)), step.method.variant
    if fault is None:
        verdict.followed.append(model)
    elif not stated:
        verdict.give_up(model, f"the file names no method, and {step} does not give it")
    elif not step.ours and variant and not variant.function:
        verdict.give_up(model, f"{variant.defect}; {fault}")
    else:
        verdict.differing.append(model)
        basis = "the characters" if model is Bootstrap else name_of(step.method.main_input)
        verdict.notes.append(f"{name_of(model)} does not follow from {basis} by {step}: {fault}")


def _check(verdict: Verdict, model: type, step: Step) -> Fault:
    """Apply the check that the method's row names, or else compute the block again."""
    if model is Bootstrap:
        return blocks.check_support(verdict)
    match step.method.check:
        case JoinsReplayed() as check if not step.ours:
            return blocks.check_joins(verdict, step, check)
        case ShowsSplits() as check:
            return blocks.check_drawing(verdict, check)
    return _CHECK_OF.get(model, blocks.check_recomputed)(verdict, step)


def _is_result(document: Document, model: type, named: Step | None) -> bool:
    """Distances and trees may be raw data, and so may splits that nothing has been made of."""
    if model in (Distances, Trees):
        return bool(named and document.assumptions and document.assumptions.up_to_date)
    return model is Network or named is not None or document.has(Network)
