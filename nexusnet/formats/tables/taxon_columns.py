"""The columns of a table that are no characters: names, serial numbers, years, remarks, totals."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import get_args

from nexusnet.errors import InputError, listing
from nexusnet.formats.cells import MISSING_MARKS, folded, number
from nexusnet.formats.names import distinct_taxa
from nexusnet.formats.options import Alphabet
from nexusnet.formats.tables.layout import (
    GROUPING,
    LATITUDE,
    LONGITUDE,
    REMARK,
    SERIAL,
    TAXON_HEADING,
    TOTAL,
    Table,
    find_columns,
    is_heading,
)
from nexusnet.formats.traits import Facts
from nexusnet.model import Taxa
from nexusnet.model.columns import Column

_YEAR = re.compile(r"(survey )?year|(調査)?年度?")
_NO_NAME = re.compile(r"true|false|\d+/\d+", re.IGNORECASE)
_SAME_NAME = (
    "each taxon needs one row, so rename one, as in 'Ieura (1998)', "
    "or tell them apart with --name-columns NAME,YEAR; "
    "if each column is a taxon, use --taxa-in columns; "
    "if each row is one value, use --long-columns TAXON,CHARACTER,VALUE"
)


def take_taxa(
    columns: list[Column], lines: Sequence[int | None], naming: Sequence[str], table: Table
) -> tuple[Taxa, list[Column], Facts]:
    """The taxa, the columns that are characters, and the traits. `naming` is as --name-columns."""
    headings, options = [column.label for column in columns], table.options
    skipped = find_columns(headings, options.skip_columns)
    names = [] if naming == ("0",) else find_columns(headings, naming) or _name_column(columns)
    if names:
        taxa = _taxa([columns[place] for place in names], columns, lines, table)
    else:
        table.note("no column names the taxa, so they are t1, t2, ...; see --name-columns")
        taxa = Taxa.numbered(len(lines))
    kept = sorted({*range(len(columns))} - {*skipped, *names})
    as_written = options.datatype in get_args(Alphabet) or (options.datatype and options.nominal)
    undeclared = [place for place in kept if not (as_written or columns[place].kind)]
    aside = [place for place in undeclared if _is_aside(columns, place)]
    traits = {headings[p]: columns[p].cells for p in aside if _is_trait(columns[p])}
    if aside:
        left_out = listing(headings[place] for place in aside)
        table.note(f"left out {left_out} as no character; --nominal or --numeric keeps it")
    left = set(aside)
    if facts := [headings[p] for p in undeclared if p not in aside and _is_grouping(columns[p])]:
        table.note(f"the characters include {listing(facts)}; --skip-columns leaves one out")
    return taxa, [columns[place] for place in kept if place not in left], traits


def _taxa(
    naming: list[Column], columns: list[Column], lines: Sequence[int | None], table: Table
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
        table.note(f"added the year to repeated names: {listing(dated)}")
    return taxa


def _name_column(columns: list[Column]) -> list[int]:
    """The first column, unless it holds numbers or repeats and another is headed as names are."""
    first = columns[0]
    if is_heading(TAXON_HEADING, first.label):
        return [0]
    serial, text = _is_serial(first), _is_text(first)
    if text and _is_distinct(first) and not serial:
        return [0]
    texts = [place for place, column in enumerate(columns) if _is_text(column)]
    # A heading alone is not enough: a dialect survey may ask for the word for 'village'.
    dated = any(map(_is_year, columns))
    unique = [place for place in texts if _is_distinct(columns[place])]
    for place in texts if dated else unique:
        if is_heading(TAXON_HEADING, columns[place].label):
            return [place]
    if text or (serial and 1 not in (unique if first.label else texts)):
        return [0]
    if serial and not first.label and 1 in unique:  # pandas and R number the rows
        return [1]
    if unique or (len(first.cells) > 2 and _is_distinct(first) and "".join(first.words).isdigit()):
        other = (columns[unique[0]].label or unique[0] + 1) if unique else 0
        raise InputError(
            f"the first column holds {listing(first.cells, 3)}, which may or may not be names; "
            f"choose --name-columns {first.label or 1!r} or --name-columns {other!r}"
        )
    return []


def _is_text(column: Column) -> bool:
    words = (word for word in column.words if not _NO_NAME.fullmatch(word))
    return any(word not in MISSING_MARKS and number(word) is None for word in words)


def _is_distinct(column: Column) -> bool:
    return len(column.words) == len(column.cells)


def _is_serial(column: Column) -> bool:
    numbering = bool(column.label) or "".join(column.words).isdigit()
    return numbering and _is_distinct(column) and is_heading(SERIAL, column.label)


def _is_year(column: Column) -> bool:
    return bool(_YEAR.fullmatch(folded(column.label))) and all(
        re.match(r"(1[5-9]|20)\d\d(?!\d)", w) for w in column.words if w not in MISSING_MARKS
    )


def _is_grouping(column: Column) -> bool:
    return is_heading(GROUPING, column.label)


def _is_trait(column: Column) -> bool:
    return any(is_heading(known, column.label) for known in (LATITUDE, LONGITUDE, GROUPING, _YEAR))


def _is_aside(columns: list[Column], place: int) -> bool:
    """The cells must agree with the heading: a word table may count 'note', 'total' or 'year'."""
    column = columns[place]
    heading = folded(column.label)
    if REMARK.fullmatch(heading):
        return not all(map(str.isdigit, column.words))
    if LATITUDE.fullmatch(heading) or LONGITUDE.fullmatch(heading):
        return any(re.match(r"-?\d+[.,°]\d", word) for word in column.words)
    if _is_grouping(column):  # further along, it may be the word for 'family'
        return place < 6 and _is_text(column)
    if TOTAL.fullmatch(heading) and place == len(columns) - 1:
        rows = zip(*(other.cells for other in columns[1:]), strict=True)
        return all(sum(number(cell) or 0 for cell in row[:-1]) == number(row[-1]) for row in rows)
    return _is_year(column) or (place == 0 and _is_serial(column))
