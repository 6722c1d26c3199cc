"""From characters to the pattern counts of triples and quartets."""

from math import comb

import numpy as np
from numpy.typing import NDArray

from nexusnet.errors import InputError
from nexusnet.messages import note, progress
from nexusnet.model import Characters
from nexusnet.model.arrays import Bools, Floats, Ints
from nexusnet.model.characters import FIRST_AMBIGUITY

_WORDS_AT_ONCE = 1 << 14


def signs(characters: Characters) -> Bools:
    """Where each taxon is +1 and where it is -1, as an array of 2 by taxa by columns.

    +1 is a pyrimidine in DNA or RNA, and otherwise the second of two states. A column of
    weight w is counted w times.
    """
    states = characters.states
    if characters.datatype in ("dna", "rna"):
        marks = [np.isin(states, _codes(characters, bases)) for bases in ("ctu", "ag")]
    else:
        values = characters.values
        cells = states if values is None else np.where(np.isnan(values), states, values)
        for column in np.flatnonzero(((states >= 0) & (cells != 0) & (cells != 1)).any(axis=0))[:1]:
            raise InputError(
                f"character '{characters.label(column)}' is not binary; "
                "the tree test needs 0/1 data, a cognate list or DNA"
            )
        present = int(characters.symbols[:2] != ("1", "0"))
        marks = [cells == present, cells == 1 - present]
    if (weights := characters.weights) is None:
        return np.array(marks)
    if (weights % 1).any():
        raise InputError("the tree test counts columns, so character weights must be whole numbers")
    return np.repeat(marks, weights.astype(np.int64), axis=2)


def _codes(characters: Characters, bases: str) -> list[int]:
    """The states that are one of `bases`, and the ambiguity codes that can only be."""
    plain = [state for state, symbol in enumerate(characters.symbols) if symbol.lower() in bases]
    sets = enumerate(characters.ambiguities)
    return plain + [FIRST_AMBIGUITY - i for i, states in sets if set(states) <= set(plain)]


def choose_subsets(taxa: int, size: int, most: int, seed: int) -> Ints:
    """All subsets in lexicographic order, or a uniform sample of `most` distinct ones, as rows."""
    total = comb(taxa, size)
    if total <= most:
        ranks = np.arange(total)
    else:
        note(f"testing a random {most:,} of the {total:,} subsets of {size} taxa; see --sample")
        ranks = np.sort(np.random.default_rng(abs(seed)).choice(total, most, replace=False))
    ranks, columns = total - 1 - ranks, []
    for place in range(size, 0, -1):  # the combinatorial number system
        binomials = np.array([comb(taxon, place) for taxon in range(taxa)])
        digits = np.searchsorted(binomials, ranks, side="right") - 1
        ranks -= binomials[digits]
        columns.append(taxa - 1 - digits)
    return np.column_stack(columns)


def packed(marks: Bools) -> NDArray[np.uint64]:
    """`signs` with 64 columns to a word."""
    padded = np.pad(marks, ((0, 0), (0, 0), (0, -marks.shape[2] % 64)))
    return np.ascontiguousarray(np.packbits(padded, axis=2)).view(np.uint64)


def pattern_counts(bits: NDArray[np.uint64], members: Ints) -> Floats:
    """Patterns by subsets. A column that is missing in any member of a subset is in no pattern."""
    counts = np.empty((2 ** members.shape[1], len(members)))
    step = _WORDS_AT_ONCE // (bits.shape[2] + 1) + 1
    with progress("subsets", len(members)) as advance:
        for start in range(0, len(members), step):
            first, *others = members[start : start + step].T
            patterns = bits.take(first, axis=1)
            for taxon in others:
                refined = patterns[:, None] & bits.take(taxon, axis=1)
                patterns = refined.reshape(2 * len(patterns), *patterns.shape[1:])
            counts[:, start : start + step] = np.bitwise_count(patterns).sum(2, dtype=np.uint32)
            advance(len(first))
    return counts
