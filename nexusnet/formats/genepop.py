"""Genepop: a title, the loci, then each population after a line 'Pop'."""

from __future__ import annotations

import re
from collections import Counter

from nexusnet.errors import InputError
from nexusnet.formats.cells import tidy
from nexusnet.formats.genotypes import Calls, halves
from nexusnet.formats.inputs import InputFile
from nexusnet.formats.names import distinct_taxa
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.traits import with_traits
from nexusnet.nexus import Document

# A name, a comma, and genotypes. These run on over any following lines that have no comma.
_SAMPLE = re.compile(r"\s*+([^,\n]*+),((?:[ \t]*+\d++|\s++(?![^\n]*,))*+)")


def read(file: InputFile, options: ReadOptions) -> Document:
    """A population is named after its last sample. Names that repeat get their row's number."""
    head, *groups = re.split(r"(?im)^[ \t]*pop[ \t]*$", file.text(options.encoding))
    listed = head.partition("\n")[2].strip()
    loci = [*filter(None, map(tidy, re.split("[,\n]", listed)))]
    loci = loci if loci[1:] else listed.split()
    names, populations, rows = [], [], []
    for group in groups:
        samples = _SAMPLE.findall(group)
        if stray := _SAMPLE.sub("", group).split():
            raise InputError(
                f"found '{stray[0]}'; expected a name, a comma, and genotypes in digits"
            )
        for name, calls in samples:
            names.append(tidy(name))
            populations.append(tidy(samples[-1][0]))
            rows.append(calls.split())
            if len(rows[-1]) != len(loci):
                raise InputError(
                    f"'{names[-1]}' has {len(rows[-1])} genotypes for {len(loci)} loci"
                )
    uses = Counter(names)
    names = [n if n and uses[n] == 1 else f"{n} ({row})".strip() for row, n in enumerate(names, 1)]
    taxa, calls = distinct_taxa(names, [None] * len(names)), Calls(zero_is_missing=True)
    states = calls.coded(map(halves, row) for row in rows)
    characters = calls.characters(taxa, states, loci, file.name)
    return with_traits(characters, file.name, {"population": populations})
