"""What all haplotype networks share: the distinct sequences, and the links between them."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from nexusnet.errors import InputError
from nexusnet.messages import note
from nexusnet.model import Characters
from nexusnet.model.arrays import Bools, Floats, Ints

Types = NDArray[np.int16]
"""One row of states for each sequence type."""

MAX_TYPES = 3_000
ADVICE = "the method suits few, closely related sequences, so use neighbor-net, or a lower epsilon"
ROUNDING = 1e-9


def check_size(types: int) -> None:
    if types > MAX_TYPES:
        raise InputError(f"the network would need more than {MAX_TYPES:,} types; {ADVICE}")


def sampled_types(characters: Characters) -> tuple[Types, Floats, Ints]:
    """The distinct rows on the columns that vary, those columns' weights, and each taxon's row."""
    states = characters.states
    weights = characters.effective_weights
    varying = ((states >= 0) & (states < states.max(axis=0))).any(axis=0) & (weights > 0)
    types, taxon_types = distinct_rows(_completed(states[:, varying], weights[varying]))
    return types, weights[varying], taxon_types


def distinct_rows(states: Types) -> tuple[Types, Ints]:
    """The distinct rows in the order of their first taxa, and the number of each taxon's row."""
    numbers: dict[bytes, int] = {}
    taxon_types = np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in states])
    check_size(len(numbers))
    return states[np.unique(taxon_types, return_index=True)[1]], taxon_types


def _completed(states: Types, weights: Floats) -> Types:
    """The states, with each unknown one taken from the nearest taxon that has it."""
    known, completed = states >= 0, states.copy()
    if not len(incomplete := np.flatnonzero(~known.all(axis=1))):
        return completed
    shared = (known[incomplete] * weights) @ known.T
    # The added difference keeps a fragment that overlaps little from seeming identical.
    apart = (shared - _matches(states[incomplete], states, weights) + 1) / (shared + 1)
    for taxon, nearest in zip(incomplete, np.argsort(apart, kind="stable"), strict=True):
        columns = np.flatnonzero(~known[taxon])
        donors = nearest[known[:, columns][nearest].argmax(axis=0)]
        completed[taxon, columns] = states[donors, columns]
    unknown = np.count_nonzero(~known)
    note(f"{unknown:,} missing, gap or ambiguous cells took the state of the nearest taxon")
    return completed


def _matches(rows: Types, others: Types, weights: Floats) -> Floats:
    """The weight of the columns in which each row has the same known state as each other row."""
    matches = np.zeros((len(rows), len(others)))
    for state in np.unique(rows[rows >= 0]):
        holders = rows == state
        used = holders.any(axis=0)  # allele profiles have many states, each in a few columns
        matches += (holders[:, used] * weights[used]) @ (others[:, used] == state).T
    return matches


def differences(rows: Types, others: Types, weights: Floats) -> Floats:
    """The weight of the columns in which each row differs from each of the `others`."""
    apart: Floats = weights.sum() - _matches(rows, others, weights)
    return np.where(apart > ROUNDING * weights.sum(), apart, 0)


def spanning_tree(matrix: Floats) -> tuple[Ints, Ints]:
    """Prim's algorithm: the types in the order in which they join, and the type that each joins.

    Of equally short links, the one to the type with the lowest number is taken.
    """
    order, anchors = np.zeros((2, len(matrix)), np.int64)
    gaps, outside = np.full(len(matrix), np.inf), np.ones(len(matrix), np.bool_)
    for place in range(1, len(matrix)):
        last = order[place - 1]
        outside[last], gaps[last], row = False, np.inf, matrix[last]
        closer = outside & ((row < gaps) | (row == gaps) & (last < anchors))
        gaps[closer], anchors[closer] = row[closer], last
        order[place] = gaps.argmin()
    return order, anchors[order]


def bottlenecks(matrix: Floats) -> Floats:
    """For each two types, the longest step on the path between them whose longest step is least."""
    order, anchors = spanning_tree(matrix)
    # It is the longest link that Prim's algorithm added after the one type, up to the other.
    longest = np.triu(np.broadcast_to(matrix[order, anchors], matrix.shape), 1)
    np.maximum.accumulate(longest, axis=1, out=longest)
    places = order.argsort()
    return np.asarray((longest + longest.T)[places][:, places])


def links(matrix: Floats, epsilon: float) -> Bools:
    """The pairs that are at most `epsilon` further apart than their bottleneck."""
    if not epsilon >= 0:
        raise InputError(f"epsilon is {epsilon:g}; it must be 0 or more")
    linked: Bools = matrix <= (bottlenecks(matrix) + epsilon) * (1 + ROUNDING)
    np.fill_diagonal(linked, False)
    return linked
