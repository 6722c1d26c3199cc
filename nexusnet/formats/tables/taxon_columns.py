"""The columns of a table that are no characters: names, serial numbers, years, remarks, totals."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from nexusnet.errors import InputError, listing
from nexusnet.formats.cells import MISSING_MARKS, folded, number
from nexusnet.formats.names import distinct_taxa
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.tables.layout import REMARK, SERIAL, TAXON_HEADING, TOTAL, find_columns
from nexusnet.messages import note
from nexusnet.model import Taxa
from nexusnet.model.columns import Column

_YEAR = re.compile(r"(survey )?year|(調査)?年度?")
_COORDINATE = re.compile(r"latitude|longitude|lat|long?|緯度|経度")
_GROUPING = re.compile(
    r"region|(sub)?group|(language )?family|country|prefecture|glottocode|地域|都道府県"
)
_SAME_NAME = (
    "each taxon needs one row, so rename one, as in 'Ieura (1998)', "
    "or tell them apart with --name-columns NAME,YEAR"
)


def take_taxa(
    columns: list[Column], lines: Sequence[int | None], source: str, options: ReadOptions
) -> tuple[Taxa, list[Column]]:
    """The taxa, and the columns that are left to be characters."""
    headings = [column.label for column in columns]
    skipped = {place for name in options.skip_columns for place in find_columns(headings, name)}
    naming = [place for name in options.name_columns for place in find_columns(headings, name)]
    if naming := naming or _name_column(columns):
        taxa = _taxa([columns[place] for place in naming], columns, lines, source)
    else:
        note(f"{source}: no column names the taxa, so they are t1, t2, ...; see --name-columns")
        taxa = Taxa.numbered(len(lines))
    kept = [place for place in range(len(columns)) if place not in skipped and place not in naming]
    undeclared = [place for place in kept if not (options.datatype or columns[place].kind)]
    if aside := [place for place in undeclared if _is_aside(columns, place)]:
        left_out = listing(headings[place] for place in aside)
        note(f"{source}: left out {left_out} as no character; --nominal or --numeric keeps it")
    if facts := [headings[p] for p in undeclared if p not in aside and _is_grouping(columns[p])]:
        note(f"{source}: the characters include {listing(facts)}; --skip-columns leaves one out")
    return taxa, [columns[place] for place in kept if place not in aside]


def _taxa(
    naming: list[Column], columns: list[Column], lines: Sequence[int | None], source: str
) -> Taxa:
    """Names from the first of `naming`, with the others, or the year of a repeat, in brackets."""
    main, *details = naming
    if "" in main.words:
        raise InputError(
            f"a row has no name in the column '{main.label}'; name its taxon, or delete the row",
            line=lines[main.cells.index("")],
        )
    uses = Counter(main.cells)
    years = [] if details else [column for column in columns if _is_year(column)][:1]
    names = []
    for row, name in enumerate(main.cells):
        parts = [column.cells[row] for column in details or (years if uses[name] > 1 else [])]
        names.append(f"{name} ({', '.join(filter(None, parts))})" if any(parts) else name)
    taxa = distinct_taxa(names, lines, _SAME_NAME)
    if years and (dated := [name for name in names if name not in uses]):
        note(f"{source}: added the year to repeated names: {listing(dated)}")
    return taxa


def _name_column(columns: list[Column]) -> list[int]:
    """The first column, unless it is plainly a serial number or a character."""
    first = columns[0]
    if _is_headed(first) and _is_distinct(first):
        return [0]
    likely = [
        place
        for place, column in enumerate(columns)
        if _is_distinct(column) and _is_text(column) and not REMARK.fullmatch(folded(column.label))
    ]
    headed = [place for place in likely if _is_headed(columns[place])]
    # A heading alone is not enough: a dialect survey may ask for the word for 'village'.
    if headed and (0 not in likely or _is_serial(first)):
        return headed[:1]
    if 0 in likely or _is_headed(first) or (_is_text(first) and not likely):
        return [0]
    if _is_serial(first):
        return [1] if 1 in likely and len(columns[1].words) == len(first.words) else [0]
    if likely or (len(first.words) == len(first.cells) > 2 and "".join(first.words).isdigit()):
        raise InputError(
            f"the first column holds {listing(first.cells, 3)}, which may or may not be names; "
            "say which column names the taxa with --name-columns"
        )
    return []


def _is_headed(column: Column) -> bool:
    return bool(TAXON_HEADING.fullmatch(folded(column.label)))


def _is_text(column: Column) -> bool:
    return any(word not in MISSING_MARKS and number(word) is None for word in column.words)


def _is_distinct(column: Column) -> bool:
    """Nearly so, since a village may have been surveyed twice."""
    return 4 * len(column.words) >= 3 * len(column.cells)


def _is_serial(column: Column) -> bool:
    numbering = bool(column.label) or "".join(column.words).isdigit()
    distinct = len(column.words) == len(column.cells)
    return numbering and distinct and bool(SERIAL.fullmatch(folded(column.label)))


def _is_year(column: Column) -> bool:
    return bool(_YEAR.fullmatch(folded(column.label))) and all(
        re.match(r"(1[5-9]|20)\d\d(?!\d)", w) for w in column.words if w not in MISSING_MARKS
    )


def _is_grouping(column: Column) -> bool:
    return bool(_GROUPING.fullmatch(folded(column.label)))


def _is_aside(columns: list[Column], place: int) -> bool:
    """The cells must agree with the heading: a word table may count 'note', 'total' or 'year'."""
    column = columns[place]
    heading = folded(column.label)
    if REMARK.fullmatch(heading):
        return not all(map(str.isdigit, column.words))
    if _COORDINATE.fullmatch(heading):
        return any(re.match(r"-?\d+[.,°]\d", word) for word in column.words)
    if _is_grouping(column):  # further along, it may be the word for 'family'
        return place < 6 and _is_text(column)
    if TOTAL.fullmatch(heading) and place == len(columns) - 1:
        rows = zip(*(other.cells for other in columns[1:]), strict=True)
        return all(sum(number(cell) or 0 for cell in row[:-1]) == number(row[-1]) for row in rows)
    return _is_year(column) or (place == 0 and _is_serial(column))
