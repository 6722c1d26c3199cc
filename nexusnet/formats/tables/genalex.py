"""GenAlEx: line 1 counts the loci, samples and populations, and line 3 has the headings."""

from __future__ import annotations

from itertools import chain, dropwhile

import numpy as np

from nexusnet.errors import InputError
from nexusnet.formats.genotypes import Calls
from nexusnet.formats.names import distinct_taxa
from nexusnet.formats.tables.layout import InputTable
from nexusnet.formats.traits import with_traits
from nexusnet.model import Characters
from nexusnet.nexus import Document


def read_genalex(table: InputTable) -> Document | None:
    """After the sample and its population, each locus has a column for each of its alleles."""
    above = dropwhile(lambda row: row.filled < 3, table.above)  # without any title
    first, *rows = chain(above, table.rows, table.below)
    numbers = [int(cell) if cell.isdecimal() and len(cell) < 9 else 0 for cell in first.cells]
    loci, samples, populations = [*numbers, 0, 0, 0][:3]
    if rows and (rows[0].line == first.line + 1 or len(rows) == samples + 2):
        del rows[0]  # the title, which may be blank
    sizes = numbers[3 : 3 + populations]
    if not (loci and samples and rows[1:] and all(sizes) and sum(sizes) == samples):
        return None
    header, *body = rows
    if "".join(header.cells).isdecimal():
        return None
    # A blank column separates the alleles from any coordinates.
    ploidy = max(1, max([*row.cells[2:], ""].index("") for row in body) // loci)
    end = 2 + ploidy * loci
    if len(body) != samples or any(len(row.cells) < end for row in body):
        raise InputError(
            f"GenAlEx's first line declares {samples} samples at {loci} loci, but the {len(body)} "
            "rows do not hold that; correct it, or check that the file is complete",
            line=first.line,
        )
    alleles = [row.cells[2:end] for row in body]
    taxa = distinct_taxa([row.cells[0] for row in body], [row.line for row in body])
    labels = tuple([*header.cells, *[""] * end][2:end:ploidy])
    facts = {
        heading: ["".join(row.cells[place : place + 1]) for row in body]
        for place, heading in enumerate(header.cells)
        if heading and (place == 1 or place >= end)
    }
    if ploidy == 1 and {"0", "1", "-1"}.issuperset(chain(*alleles)):  # -1 is MISSING
        table.note(f"read {loci} bands, each present or absent, of {samples} samples")
        return with_traits(
            Characters(taxa, np.array(alleles, np.int16), labels=labels), table.source, facts
        )
    if ploidy > 2:  # poppr pads the calls of a lower ploidy with zeros
        alleles = [[cell if cell != "0" else "" for cell in row] for row in alleles]
    starts, calls = range(0, end - 2, ploidy), Calls(zero_is_missing=True)
    states = calls.coded(
        ("/".join(filter(None, row[start : start + ploidy])) for start in starts) for row in alleles
    )
    return with_traits(calls.characters(taxa, states, labels, table.source), table.source, facts)
