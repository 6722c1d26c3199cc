"""Pooling samples into a document whose taxa are their populations."""

from __future__ import annotations

import re
from collections.abc import Mapping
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

Facts = Mapping[str, tuple[str | None, ...]]

_USUAL_HEADING = re.compile(r"pop(ulation)?s?|group|集団", re.IGNORECASE)


def pooled(source: Document, populations: Any, column: str | None = None) -> Document:
    """The genotype counts of each population, and the traits that its samples share.

    `populations` is a table, a DataFrame, the name of a trait, or "traits" for PopART's counts.
    The result holds all that its distances need, so it is checked and resampled like any matrix.
    """
    with opened(source) as document:
        characters, own = (
            included_characters(document),
            document.traits or Traits(document.taxa, {}),
        )
        if isinstance(populations, str) and populations == "traits" and own.counts is not None:
            taxa, members, facts = Taxa(own.values), own.counts.T, {}
        else:
            given = _facts(own, populations)
            names = given.values[_heading(given, column)]
            taxa, facts = Taxa(dict.fromkeys(filter(None, names))), {**own.values, **given.values}
            members = np.array([[name == label for name in names] for label in taxa], np.int64)
        if len(taxa) < 2:
            raise InputError("the samples come from fewer than two populations; nothing to compare")
        if len(lacking := np.flatnonzero(~members.any(axis=0))):
            note(f"left out {listing(document.taxa.take(lacking))}, which no population holds")
        note(f"pooled {members.sum()} samples into {len(taxa)} populations")
        shared = _shared(facts, members) or _coordinates(own, taxa)
        traits = [Traits(taxa, shared)] if shared else []
        return Document.of(pool(characters, taxa, members), *traits, source=document.source)


def _facts(own: Traits, populations: Any) -> Traits:
    traits = own.values
    if isinstance(populations, str) and not Path(populations).is_file():
        for name, values in traits.items():
            if name.casefold() == populations.casefold():
                return Traits(own.taxa, {name: values})
        if not Path(populations).exists():
            known = f"; its traits are {listing(traits, 30)}." if traits else "."
            raise InputError(
                f"--populations '{populations}' is neither a file nor a trait of the data{known}"
                + did_you_mean(populations, traits)
            )
    return read_metadata(populations, own.taxa)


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


def _coordinates(own: Traits, populations: Taxa) -> Facts:
    """The places that PopART's files give to their populations."""
    if not set(populations) <= own.places.keys():
        return {}
    north, east = zip(*(map(str, own.places[name]) for name in populations), strict=True)
    return {"latitude": north, "longitude": east}


def _shared(facts: Facts, members: Ints) -> Facts:
    """The facts on which the samples of every population agree."""
    groups = list(map(np.flatnonzero, members))
    return {
        name: tuple(values[samples[0]] for samples in groups)
        for name, values in facts.items()
        if all(len({values[sample] for sample in samples}) == 1 for samples in groups)
    }
