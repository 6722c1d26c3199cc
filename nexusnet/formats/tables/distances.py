"""Tables of distances or similarities: square or triangular, with or without labels."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from nexusnet.errors import InputError, listing
from nexusnet.formats.cells import Row, folded
from nexusnet.formats.matrices import is_diagonal, may_be_similarities, to_distances
from nexusnet.formats.names import distinct_taxa
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.tables.delimited import Table
from nexusnet.formats.tables.grids import Grid, grids, large_square, picked_by_name, value_of
from nexusnet.formats.tables.layout import note_left_out, without_empty_columns
from nexusnet.messages import note
from nexusnet.model import Distances, Taxa
from nexusnet.model.arrays import Floats

_LIKENESS = re.compile(r"similar|identi|share|cogna|agree|percent|%|一致|類似|共有|共通")
_UNLIKENESS = re.compile(r"distance|dissimilar|disagree|differen|diverg|距離|不一致")


def read_large_square(text: str, source: str, options: ReadOptions) -> Distances | None:
    """The quick way for a large, clean, square table; None for anything else."""
    if (found := large_square(text)) and _holds_distances(*found, False, options):
        return _distances(*found, False, source, options)
    return None


def read_distances(
    table: Table, body: slice, source: str, options: ReadOptions
) -> Distances | None:
    """The distances in a table, or None if it holds something else."""
    width = max(len(row.cells) for row in table.rows[body])
    if body.stop - body.start > 2 * width + 2 and not _is_declared(options):
        return None
    rows, remarks = picked_by_name(without_empty_columns(table.rows[body]))
    named_alike = False
    for grid in grids(rows, options.header_line):
        named_alike = named_alike or grid.sides_overlap
        found = grid.numbers(table.separator, options)
        if found and _holds_distances(grid, *found, options):
            if np.isnan(found[0].diagonal()).all() and not _is_declared(options):
                titles = [*table.rows[: body.start], Row(0, rows[0].cells[:1])]
                _refuse_similarities(grid, found[0], titles)
            if len(found[0]) > len(grid.rows):
                body = _add_tip(grid, table.rows, body)
            note_left_out(table.rows, body, source)
            if remarks:
                note(f"{source}: left out the columns {listing(remarks)}, which hold no numbers")
            return _distances(grid, *found, source, options)
    if named_alike or _is_declared(options):
        odd = next((row for row in rows if len(row.cells) != len(rows[0].cells)), rows[-1])
        raise InputError(
            f"the table is no square or triangle of numbers at '{odd.cells[0]}'; give each taxon "
            "one row and one column (for characters, use --read-as characters)",
            line=odd.line,
        )
    return None


def _is_declared(options: ReadOptions) -> bool:
    return options.read_as == "distances" or options.similarity is not None


def _holds_distances(grid: Grid, matrix: Floats, triangle: bool, options: ReadOptions) -> bool:
    """Unless its sides name the same taxa, the numbers themselves must look like distances."""
    size = len(matrix)
    if grid.header and not size - triangle <= len(grid.header) <= size:
        return False
    if grid.sides_overlap:
        return True
    if 2 * np.count_nonzero(np.isinf(matrix)) >= matrix.size:
        return False
    if triangle:
        return size > 2 + bool(grid.header) or _is_declared(options)
    flat = is_diagonal(matrix.diagonal(), options.similarity)
    if _is_declared(options):
        return flat or not "".join(grid.labels or grid.header).isdigit()
    if size < 2:
        return False
    symmetry = np.count_nonzero(np.triu(matrix == matrix.T, 1)) / (size * (size - 1) / 2)
    if np.isin(matrix[np.isfinite(matrix)][:10_000], (0, 1)).all():
        if flat and symmetry == 1 and size > 2:
            raise InputError(
                "this symmetric square of 0 and 1 can be read in two ways; "
                "choose --read-as characters or --read-as distances"
            )
        return False
    if not (grid.header or grid.labels):
        return bool(flat or symmetry > 0.5)
    return flat and bool(symmetry > 0.5 or not (np.triu(matrix).any() and np.tril(matrix).any()))


def _refuse_similarities(grid: Grid, matrix: Floats, titles: list[Row]) -> None:
    """Without a diagonal, only the title, per cent signs and the numbers can tell."""
    title = folded(" ".join(cell for row in titles for cell in row.cells))
    percentages = any(cell.endswith(("%", "％")) for cell in grid.rows[len(grid.rows) // 2].cells)
    doubtful = percentages or _LIKENESS.search(title) or may_be_similarities(matrix)
    if doubtful and not _UNLIKENESS.search(title):
        raise InputError(
            "with no diagonal, these numbers may be similarities; "
            "choose --similarity 100 (or 1), or --read-as distances"
        )


def _add_tip(grid: Grid, rows: list[Row], body: slice) -> slice:
    """Add the row of a triangle that holds no number, and return the body with it.

    Its name is in the header, or alone on a line, where it was taken for a title or footnote.
    """
    lower = sum(np.isfinite(value_of(cell)) for cell in grid.rows[0].cells) <= 1
    place = 0 if lower else len(grid.rows)
    grid.rows = [*grid.rows[:place], Row(0, []), *grid.rows[place:]]
    if not grid.labels:
        return body
    wider = slice(max(body.start - 1, 0), body.stop) if lower else slice(body.start, body.stop + 1)
    alone = rows[wider][0 if lower else -1]
    known = set(map(folded, grid.labels))
    names = [name for name in grid.header if folded(name) not in known]
    if alone.filled == 1 and (not names or max(alone.cells) in names):
        names, body = [max(alone.cells)], wider
    if len(names) != 1:
        raise InputError(
            f"this triangle has no diagonal of zeros, so it compares {len(grid.rows)} taxa, but "
            f"{len(grid.labels)} are named; add a row with the other name, or use --similarity",
            line=rows[body.start].line,
        )
    grid.labels.insert(place, names[0])
    return body


def _distances(
    grid: Grid, matrix: Floats, triangle: bool, source: str, options: ReadOptions
) -> Distances:
    names, lines = grid.labels or grid.header, [row.line or None for row in grid.rows]
    if names and len(names) != len(matrix):
        raise InputError(f"found {len(names)} names for {len(matrix)} taxa; name every taxon")
    taxa = distinct_taxa(names, lines) if names else Taxa.numbered(len(matrix))
    if grid.labels and grid.header:
        matrix = _in_row_order(grid, matrix, triangle, source)
    _refuse_holes(grid, matrix, taxa, lines)
    return to_distances(taxa, matrix, lines, source, options)


def _in_row_order(grid: Grid, matrix: Floats, triangle: bool, source: str) -> Floats:
    """The matrix with its columns in the order of its rows."""
    down, across = list(map(folded, grid.labels)), list(map(folded, grid.header))
    if len(set(down)) < len(down):
        down, across = grid.labels, grid.header
    numbers = [str(place) for place in range(1, len(across) + 1)]
    if across in (down, down[1:], down[:-1]) or (across == numbers and not {*across} & {*down}):
        return matrix
    places = {name: place for place, name in enumerate(across)}
    if not triangle and places.keys() == set(down):
        return matrix[:, [places[name] for name in down]]
    if places.keys() <= set(down):
        raise InputError("the headings do not match the rows; name the same taxa in the same order")
    others = listing(h for h, key in zip(grid.header, across, strict=True) if key not in down)
    note(f"{source}: the rows name the taxa; the headings {others} differ and were not used")
    return matrix


def _refuse_holes(grid: Grid, matrix: Floats, taxa: Taxa, lines: Sequence[int | None]) -> None:
    holes = ~np.isfinite(matrix)
    np.fill_diagonal(holes, np.isinf(matrix.diagonal()))
    for row in (grid.rows[place] for place in np.flatnonzero(holes.any(axis=1))):
        for word in (cell for cell in row.cells if np.isinf(value_of(cell))):
            raise InputError(f"found '{word}' where a number should be; correct it", line=row.line)
    for i, j in np.argwhere(holes)[:1]:
        raise InputError(
            f"the value for '{taxa[i]}' and '{taxa[j]}' is missing or NaN; "
            "give every pair a number, or delete one of the two taxa",
            line=lines[i],
        )
