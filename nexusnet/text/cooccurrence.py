"""Counting the windows of a text that hold two words."""

from typing import NamedTuple

import numpy as np

from nexusnet.model.arrays import Bools, Floats, Ints

# This many occurrences are handled at once, which is few enough to stay in the processor's cache.
_BLOCK = 1 << 15


class Cooccurrence(NamedTuple):
    both: Ints
    """For each pair of words, how many windows hold both. The diagonal is for single words."""
    windows: int


class Contingency:
    """The two-by-two table of every pair of words, in the notation of Evert (2005).

    Of n windows, o11 hold both words, o12 only the first, o21 only the second and o22 neither.
    r and c are the sums of rows and columns, and e11 is the o11 expected of independent words.
    """

    def __init__(self, counts: Cooccurrence) -> None:
        self.n = float(counts.windows)
        self.o11 = counts.both.astype(np.float64)
        self.r1, self.c1 = np.meshgrid(self.o11.diagonal(), self.o11.diagonal(), indexing="ij")
        self.r2, self.c2 = self.n - self.r1, self.n - self.c1
        self.o12, self.o21 = self.r1 - self.o11, self.c1 - self.o11
        self.o22 = self.r2 - self.o21
        self.e11 = self.r1 * self.c1 / self.n
        self.cross = self.o11 * self.o22 - self.o12 * self.o21
        self.rarer, self.commoner = np.minimum(self.r1, self.c1), np.maximum(self.r1, self.c1)
        self.log_n = float(np.log(self.n))
        self.floored = np.zeros(self.o11.shape, np.bool_)
        """The pairs for which a tiny number stood in for 0, in a division or a logarithm."""

    def _at_least(self, values: Floats, floor: float) -> Floats:
        self.floored |= values < floor
        return np.maximum(values, floor)

    def over(self, numerator: Floats, denominator: Floats, floor: float = 1e-11) -> Floats:
        return numerator / self._at_least(denominator, floor)

    def log(self, values: Floats, floor: float = 1e-11) -> Floats:
        return np.log(self._at_least(values, floor))

    def less_ratio(self, top: float, numerator: Floats, denominator: Floats) -> Floats:
        """`top` minus the ratio, or 0 where the ratio is undefined."""
        return np.where(denominator > 0, top - self.over(numerator, denominator), 0)

    def information(self, observed: Floats, row: Floats, column: Floats) -> Floats:
        """O ln(O/E), which tends to 0 with O."""
        ratio = np.maximum(observed, 1) * self.n / np.maximum(row * column, 1)
        return observed * np.log(ratio)


def sliding_windows(sequence: Ints, words: int, *, width: int, step: int = 1) -> Cooccurrence:
    """Count in windows that slide over `sequence`: word numbers, with -1 for any other token.

    Window e = 0, step, 2 step, ... < L + width covers positions e - width + 1 to e, so windows
    overhang both ends of the L tokens (Gambette and Veronis 2010). Time is O(L min(width, words)).
    """
    positions = np.flatnonzero(sequence >= 0)
    first, stop = -(-positions // step), -(-(positions + width) // step)
    windows = -(-(len(sequence) + width) // step)
    return Cooccurrence(_overlaps(sequence[positions], first, stop, words), windows)


def separated_windows(sequence: Ints, words: int, separators: Bools) -> Cooccurrence:
    """Count in the disjoint, non-empty stretches between the tokens marked in `separators`."""
    opens_window = ~separators & np.r_[True, separators[:-1]]
    positions = np.flatnonzero(sequence >= 0)
    first = np.cumsum(opens_window)[positions]
    both = _overlaps(sequence[positions], first, first + 1, words)
    return Cooccurrence(both, int(opens_window.sum()))


def _overlaps(word: Ints, first: Ints, stop: Ints, words: int) -> Ints:
    """Count the windows that each pair shares. Occurrence i is in windows first[i] to stop[i] - 1.

    Each range is cut short where the same word's next range starts, so that a window counts once.
    Then each occurrence is paired with those after it, for as long as their ranges overlap.
    """
    # A stable sort of 16-bit numbers is a radix sort, which takes linear time.
    by_word = np.argsort(word.astype(np.int16), kind="stable")
    repeats = word[by_word[:-1]] == word[by_word[1:]]
    earlier, later = by_word[:-1][repeats], by_word[1:][repeats]
    stop[earlier] = np.minimum(stop[earlier], first[later])
    kept = stop > first
    word, first, stop = word[kept], first[kept], stop[kept]

    shared = np.zeros(words * words, np.int64)
    first_or_end = np.append(first, np.iinfo(np.int64).max)
    for start in range(0, len(word), _BLOCK):
        one = other = np.arange(start, min(start + _BLOCK, len(word)))
        while len(one):
            overlap = np.minimum(stop[one], stop[other]) - first[other]
            np.add.at(shared, word[one] * words + word[other], overlap)
            reaches_next = first_or_end[other + 1] < stop[one]
            one, other = one[reaches_next], other[reaches_next] + 1
    ordered = shared.reshape(words, words)
    return np.asarray(ordered + ordered.T - np.diag(ordered.diagonal()))


def nearby_pairs(sequence: Ints, words: int, *, gap: int) -> Ints:
    """For each pair of different words, how often they fall within a span of `gap` tokens."""
    pairs = np.zeros((words, words), np.int64)
    for offset in range(1, min(gap, len(sequence))):
        one, other = sequence[:-offset], sequence[offset:]
        linked = (one >= 0) & (other >= 0) & (one != other)
        np.add.at(pairs, (one[linked], other[linked]), 1)
    return pairs + pairs.T
