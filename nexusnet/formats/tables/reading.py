"""Deciding what a table holds."""

from __future__ import annotations

import re

from nexusnet.errors import InputError
from nexusnet.formats.cells import Row
from nexusnet.formats.inputs import InputFile
from nexusnet.formats.options import DISTANCE_OPTIONS, ReadOptions
from nexusnet.formats.tables.characters import read_characters
from nexusnet.formats.tables.delimited import split_table
from nexusnet.formats.tables.layout import Table
from nexusnet.formats.tables.lists import read_pairs
from nexusnet.formats.tables.matrix import read_large_square, read_matrix
from nexusnet.formats.tables.splits import read_splits
from nexusnet.formats.tables.wordlist import read_wordlist
from nexusnet.formats.tables.workbook import is_workbook, workbook_rows
from nexusnet.model import Characters, Distances, Splits
from nexusnet.nexus import Document

_FOR_ANY_TABLE = ("read_as", "sheet", "header_line")
_FOR_DISTANCES = (*DISTANCE_OPTIONS, "decimal", "skip_columns")
_FOR_CHARACTERS = set(ReadOptions._fields) - {*DISTANCE_OPTIONS, "wordlist_columns"}

# What a table may hold, its reader, and the options that apply. A reader gives None for a table
# that is not its own, and the next one is tried.
_READERS = (
    ("splits", read_splits, ()),
    ("wordlist", read_wordlist, ("wordlist_columns", "missing_marks", "absent")),
    ("distances", read_pairs, _FOR_DISTANCES),
    ("distances", read_matrix, (*_FOR_DISTANCES, "name_columns")),
    ("characters", read_characters, _FOR_CHARACTERS),
)


def read(file: InputFile, options: ReadOptions) -> Document:
    if is_workbook(file):
        value = read_table(workbook_rows(file, options.sheet), "", file.name, options)
    else:
        options.check_use(set(options._fields) - {"sheet"}, "a text file")
        value = read_text(file.text(options.encoding), file.name, options)
    return Document.of(value, source=file.name)


def read_text(text: str, source: str, options: ReadOptions) -> Characters | Distances | Splits:
    if re.search(r"(?im)^[ \t]*(#nexus\b|begin +\w+ *;\s*dimensions\b)", text[:10_000]):
        raise InputError("this looks like NEXUS; start it with #NEXUS and save it as UTF-8")
    if re.match(r"(?i)\s*+<(\?xml|!doctype|html)", text):
        raise InputError("this is XML or HTML, which is not read; give NEXUS or a table")
    if not options.given and (distances := read_large_square(text, source, options)):
        return distances
    return read_table(*split_table(text), source, options)


def read_table(
    rows: list[Row], separator: str, source: str, options: ReadOptions
) -> Characters | Distances | Splits:
    """Whatever the rows of a sheet hold."""
    table = _as_we_wrote_it(rows, separator, source, options)
    table = table or Table.within(rows, separator, source, options)
    wanted = table.options.read_as or ("characters" if table.options.taxa_in else None)
    for held, reader, applicable in _READERS:
        if wanted in (None, held) and (value := reader(table)) is not None:
            options.check_use({*_FOR_ANY_TABLE, *applicable}, f"a table that is read as {held}")
            return value
    raise InputError(f"--read-as {wanted} applies only to PHYLIP; leave it out")


def _as_we_wrote_it(
    rows: list[Row], separator: str, source: str, options: ReadOptions
) -> Table | None:
    """A corner such as 'taxon [dna]' stands for the options that say what the table holds."""
    corner = rows[0].cells[0] if rows else ""
    if not (found := re.fullmatch(r"taxon \[(distances|dna|rna|protein|standard)\]", corner)):
        return None
    implied = {"read_as": "distances"}
    if found[1] != "distances":
        implied = {"read_as": "characters", "datatype": options.datatype or found[1]}
    rows[0].cells[0] = "taxon"
    settled = {**options._asdict(), **implied, "header_line": rows[0].line}
    return Table([], rows, [], separator, source, ReadOptions(**settled))
