"""Pooling samples into a document whose taxa are their populations."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import numpy as np

from nexusnet.errors import InputError, chosen, did_you_mean, listing
from nexusnet.formats.metadata import read_metadata
from nexusnet.messages import note
from nexusnet.methods.distances.populations import pool
from nexusnet.model import Taxa, Traits
from nexusnet.model.arrays import Ints
from nexusnet.nexus import Document
from nexusnet.pipeline.selection import included_characters, opened

_USUAL_HEADING = re.compile(r"pop(ulation)?s?|group|集団", re.IGNORECASE)


def pooled(source: Document, populations: Any, column: str | None = None) -> Document:
    """The genotype counts of each population, and the traits that its samples share.

    `populations` is the name of a trait, a table or a DataFrame. The result holds all that its
    distances need, so it is checked and resampled like any other matrix.
    """
    with opened(source) as document:
        characters, facts = included_characters(document), _facts(document, populations)
        own = document.traits.values if document.traits else {}
        names = facts.values[_heading(facts, column)]
        taxa = Taxa(dict.fromkeys(filter(None, names)))
        if len(taxa) < 2:
            raise InputError(f"the only population is {listing(taxa) or 'blank'}; give two or more")
        membership = np.array([taxa.indices.get(name or "", -1) for name in names])
        if lacking := document.taxa.take(np.flatnonzero(membership < 0)) if None in names else ():
            note(f"left out {listing(lacking)}, for which no population is given")
        note(f"pooled {np.count_nonzero(membership >= 0)} samples into {len(taxa)} populations")
        counts = pool(characters, taxa, membership)
        traits = _shared(Traits(document.taxa, {**own, **facts.values}), taxa, membership)
        return Document.of(counts, traits, source=document.source)


def _facts(document: Document, populations: Any) -> Traits:
    traits = document.traits.values if document.traits else {}
    if isinstance(populations, str) and not Path(populations).is_file():
        for name, values in traits.items():
            if name.casefold() == populations.casefold():
                return Traits(document.taxa, {name: values})
        if not Path(populations).exists():
            known = f"; its traits are {listing(traits, 30)}." if traits else "."
            raise InputError(
                f"--populations '{populations}' is neither a file nor a trait of the data{known}"
                + did_you_mean(populations, traits)
            )
    return read_metadata(populations, document.taxa)


def _heading(facts: Traits, column: str | None) -> str:
    headings = list(facts.values)
    if column:
        return chosen("column", column, {heading: heading for heading in headings})
    fitting = headings if len(headings) == 1 else list(filter(_USUAL_HEADING.fullmatch, headings))
    if len(fitting) != 1:
        raise InputError(
            f"the table of populations has the columns {listing(headings, 30)}; "
            "name one with --population-column"
        )
    return fitting[0]


def _shared(traits: Traits, populations: Taxa, membership: Ints) -> Traits:
    """The traits on which the samples of every population agree."""
    members = [np.flatnonzero(membership == number) for number in range(len(populations))]
    shared = {
        name: tuple(values[samples[0]] for samples in members)
        for name, values in traits.values.items()
        if all(len({values[sample] for sample in samples}) == 1 for samples in members)
    }
    return Traits(populations, shared)
