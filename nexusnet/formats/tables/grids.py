"""Finding a square or triangle of numbers in the rows of a table, and the names along it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from nexusnet.formats.cells import MISSING_MARKS, Row, decimal_mark, folded, narrow, number
from nexusnet.formats.matrices import is_diagonal, mirrored
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.tables.delimited import find_separator, split_table
from nexusnet.model.arrays import Floats

_BLANKS = MISSING_MARKS | {"*", "x", "X", "\\", "/", "."}
_MANY_ROWS = 100


@dataclass
class Grid:
    """Rows seen as a matrix. `header` and `labels` are empty on a side that has no names."""

    header: list[str]
    labels: list[str]
    rows: list[Row]
    """The cells after the labels."""

    def __post_init__(self) -> None:
        corner = len(self.header) > len(self.labels) > 0
        self.header = list(filter(None, self.header[corner:]))

    @property
    def sides_overlap(self) -> bool:
        """Whether rows and columns name mostly the same things. Numbers may do so by chance."""
        shared = len(set(self.header) & set(self.labels))
        enough = shared > max(1, min(len(self.header), len(self.labels)) / 2)
        return enough and not all(map(str.isdigit, self.header))

    def numbers(self, separator: str, options: ReadOptions) -> tuple[Floats, bool] | None:
        """The square matrix and whether it was a triangle. Blanks are NaN and words infinite."""
        size = len(self.rows)
        if not size - 1 <= max(len(row.cells) for row in self.rows) <= size + 1:
            return None
        cells = () if options.nominal else (cell for row in self.rows for cell in row.cells)
        read = cache(partial(value_of, mark=decimal_mark(cells, separator, options.decimal)))
        rows = [np.array([*map(read, row.cells)], float) for row in self.rows]
        known = [row[~np.isnan(row)] for row in rows]
        counts = [len(row) for row in known]
        if min(counts) <= 1 and set(np.diff(counts)) in ({1}, {-1}):
            return mirrored(
                known, diagonal=all(counts) and self._has_diagonal(known, options)
            ), True
        if len(rows[-1]) == size - 1:
            rows[-1] = np.append(rows[-1], np.nan)  # a blank diagonal
        return (np.array(rows), False) if all(len(row) == size for row in rows) else None

    def _has_diagonal(self, triangle: list[Floats], options: ReadOptions) -> bool:
        edge = np.array([row[0 if len(triangle[0]) > 1 else -1] for row in triangle])
        across, down = list(map(folded, self.header)), list(map(folded, self.labels))
        if down and across == down:
            return True
        # Printed triangles leave out the first row and the last column, or the reverse.
        shifted = across[1:] in (down, down[:-1]) or across[:-1] in (down, down[1:])
        if down and across and shifted:
            return not edge.any()
        return is_diagonal(edge, options.similarity)


def value_of(cell: str, mark: str = ".") -> float:
    value = np.nan if narrow(cell) in _BLANKS else number(cell, mark)
    return np.inf if value is None else value


def grids(rows: list[Row], header_line: int | None) -> Iterator[Grid]:
    """Each way to take the first row and column as names. Taxa may be named by numbers."""
    guesses = [True] if _is_header(rows) else [False, True]
    for headed in guesses if header_line is None else [header_line > 0]:
        header, below = rows[0].cells if headed else [], rows[headed:]
        names = [row.cells[0] for row in below]
        if below and not _mostly_words(names):
            yield Grid(header, [], below)
        if below and all(names):
            yield Grid(header, names, [Row(line, cells[1:]) for line, cells in below])


def _is_header(rows: list[Row]) -> bool:
    """A blank corner marks a header of numbers, unless it starts a blank diagonal."""
    corner, *first = rows[0].cells
    if _mostly_words(first):
        return True
    counting = first == [str(place) for place in range(1, len(first) + 1)]
    return not corner and len(rows) > 1 and (counting or any(rows[1].cells[1:2]))


def _mostly_words(cells: list[str]) -> bool:
    return 2 * list(map(value_of, cells)).count(np.inf) > len(cells) - cells.count("")


def picked_by_name(rows: list[Row]) -> tuple[list[Row], list[str]]:
    """If the cells of one column are headings too: those names, then their columns in that order.

    Columns of remarks are left out, and their headings returned.
    """
    header, *body = rows
    width = len(header.cells)
    if not 2 < len(body) < width or any(len(row.cells) != width for row in body):
        return rows, []
    places = {heading: place for place, heading in enumerate(header.cells) if heading}
    for key in (place for place, cell in enumerate(body[0].cells) if cell in places):
        if not all(row.cells[key] in places and number(row.cells[key]) is None for row in body):
            continue
        picked = [key, *(places[row.cells[key]] for row in body)]
        extra = sorted(set(range(width)) - set(picked))
        remarks = all(number(row.cells[place]) is None for place in extra for row in body)
        if remarks and len(set(picked)) == len(picked):
            kept = [Row(line, [cells[place] for place in picked]) for line, cells in rows]
            return kept, [header.cells[place] for place in extra]
    return rows, []


def large_square(text: str) -> tuple[Grid, Floats] | None:
    """A large, clean square of numbers, read without making an object of each cell."""
    lines = text.split("\n")
    del lines[len(lines) - (not lines[-1]) :]
    separator = find_separator(text)
    width = lines[-1].count(separator) + 1
    if len(lines) < _MANY_ROWS or abs(width - len(lines)) > 1:
        return None
    try:
        header = split_table(lines[0], separator).rows[0].cells
        size = min(width, len(lines) - _mostly_words(header[1:]))
        label = re.compile(rf'(?:"[^"]*"|[^"{separator}])*+{separator}' if width > size else "")
        body = lines[-size:]
        names = [line[: found.end()] for line in body if (found := label.match(line))]
        numbers = (line[len(name) :] for line, name in zip(body, names, strict=True))
        if separator == ";" and "." not in body[-1][len(names[-1]) :]:
            numbers = (line.replace(".", "?").replace(",", ".") for line in numbers)
        if not all(len(line) > len(name) + size for line, name in zip(body, names, strict=True)):
            return None
        matrix = np.loadtxt(numbers, delimiter=separator, comments=None)
        labels = [row.cells[0] for row in split_table("\n".join(names), separator).rows]
    except (ValueError, IndexError):
        return None
    first = len(lines) - size
    grid = Grid(header if first else [], labels, [Row(first + 1 + row, []) for row in range(size)])
    named = {len(grid.header), len(labels)} <= {0, size}
    clean = named and first <= 1 and matrix.shape == (size, size) and np.isfinite(matrix).all()
    return (grid, matrix) if clean else None
