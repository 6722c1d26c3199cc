"""The ways in which a table can be taken as a square or triangle of numbers, and its names."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from nexusnet.formats.cells import Row, decimal_mark, folded, number
from nexusnet.formats.matrices import has_diagonal, value_of
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.tables import layout
from nexusnet.formats.tables.layout import InputTable
from nexusnet.model.arrays import Floats
from nexusnet.model.triangles import Shape


class Grid(NamedTuple):
    """One way to read the rows. `header` or `labels` is empty if that side has no names."""

    header: list[str]
    labels: list[str]
    rows: list[Row]
    """The cells after the labels."""
    matrix: Floats | None = None
    """The square, in which a blank is NaN and a word infinite. None if the rows make none."""
    shape: Shape = Shape("both", True)

    @property
    def named_alike(self) -> bool:
        """Whether all the names along the shorter side, or all but one, are on the other too."""
        shared = sum(map(is_word, {*self.header} & {*self.labels}))
        return shared >= max(2, min(len(self.header), len(self.labels)) - 1)


def is_word(cell: str) -> bool:
    return value_of(cell) == np.inf


def with_names_in_front(table: InputTable) -> tuple[InputTable, list[str]]:
    """The table with its names in the first column, and the headings of columns of remarks."""
    if moved := _names_from_diagonal([*table.above[-1:], *table.rows]):
        return table._replace(above=table.above[:-1], rows=moved), []
    rows, remarks = _named_columns_only(_unnumbered(layout.without_empty_columns(table.rows)))
    return table._replace(rows=rows), remarks


def _names_from_diagonal(rows: list[Row]) -> list[Row] | None:
    """If each row of a lower triangle ends in its name, the rows with that name first."""
    filled = [Row(line, list(filter(None, cells))) for line, cells in rows]
    if len(filled) > 2 and all(
        len(cells) == place and [*map(is_word, cells)] == [False] * (place - 1) + [True]
        for place, (_, cells) in enumerate(filled, 1)
    ):
        return [Row(line, [cells[-1], *cells[:-1]]) for line, cells in filled]
    return None


def _unnumbered(rows: list[Row]) -> list[Row]:
    """PAUP* and MEGA put a column of numbers before the names, and head the columns with them."""
    header, *body = rows
    numbers = [str(place) for place in range(1, len(rows))]
    down = [row.cells[0].removesuffix(".") for row in body]
    if len(body) > 2 and down == numbers and header.cells[2:] in (numbers, numbers[:-1]):
        return [Row(line, cells[1:]) for line, cells in rows]
    return rows


def _named_columns_only(rows: list[Row]) -> tuple[list[Row], list[str]]:
    """If some column lists the headings of others, it comes first and they follow in its order.

    The remaining columns must hold no numbers. They are left out, and their headings returned.
    """
    header, *body = rows
    places = {folded(heading): place for place, heading in enumerate(header.cells) if heading}
    if not 1 < len(body) <= len(places) or {len(row.cells) for row in body} != {len(header.cells)}:
        return rows, []
    for key, corner in enumerate(header.cells):
        name = body[0].cells[key]
        if folded(name) not in places or number(name if key else corner) is not None:
            continue
        picked = [key, *(places.get(folded(row.cells[key]), key) for row in body)]
        extra = sorted({*range(len(header.cells))} - {*picked})
        are_remarks = all(number(row.cells[place]) is None for place in extra for row in body)
        if are_remarks and len({*picked}) == len(picked):
            return layout.with_columns(rows, picked), [header.cells[place] for place in extra]
    return rows, []


def possible_grids(table: InputTable) -> Iterator[Grid]:
    """Each way to take the first row and the first column as names."""
    rows, options = table.rows, table.options
    if options.skip_columns:
        skipped = {p for name in options.skip_columns for p in layout.named(rows[0].cells, name)}
        if len(skipped) < len(options.skip_columns):
            return
        rows = layout.with_columns(rows, sorted({*range(len(rows[0].cells))} - skipped))
    for headed, labelled in product((False, True), repeat=2):
        below = [row for row in rows[headed:] if row.cells]
        labels = [row.cells[0] for row in below] if labelled else []
        top = rows[0].cells
        has_corner = labelled and headed and (not is_word(top[0]) or len(top) > len(below))
        header = list(filter(None, top[has_corner:])) if headed else []
        if options.header_line is None:
            top_fits = _are_names(header) if headed else not any(map(is_word, top[1:]))
        else:
            top_fits = headed == (options.header_line > 0)
        if options.name_columns:
            side_fits = labelled == (options.name_columns != ("0",))
        elif labelled:
            side_fits = _are_names(labels)
        else:
            side_fits = not any(is_word(row.cells[0]) for row in below)
        if top_fits and side_fits and below and not (has_corner and number(top[0]) is not None):
            body = [Row(line, cells[labelled:]) for line, cells in below]
            yield _with_matrix(Grid(header, labels, body), table)


def _are_names(cells: list[str]) -> bool:
    """Numbers can be names only if they are whole, and each occurs once."""
    numbered = all(map(str.isdigit, cells)) and len({*cells}) == len(cells)
    return bool(cells) and (numbered or any(map(is_word, cells)))


def _with_matrix(grid: Grid, table: InputTable) -> Grid:
    """The grid with its numbers, if they make a square or a triangle that fits its header."""
    size, options = len(grid.rows), table.options
    if not size - 1 <= max(len(row.cells) for row in grid.rows) <= size + 1:
        return grid
    cells = () if options.nominal else (cell for row in grid.rows for cell in row.cells)
    read = cache(partial(value_of, mark=decimal_mark(cells, table.separator, options.decimal)))
    rows = [np.array([*map(read, row.cells)], float) for row in grid.rows]
    known = [row[~np.isnan(row)] for row in rows]
    counts = [len(row) for row in known]
    if min(counts) <= 1 and set(np.diff(counts)) in ({1}, {-1}):
        lower = counts[0] < counts[-1]
        end = -1 if lower else 0
        diagonal = all(counts) and _ends_in_diagonal(grid, [row[end] for row in known], options)
        if all(counts) and not diagonal:  # the row that would hold no number was left out
            known.insert(0 if lower else size, np.empty(0))
        shape = Shape("lower" if lower else "upper", diagonal)
        grid = grid._replace(matrix=shape.square(known, np.nan), shape=shape)
    else:
        if len(rows[-1]) == size - 1:
            rows[-1] = np.append(rows[-1], np.nan)  # the end of a blank diagonal
        if any(len(row) != size for row in rows):
            return grid
        grid = grid._replace(matrix=np.array(rows))
    size = len(known)
    fits = not grid.header or size - (not grid.shape.diagonal) <= len(grid.header) <= size
    return grid if fits else grid._replace(matrix=None)


def _ends_in_diagonal(grid: Grid, edge: list[float], options: ReadOptions) -> bool:
    """Whether the numbers along the slanting `edge` of a triangle are its diagonal.

    A printed triangle without a diagonal leaves out the first row and the last column, or the
    reverse, so its names are shifted by one.
    """
    across, down = list(map(folded, grid.header)), list(map(folded, grid.labels))
    shifted = down and across and (across[1:] == down[:-1] or across[:-1] == down[1:])
    if shifted or len(across) > len(edge):
        return False
    return bool(across) or has_diagonal(np.diag(edge), options.similarity)


def could_be_codes(matrix: Floats) -> bool:
    """Whether all the numbers are single digits, as the states of characters often are."""
    return bool(np.isin(matrix[np.isfinite(matrix)], range(10)).all())
