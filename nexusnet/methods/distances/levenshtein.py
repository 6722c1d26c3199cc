"""The edit distance between the forms that places or languages have for the same items."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, count
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from nexusnet.errors import InputError, check_choice
from nexusnet.methods.distances.pairs import pairwise
from nexusnet.methods.distances.scores import compared, looked_up
from nexusnet.methods.distances.segments import segments, sound_of
from nexusnet.model import Characters, Distances
from nexusnet.model.arrays import Floats, Ints
from nexusnet.runtime.jit import kernel, lanes

Answers = Literal["mean", "closest"]
Shorts = NDArray[np.int16]

_LONGEST = 1000


def levenshtein(
    characters: Characters, *, answers: Answers = "mean", vowels_apart: bool = False
) -> Distances:
    """The edits over the longer form's length, averaged over the items that both taxa have.

    Where cells hold several answers, each is matched with the closest one in the other cell;
    "mean" averages these distances, and "closest" takes the least. With `vowels_apart`, a vowel
    cannot replace a consonant, so that takes two edits. Time O(taxa² x items).
    """
    check_choice("rule for answers", answers, get_args(Answers))
    if characters.concepts or not characters.state_labels or characters.values is not None:
        raise InputError(
            "levenshtein needs the forms themselves, such as a table of transcriptions; for "
            "cognate classes use the method cognates, and for sequences uncorrected-p"
        )
    items = np.arange(characters.count)
    sums, weights = (
        looked_up(characters, items, _Edits(answers, vowels_apart)),
        compared(characters),
    )
    return pairwise(characters, lambda rows: sums(rows)[0] / weights(rows), width=4)


@dataclass(frozen=True)
class _Edits:
    """A `Score`: the distances between the cells of one item."""

    answers: Answers
    vowels_apart: bool

    def __call__(self, characters: Characters, item: int, states: Ints) -> Floats:
        listed = characters.answers(item)
        cells = list(map(listed.__getitem__, states.tolist()))
        if max(map(len, cells)) > 1:
            cells = [list(dict.fromkeys(cell)) for cell in cells]
        forms = list(chain.from_iterable(cells))
        table = self._between(*_spelled(forms, characters.datatype == "segments"))
        if len(forms) > len(cells):
            table = self._matched(table, np.array(list(map(len, cells))))
        return table[None]

    def _between(self, forms: list[str], sounds: list[str]) -> Floats:
        from rapidfuzz.distance import Levenshtein
        from rapidfuzz.process import cdist

        lengths = np.fromiter(map(len, forms), np.int64, len(forms))
        if lengths.max() > _LONGEST:
            raise InputError(f"a form has {lengths.max():,} segments; the limit is {_LONGEST:,}")
        if self.vowels_apart:
            edits = _edits_apart(forms, sounds, lengths)
        else:
            edits = cdist(forms, forms, scorer=Levenshtein.distance, dtype=np.int16)
        longer = np.maximum(lengths, 1).astype(np.int16)
        return np.divide(edits, np.maximum(longer[:, None], longer), dtype=np.float64)

    def _matched(self, table: Floats, counts: Ints) -> Floats:
        starts = np.cumsum(counts) - counts
        nearest = np.minimum.reduceat(table, starts)
        if self.answers == "closest":
            return np.minimum.reduceat(nearest, starts, axis=1)
        one_way = np.add.reduceat(nearest, starts, axis=1)
        mean: Floats = (one_way + one_way.T) / np.add.outer(counts, counts)
        return mean


def _spelled(forms: list[str], already_cut: bool) -> tuple[list[str], list[str]]:
    """The forms with one code point for each segment, and the segment that each stands for."""
    if already_cut:
        cut = (unicodedata.normalize("NFD", form).split() for form in forms)
        found = [sound for form in cut for sound in (*form, "\n")][:-1]
    else:
        found = segments("\n".join([form.replace("\n", " ") for form in forms]))
    codes = defaultdict(map(chr, count(1)).__next__, {"\n": "\0"})
    return "".join(map(codes.__getitem__, found)).split("\0"), list(codes)


def _edits_apart(forms: list[str], sounds: list[str], lengths: Ints) -> Shorts:
    codes = np.array(forms)[:, None].view(np.int32).T.astype(np.int16, order="C")
    kinds = np.array(list(map(sound_of, sounds)), np.int16)[codes]
    edits = np.zeros((len(forms), len(forms)), np.int16)
    costs = np.zeros((2, len(codes) + 1, len(forms)), np.int16)
    _align.sized(50 * len(codes) * lengths.sum())(codes, kinds, lengths, costs, edits)
    return edits + edits.T


@kernel
def _align(codes: Shorts, kinds: Shorts, lengths: Ints, costs: Shorts, edits: Shorts) -> None:
    """Align each form with all earlier ones at once. `codes` and `kinds` are positions by forms."""
    for i in range(len(lengths)):
        for b in range(len(codes) + 1):
            costs[0, b] = b
        for a in range(lengths[i]):
            above, row, code = costs[a % 2], costs[1 - a % 2], codes[a, i]
            opposite = np.int16(-kinds[a, i] if kinds[a, i] else 2)
            row[0] = a + 1
            for b in range(len(codes)):
                diagonal, up, left, out = above[b], above[b + 1], row[b], row[b + 1]
                other_codes, other_kinds = codes[b], kinds[b]
                for j in lanes(0, i):
                    # The casts keep the numbers short, so that many fit in one instruction.
                    cost = np.int16(other_codes[j] != code) + np.int16(other_kinds[j] == opposite)
                    gap = np.int16(np.minimum(up[j], left[j]) + 1)
                    out[j] = np.minimum(np.int16(diagonal[j] + cost), gap)
        for earlier in range(i):
            edits[i, earlier] = costs[lengths[i] % 2, lengths[earlier], earlier]
