"""Tables with a row for each site of a genome: HapMap, PLINK's .traw, Snippy's core.tab, ..."""

from __future__ import annotations

import re

from nexusnet.errors import InputError, listing
from nexusnet.formats.cells import Row, folded
from nexusnet.formats.tables.characters import read_characters
from nexusnet.formats.tables.headings import REMARK
from nexusnet.formats.tables.layout import InputTable, find_columns, rectangular
from nexusnet.nexus import Document

_CHROMOSOME = re.compile(r"#?(chr|chrom|chromosome|contig|scaffold)")
_POSITION = re.compile(r"pos|position|bp")
# bcftools writes '# [1]CHROM' and '[3]S1:GT', and GATK 'S1.GT'.
_DECORATION = re.compile(r"(?i)^#? ?\[\d+\]|[:.]GT$")
_ABOUT_SITE = re.compile(
    r"|#?(rs#?|snp|marker|locus)( ?(id|name))?|id|alleles?|a[12]|ref|alt|counted|\(c\)m|cm"
    r"|qual|filter|info|format|type|strand|assembly#?|center|(prot|assay|panel)lsid|qccode"
)


def read_sites(table: InputTable) -> Document | None:
    """Headings for the chromosome and the position show that the samples are the other columns."""
    options = table.options
    first = [folded(_DECORATION.sub("", heading)) for heading in table.rows[0].cells[:12]]
    if options.taxa_in == "rows" or not all(
        any(map(known.fullmatch, first)) for known in (_CHROMOSOME, _POSITION)
    ):
        return None
    header, *body = rectangular(table.rows)
    headings = [folded(_DECORATION.sub("", heading)) for heading in header.cells]
    where = [
        next(place for place, heading in enumerate(headings) if known.fullmatch(heading))
        for known in (_CHROMOSOME, _POSITION)
    ]
    about = [place for place, heading in enumerate(headings) if _ABOUT_SITE.fullmatch(heading)]
    about += [place for place, heading in enumerate(headings) if REMARK.fullmatch(heading)]
    unused = {*where, *about, *find_columns(header.cells, options.skip_columns)}
    table.note(
        f"the taxa are the columns, but for {listing(header.cells[p] for p in sorted(unused))}"
    )
    rows = [Row(0, ["taxon", *(":".join(row.cells[place] for place in where) for row in body)])]
    columns = enumerate(zip(header.cells, *(row.cells for row in body), strict=True))
    rows += [
        Row(0, [_DECORATION.sub("", name), *cells])
        for p, (name, *cells) in columns
        if p not in unused
    ]
    if len(rows) < 2 or not body:
        raise InputError("this table of sites has no calls; give it a column for each sample")
    are_bases = all(
        re.fullmatch(r"[A-Za-z?-]?", cell) for row in rows[1:] for cell in set(row.cells[1:])
    )
    datatype = options.datatype or ("dna" if are_bases else "genotypes")
    turned = options._replace(datatype=datatype, taxa_in="rows", skip_columns=(), header_line=1)
    return read_characters(table._replace(rows=rows, options=turned))
