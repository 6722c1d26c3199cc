"""The check of DISTANCES against the characters."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from nexusnet.archive.diff.matrices import compare_distances
from nexusnet.archive.diff.result import Tolerance
from nexusnet.archive.verify.verdict import (
    EXACT,
    Fault,
    UncheckableError,
    Verdict,
    attempted,
    fault_from,
)
from nexusnet.messages import collected_notes, note
from nexusnet.model import Characters, Distances, Transform, Value
from nexusnet.model.characters import FIRST_AMBIGUITY, MISSING
from nexusnet.pipeline.method import Recomputed, Trait
from nexusnet.pipeline.registry import emitting
from nexusnet.pipeline.steps import Step
from nexusnet.splitstree4 import SPLITSTREE4
from nexusnet.splitstree4.defects import DEFAULT_DISTANCE, FAR

# SplitsTree4 subtracts shares from 1, which leaves identical taxa up to this far apart.
_NOISE = 1e-14


def check_distances(verdict: Verdict, step: Step) -> Fault:
    fault = _recomputed(verdict, step)
    if fault is None or step.ours:
        return fault
    characters, stored = verdict.stored(Characters), verdict.stored(Distances)
    if verdict.writer.has_workflows:
        has_codes = (characters.states <= FIRST_AMBIGUITY).any()
        if not has_codes or _recomputed(verdict, step, _with_codes_spread(characters)):
            return fault
        verdict.notes.append(f"{verdict.writer.name} spreads each ambiguity code over its bases")
        return None
    if step.method.variant and (broken := step.method.variant.broken):
        value, defect = broken
        if (stored.matrix[~np.eye(len(stored.taxa), dtype=np.bool_)] == value).all():
            return defect
    if verdict.recipe.settings.transforms.get("chartransform") == Transform(DEFAULT_DISTANCE):
        if _is_ours_renamed(verdict):
            return None
        if _has_lost_measurements(verdict, step):
            raise UncheckableError(
                f"some characters are empty and {DEFAULT_DISTANCE} gives few of the distances, as "
                "when SplitsTree4 saves an analysis of measurements and loses their values"
            )
    return fault


def _recomputed(verdict: Verdict, step: Step, *inputs: Value) -> Fault:
    assert isinstance(step.method.check, Recomputed)
    stored, precision = verdict.stored(Distances), step.method.check.precision
    if step.ours:
        precision = Recomputed().precision if step.has(Trait.INEXACT) else EXACT.relative
    # One huge placeholder must not loosen the test of every other pair.
    apart = stored.matrix[stored.matrix > _NOISE]
    typical = float(np.median(apart)) if len(apart) else 0.0
    slack = precision * min(stored.matrix.max(), 10 * typical) + _NOISE + verdict.writer.rounding

    def check(form: Step) -> Fault:
        with collected_notes() as defects:
            again = verdict.again(form, *inputs)
        if verdict.writer.has_workflows and form.like and (again.matrix == FAR).any():
            # It fills the same gaps as SplitsTree4 does, but with a round number near the largest.
            filler = stored.matrix[again.matrix == FAR].max()
            again = replace(again, matrix=np.where(again.matrix == FAR, filler, again.matrix))
            defects = [
                text.replace(f"distance {FAR:g}", f"distance {filler:g}") for text in defects
            ]
        for text in defects:
            note(text)
        close = np.isclose(stored.matrix, again.matrix, precision, slack)
        if close.all():
            # That noise can settle a tie, and saving has kept it.
            unrounded = np.where(stored.matrix > _NOISE, again.matrix, stored.matrix.clip(0))
            verdict.unrounded = None if step.ours else Distances(stored.taxa, unrounded)
            verdict.smallest_edit = float(slack + precision * typical)
            return None
        levelled = Distances(stored.taxa, np.where(close, stored.matrix, again.matrix))
        return fault_from(compare_distances(stored, levelled, Tolerance(0), 1))

    return verdict.by_any_form(step, check)


def _is_ours_renamed(verdict: Verdict) -> bool:
    """Whether nexusnet computed the distances by a method that SplitsTree4 has no name for.

    On saving such a file, SplitsTree4 names its default method and drops what is in our comments.
    """
    characters = _with_concepts(verdict)
    for step in _nameless_steps():
        with collected_notes():
            if attempted(lambda: _recomputed(verdict, step, characters)):  # noqa: B023
                continue
        verdict.basis = verdict.basis.replace(characters, verdict.recipe.with_step(step))
        verdict.is_outdated = True
        verdict.notes.append(
            f"the DISTANCES are those of {step}; SplitsTree4 lacks that method, "
            f"and named {DEFAULT_DISTANCE} when it saved the file"
        )
        return True
    return False


def _has_lost_measurements(verdict: Verdict, step: Step) -> bool:
    """An edit changes the distances of one pair or one taxon, and a lost character nearly all."""
    characters, stored = verdict.stored(Characters), verdict.stored(Distances)
    if characters.datatype != "standard" or not (characters.states == MISSING).all(axis=0).any():
        return False
    with collected_notes():
        again = verdict.again(step.imitating(SPLITSTREE4))
    return bool((~np.isclose(stored.matrix, again.matrix)).sum() > 2 * (len(stored.taxa) - 1))


def _nameless_steps() -> Iterator[Step]:
    """The methods that SplitsTree4 lacks, with every combination of their listed choices."""
    for method in emitting(Distances):
        if method.main_input is Characters and not method.splitstree4:
            listed = {o.name: o.accepts for o in method.options if not callable(o.accepts)}
            yield Step.of(method)
            for choices in product(*listed.values()) if listed else ():
                yield Step.of(method, dict(zip(listed, choices, strict=True)))


def _with_concepts(verdict: Verdict) -> Characters:
    """The characters, with the character sets as their concepts if each is in exactly one."""
    characters, sets = verdict.document.characters, verdict.document.sets
    assert characters is not None
    named = sets.character_sets.items() if sets else ()
    pairs = sorted((column, name) for name, columns in named for column in columns)
    if [column for column, _ in pairs] != list(range(characters.count)):
        return characters
    return replace(characters, concepts=tuple(name for _, name in pairs))


def _with_codes_spread(characters: Characters) -> Characters:
    """Each column once for every way to read its ambiguity codes, with its share of the weight.

    Two cells with the same code are always read alike, as SplitsTree 5 and 6 count them.
    """
    coded = (characters.states <= FIRST_AMBIGUITY).any(axis=0)
    weights = characters.effective_weights
    columns, shares = [characters.states[:, ~coded]], [weights[~coded]]
    for column, weight in zip(characters.states.T[coded], weights[coded], strict=True):
        codes, places = np.unique(column, return_inverse=True)
        meanings = [
            characters.ambiguities[FIRST_AMBIGUITY - code] if code <= FIRST_AMBIGUITY else [code]
            for code in codes.tolist()
        ]
        readings = np.array(list(product(*meanings)), column.dtype)
        columns.append(readings[:, places].T)
        shares.append(np.full(len(readings), weight / len(readings)))
    plain = characters.take_columns(np.zeros(sum(map(len, shares)), np.int64))
    return replace(plain, states=np.hstack(columns), weights=np.concatenate(shares))
