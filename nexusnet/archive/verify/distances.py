"""The check of DISTANCES against the characters."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from nexusnet.archive.diff.matrices import compare_distances
from nexusnet.archive.diff.result import Tolerance
from nexusnet.archive.verify.verdict import EXACT, Fault, Verdict, fault_from
from nexusnet.messages import collected_notes, note
from nexusnet.model import Characters, Distances, Value
from nexusnet.model.characters import FIRST_AMBIGUITY, MISSING
from nexusnet.pipeline.method import Recomputed, Trait
from nexusnet.pipeline.steps import Step
from nexusnet.splitstree4.defects import FAR

NOISE = 1e-14
"""SplitsTree4 subtracts shares from 1, which leaves identical taxa up to this far apart."""


def check_distances(verdict: Verdict, step: Step) -> Fault:
    fault = _recomputed(verdict, step)
    if fault is None or step.ours:
        return fault
    characters, stored = verdict.stored(Characters), verdict.stored(Distances)
    if verdict.writer.has_workflows:
        for reading, habit in _workflow_readings(characters):
            if _recomputed(verdict, step, reading) is None:
                verdict.notes.append(f"{verdict.writer.name} {habit}")
                return None
    elif step.method.variant and (broken := step.method.variant.broken):
        value, defect = broken
        if (stored.matrix[~np.eye(len(stored.taxa), dtype=np.bool_)] == value).all():
            return defect
    if characters and characters.count > 1:
        shorter = characters.take_columns(np.arange(characters.count - 1))
        if _recomputed(Verdict(verdict.document, verdict.writer), step, shorter) is None:
            return (
                f"they are the distances of the first {shorter.count} characters, so the last one "
                f"was left out or was changed afterwards; {fault}"
            )
    return fault


def _workflow_readings(characters: Characters) -> Iterator[tuple[Characters, str]]:
    """The characters as SplitsTree 5 or 6 may have read them, each with the words for a note."""
    states, codes = characters.states, characters.ambiguities
    if (states <= FIRST_AMBIGUITY).any():
        yield _with_codes_spread(characters), "spreads each ambiguity code over its bases"
    if characters.datatype in ("dna", "rna") and (states == MISSING).any():
        coded = np.where(states == MISSING, FIRST_AMBIGUITY - len(codes), states)
        any_base = replace(characters, states=coded, ambiguities=(*codes, (0, 1, 2, 3)))
        yield _with_codes_spread(any_base), "reads N as any base, though it is the missing symbol"


def _recomputed(verdict: Verdict, step: Step, *inputs: Value) -> Fault:
    assert isinstance(step.method.check, Recomputed)
    stored, precision = verdict.stored(Distances), step.method.check.precision
    if step.ours:
        precision = Recomputed().precision if step.has(Trait.INEXACT) else EXACT.relative
    # One huge placeholder must not loosen the test of every other pair.
    apart = stored.matrix[stored.matrix > NOISE]
    typical = float(np.median(apart)) if len(apart) else 0.0
    slack = precision * min(stored.matrix.max(), 10 * typical) + NOISE + verdict.writer.rounding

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
            # The noise between identical taxa can settle a tie, so it is kept as it was saved.
            unrounded = np.where(stored.matrix > NOISE, again.matrix, stored.matrix.clip(0))
            verdict.unrounded = None if step.ours else Distances(stored.taxa, unrounded)
            verdict.smallest_edit = float(slack + precision * typical)
            return None
        levelled = Distances(stored.taxa, np.where(close, stored.matrix, again.matrix))
        return fault_from(compare_distances(stored, levelled, Tolerance(0), 1))

    return verdict.by_any_form(step, check)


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
