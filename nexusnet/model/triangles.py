"""The shapes in which files give a symmetric matrix, and the square that each stands for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from nexusnet.model.arrays import Floats


class Shape(NamedTuple):
    """Which cells a file gives. There is one row for each taxon, even if that row is empty."""

    triangle: str
    """'both', 'lower' or 'upper'."""
    diagonal: bool

    def lengths(self, size: int) -> list[int]:
        """The number of values in each row."""
        rows = range(size)
        others = {"both": [size - 1] * size, "lower": rows, "upper": rows[::-1]}[self.triangle]
        return [count + self.diagonal for count in others]

    def misfits(self, lengths: Sequence[int]) -> list[int]:
        """The rows that do not have the length that this shape gives them."""
        expected = self.lengths(len(lengths))
        return [row for row, length in enumerate(lengths) if length != expected[row]]

    def square(self, rows: Sequence[Floats], blank: float = 0.0) -> Floats:
        """The whole matrix, from rows that fit. A diagonal that is not given holds `blank`."""
        if self.triangle == "both":
            completed = (np.insert(values, row, blank) for row, values in enumerate(rows))
            return np.array(rows if self.diagonal else list(completed), np.float64)
        size = len(rows)
        matrix = np.full((size, size), blank, np.float64)
        for row, values in enumerate(rows):
            start = 0 if self.triangle == "lower" else size - len(values)
            columns = slice(start, start + len(values))
            matrix[row, columns] = matrix[columns, row] = values
        return matrix


SHAPES = tuple(
    Shape(triangle, diagonal)
    for diagonal in (True, False)
    for triangle in ("both", "lower", "upper")
)


def nearest_shape(lengths: Sequence[int], shapes: Iterable[Shape] = SHAPES) -> Shape:
    """The first shape that fits these row lengths. If none does, the one with fewest misfits."""
    return min(shapes, key=lambda shape: len(shape.misfits(lengths)))
