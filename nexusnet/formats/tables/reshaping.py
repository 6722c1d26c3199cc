"""Tables in other customary shapes, rearranged to have their names at the side and the top."""

from __future__ import annotations

from nexusnet.errors import InputError
from nexusnet.formats.cells import Row, number
from nexusnet.formats.tables.layout import table_body
from nexusnet.messages import note


def in_plain_shape(rows: list[Row], source: str) -> tuple[list[Row], slice]:
    """The rows, and where the table lies among them."""
    rows = _with_names_in_front(rows)
    body = table_body(rows)
    plain = _widened(_without_row_numbers(rows[body]), source)
    end = body.start + len(plain)
    return [*rows[: body.start], *plain, *rows[body.stop :]], slice(body.start, end)


def _widened(rows: list[Row], source: str) -> list[Row]:
    """A list of 'site, feature, value' or 'taxon, taxon, distance' as a table; other rows as is."""
    if len(rows) < 4 or any(len(row.cells) != 3 for row in rows):
        return rows
    header, *entries = rows
    if number(header.cells[2]) is not None:
        header, entries = Row(0, ["", "", ""]), rows
    down = dict.fromkeys(row.cells[0] for row in entries)
    across = dict.fromkeys(row.cells[1] for row in entries)
    # A list of pairs may name its first taxon only on the left and its last only on the right.
    pairs = len(down.keys() & across.keys()) >= max(len(down), len(across), 2) - 1
    repeated = 3 * max(len(down), len(across)) <= 2 * len(entries)
    dense = len(down) * len(across) <= 10 * len(entries)
    named = (pairs or header.line) and all(name and number(name) is None for name in across)
    if not (repeated and dense and named):
        return rows
    cells: dict[tuple[str, str], str] = {}
    for line, (first, second, value) in entries:
        if cells.setdefault((first, second), value) != value:
            raise InputError(f"a second value for '{first}' and '{second}'; keep one", line=line)
    if pairs:
        down = across = down | across
        cells = {(second, first): value for (first, second), value in cells.items()} | cells
    note(f"{source}: read each row as one cell of a table of {len(down)} by {len(across)}")
    lines = {row.cells[0]: row.line for row in reversed(entries)}
    return [
        Row(rows[0].line, [header.cells[2 if pairs else 0], *across]),
        *(Row(lines.get(a, 0), [a, *(cells.get((a, b), "") for b in across)]) for a in down),
    ]


def _with_names_in_front(rows: list[Row]) -> list[Row]:
    """A triangle at the end of the rows may have its names on the diagonal, as in print."""
    size = rows[-1].filled
    if not 2 < size <= len(rows):
        return rows
    moved = []
    for place, (line, cells) in enumerate(rows[-size:]):
        *values, name = filter(None, cells)
        if len(values) != place or number(name) is not None or None in map(number, values):
            return rows
        moved.append(Row(line, [name, *values]))
    return rows[:-size] + moved


def _without_row_numbers(rows: list[Row]) -> list[Row]:
    """PAUP* and MEGA number the taxa, and head the columns with those numbers."""
    header, *body = rows
    if not 2 < len(body) <= len(header.cells):
        return rows
    numbers = [str(place) for place in range(1, len(rows))]
    numbered = header.cells[2:] in (numbers, numbers[:-1])
    if not numbered or [row.cells[0].removesuffix(".") for row in body] != numbers:
        return rows
    return [Row(line, cells[1:]) for line, cells in rows]
