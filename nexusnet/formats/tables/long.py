"""Long tables, with one row for each value: 'taxon, character, value'."""

from __future__ import annotations

import re
from collections import Counter

from nexusnet.errors import InputError, listing
from nexusnet.formats.cells import MISSING_MARKS, Row, folded, number, whole_number
from nexusnet.formats.tables import layout
from nexusnet.formats.tables.headings import (
    CHARACTER_HEADING,
    REMARK,
    TAXON_HEADING,
    VALUE_HEADING,
    is_heading,
)
from nexusnet.formats.tables.layout import Table
from nexusnet.model.columns import BETWEEN_ANSWERS

MAX_CELLS = 50_000_000

CLDF_VALUES = ("Language_ID", "Parameter_ID", "Value", "Code_ID")

_ALLELE_HEADING = re.compile(r"allele ?\d")

_Key = tuple[str, str]


def widened(table: Table) -> list[Row] | None:
    """A long table with a row for each taxon instead. None if the table is not long."""
    options, rows = table.options, layout.rectangular(table.rows)
    if len(rows) < 2 or (not options.long_columns and (options.name_columns or options.taxa_in)):
        return None
    table = table._replace(rows=rows)
    places, is_headed = headed_columns(table), options.header_line != 0
    roles = {folded(heading): place for place, heading in enumerate(rows[0].cells)}
    is_cldf = roles.keys() >= set(map(folded, CLDF_VALUES[:3]))
    if not (options.long_columns or is_cldf or (places and _recur(rows, places[:2]))):
        if not (places := _three_columns(rows)):
            if not options.datatype:
                _ask_if_long(rows)
            return None
        if options.header_line is None:
            is_headed = sum(row.cells[places[1]] == rows[0].cells[places[1]] for row in rows) == 1
    headings, entries = rows[0].cells, rows[is_headed:]
    taxon, character, *value = places
    keys = [(row.cells[taxon], row.cells[character]) for row in entries]
    code = roles.get(folded(CLDF_VALUES[3]))
    values = [row.cells[value[0]] or (row.cells[code] if code else "") for row in entries]
    if value[1:]:
        values = ["/".join(whole_number(r.cells[p]) for p in value if r.cells[p]) for r in entries]
    several = is_cldf or options.datatype in ("transcriptions", "segments")
    cells = _all_answers(keys, values, is_cldf) if several else once_each(entries, keys, values)
    down, across = dict.fromkeys(a for a, _ in keys), dict.fromkeys(b for _, b in keys)
    if len(down) * len(across) > MAX_CELLS:
        raise InputError(f"{len(down):,} taxa by {len(across):,} is over {MAX_CELLS:,} cells")
    unused = [name or p + 1 for p, name in enumerate(headings) if p not in (*places, code)]
    table.note(
        f"read each row as one cell of a table of {len(down)} by {len(across)}, with taxa such as "
        f"'{keys[0][0]}' (see --long-columns)"
        + f"; left out the columns {listing(unused)}"
        * bool(unused)
    )
    lines = {row.cells[taxon]: row.line for row in reversed(entries)}
    wide = (Row(lines[a], [a, *(cells.get((a, b), "") for b in across)]) for a in down)
    # In CLDF, a value that has a code is a category, even if it is a number.
    coded = {row.cells[character] for row in entries if code and row.cells[code]}
    nominal = set() if options.declares_columns else coded
    labels = [f"{name} [nominal]" if name in nominal else name for name in across]
    return [Row(rows[0].line, ["taxon", *labels]), *wide]


def headed_columns(table: Table) -> list[int]:
    """The columns of the taxon, the character and the value, by the option or by their headings.

    GeneMapper's 'Allele 1' and 'Allele 2' are one value.
    """
    headings = table.rows[0].cells
    if wanted := table.options.long_columns:
        if len(places := layout.find_columns(headings, wanted)) != 3:
            raise InputError("name three columns, as in --long-columns TAXON,CHARACTER,VALUE")
        return places
    taxon, character, value, alleles = (
        [place for place, heading in enumerate(headings[:40]) if is_heading(known, heading)]
        for known in (TAXON_HEADING, CHARACTER_HEADING, VALUE_HEADING, _ALLELE_HEADING)
    )
    value = alleles or value[:1]
    return [taxon[0], character[0], *value] if taxon and character and value else []


def _recur(rows: list[Row], places: list[int]) -> bool:
    return all(len({row.cells[place] for row in rows}) < len(rows) for place in places)


def _three_columns(rows: list[Row]) -> list[int]:
    """The taxon, the character and the value, if there is no other column and every taxon recurs.

    Under a heading such as 'feature', there may also be row numbers and remarks.
    """
    headings = rows[0].cells
    places = [*range(len(headings))]
    is_headed = any(is_heading(CHARACTER_HEADING, heading) for heading in headings[:4])
    if is_headed and len(places) > 3:
        places = [p for p in places if not is_heading(REMARK, headings[p])]
        places = [p for p in places if not layout.numbers_the_rows(rows, p)]
    if len(places) != 3:
        return []
    places.sort(key=lambda place: is_heading(VALUE_HEADING, headings[place]))
    taxon, character = _taxon_first(headings, *places[:2])
    uses = Counter(row.cells[taxon] for row in rows)
    if not _recur(rows, [taxon, character]) or any(uses[r.cells[taxon]] < 2 for r in rows[1:]):
        return []
    are_words = all(number(name) is None for name in {row.cells[character] for row in rows[1:]})
    fits = is_headed or are_words or _is_full_grid(rows[1:], taxon, character)
    return [taxon, character, places[2]] if fits else []


def _is_full_grid(rows: list[Row], a: int, b: int) -> bool:
    """Whether each name in one column meets each in the other just once. A digit is no name."""
    down, across = ({row.cells[place] for row in rows} for place in (a, b))
    keys = {(row.cells[a], row.cells[b]) for row in rows}
    are_codes = down <= {*"0123456789"}
    return not are_codes and len(keys) == len(rows) == len(down) * len(across)


def _taxon_first(headings: list[str], a: int, b: int) -> tuple[int, int]:
    is_turned = is_heading(CHARACTER_HEADING, headings[a]) or (
        is_heading(TAXON_HEADING, headings[b]) and not is_heading(TAXON_HEADING, headings[a])
    )
    return (b, a) if is_turned else (a, b)


def _ask_if_long(rows: list[Row]) -> None:
    """After a column of IDs, two columns of recurring words may be the taxon and the character."""
    header, *body = rows
    if len(header.cells) < 4 or len({(*row.cells[1:3],) for row in body}) < max(len(body), 6):
        return
    uses = Counter((place, row.cells[place]) for row in body for place in (1, 2))
    are_words = all(number(word) is None for _, word in uses)
    if min(uses.values()) > 1 and (
        are_words or (len(header.cells) == 4 and _is_full_grid(body, 1, 2))
    ):
        taxon, character = _taxon_first(header.cells, 1, 2)
        raise InputError(
            f"each row may be a taxon, or one value for {listing(header.cells[1:3])}; "
            f"choose --long-columns {taxon + 1},{character + 1},4 or --name-columns 1"
        )


def once_each(rows: list[Row], keys: list[_Key], values: list[str]) -> dict[_Key, str]:
    cells: dict[_Key, str] = {}
    for row, key, value in zip(rows, keys, values, strict=True):
        if cells.setdefault(key, value) != value:
            remedy = "keep one" + ", or list both in one cell" * (number(value) is None)
            raise InputError(
                f"a second value for '{key[0]}' and '{key[1]}'; {remedy}", line=row.line
            )
    return cells


def _all_answers(keys: list[_Key], values: list[str], as_set: bool) -> dict[_Key, str]:
    cells: dict[_Key, str] = {}
    for key, value in zip(keys, values, strict=True):
        if cells.setdefault(key, value) != value:
            answers = dict.fromkeys([*cells[key].split(BETWEEN_ANSWERS), value])
            known = [answer for answer in answers if answer not in MISSING_MARKS]
            cells[key] = BETWEEN_ANSWERS.join(sorted(known) if as_set else known)
    return cells
