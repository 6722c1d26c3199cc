"""Allele profiles, as chewBBACA, PubMLST, EnteroBase, GrapeTree and mlst write them."""

from __future__ import annotations

import re
from functools import cache

from nexusnet.errors import InputError
from nexusnet.formats.cells import MISSING_MARKS, Row, folded
from nexusnet.formats.names import distinct_taxa
from nexusnet.formats.tables import layout
from nexusnet.formats.tables.layout import Table
from nexusnet.formats.tables.verbatim import named_characters
from nexusnet.formats.traits import with_traits
from nexusnet.model.columns import Column
from nexusnet.nexus import Document

_TYPE = re.compile(r"(cg|wg|r)?ST( \(.*\))?")
_SAMPLE = re.compile(r"FILE|#(Name|Strain|Sample)")
_NAME = re.compile(r"file|#?(name|strain|sample)|isolate|uberstrain|id")
# Headings that may stand over whole numbers which are no alleles.
_FACT = re.compile(
    r"(cg|wg|r)?st( .*)?|id|no\.?|cc|ebg|clonal complex.*|st complex|hc\d+.*|hiercc.*"
    r"|(collection )?(year|month|day)|age( .*)?|sero\w+|(.* )?(clade|cluster|group|lineage|species)"
    r"|post code|latitude|longitude"
    r"|(pubmed|tax|sender|curator)( ?id)?|differences|mismatches|n50|length|coverage|contig number"
)
# A number or a hash. chewBBACA marks a new one with INF- or *.
_ALLELE = re.compile(r"(?:INF-)?\*?([1-9]\d*|[0-9a-f]{8,})(?:\.0)?")
# chewBBACA's classes of failure, EnteroBase's broken alleles, and doubtful or multiple calls.
_UNTYPED = re.compile(
    r"LNF|PLOT[35]?|LOTSC|NIPH(EM)?|A[LS]M|PAMA|N|[Nn]ew"
    r"|\? \(.*\)|0(\.0)?|-\d+|~\d+|\d+\?|\d+([;,] ?\d+)+"
)


def read_profiles(table: Table) -> Document | None:
    """The loci are the columns that hold only alleles. The other columns become traits."""
    options, rows = table.options, _with_mlst_headings(table.rows)
    headings = rows[0].cells
    declared = options.datatype == "alleles"
    signed = _SAMPLE.fullmatch(headings[0]) or any(map(_TYPE.fullmatch, headings))
    signed = signed or any("LNF" in row.cells or "INF-2" in row.cells for row in rows)
    if not (declared or (signed and not options.declares_columns)) or len(rows) < 2:
        return None
    width = len(headings)  # PubMLST leaves off an empty last cell
    rows = [Row(line, [*cells, ""] if len(cells) == width - 1 else cells) for line, cells in rows]
    rows = layout.rectangular(rows)
    columns = [Column(label, cells) for label, *cells in zip(*(r.cells for r in rows), strict=True)]
    marks = {"", *MISSING_MARKS, *options.missing_marks}

    @cache
    def allele(cell: str) -> str | None:
        """None for a cell that is no call."""
        if cell in marks or _UNTYPED.fullmatch(cell):
            return ""
        found = _ALLELE.fullmatch(cell)
        return found[1] if found else cell if options.nominal else None

    labels = [column.label for column in columns]
    naming = layout.find_columns(labels, options.name_columns) or [_name_column(columns)]
    unused = {*naming, *layout.find_columns(labels, options.skip_columns)}
    others = [column for place, column in enumerate(columns) if place not in unused]
    calls = [set(map(allele, column.words)) for column in others]
    places = [
        place
        for place, column in enumerate(others)
        if options.nominal
        or not (
            None in calls[place] or _FACT.fullmatch(folded(column.label)) or {*column.words} == {""}
        )
    ]
    # A column headed ST may be something else, but then it does not come with a run of loci.
    if not declared and not _SAMPLE.fullmatch(headings[0]) and not _is_scheme(places, calls):
        return None
    if not places:
        raise InputError("no column holds only allele numbers; for other names, add --nominal all")
    table.note_margins()
    names = [" ".join(cells) for cells in zip(*(columns[p].cells for p in naming), strict=True)]
    lines = [row.line for row in rows[1:]]
    taxa = distinct_taxa(names, lines, "choose other names with --name-columns")
    loci = set(places)
    for place in range(places[0], places[-1]):
        if None in calls[place] and place - 1 in loci and place + 1 in loci and any(calls[place]):
            _refuse_stray(
                others[place], [allele(cell) is None for cell in others[place].cells], lines
            )
    characters = named_characters(
        taxa, [others[p] for p in places], "alleles", lambda cell: allele(cell) or "", table.source
    )
    facts = {c.label or "column": c.cells for place, c in enumerate(others) if place not in loci}
    return with_traits(characters, table.source, facts)


def _is_scheme(places: list[int], calls: list[set[str | None]]) -> bool:
    """Whether there are at least the three loci of the smallest scheme, with more than 0 and 1."""
    return len(places) > 2 and any(calls[place] - {"", "1"} for place in places)


def _refuse_stray(column: Column, is_stray: list[bool], lines: list[int]) -> None:
    row = is_stray.index(True)
    raise InputError(
        f"found '{column.cells[row][:40]}' among the alleles of '{column.label}'; correct it, or "
        f"use --missing-marks {column.cells[row][:40]!r} or --skip-columns {column.label!r}",
        line=lines[row],
    )


def _name_column(columns: list[Column]) -> int:
    """The first column that is headed as names are, and gives each row its own; else the first.

    PubMLST's `id` is a serial number, so it serves only if the names of the isolates repeat.
    """
    fitting = [
        place
        for place, column in enumerate(columns)
        if _NAME.fullmatch(folded(column.label))
        and len({*column.words} - {""}) == len(column.cells)
    ]
    return min(fitting, key=lambda place: columns[place].label == "id", default=0)


def _with_mlst_headings(rows: list[Row]) -> list[Row]:
    """The program mlst writes no headings, but names the locus in each cell: 'adk(10)'."""
    loci = [re.fullmatch(r"(\w+)\(.*\)", cell) for cell in rows[0].cells[3:]]
    if len(loci) < 3 or None in loci:
        return rows
    headings = ["FILE", "scheme", "ST", *(locus[1] for locus in loci if locus)]
    for row in rows:
        if [cell.partition("(")[0] for cell in row.cells[3:]] != headings[3:]:
            message = f"'{row.cells[0]}' was typed with another scheme; give each its own file"
            raise InputError(message, line=row.line)
    bare = (
        Row(n, [*cells[:3], *(c.partition("(")[2][:-1] for c in cells[3:])]) for n, cells in rows
    )
    return [Row(0, headings), *bare]
