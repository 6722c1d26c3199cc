"""Groups of taxa, and the colours and markers that tell them apart."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.colors import to_hex, to_rgb

from nexusnet.errors import InputError, check_choice, listing
from nexusnet.files import StrPath
from nexusnet.formats.metadata import read_metadata
from nexusnet.messages import note
from nexusnet.model import Taxa, Traits
from nexusnet.model.arrays import Floats
from nexusnet.nexus import Document

GroupsArgument = StrPath | Mapping[str, object] | Traits
"""A table's path, groups by taxon, taxa by group, or the name of something in TRAITS or SETS."""

# Okabe and Ito's colours without yellow, which is hard to see on white, then two of Paul Tol's.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#882255")
MARKERS = ("o", "s", "^", "D", "v", "p", "X")
_COLOUR_HEADING = re.compile(r"(group.?)?colou?rs?|色|カラー", re.I)
_GROUP_HEADING = re.compile(r"groups?|グループ", re.I)
_LIGHTEST_TEXT = 0.2  # this relative luminance has a contrast with white of about 4 to 1


class Group(NamedTuple):
    name: str
    """The name is empty if the user gave only a colour."""
    colour: str
    marker: str
    chosen: bool = False
    """Whether the user gave the colour."""

    @property
    def text_colour(self) -> str:
        return _darkened(self.colour)


@dataclass(frozen=True, eq=False)
class Grouping:
    groups: tuple[Group, ...]
    counts: Floats
    """A row for each taxon and a column for each group. A cell is 1 for a member, or the number
    of the taxon's samples that came from the group."""

    def of(self, taxon: int) -> Group | None:
        """The group of a taxon that is in exactly one."""
        held = np.flatnonzero(self.counts[taxon])
        return self.groups[held[0]] if len(held) == 1 else None

    def members(self, name: str) -> list[int]:
        """The taxa of the group called `name`, or none if there is no such group."""
        columns = [group.name == name for group in self.groups]
        return [int(taxon) for taxon in np.flatnonzero(self.counts[:, columns].any(axis=1))]


def find_groups(
    taxa: Taxa,
    source: GroupsArgument | None,
    column: str | None = None,
    document: Document | None = None,
) -> Grouping:
    """Groups from `column` of `source`, which may name TRAITS or SETS of `document`.

    Those blocks are read only if they are named, so that a fault in them stops no other figure.
    """
    if _names_stored_groups(source, column):
        return _from_document(taxa, column or str(source), document)
    if isinstance(source, str | os.PathLike) or hasattr(source, "columns"):
        source = read_metadata(source, taxa)
    if isinstance(source, Traits):
        return _from_traits(taxa, source, column)
    return _named(taxa, {} if source is None else _group_names(source))


def _group_names(source: Mapping[str, object]) -> dict[str, str]:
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
        elif not _is_blank(value):
            names[str(key)] = str(value)
    return names


def _names_stored_groups(source: GroupsArgument | None, column: str | None) -> bool:
    """Whether the user means something in the TRAITS or SETS of the file being drawn."""
    if isinstance(source, str):
        return not (Path(source).suffix or Path(source).is_file())
    return source is None and column is not None


def _from_document(taxa: Taxa, name: str, document: Document | None) -> Grouping:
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
        return _grouping(taxa, rows, {})
    assert traits
    return _from_traits(taxa, traits, None if found == "traits" else found)


def _from_traits(taxa: Taxa, traits: Traits, column: str | None) -> Grouping:
    columns = {
        heading: {label: cell for label, cell in zip(traits.taxa, cells, strict=True) if cell}
        for heading, cells in traits.values.items()
    }
    if column is None and are_counts(traits):
        counts = {key: {label: float(n) for label, n in columns[key].items()} for key in columns}
        return _grouping(taxa, counts, {})
    colours = next((columns[key] for key in columns if _COLOUR_HEADING.fullmatch(key)), {})
    headings = [key for key in columns if columns[key] is not colours]
    usual = next(filter(_GROUP_HEADING.fullmatch, headings), next(iter(headings), None))
    if column is not None:
        check_choice("column of groups", column, columns)
    if usual is None:  # the table gives only colours, so the groups have no names
        shades = _named(taxa, colours, colours)
        return Grouping(tuple(group._replace(name="") for group in shades.groups), shades.counts)
    if column is None and len(headings) > 1 and not _GROUP_HEADING.fullmatch(usual):
        note(f"grouped by '{usual}'; --group-by chooses among {listing(headings)}")
    return _named(taxa, columns[column or usual], colours if column in (None, usual) else {})


def are_counts(traits: Traits) -> bool:
    """Whether these are PopART's traits, which count a taxon's samples from each place."""
    has_zero = any("0" in cells for cells in traits.values.values())
    return len(traits.values) > 1 and has_zero and traits.counts is not None


def _named(
    taxa: Taxa, names: Mapping[str, str], colours: Mapping[str, str] | None = None
) -> Grouping:
    members: dict[str, dict[str, float]] = {key: {} for key in sorted(names.values(), key=_natural)}
    given: dict[str, str] = {}
    for label, name in names.items():
        members[name][label] = 1
        if colours and label in colours:
            colour = _colour(colours[label], label)
            if given.setdefault(name, colour) != colour:
                raise InputError(
                    f"group '{name}' has the colours {given[name]} and {colour}; give it one"
                )
    return _grouping(taxa, members, given)


def _grouping(
    taxa: Taxa, members: Mapping[str, Mapping[str, float]], given: Mapping[str, str]
) -> Grouping:
    named = {label: None for group in members.values() for label in group}
    if strangers := [label for label in named if label not in taxa.indices]:
        note(f"the groups name {listing(strangers)}, but the figure has no such taxon")
    counts = np.zeros((len(taxa), len(members)))
    for column, group in enumerate(members.values()):
        for label in group.keys() & taxa.indices.keys():
            counts[taxa.indices[label], column] = group[label]
    used = np.flatnonzero(counts.any(axis=0))
    names = [name for column, name in enumerate(members) if column in used]
    if len(names) > (most := len(PALETTE) * len(MARKERS)):
        note(f"colours and markers tell only {most} of the {len(names)} groups apart")
    free = cycle([colour for colour in PALETTE if colour not in given.values()] or PALETTE)
    markers = cycle(MARKERS)
    groups = (
        Group(name, given.get(name) or next(free), next(markers), name in given) for name in names
    )
    return Grouping(tuple(groups), counts[:, used])


def _colour(text: str, label: str) -> str:
    name = unicodedata.normalize("NFKC", text).replace(" ", "").lower()
    try:
        return to_hex(f"#{name}" if re.fullmatch(r"[0-9a-f]{6}", name) else name)
    except ValueError:
        raise InputError(
            f"'{text}', given for '{label}', is not a colour; use a name such as teal or a code "
            "such as #0072b2"
        ) from None


def _is_blank(value: object) -> bool:
    """Whether this is None, or one of the values that pandas puts in an empty cell."""
    return str(value) in ("", "None", "nan", "<NA>")


def _natural(name: str) -> list[str | int]:
    """A key that puts 'site 2' before 'site 10'."""
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d{1,9})", name))]


@cache
def _darkened(colour: str) -> str:
    """`colour`, darkened if it is too pale for text on white."""
    rgb = np.array(to_rgb(colour))
    luminance = max(rgb**2.2 @ (0.2126, 0.7152, 0.0722), _LIGHTEST_TEXT)
    return to_hex(tuple(rgb * (_LIGHTEST_TEXT / luminance) ** (1 / 2.2)))
