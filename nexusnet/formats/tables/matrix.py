"""Squares and triangles of distances or similarities, with or without names along their sides."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from nexusnet.errors import InputError, listing
from nexusnet.formats.cells import Row, decimal_mark, folded, number
from nexusnet.formats.matrices import has_diagonal, is_symmetric, to_distances, value_of
from nexusnet.formats.names import distinct_taxa
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.tables import layout
from nexusnet.formats.tables.delimited import find_separator, split_table
from nexusnet.formats.tables.layout import InputTable
from nexusnet.model import Distances, Taxa
from nexusnet.model.arrays import Floats
from nexusnet.model.triangles import Shape

_OR_CHARACTERS = " (if this is a table of characters, use --read-as characters)"


class _Grid(NamedTuple):
    """One way to see the rows. `header` or `labels` is empty if that side has no names."""

    header: list[str]
    labels: list[str]
    rows: list[Row]
    """The cells after the labels."""
    matrix: Floats | None = None
    """The square, in which a blank is NaN and a word infinite. None if the rows make none."""
    shape: Shape = Shape("both", True)

    @property
    def named_alike(self) -> bool:
        """Whether the words along the shorter side, but for one at most, are on the other too."""
        shared = sum(map(_is_word, {*self.header} & {*self.labels}))
        return shared >= max(2, min(len(self.header), len(self.labels)) - 1)


def read_matrix(table: InputTable) -> Distances | None:
    """The distances in a table, or None if it holds something else."""
    options = table.options
    declared = options.read_as == "distances" or options.similarity is not None
    if len(table.rows) > 2 * max(len(row.cells) for row in table.rows) + 2 and not declared:
        return None
    table, remarks = _with_names_in_front(table)
    grids = list(_grids(table))
    grid = _only_reading([grid for grid in grids if _is_sound(grid, options)], table, declared)
    grid = grid or next((grid for grid in grids if _is_flawed(grid, options, declared)), None)
    if grid is None or grid.matrix is None:
        if declared or any(grid.named_alike for grid in grids):
            width = len(table.rows[0].cells)
            odd = next((row for row in table.rows if len(row.cells) != width), table.rows[-1])
            raise InputError(
                f"the table is no square or triangle of numbers at '{odd.cells[0]}'; give each "
                f"taxon one row and one column{_OR_CHARACTERS}",
                line=odd.line,
            )
        return None
    if remarks:
        table.note(f"left out the columns {listing(remarks)}, which hold no numbers")
    try:
        return _distances(grid, grid.matrix, table)
    except InputError as error:
        error.message += _OR_CHARACTERS * (not declared and not _is_sound(grid, options))
        raise


def _is_word(cell: str) -> bool:
    return value_of(cell) == np.inf


def _with_names_in_front(table: InputTable) -> tuple[InputTable, list[str]]:
    """The table with its names in the first column, and the headings of columns of remarks."""
    printed = [*table.above[-1:], *table.rows]
    cells = [list(filter(None, row.cells)) for row in printed]
    if len(cells) > 2 and all(
        len(row) == place and [*map(_is_word, row)] == [False] * (place - 1) + [True]
        for place, row in enumerate(cells, 1)
    ):  # the names are on the diagonal
        rows = [
            Row(old.line, [new[-1], *new[:-1]]) for old, new in zip(printed, cells, strict=True)
        ]
        return table._replace(above=table.above[:-1], rows=rows), []
    header, *body = rows = layout.without_empty_columns(table.rows)
    numbers = [str(place) for place in range(1, len(rows))]
    down = [row.cells[0].removesuffix(".") for row in body]
    if len(body) > 2 and down == numbers and header.cells[2:] in (numbers, numbers[:-1]):
        rows = [Row(line, cells[1:]) for line, cells in rows]  # PAUP* and MEGA number the taxa
    header, *body = rows
    places = {folded(heading): place for place, heading in enumerate(header.cells) if heading}
    if 1 < len(body) <= len(places) and {len(row.cells) for row in body} == {len(header.cells)}:
        for key, corner in enumerate(header.cells):
            name = body[0].cells[key]
            if folded(name) not in places or number(name if key else corner) is not None:
                continue
            picked = [key, *(places.get(folded(row.cells[key]), key) for row in body)]
            extra = sorted({*range(len(header.cells))} - {*picked})
            remarks = all(number(row.cells[place]) is None for place in extra for row in body)
            if remarks and len({*picked}) == len(picked):
                rows = layout.with_columns(rows, picked)
                return table._replace(rows=rows), [header.cells[place] for place in extra]
    return table._replace(rows=rows), []


def _grids(table: InputTable) -> Iterator[_Grid]:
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
        corner = (
            labelled
            and headed
            and (not _is_word(rows[0].cells[0]) or len(rows[0].cells) > len(below))
        )
        header = list(filter(None, rows[0].cells[corner:])) if headed else []
        if options.header_line is None:
            top = _are_names(header) if headed else not any(map(_is_word, rows[0].cells[1:]))
        else:
            top = headed == (options.header_line > 0)
        if options.name_columns:
            side = labelled == (options.name_columns != ("0",))
        else:
            side = _are_names(labels) if labelled else not any(_is_word(r.cells[0]) for r in below)
        if top and side and below and not (corner and number(rows[0].cells[0]) is not None):
            body = [Row(line, cells[labelled:]) for line, cells in below]
            yield _with_matrix(_Grid(header, labels, body), table)


def _are_names(cells: list[str]) -> bool:
    """Numbers can be names only if they are whole, and each occurs once."""
    numbered = all(map(str.isdigit, cells)) and len({*cells}) == len(cells)
    return bool(cells) and (numbered or any(map(_is_word, cells)))


def _with_matrix(grid: _Grid, table: InputTable) -> _Grid:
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
        diagonal = all(counts) and _ends_in_diagonal(grid, [r[-lower] for r in known], options)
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


def _ends_in_diagonal(grid: _Grid, edge: list[float], options: ReadOptions) -> bool:
    """Printed triangles leave out the first row and the last column, or the reverse."""
    across, down = list(map(folded, grid.header)), list(map(folded, grid.labels))
    shifted = down and across and (across[1:] == down[:-1] or across[:-1] == down[1:])
    if shifted or len(across) > len(edge):
        return False
    return bool(across) or has_diagonal(np.diag(edge), options.similarity)


def _is_sound(grid: _Grid, options: ReadOptions) -> bool:
    """Whether the numbers are symmetric, and the diagonal is blank or all the same."""
    matrix = grid.matrix
    if matrix is None or len(matrix) < (3 if grid.shape.triangle != "both" else 2):
        return False
    return is_symmetric(matrix) and has_diagonal(matrix, options.similarity)


def _could_be_codes(matrix: Floats) -> bool:
    return bool(np.isin(matrix[np.isfinite(matrix)], range(10)).all())


def _is_flawed(grid: _Grid, options: ReadOptions, declared: bool) -> bool:
    """Whether the numbers are meant as a matrix, so that their fault must be reported."""
    if grid.matrix is None or declared or grid.named_alike:
        return grid.matrix is not None
    if len(grid.matrix) < 3 or _could_be_codes(grid.matrix):
        return False
    square = grid.shape.triangle == "both"
    return has_diagonal(grid.matrix, options.similarity) or (square and is_symmetric(grid.matrix))


def _only_reading(grids: list[_Grid], table: InputTable, declared: bool) -> _Grid | None:
    """The one sound way to read the rows, or a question."""
    grids = [g for g in grids if not np.isnan(np.asarray(g.matrix).trace())] or grids
    if len(grids) > 1:
        flags = (
            f"--header-line {table.rows[0].line if grid.header else 0} "
            f"--name-columns {int(bool(grid.labels))}"
            for grid in grids
        )
        raise InputError(
            "the whole numbers in the first row or column may be names or distances; "
            f"choose {' or '.join(flags)}, where 0 means that there are no names"
        )
    for grid in grids:
        tabular = grid.shape.triangle == "both" or (grid.header and grid.labels)
        if (
            tabular
            and not (declared or grid.named_alike or (grid.header and grid.header == grid.labels))
            and _could_be_codes(np.asarray(grid.matrix))
        ):
            if len(grid.rows) < 3:
                return None
            raise InputError(
                "this symmetric table of single digits can be read in two ways; "
                "choose --read-as characters or --read-as distances"
            )
    return grids[0] if grids else None


def _distances(grid: _Grid, matrix: Floats, table: InputTable) -> Distances:
    for row in grid.rows if np.isinf(matrix).any() else ():
        for word in filter(_is_word, row.cells):
            raise InputError(f"found '{word}' where a number should be; correct it", line=row.line)
    names, lines = list(grid.labels or grid.header), [row.line for row in grid.rows]
    if len(lines) < len(matrix):
        # The name of the row that holds no number is in the header, or alone on a line.
        lower = grid.shape.triangle == "lower"
        lines.insert(0 if lower else len(lines), 0)
        margin, known = table.above if lower else table.below, set(map(folded, names))
        tip = [name for name in grid.header if folded(name) not in known]
        lone = max(margin[-lower].cells) if margin and margin[-lower].filled == 1 else ""
        if grid.labels and lone and (not tip or lone in tip):
            tip = [lone]
            del margin[-lower]
        names = tip + names if lower else names + tip
    if names and len(names) != len(matrix):
        raise InputError(
            f"this triangle has no diagonal of zeros, so it compares {len(matrix)} taxa, but "
            f"{len(names)} are named; give each taxon a row with its name"
        )
    taxa = distinct_taxa(names, lines) if names else Taxa.numbered(len(matrix))
    down, across = list(map(folded, names)), list(map(folded, grid.header))
    if across and across not in (down, down[1:], down[:-1]):
        if not (others := [name for name in grid.header if folded(name) not in {*down}]):
            raise InputError("the headings and the rows must name the taxa in the same order")
        table.note(f"the rows name the taxa; the headings {listing(others)} were not used")
    table.note_margins()
    words = [cell for row in table.above for cell in row.cells] + grid.rows[
        len(grid.rows) // 2
    ].cells
    title = " ".join([*words, table.rows[0].cells[0] if grid.header and grid.labels else ""])
    return to_distances(taxa, matrix, lines, table.source, table.options, title)


def read_large_square(text: str, source: str, options: ReadOptions) -> Distances | None:
    """What `read_matrix` gives for a large, clean square, without an object for each cell."""
    lines, separator = text.removesuffix("\n").split("\n"), find_separator(text)
    width = lines[-1].count(separator) + 1
    if len(lines) < 100 or abs(width - len(lines)) > 1:
        return None
    try:
        header = split_table(lines[0], separator)[0][0].cells
        size = min(width, len(lines) - any(map(_is_word, header[1:])))
        label = re.compile(rf'(?:"[^"]*"|[^"{separator}])*+{separator}' if width > size else "")
        body = lines[-size:]
        starts = [line[: found.end()] for line in body if (found := label.match(line))]
        if not all(len(line) > len(start) + size for line, start in zip(body, starts, strict=True)):
            return None
        numbers = (line[len(start) :] for line, start in zip(body, starts, strict=True))
        if separator == ";" and "." not in body[-1][len(starts[-1]) :]:
            numbers = (line.replace(".", "?").replace(",", ".") for line in numbers)
        matrix = np.loadtxt(numbers, delimiter=separator, comments=None)
        labels = [row.cells[0] for row in split_table("\n".join(starts), separator)[0]]
    except (ValueError, IndexError):
        return None
    first = len(lines) - size
    names = header[-size:] if first else labels
    if first > 1 or labels not in ([], names) or len(names) not in (0, size):
        return None
    if matrix.shape != (size, size) or not (is_symmetric(matrix) and has_diagonal(matrix, None)):
        return None
    if not (first and labels) and _could_be_codes(matrix[:100]) and _could_be_codes(matrix):
        return None
    places = range(first + 1, len(lines) + 1)
    taxa = distinct_taxa(names, places) if names else Taxa.numbered(size)
    return to_distances(taxa, matrix, places, source, options)
