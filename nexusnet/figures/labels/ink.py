"""Where the drawing has lines, so that labels can keep off them."""

import numpy as np
from numpy.typing import ArrayLike

from nexusnet.figures.geometry import Boxes, Points, Segments, bounds
from nexusnet.model.arrays import Bools, Floats, Ints

_MOST_CELLS_ACROSS = 2000


def marker_strokes(centres: Points, radii: ArrayLike) -> Segments:
    """A star of segments for each round marker, so that labels avoid it as they do lines."""
    arms = np.reshape(radii, (-1, 1)) * 0.8 * np.exp(1j * np.pi * np.arange(4) / 4)
    return np.stack([centres[:, None] - arms, centres[:, None] + arms], axis=-1).reshape(-1, 2)


class InkMap:
    """A bitmap of the lines drawn, so that more lines do not make a look-up slower."""

    def __init__(self, segments: Segments) -> None:
        low, high = bounds(segments)
        self.cell = max(1.0, abs(high - low) / _MOST_CELLS_ACROSS)
        self._origin = low - (3 + 3j) * self.cell
        size = (high - self._origin) / self.cell
        self._marked = marked = np.zeros((int(size.imag) + 4, int(size.real) + 4), np.bool_)
        for first in range(0, len(segments), 20_000):
            marked[self._cells(self._along(segments[first : first + 20_000]))] = True
        # Lines become three cells thick, so that the sparse probes of `under` cannot miss them.
        for view in (marked, marked.T):
            view[1:-1] |= view[:-2] | view[2:]

    def at(self, points: Points) -> Bools:
        return np.asarray(self._marked[self._cells(points)])

    def under(self, rows: Boxes) -> Floats:
        """The share of each box that is inked. All the boxes must have one size."""
        half = rows[0, 2]
        counts = np.minimum([half.real, half.imag], 75 * self.cell) // (1.4 * self.cell) + 2
        across, up = ((np.arange(count) * (2 / (count - 1)) - 1) for count in counts)
        probes = (across * half.real + up[:, None] * (1j * half.imag)).ravel()
        return np.asarray(self.at(rows[:, :1] + rows[:, 1:2] * probes).sum(axis=1) / len(probes))

    def rim(self) -> Points:
        """The first and last ink in each row. These points have the drawing's convex hull."""
        rows = np.flatnonzero(self._marked.any(axis=1))
        left = self._marked.argmax(axis=1)[rows]
        right = self._marked.shape[1] - self._marked[:, ::-1].argmax(axis=1)[rows]
        return np.asarray(self._origin + self.cell * (np.array([left, right]) + 1j * rows).ravel())

    def _along(self, segments: Segments) -> Points:
        """Points along the segments, at most one and a half cells apart."""
        starts, spans = segments[:, 0], segments[:, 1] - segments[:, 0]
        counts = (np.abs(spans) / (1.5 * self.cell)).astype(np.int64) + 2
        steps = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        return np.asarray(starts.repeat(counts) + steps * (spans / (counts - 1)).repeat(counts))

    def _cells(self, points: Points) -> tuple[Ints, Ints]:
        """The row and column of each point. Points beyond the bitmap fall on its blank border."""
        scaled = (points - self._origin) * (1 / self.cell)
        rows, columns = self._marked.shape
        return (
            scaled.imag.clip(0, rows - 1).astype(np.int64),
            scaled.real.clip(0, columns - 1).astype(np.int64),
        )
