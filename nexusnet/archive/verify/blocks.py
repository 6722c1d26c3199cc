"""The checks of distances, trees, cycles, support and networks."""

from __future__ import annotations

import numpy as np

from nexusnet.archive.diff import compare_values
from nexusnet.archive.diff.matrices import compare_distances
from nexusnet.archive.diff.result import Tolerance
from nexusnet.archive.diff.splits import SUPPORT_DIGIT, compare_support
from nexusnet.archive.verify.verdict import (
    EXACT,
    FROM_ROUNDED,
    Fault,
    Verdict,
    fault_from,
    unless_one_passes,
)
from nexusnet.messages import collected_notes
from nexusnet.methods.networks.consistency import disagreement, moved_vertices
from nexusnet.model import Bootstrap, Distances, Network, Splits, Trees
from nexusnet.pipeline.method import JoinsReplayed, Recomputed, ShowsSplits, load
from nexusnet.pipeline.recipe import BootstrapPlan
from nexusnet.pipeline.resampling import measure_support
from nexusnet.pipeline.steps import Step
from nexusnet.splitstree4 import SPLITSTREE4
from nexusnet.splitstree4.trees import tree_disagreement

# Two runs of a solver that stops early keep different light splits, so their support differs by
# chance. It may differ by this many standard deviations.
_CHANCE_DEVIATIONS = 4


def check_distances(verdict: Verdict, step: Step) -> Fault:
    assert isinstance(step.method.check, Recomputed)
    stored = verdict.stored(Distances)
    precision = EXACT.relative if step.ours else step.method.check.precision
    # One huge placeholder must not loosen the test of every other pair.
    typical = min(stored.matrix.max(), 10 * np.median(stored.matrix) or np.inf)

    def check(form: Step) -> Fault:
        again = verdict.again(form)
        close = np.isclose(stored.matrix, again.matrix, precision, precision * typical)
        if close.all():
            verdict.unrounded = again
            return None
        levelled = Distances(stored.taxa, np.where(close, stored.matrix, again.matrix))
        return fault_from(compare_distances(stored, levelled, Tolerance(0), 1))

    return verdict.by_either_form(step, check)


def check_recomputed(verdict: Verdict, step: Step) -> Fault:
    """Compare a stored tree, cycle or network with the one that the step gives."""
    stored, again = verdict.stored(step.method.output), verdict.again(step)
    tolerance = EXACT if step.ours and step.method.output is Trees else FROM_ROUNDED
    return fault_from(compare_values(stored, again, stored.taxa, tolerance, 1))


def check_joins(verdict: Verdict, step: Step, check: JoinsReplayed) -> Fault:
    distances, trees = verdict.stored(Distances), verdict.document.trees
    if trees is None or len(trees.trees) != 1:
        return "the method gives exactly one tree"
    fault = tree_disagreement(distances, trees.trees[0], load(check.clustering))
    if fault and check.splitstree4_clustering and step.method.variant:
        fault = tree_disagreement(distances, trees.trees[0], load(check.splitstree4_clustering))
        verdict.notes += [] if fault else [step.method.variant.defect]
    return fault


def check_support(verdict: Verdict) -> Fault:
    stored, splits = verdict.stored(Bootstrap), verdict.stored(Splits)
    for found in compare_support(splits, stored.splits, SUPPORT_DIGIT, 1, Bootstrap):
        return f"it disagrees with the support in SPLITS: {found}"

    def repeat(plan: BootstrapPlan, slack: float) -> Fault:
        with collected_notes():
            again = measure_support(verdict.document, splits, plan, 1)
        return fault_from(compare_support(stored.splits, again.splits, slack, 1, Bootstrap))

    plan = verdict.recipe.bootstrap
    if plan and not plan.foreign:
        return repeat(plan, SUPPORT_DIGIT)
    if not (stored.seed and stored.replicates and stored.length == stored.characters):
        verdict.notes.append("the bootstrap cannot be repeated exactly: its seed was not saved")
        return None
    slack = _CHANCE_DEVIATIONS * (0.5 / stored.replicates) ** 0.5
    plan = BootstrapPlan(stored.replicates, stored.seed)
    return unless_one_passes(repeat(plan.imitating(like), slack) for like in (SPLITSTREE4, None))


def check_drawing(verdict: Verdict, check: ShowsSplits) -> Fault:
    network, splits = verdict.stored(Network), verdict.stored(Splits)
    fault = disagreement(network, splits)
    if fault is None and check.notes_moved_vertices and moved_vertices(network, splits):
        verdict.notes.append("vertices of the NETWORK were moved after it was laid out")
    return fault
