"""Finding the groups that the user means: in a table, a mapping, or a file's TRAITS or SETS."""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from nexusnet.errors import InputError, check_choice, listing
from nexusnet.figures.grouping import (
    NO_NUMBER,
    Grouping,
    gradient_or_names,
    grouping_by_members,
    grouping_by_name,
    natural_order,
    wants_gradient,
)
from nexusnet.figures.options import Colouring
from nexusnet.files import StrPath
from nexusnet.formats.cells import number
from nexusnet.formats.metadata import read_metadata
from nexusnet.messages import note
from nexusnet.model import Taxa, Traits
from nexusnet.nexus import Document

GroupsArgument = StrPath | Mapping[str, object] | Traits
"""A table's path, groups by taxon, taxa by group, or the name of something in TRAITS or SETS."""

_COLOUR_HEADING = re.compile(r"(group.?)?colou?rs?|色|カラー", re.I)
_GROUP_HEADING = re.compile(r"groups?|pop(ulation)?s?|グループ", re.I)


def find_groups(
    taxa: Taxa,
    source: GroupsArgument | None,
    column: str | None = None,
    document: Document | None = None,
    colouring: Colouring = "auto",
) -> Grouping:
    """Groups from `column` of `source`, which may name TRAITS or SETS of `document`.

    Those blocks are read only if they are named, so that a fault in them stops no other figure.
    """
    if names_traits_or_sets(source, column):
        return _from_document(taxa, column or str(source), document, colouring)
    if is_table(source):
        try:
            source = read_metadata(source, taxa)
        except InputError:
            if pooled := _from_samples(taxa, read_metadata(source, None), column, colouring):
                return pooled
            raise
    if isinstance(source, Traits):
        return replace(_from_traits(taxa, source, column, colouring), table=source)
    names = {} if source is None else _group_names(source)
    if taxa.indices.keys().isdisjoint(names) and set(taxa) <= set(names.values()):
        names = dict(zip(taxa, taxa, strict=True))  # the taxa are the populations of these samples
    return gradient_or_names(taxa, names, str(getattr(source, "name", None) or ""), colouring)


def is_table(source: object) -> bool:
    """Whether this is a path or a DataFrame."""
    return isinstance(source, str | os.PathLike) or hasattr(source, "columns")


def _group_names(source: Any) -> dict[str, str]:
    """The group of each taxon, from {taxon: group}, a Series, or {group: [taxa]}."""
    if not hasattr(source, "keys"):
        raise InputError(
            f"groups cannot be read from this {type(source).__name__}; give the path of a table, "
            "a DataFrame, a dict such as {taxon: group}, or a Series indexed by taxon"
        )
    names: dict[str, str] = {}
    for key, value in source.items():
        if isinstance(value, list | tuple | set):
            names |= dict.fromkeys(sorted(map(str, value)), str(key))
        elif not is_blank(value):
            names[str(key)] = str(value)
    return names


def names_traits_or_sets(source: GroupsArgument | None, column: str | None) -> bool:
    """Whether the user means something in the TRAITS or SETS of the file being drawn."""
    if isinstance(source, str):
        return not (Path(source).suffix or Path(source).is_file())
    return source is None and column is not None


def _from_document(
    taxa: Taxa, name: str, document: Document | None, colouring: Colouring
) -> Grouping:
    """`name` is 'traits', 'sets', or the name of one trait, TAXPARTITION or TAXSET."""
    traits, sets = (document.traits, document.sets) if document else (None, None)
    partitions = dict(sets.taxon_partitions) if sets else {}
    if sets and (partitions or sets.taxon_sets):
        partitions |= {key: {key: members} for key, members in sets.taxon_sets.items()}
        partitions["sets"] = sets.taxon_sets or next(iter(partitions.values()))
    choices = [*(["traits", *traits.values] if traits else []), *partitions]
    found = next((choice for choice in choices if choice.casefold() == name.casefold()), None)
    if found is None:
        offered = f"the input offers {listing(choices)}" if choices else "the input has neither"
        raise InputError(f"'{name}' is neither a file nor a name in TRAITS or SETS; {offered}")
    if sets and found in partitions:
        parts = partitions[found]
        rows = {key: {sets.taxa[taxon]: 1.0 for taxon in parts[key]} for key in parts}
        return grouping_by_members(taxa, rows, {})
    assert traits
    return _from_traits(taxa, traits, None if found == "traits" else found, colouring)


def _from_samples(
    taxa: Taxa, samples: Traits, column: str | None, colouring: Colouring
) -> Grouping | None:
    """The groups of populations, if `samples` has a column that names each sample's population.

    Unless a `column` is chosen, each population is its own group. A population whose samples are
    in several groups has a count in each. Measurements are averaged.
    """
    homes = next((cells for cells in samples.values.values() if set(taxa) <= set(cells)), None)
    if homes is None:
        return None
    others = (key for key, cells in samples.values.items() if cells is not homes)
    column = column or next(filter(_GROUP_HEADING.fullmatch, others), None)
    if column is not None:
        check_choice("column of groups", column, samples.values)
    pairs = zip(homes, samples.values[column] if column else homes, strict=True)
    counts = Counter((home, name) for home, name in pairs if home and name)
    if len(names := dict(counts.keys())) == len(counts):
        return gradient_or_names(taxa, names, column or "", colouring)
    measured: dict[str, list[float]] = defaultdict(list)
    known = [(home, number(name)) for home, name in counts.elements() if name not in NO_NUMBER]
    values = [value for _, value in known if value is not None]
    if len(values) == len(known) and wants_gradient(values, colouring):
        for (home, _), value in zip(known, values, strict=True):
            measured[home].append(value)
        means = {home: f"{np.mean(own):.6g}" for home, own in measured.items()}
        return gradient_or_names(taxa, means, f"mean {column}", "gradient")
    members: dict[str, dict[str, float]] = defaultdict(dict)
    for home, name in sorted(counts, key=lambda pair: natural_order(pair[1])):
        members[name][home] = counts[home, name]
    return grouping_by_members(taxa, members, {})


def _from_traits(taxa: Taxa, traits: Traits, column: str | None, colouring: Colouring) -> Grouping:
    columns = {
        heading: {label: cell for label, cell in zip(traits.taxa, cells, strict=True) if cell}
        for heading, cells in traits.values.items()
    }
    if column is None and are_counts(traits):
        counts = {key: {label: float(n) for label, n in columns[key].items()} for key in columns}
        return grouping_by_members(taxa, counts, {})
    colours = next((columns[key] for key in columns if _COLOUR_HEADING.fullmatch(key)), {})
    headings = [key for key in columns if columns[key] is not colours]
    # A column of identifiers, or of one value, sets no taxa apart.
    dividing = (key for key in headings if 1 < len({*columns[key].values()}) < len(columns[key]))
    usual = next(chain(filter(_GROUP_HEADING.fullmatch, headings), dividing, headings), None)
    if column is not None:
        check_choice("column of groups", column, columns)
    if usual is None:  # the table gives only colours, so the groups have no names
        shades = grouping_by_name(taxa, colours, colours)
        dots = (group._replace(name="", marker="o") for group in shades.groups)
        return Grouping(tuple(dots), shades.counts)
    if column is None and len(headings) > 1 and not _GROUP_HEADING.fullmatch(usual):
        note(f"grouped by '{usual}'; --group-by chooses among {listing(headings)}")
    if colours and column in (None, usual):
        return grouping_by_name(taxa, columns[usual], colours)
    return gradient_or_names(taxa, columns[column or usual], column or usual, colouring)


def are_counts(traits: Traits) -> bool:
    """Whether these are PopART's traits, which count a taxon's samples from each place."""
    has_zero = any("0" in cells for cells in traits.values.values())
    return len(traits.values) > 1 and has_zero and traits.counts is not None


def is_blank(value: object) -> bool:
    """Whether this is None, or one of the values that pandas puts in an empty cell."""
    return str(value) in ("", "None", "nan", "<NA>")
