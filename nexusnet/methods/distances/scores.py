"""Sums of scores that are looked up, character by character, in a table of states by states."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from nexusnet.messages import progress
from nexusnet.methods.distances.overlaps import Overlaps, packed
from nexusnet.methods.distances.pairs import Measure, pair_count
from nexusnet.methods.distances.replicates import shared_by_replicates
from nexusnet.model import Characters
from nexusnet.model.arrays import Floats, Ints
from nexusnet.runtime import jit
from nexusnet.runtime.jit import kernel, lanes

Score = Callable[[Characters, int, Ints], Floats]
"""The scores, kinds by states by states, of the given states of one character."""

# One pass of `lanes` takes numpy as long as this many interpreted steps.
_STEPS_PER_LANE = 15


def looked_up(characters: Characters, columns: Ints, score: Score, kinds: int = 1) -> Measure:
    """For each kind of score, its weighted sum over those columns that are known in both taxa."""
    size, weights = len(characters.taxa), characters.effective_weights
    sums = np.zeros((kinds, pair_count(range(size), size)))
    steps = kinds * size * (_STEPS_PER_LANE + size / 50)
    jit.expect(steps * len(columns))
    with progress("characters", len(columns)) as advance:
        for column in columns.tolist():
            if weights[column] and characters.states[:, column].max() >= 0:
                _add.sized(steps)(*_table(characters, column, score), weights[column], sums)
            advance(1)
    return lambda rows: sums[:, pair_count(range(rows.start), size) :][:, : pair_count(rows, size)]


def compared(characters: Characters) -> Measure:
    """The weight of the columns that are known in both taxa."""
    known = Overlaps(_known(characters), [(0, 0)], characters.weights)
    return lambda rows: known(rows)[0]


@shared_by_replicates
def _known(characters: Characters) -> NDArray[np.uint64]:
    return packed([characters.states >= 0])


@shared_by_replicates
def _table(characters: Characters, column: int, score: Score) -> tuple[Floats, NDArray[np.uint16]]:
    """The scores of the cells that occur in a column, and the row that each taxon has in them."""
    states, places = np.unique(characters.states[:, column], return_inverse=True)
    unknown = states < 0
    # Any known state stands in for the unknown ones, whose scores are then cleared.
    table = score(characters, column, np.where(unknown, states[-1], states).astype(np.int64))
    table[:, unknown] = table[:, :, unknown] = 0
    return table, places.astype(np.uint16)


@kernel
def _add(table: Floats, places: NDArray[np.uint16], weight: float, sums: Floats) -> None:
    for kind in range(len(table)):
        first = 0
        for i in range(len(places) - 1):
            scores, others, out = table[kind, places[i]], places[i + 1 :], sums[kind, first:]
            for j in lanes(0, len(others)):
                out[j] += weight * scores[others[j]]
            first += len(others)
