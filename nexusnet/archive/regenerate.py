"""What is the right result today? The same settings, with correct methods and exact weights."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from nexusnet.archive.diff.matrices import compare_distances
from nexusnet.archive.diff.result import Tolerance, counted
from nexusnet.archive.verify import Verdict
from nexusnet.messages import note
from nexusnet.methods.networks.restyle import carry_styles
from nexusnet.model import Bootstrap, Cycle, Distances, Network, Splits
from nexusnet.nexus import Document
from nexusnet.pipeline.planner import Planner
from nexusnet.pipeline.recipe import BootstrapPlan, Recipe
from nexusnet.pipeline.recording import DIALECT, after_steps, finished, stored_cycle
from nexusnet.pipeline.registry import CHAIN
from nexusnet.pipeline.resampling import resampled
from nexusnet.pipeline.selection import without_hidden_taxa
from nexusnet.pipeline.steps import Step


def regenerate(verdict: Verdict, like: str | None, start: type | None) -> Document:
    """The document computed again from block `start`, or from its data."""
    stored, steps = verdict.basis, _steps(verdict, like, start)
    if not steps or _is_current(verdict, steps, like):
        return verdict.document
    fresh = without_hidden_taxa(stored) if verdict.status == "computed" else stored
    analysis = [step for step in steps if step.method.output is not Network]
    fresh = after_steps(fresh, analysis, partial(_choose_cycle, verdict, like))
    if analysis and analysis[-1].method.output is Splits:
        fresh = _with_support(verdict, fresh, like)
    fresh = after_steps(fresh, steps[len(analysis) :])
    if stored.taxa == fresh.taxa and stored.network and fresh.network:
        styled = carry_styles(stored.network, fresh.network, stored.splits, fresh.splits)
        fresh = fresh.replace(styled)
    # The styles that can carry over have done so, and no note need advise a rerun for them.
    return finished(stored.without(Network) if fresh.has(Network) else stored, fresh, DIALECT)


def _steps(verdict: Verdict, like: str | None, start: type | None) -> list[Step]:
    """Blocks that cannot be checked are carried over, and so is all that they came from."""
    present = list(filter(verdict.document.has, CHAIN))
    if not present:
        return []
    goal = Network if verdict.status == "computed" or verdict.is_drawn or start else present[-1]
    kept = [*verdict.kept, *([start] if start and start in present else [])]
    return Planner(verdict.basis, like=like).route(goal, afresh=True, keeping=kept)


def _is_current(verdict: Verdict, steps: list[Step], like: str | None) -> bool:
    """Whether checking has just shown that taking these steps gives what is stored."""
    recipe, plan = verdict.recipe, verdict.recipe.bootstrap
    if verdict.document.has(Bootstrap) and (not plan or plan.foreign or plan.like != like):
        return False
    if verdict.differing or verdict.is_outdated:
        return False
    # The check lets a filter pass in either of its forms, so it may not be in the wanted one.
    if any(step.ours and step.method.variant for step in recipe.all_filters):
        return False
    current = {model for model, step in recipe.steps.items() if step.ours and step.like == like}
    saved = {step.method.output for step in steps} - {Cycle}  # SPLITS holds the cycle
    return saved <= current & set(verdict.followed)


def _choose_cycle(verdict: Verdict, like: str | None, fresh: Document, computed: Cycle) -> Cycle:
    """The stored ordering, unless the splits or the distances behind it were wrong."""
    stored = verdict.document
    if stored.taxa != fresh.taxa:
        return computed
    if not stored.splits:
        return stored_cycle(stored) or computed
    old, new, cycle = stored.distances, fresh.distances, stored.splits.cycle
    sound = Splits in verdict.followed
    if sound and old and new and not any(compare_distances(old, new, Tolerance(1e-5), 0)):
        recovered = verdict.ordering if like or not stored.splits.is_circular else None
        return recovered or cycle or computed
    # A new ordering that runs the same way round is easier to compare with the old picture.
    return computed.facing(cycle) if cycle and not like else computed


def _with_support(verdict: Verdict, fresh: Document, like: str | None) -> Document:
    """Support is measured again where the file says how, and otherwise carried over by split."""
    stored = verdict.basis
    old, new = stored.splits, fresh.splits
    if old is None or new is None or stored.taxa != fresh.taxa:
        return fresh
    if old.labels:
        labels = dict(zip(old.keys, old.labels, strict=True))
        new = replace(new, labels=tuple(labels.get(key, "") for key in new.keys))
        fresh = fresh.replace(new)
    if old.intervals is not None:
        note("dropped the confidence intervals, which belonged to the old weights")
    plan, support = Recipe.of(stored).bootstrap, stored.bootstrap
    if support and not plan:
        plan = BootstrapPlan.of(support)
    if plan and stored.characters and Distances not in verdict.unverified:
        note(f"measured the support again, with {plan.replicates} replicates and seed {plan.seed}")
        plan = plan.imitating(like)
        return resampled(fresh, plan, 1, verdict.repeats.get(plan._replace(filters=())))
    if old.confidences is None or new.confidences is not None:
        return fresh
    unknown = len(set(new.keys) - set(old.keys))
    lacking = f"; 0 stands for the {counted(unknown, 'new split')}" if unknown else ""
    note(f"carried the support values over{lacking}")
    return fresh.replace(replace(new, confidences=new.support_from(old)))
