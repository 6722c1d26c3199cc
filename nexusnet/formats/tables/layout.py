"""Finding the table on a sheet: titles above it, footnotes below it, headings and columns in it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import compress, count

from nexusnet.errors import InputError, listing, no_such
from nexusnet.formats.cells import MISSING_MARKS, Row, folded, number
from nexusnet.messages import note

TAXON_HEADING = re.compile(
    r"((taxon|taxa|otu|village|language|doculect|dialect|variety|site|locality|location|place"
    r"|species|sample|strain|population|manuscript|witness|text|document|file)s?( ?name)?"
    r"|names?|labels?|(村落?|集落|地点|方言|言語|作品|写本)名?|名前|名称|地名)"
)
SERIAL = re.compile(r"|#|id|no\.?|nr\.?|number|index|unnamed: 0|(地点)?番号")
REMARK = re.compile(r"(note|comment|remark)s?|備考|メモ")
TOTAL = re.compile(r"(grand )?totals?:?|sum|[合総]?計")


def table_body(rows: list[Row], header_line: int | None = None) -> slice:
    """Where the table lies, between any titles and footnotes."""
    if not rows:
        raise InputError("the table has no cells; check the step that made it")
    widths = sorted(row.filled for row in rows[len(rows) // 2 :][:1000])
    width = widths[len(widths) // 2]
    start, stop = 0, len(rows)
    if header_line:
        start = next((i for i, row in enumerate(rows) if row.line >= header_line), stop)
        if start == stop:
            raise InputError(f"--header-line is {header_line}, but the table ends before it")
    while stop - start > 1 and _is_footnote(rows[stop - 1]):
        stop -= 1
    while not header_line and stop - start > 1 and _is_title(rows[start], rows[start + 1], width):
        start += 1
    return slice(start, stop)


def _is_title(row: Row, following: Row, width: int) -> bool:
    first, *others = filter(None, row.cells)
    if re.match(r"# |@\w+:|.*:$", first) and row.filled < width:
        return True
    if not others:
        return number(first) is None and (width > 2 or bool(row.cells[0]))
    if all(cell in MISSING_MARKS or number(cell) is not None for cell in others):
        return False
    return row.filled <= width / 2 or (row.filled < width - 1 and following.line > row.line + 1)


def _is_footnote(row: Row) -> bool:
    first = next(filter(None, row.cells))
    if row.filled == 1:
        return number(first) is None
    remark = re.match(r"[*†※] ?\S+ |(notes?|sources?|注|出典) ?:", folded(first))
    return bool(remark or TOTAL.fullmatch(folded(first)))


def note_left_out(rows: list[Row], body: slice, source: str) -> None:
    if outside := rows[: body.start] + rows[body.stop :]:
        texts = (f"{row.line}: {' '.join(filter(None, row.cells))[:40]}" for row in outside)
        note(f"{source}: left out as titles, totals or footnotes, by line: {listing(texts)}")


def without_empty_columns(rows: list[Row]) -> list[Row]:
    width = max(len(row.cells) for row in rows)
    filled: set[int] = set()
    for row in rows:
        filled.update(compress(count(), row.cells))
        if len(filled) == width:
            return rows
    used = [place in filled for place in range(width)]
    return [Row(row.line, list(compress(row.cells, used))) for row in rows]


def rectangular(rows: list[Row]) -> list[Row]:
    """Rows of one length. R writes no heading over the row names, so one is added."""
    header, *body = rows = without_empty_columns(rows)
    width = len(header.cells)
    if body and all(len(row.cells) == width + 1 for row in body):
        return [Row(header.line, ["", *header.cells]), *body]
    for row in body:
        if len(row.cells) != width:
            raise InputError(
                f"the row '{row.cells[0][:40]}' has {len(row.cells)} cells but line {header.line} "
                f"has {width}; give each row one cell per column, or name the line of the "
                "headings with --header-line",
                line=row.line,
            )
    return rows


def find_columns(headings: Sequence[str], wanted: str) -> list[int]:
    """The columns that the user means by a heading, a number or a run 'first:last'."""
    if found := named(headings, wanted):
        return found
    first, _, last = wanted.partition(":")
    if (start := named(headings, first)) and (end := named(headings, last)):
        return list(range(min(start[0], end[0]), max(start[0], end[0]) + 1))
    raise no_such("column", wanted, headings)


def named(headings: Sequence[str], name: str) -> list[int]:
    """The columns with this heading, else with nearly this heading, else with this number."""
    key = folded(name)
    return (
        [place for place, heading in enumerate(headings) if heading == name]
        or [place for place, heading in enumerate(headings) if folded(heading) == key]
        or [place for place in range(len(headings)) if str(place + 1) == key]
    )
