"""Reading the note that has the fields of Characters which a CHARACTERS block cannot hold."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, get_args

import numpy as np

from nexusnet.errors import InputError
from nexusnet.model import Characters
from nexusnet.model.characters import MISSING, NAMED_DATATYPES, Kind, ranks
from nexusnet.nexus.notes import EXTRAS, expect, expect_all
from nexusnet.nexus.syntax.outline import Block

_MISFIT = "the [nexusnet characters ...] comment does not fit the matrix; correct or delete it"


def _from_runs(runs: object, count: int) -> tuple[str, ...]:
    pairs = [(expect(run[0], str), expect(run[-1], int)) for run in expect_all(runs, list) if run]
    if sum(abs(length) for _, length in pairs) != count:
        raise InputError(_MISFIT)
    return tuple(text for text, length in pairs for _ in range(length))


def with_extras(block: Block, characters: Characters) -> Characters:
    extras = block.notes.get(EXTRAS, {})
    fields: dict[str, Any] = {
        key: expect_all(extras[key], str) for key in ("symbols", "labels") if key in extras
    }
    for key in ("kinds", "concepts"):
        if key in extras:
            fields[key] = _from_runs(extras[key], characters.count)
    if not set(fields.get("kinds", ())) <= set(get_args(Kind)):
        raise InputError(_MISFIT)
    if "state_labels" in extras:
        columns = expect_all(extras["state_labels"], list)
        fields["state_labels"] = tuple(expect_all(names, str) for names in columns)
    if "datatype" in extras:
        if extras["datatype"] not in NAMED_DATATYPES:
            raise InputError(_MISFIT)
        fields["datatype"] = extras["datatype"]
    if "totals" in extras:
        fields["totals"] = np.array(expect_all(extras["totals"], float))
    if "continuous" in extras:
        if "numeric" not in fields.get("kinds", ()):
            raise InputError(_MISFIT)
        fields["datatype"] = "continuous"
    if "numeric" in fields.get("kinds", ()):
        numeric = np.equal(fields["kinds"], "numeric")
        values, states = np.full(characters.states.shape, np.nan), characters.states.copy()
        try:
            stated = np.array(extras["values"], np.float64).reshape(numeric.sum(), len(states))
        except (KeyError, TypeError, ValueError, OverflowError):
            raise InputError(_MISFIT) from None
        values[:, numeric] = np.where(np.isfinite(stated), stated, np.nan).T
        visible = states[:, numeric]
        states[:, numeric] = np.where(visible == MISSING, ranks(values[:, numeric]), visible)
        fields |= {"values": values, "states": states}
    return replace(characters, **fields) if fields else characters
