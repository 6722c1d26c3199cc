"""Splits read straight from characters that divide the taxa in two."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

import numpy as np

from nexusnet.errors import InputError
from nexusnet.messages import note
from nexusnet.methods.splits.compatibility import with_cycle
from nexusnet.methods.splits.restrict import merge_equal
from nexusnet.model import Characters, Splits
from nexusnet.model.alphabets import FIRST_AMBIGUITY, MISSING
from nexusnet.model.arrays import Bools


def binary_splits(
    characters: Characters, *, min_weight: float = 1, all_trivial: bool = True
) -> Splits:
    """One split for each way that characters divide the taxa in two, weighted by their number.

    Character weights count, and a split's label lists its characters. A character with unknown
    cells or more than two states defines no split; a note says how many there were.
    Splits lighter than `min_weight` are dropped.
    With `all_trivial`, a taxon that no character sets apart gets a split of weight 0.
    """
    usable, marked = two_states(characters)
    if not usable.all():
        reason = "have unknown cells or more than two states"
        if not marked.any():
            raise InputError(f"all characters that vary {reason}; use a distance method instead")
        note(f"{np.count_nonzero(~usable)} of {len(usable)} characters {reason}, so give no split")
    splits = column_splits(characters, marked)
    splits = splits.take(np.flatnonzero(splits.weights >= min_weight))
    return with_cycle(with_trivial(splits, 0) if all_trivial else splits)


def dna_splits(
    characters: Characters, *, min_weight: float = 1, all_trivial: bool = True, ry: bool = False
) -> Splits:
    """The `binary_splits` of DNA or RNA. With `ry`, only transversions count."""
    require_bases(characters)
    recoded = purines_and_pyrimidines(characters) if ry else characters
    return binary_splits(recoded, min_weight=min_weight, all_trivial=all_trivial)


def ry_splits(characters: Characters) -> Splits:
    """One split for each way that sites part the purines from the pyrimidines."""
    return binary_splits(purines_and_pyrimidines(characters), min_weight=0, all_trivial=False)


def purines_and_pyrimidines(characters: Characters) -> Characters:
    """Bases recoded as 1 for A, G and R, as 0 for C, T, U and Y, and otherwise as missing."""
    require_bases(characters)
    kinds = [int(symbol.lower() in "ag") for symbol in characters.symbols]
    recoded = np.full(len(kinds) + len(characters.ambiguities) + 2, MISSING, np.int16)
    recoded[: len(kinds)] = kinds
    for index, bases in enumerate(characters.ambiguities):
        if len({kinds[base] for base in bases}) == 1:
            recoded[FIRST_AMBIGUITY - index] = kinds[bases[0]]
    states = recoded[characters.states]
    return Characters(characters.taxa, states, weights=characters.weights, labels=characters.labels)


def require_bases(characters: Characters) -> None:
    if characters.datatype not in ("dna", "rna"):
        raise InputError(f"this method needs DNA or RNA, but the data are {characters.datatype}")


def two_states(characters: Characters) -> tuple[Bools, Bools]:
    """The complete characters of at most two states, and their cells with the higher state."""
    states = characters.states
    lowest, highest = states.min(axis=0), states.max(axis=0)
    usable = (lowest >= 0) & ((states == lowest) | (states == highest)).all(axis=0)
    return usable, (states > lowest) & usable


def column_splits(characters: Characters, marked: Bools) -> Splits:
    """The splits between marked cells and the others, labelled with their characters."""
    columns = np.flatnonzero(marked.any(axis=0) & ~marked.all(axis=0))
    weights = characters.effective_weights[columns]
    each = Splits.from_sides(characters.taxa, marked.T[columns], weights)
    names: dict[bytes, list[str]] = defaultdict(list)
    for key, column in zip(each.keys, columns.tolist(), strict=True):
        names[key].append(characters.label(column))
    return replace(merge_equal(each), labels=tuple(map(",".join, names.values())))


def with_trivial(splits: Splits, weight: float) -> Splits:
    """The splits, and one of this weight for each taxon that has none of its own."""
    size, present = len(splits.taxa), set(splits.keys)
    alone = np.eye(size, dtype=np.bool_)[: size if size > 2 else size - 1]
    trivial = Splits.from_sides(splits.taxa, alone, np.zeros(len(alone)))
    added = trivial.bits[np.array([key not in present for key in trivial.keys], np.bool_)]
    return Splits(
        splits.taxa,
        np.concatenate([splits.bits, added]),
        np.pad(splits.weights, (0, len(added)), constant_values=weight),
        labels=None if splits.labels is None else splits.labels + ("",) * len(added),
    )
