"""STRUCTURE, which gives a sample two rows or a locus two columns."""

from __future__ import annotations

from collections.abc import Iterable

from nexusnet.errors import InputError
from nexusnet.files import suffix_of
from nexusnet.formats.cells import Row
from nexusnet.formats.genotypes import Calls, paired
from nexusnet.formats.names import distinct_taxa
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.tables.layout import InputTable, find_columns
from nexusnet.formats.traits import with_traits
from nexusnet.nexus import Document


def read_structure(table: InputTable) -> Document | None:
    """A file with STRUCTURE's ending, or declared genotypes in which each name has two rows."""
    two_rows = len(table.rows) > 1 and table.rows[-1].cells[0] == table.rows[-2].cells[0]
    named = suffix_of(table.source) in (".str", ".stru", ".structure")
    if not (named or (two_rows and table.options.datatype == "genotypes")):
        return None
    rows = [Row(line, [*filter(None, cells)]) for line, cells in table.above + table.rows]
    width, top = len(rows[-1].cells), rows[0].cells
    loci = top if len(top) < width else []  # the headings name only the loci
    body = rows[bool(loci) or not top[-1].lstrip("-").isdecimal() :]
    if not body:
        raise InputError("there are no samples; check the step that made the file")
    for row in body:
        if len(row.cells) != width:
            message = f"this row has {len(row.cells)} cells but the last has {width}"
            raise InputError(f"{message}; give each row one for each allele", line=row.line)
    cells, copies = [row.cells for row in body], 1 if two_rows else 2
    if two_rows and [row[0] for row in cells[::2]] != [row[0] for row in cells[1::2]]:
        raise InputError("each sample needs two rows, one after the other; check the names")
    start = width - copies * len(loci) if loci else _first_locus(cells, two_rows, table.options)
    if not 0 < start < width or (width - start) % copies:
        raise InputError(f"{width} columns do not fit the loci; give each two rows or two columns")
    genotypes: Iterable[Iterable[str]] = (paired(row[start:]) for row in cells)
    if two_rows:
        both, body = zip(cells[::2], cells[1::2], strict=True), body[::2]
        genotypes = (map("/".join, zip(a[start:], b[start:], strict=True)) for a, b in both)
    # -9 is the usual mark of no call. Where it is not in use and alleles are sizes, 0 is.
    alleles = {allele for row in cells for allele in row[start:]}
    calls = Calls(
        zero_is_missing="-9" not in alleles and max(map(len, alleles - {"-1"}), default=0) > 1
    )
    taxa = distinct_taxa([row.cells[0] for row in body], [row.line for row in body])
    characters = calls.characters(taxa, calls.coded(genotypes), loci, table.source)
    headings = ["population", *(f"column {number}" for number in range(3, start + 1))][: start - 1]
    facts = {name: [row.cells[p] for row in body] for p, name in enumerate(headings, 1)}
    return with_traits(characters, table.source, facts)


def _first_locus(cells: list[list[str]], two_rows: bool, options: ReadOptions) -> int:
    """With no names of loci, only the user knows whether a population precedes them."""
    if options.skip_columns or options.name_columns:
        return 1 + max(find_columns([""] * len(cells[0]), options.skip_columns), default=0)
    if two_rows and [row[1:2] for row in cells[::2]] != [row[1:2] for row in cells[1::2]]:
        return 1
    raise InputError(
        "the second column may be a population (and the third a flag: 2:3) or a locus; "
        "choose --skip-columns 2 or --name-columns 1"
    )
