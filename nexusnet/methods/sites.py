"""Which characters take part in an analysis."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from nexusnet.errors import InputError
from nexusnet.model import Characters, SiteExclusion
from nexusnet.model.arrays import Bools, Ints
from nexusnet.model.characters import GAP


def included_sites(
    characters: Characters,
    exclusion: SiteExclusion,
    hidden: Sequence[int] = (),
    only: Sequence[int] | None = None,
) -> Ints:
    """The columns, from 0, that are among `only`, not `hidden`, and hit by no exclusion.

    A constant site shows at most one state, and an uninformative one fewer than two states that
    each occur twice. Gaps, missing cells and ambiguity codes are not states, and ambiguity codes
    count as missing.
    """
    return remaining(~excluded_sites(characters, exclusion, hidden, only))


def excluded_sites(
    characters: Characters,
    exclusion: SiteExclusion,
    hidden: Sequence[int],
    only: Sequence[int] | None,
) -> Bools:
    """Marks for the columns that `included_sites` leaves out."""
    states = characters.states
    excluded = marked(characters, hidden) | at_codon_positions(characters, exclusion.codons)
    if only is not None:
        excluded |= ~marked(characters, only)
    if exclusion.gaps:
        excluded |= (states == GAP).any(axis=0)
    if exclusion.missing is not None:
        excluded |= unknown_cells(characters).sum(axis=0) / len(states) > exclusion.missing
    if exclusion.constant or exclusion.uninformative:
        shown, repeated = count_states(states)
        excluded |= (repeated if exclusion.uninformative else shown) < 2
    return excluded


def remaining(included: Bools) -> Ints:
    if not included.any():
        raise InputError(f"all {len(included)} characters are excluded; exclude fewer")
    return np.flatnonzero(included)


def marked(characters: Characters, columns: Sequence[int]) -> Bools:
    indices = np.array(columns, np.int64)
    for column in indices[(indices < 0) | (indices >= characters.count)][:1]:
        raise InputError(
            f"there is no character {column + 1}; they are numbered 1 to {characters.count}"
        )
    marks = np.zeros(characters.count, np.bool_)
    marks[indices] = True
    return marks


def at_codon_positions(characters: Characters, positions: Sequence[int]) -> Bools:
    marks = np.zeros(characters.count, np.bool_)
    for position in positions:
        if position not in (1, 2, 3):
            raise InputError(f"there is no codon position {position}; use 1, 2 or 3")
        marks[position - 1 :: 3] = True
    return marks


def unknown_cells(characters: Characters) -> Bools:
    """Missing cells and ambiguity codes."""
    return (characters.states < 0) & (characters.states != GAP)


def count_states(states: np.typing.NDArray[np.int16]) -> tuple[Ints, Ints]:
    """For each column, how many states occur, and how many occur twice. Negatives are skipped."""
    ascending = np.sort(states, axis=0)
    first = ascending >= 0
    first[1:] &= ascending[1:] != ascending[:-1]
    return first.sum(axis=0), (first[:-1] & ~first[1:]).sum(axis=0)
