"""The checks of SPLITS, which must allow for filters and for a solver that stops early."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from nexusnet.archive.diff.result import Tolerance
from nexusnet.archive.diff.splits import compare_splits, weights_by_key
from nexusnet.archive.verify.verdict import (
    EXACT,
    FROM_ROUNDED,
    Fault,
    Verdict,
    fault_from,
    unless_one_passes,
)
from nexusnet.errors import listing
from nexusnet.methods.neighbornet import best_fit_on
from nexusnet.methods.splits.fit import induced_distances
from nexusnet.model import Cycle, Distances, Splits
from nexusnet.pipeline.method import OrderingSearched, StoppingRule, Trait
from nexusnet.pipeline.resampling import supported
from nexusnet.pipeline.runner import Workspace
from nexusnet.pipeline.steps import Step
from nexusnet.splitstree4 import SPLITSTREE4
from nexusnet.splitstree4.defects import EARLY_STOP_SPREAD, STOPPING_RULE
from nexusnet.splitstree4.orderings import fitting_ordering
from nexusnet.splitstree4.solver import stopping_residual

_CLOSE = Tolerance(1e-3)


def check_splits(verdict: Verdict, step: Step) -> Fault:
    """Splits must fit the recorded ordering, if they have one, and have their method's weights."""
    on_cycle = Cycle in step.method.inputs
    wrong_ordering = _find_ordering(verdict) if on_cycle and not step.on_given_cycle else None
    if isinstance(step.method.check, StoppingRule) and (step.like or not step.ours):
        return _early_stopped(verdict, step, wrong_ordering)
    cycle = verdict.stored(Splits).cycle or verdict.ordering

    def check(form: Step) -> Fault:
        again = verdict.again(form, cycle) if cycle else verdict.again(form)
        return _after_filters(verdict, again, form.like, EXACT if step.ours else FROM_ROUNDED)

    return wrong_ordering or verdict.by_either_form(step, check)


def _find_ordering(verdict: Verdict) -> Fault:
    """Set `verdict.ordering` to one that the recorded method gives and the stored splits fit."""
    step, stored = verdict.ordering_step, verdict.stored(Splits)
    if isinstance(step.method.check, OrderingSearched):
        verdict.ordering = fitting_ordering(verdict.best_distances, stored)
        fault = "the splits fit no ordering that Neighbor-Net can reach"
    else:
        again = verdict.again(step)
        verdict.ordering = again if replace(stored, cycle=again).is_circular else None
        fault = f"the splits do not fit the ordering that {step} gives"
    return None if verdict.ordering else fault


def _after_filters(
    verdict: Verdict, again: Splits, like: str | None, tolerance: Tolerance
) -> Fault:
    """Compare the stored splits with what the file's filters leave of `again`.

    A filter whose record does not say `like` was mostly run as the splits were. But it may have
    been run on its own, correctly or by release 0.1.0, which did not record `filter --like`.
    """
    recipe = verdict.recipe
    forms = [like]
    if any(step.ours and step.method.variant and not step.like for step in recipe.all_filters):
        forms.append(None if like else SPLITSTREE4)
    return unless_one_passes(
        _weights_differ(verdict, _filtered(verdict, again, form), tolerance) for form in forms
    )


def _filtered(verdict: Verdict, splits: Splits, like: str | None) -> Splits:
    document, recipe = verdict.document, verdict.recipe
    filters = [step.imitating(step.like or like) for step in recipe.all_filters]
    if early := len(recipe.filters):
        splits = Workspace(splits, document=document).run(filters[:early])
    if recipe.bootstrap and document.bootstrap:
        splits = supported(splits, document.bootstrap, filters[early:], document)
    if recipe.settings.hidden_splits:
        shown = set(verdict.stored(Splits).keys)
        splits = splits.take(np.flatnonzero([key in shown for key in splits.keys]))
    return splits


def _weights_differ(verdict: Verdict, again: Splits, tolerance: Tolerance) -> Fault:
    # Rounding decides whether a weight at a filter's threshold passes. So weights are measured
    # from the threshold, where such a split weighs nothing and its absence is no difference.
    cuts = [each for each in verdict.recipe.filters if each.has(Trait.CUTS_BY_WEIGHT)]
    floor = 0 if tolerance is EXACT else max((cut.options["minimum"] for cut in cuts), default=0)
    old, new = (
        replace(splits, weights=np.maximum(splits.weights - floor, 0), confidences=None)
        for splits in (verdict.stored(Splits), again)
    )
    return fault_from(compare_splits(old, new, tolerance, 1))


def _early_stopped(verdict: Verdict, step: Step, wrong_ordering: Fault) -> Fault:
    """Weights from SplitsTree4's solver are right if they meet the rule by which it stops."""
    recipe, distances = verdict.recipe, verdict.stored(Distances)
    stored: Splits = verdict.stored(Splits)
    if not stored.is_circular:
        stored = replace(stored, cycle=verdict.ordering)
    if stored.cycle is None or not stored.is_circular:
        return wrong_ordering or "the splits do not fit their CYCLE"
    cycle = verdict.ordering or stored.cycle
    thinned = any(not each.has(Trait.SPARES_CIRCULAR) for each in recipe.all_filters)
    if thinned or recipe.settings.hidden_splits:
        return wrong_ordering or _early_stopped_and_filtered(verdict, step, cycle)
    residual = stopping_residual(distances, stored, **step.options)
    if residual <= STOPPING_RULE:
        return wrong_ordering
    return (
        f"the weights leave a residual of {residual:.2g} where SplitsTree4 leaves at most "
        f"{STOPPING_RULE:g}; {_worst_pair(distances, stored)}; "
        + _worst_split(stored, verdict.again(step.imitating(SPLITSTREE4), cycle))
    )


def _early_stopped_and_filtered(verdict: Verdict, step: Step, cycle: Cycle) -> Fault:
    """The stopping rule needs every split, so those that a filter took must be found again."""
    distances, stored = verdict.best_distances, verdict.stored(Splits)
    refitted = any(each.has(Trait.REFITS) for each in verdict.recipe.filters)
    spread = Tolerance(0, EARLY_STOP_SPREAD * distances.matrix.max())

    def on(order: Cycle) -> Fault:
        verdict.ordering = order
        theirs = verdict.again(step.imitating(SPLITSTREE4), distances, order)
        if (fault := _after_filters(verdict, theirs, SPLITSTREE4, _CLOSE)) is None:
            return None
        exact = verdict.again(step.imitating(None), distances, order)
        if _after_filters(verdict, exact, None, _CLOSE) is None:
            return None
        if _after_filters(verdict, theirs, SPLITSTREE4, spread):
            return fault
        if step.options["variance"] == "ols" and not refitted:
            completed = _completed(distances, replace(stored, cycle=order))
            if stopping_residual(distances, completed) > 2 * STOPPING_RULE:
                return fault
        verdict.notes.append("a filter removed splits, so the weights are checked only loosely")
        return None

    return unless_one_passes(map(on, (verdict.again(verdict.ordering_step, distances), cycle)))


def _completed(distances: Distances, kept: Splits) -> Splits:
    """The kept splits, and those of their cycle that best explain what is left of the distances."""
    assert kept.cycle is not None
    rest = best_fit_on(Distances(kept.taxa, distances.matrix - induced_distances(kept)), kept.cycle)
    bits, which = np.unique(np.vstack([kept.bits, rest.bits]), axis=0, return_inverse=True)
    weights = np.bincount(which.ravel(), np.concatenate([kept.weights, rest.weights]))
    return Splits(kept.taxa, bits, weights.astype(np.float64), kept.cycle)


def _worst_pair(distances: Distances, splits: Splits) -> str:
    induced = induced_distances(splits)
    i, j = np.unravel_index(np.abs(distances.matrix - induced).argmax(), induced.shape)
    return (
        f"the worst pair is '{distances.taxa[i]}' and '{distances.taxa[j]}', "
        f"{distances.matrix[i, j]:.4g} apart in DISTANCES and {induced[i, j]:.4g} in SPLITS"
    )


def _worst_split(stored: Splits, again: Splits) -> str:
    old, new = weights_by_key(stored), weights_by_key(again)
    key = max(old | new, key=lambda key: abs(old.get(key, 0) - new.get(key, 0)))
    holder = stored if key in old else again
    return (
        f"computed again, the split of {listing(holder.members(holder.keys.index(key)), 8)} "
        f"moves most, from {old.get(key, 0):.4g} to {new.get(key, 0):.4g}"
    )
