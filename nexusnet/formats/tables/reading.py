"""Deciding what a table holds."""

from __future__ import annotations

import re

from nexusnet.errors import InputError
from nexusnet.formats.cells import Row
from nexusnet.formats.inputs import InputFile
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.tables.characters import DECLARED_CORNER, read_characters
from nexusnet.formats.tables.delimited import Table, split_table
from nexusnet.formats.tables.distances import read_distances, read_large_square
from nexusnet.formats.tables.layout import note_left_out, table_body
from nexusnet.formats.tables.reshaping import in_plain_shape
from nexusnet.formats.tables.splits import holds_splits, read_splits
from nexusnet.formats.tables.wordlist import read_wordlist
from nexusnet.formats.tables.workbook import is_workbook, workbook_rows
from nexusnet.model import Characters, Distances, Splits
from nexusnet.nexus import Document


def read(file: InputFile, options: ReadOptions) -> Document:
    if is_workbook(file):
        value = read_table(Table(workbook_rows(file, options.sheet)), file.name, options)
    else:
        value = read_text(file.text(options.encoding), file.name, options)
    return Document.of(value, source=file.name)


def read_text(text: str, source: str, options: ReadOptions) -> Characters | Distances | Splits:
    if re.search(r"(?im)^[ \t]*(#nexus\b|begin +\w+ *;\s*dimensions\b)", text[:10_000]):
        raise InputError("this looks like NEXUS; start it with #NEXUS and save it as UTF-8")
    if re.match(r"(?i)\s*+<(\?xml|!doctype|html)", text):
        raise InputError("this is XML or HTML, which is not read; give NEXUS or a table")
    plain = (
        options.read_as in (None, "distances")
        and options.header_line is None
        and not options.decimal
    )
    if plain and (distances := read_large_square(text, source, options)):
        return distances
    return read_table(split_table(text), source, options)


def read_table(table: Table, source: str, options: ReadOptions) -> Characters | Distances | Splits:
    """Whatever a table holds: a word list, splits, distances, or else characters."""
    rows, separator = table
    body = table_body(rows, options.header_line)
    if DECLARED_CORNER.fullmatch(rows[0].cells[0]):
        return read_characters(rows, separator, source, options)
    if rows[0].cells[0] == "taxon [distances]":
        body, options = slice(0, len(rows)), options._replace(read_as="distances", header_line=1)
    kind = options.read_as or ("characters" if options.taxa_in or options.name_columns else None)
    if kind is None and holds_splits(rows[0]):
        return read_splits(rows, separator, source)
    if kind in (None, "wordlist") and (words := read_wordlist(rows, source, options)):
        return words
    if options.header_line is None and not (options.name_columns or options.taxa_in):
        rows, body = in_plain_shape(rows, source)
        table = Table(rows, separator)
    if kind in (None, "distances") and (distances := read_distances(table, body, source, options)):
        return distances
    if separator == " ":
        _refuse_prose(rows[body])
    note_left_out(rows, body, source)
    return read_characters(rows[body], separator, source, options)


def _refuse_prose(rows: list[Row]) -> None:
    widths = {row.filled for row in rows[1:]}
    if len(widths) != 1 or widths == {1}:
        raise InputError(
            f"the text '{' '.join(rows[0].cells)[:40]}' is in no known format; give NEXUS, a table "
            "with commas, semicolons or tabs between its cells, xlsx, PHYLIP, FASTA or Newick",
            line=rows[0].line,
        )
