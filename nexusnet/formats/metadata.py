"""A table of facts about the taxa, joined to them by name."""

from __future__ import annotations

import os
import re
from collections import defaultdict

from nexusnet.errors import InputError, listing, located
from nexusnet.files import StrPath
from nexusnet.formats.cells import Row, folded, narrow, respelt, usual_spellings
from nexusnet.formats.inputs import InputFile
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.tables.delimited import read_rows
from nexusnet.formats.tables.layout import TAXON_HEADING, Table, rectangular
from nexusnet.messages import note
from nexusnet.model import Taxa, Traits

_PLAIN_HEADINGS = ("taxon", "group", "colour")
_FACT_HEADING = re.compile(r"group|region|area|family|class|clade|colou?r|地域|グループ|色")
# Not 'NA', which here is as likely to be North America.
_UNKNOWN = ("", "?", "-", "N/A", "n/a", "#N/A")


def read_metadata(
    path: StrPath, taxa: Taxa, encoding: str | None = None, *, sheet: str | None = None
) -> Traits:
    """One trait for each column of a table, but for the column that names the taxa.

    Names match despite case, Unicode form and underscores for spaces, as long as only one taxon
    fits, and a row for 'Ieura' also serves 'Ieura (1998)'. With no headings, the columns are
    taxon, group and colour. Names left unmatched on either side are noted.
    """
    source = os.fspath(path)
    with located(source):
        table = Table.within(read_rows(InputFile(path), encoding, sheet), "", source, ReadOptions())
        table.note_margins()
        index = _Index(taxa)
        key, headings, records = _columns(_padded(table.rows), index)
        joined = _join(records, key, index, source)
    values = {
        heading: _facts([joined.get(taxon) for taxon in range(len(taxa))], column, source)
        for column, heading in enumerate(headings)
        if column != key
    }
    return Traits(taxa, values)


class _Index:
    """Finds the taxa that a name in the table stands for."""

    def __init__(self, taxa: Taxa) -> None:
        self.taxa = taxa
        self.alike: dict[str, list[int]] = defaultdict(list)
        self.surveys: dict[str, list[int]] = defaultdict(list)
        for taxon, label in enumerate(taxa):
            self.alike[folded(label)].append(taxon)
            if dated := re.fullmatch(r"(.+?) ?\(\d[^()]*\)", folded(label)):
                self.surveys[dated[1]].append(taxon)

    def exactly(self, name: str) -> list[int]:
        if name in self.taxa.indices:
            return [self.taxa.indices[name]]
        alike = self.alike.get(folded(name), [])
        return alike if len(alike) == 1 else []

    def find(self, name: str) -> list[int]:
        return self.exactly(name) or self.surveys.get(folded(name), [])


def _padded(rows: list[Row]) -> list[Row]:
    """People who type a table give a colour in some rows only."""
    first, *others = rows
    width = max(len(row.cells) for row in rows)
    if all(len(row.cells) == len(first.cells) + 1 for row in others) and len(first.cells) > 2:
        return rectangular(rows)
    return rectangular([Row(line, cells + [""] * (width - len(cells))) for line, cells in rows])


def _columns(rows: list[Row], index: _Index) -> tuple[int, list[str], list[Row]]:
    """The place of the name column, the headings, and the rows below them."""
    first = rows[0].cells
    matches = [
        len({taxon for row in rows for taxon in index.find(row.cells[column])})
        for column in range(len(first))
    ]
    if any(TAXON_HEADING.fullmatch(folded(cell)) for cell in first):
        # Groups called A and B must not pass for the taxa A and B.
        matches = [
            0 if folded(cell) == "group" else n for cell, n in zip(first, matches, strict=True)
        ]
    if not max(matches) or len(first) < 2:
        raise InputError(
            f"expected a column of taxon names such as {listing(index.taxa, 3)} and a column of "
            f"facts about them, but the last row is {listing(rows[-1].cells)}"
        )
    key = matches.index(max(matches))
    if _is_header(rows, key, index):
        names = [cell or f"column {place}" for place, cell in enumerate(first, 1)]
        if len(set(names)) < len(names):
            raise InputError("two columns have the same heading; rename one", line=rows[0].line)
        return key, names, rows[1:]
    names = [*_PLAIN_HEADINGS[1:], *(f"column {n}" for n in range(4, len(first) + 1))]
    names.insert(key, _PLAIN_HEADINGS[0])
    return key, names[: len(first)], rows


def _is_header(rows: list[Row], key: int, index: _Index) -> bool:
    first = rows[0].cells
    if index.find(first[key]):
        return False
    if TAXON_HEADING.fullmatch(folded(first[key])) or not first[key]:
        return True
    if any(_FACT_HEADING.fullmatch(folded(cell)) for cell in first):
        return True
    return not any(a and a == b for row in rows[1:] for a, b in zip(first, row.cells, strict=True))


def _join(records: list[Row], key: int, index: _Index, source: str) -> dict[int, Row]:
    joined: dict[int, Row] = {}
    shared: dict[int, Row] = {}
    for row in records:
        name = row.cells[key]
        for taxon in index.exactly(name):
            earlier = joined.setdefault(taxon, row)
            if _without(earlier.cells, key) != _without(row.cells, key):
                raise InputError(
                    f"'{name}' has other values on line {earlier.line}; keep one of the rows",
                    line=row.line,
                )
        for taxon in index.surveys.get(folded(name), []):
            if taxon not in shared or any(f"({cell})" in index.taxa[taxon] for cell in row.cells):
                shared[taxon] = row
    joined = shared | joined
    if strangers := [row.cells[key] for row in records if not index.find(row.cells[key])]:
        note(f"{source}: no single taxon matches {listing(strangers)}")
    if lacking := [label for taxon, label in enumerate(index.taxa) if taxon not in joined]:
        note(f"{source}: there is no row for {listing(lacking)}")
    return joined


def _without(cells: list[str], place: int) -> list[str]:
    return cells[:place] + cells[place + 1 :]


def _facts(rows: list[Row | None], column: int, source: str) -> tuple[str | None, ...]:
    cells = [row.cells[column] if row else "" for row in rows]
    if slips := usual_spellings(cells):
        note(f"{source}: {respelt(slips)}")
    return tuple(None if narrow(cell) in _UNKNOWN else slips.get(cell, cell) for cell in cells)
