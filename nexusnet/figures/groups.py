"""Groups of taxa, and the colours and markers that tell them apart."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain, cycle
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import to_hex

from nexusnet.errors import InputError, check_choice, listing
from nexusnet.figures.colours import Gradient, darkened, distinct_colours, gradient_colour
from nexusnet.figures.options import Colouring
from nexusnet.files import StrPath
from nexusnet.formats.cells import number
from nexusnet.formats.metadata import read_metadata
from nexusnet.messages import note
from nexusnet.model import Taxa, Traits
from nexusnet.model.arrays import Floats
from nexusnet.nexus import Document

GroupsArgument = StrPath | Mapping[str, object] | Traits
"""A table's path, groups by taxon, taxa by group, or the name of something in TRAITS or SETS."""

MARKERS = ("o", "s", "^", "D", "v", "p", "X")
_COLOUR_HEADING = re.compile(r"(group.?)?colou?rs?|色|カラー", re.I)
_GROUP_HEADING = re.compile(r"groups?|pop(ulation)?s?|グループ", re.I)
_NO_NUMBER = ("NA", "NaN", "nan")
_MOST_TOLD_APART = 56


class Group(NamedTuple):
    name: str
    """The name is empty if the user gave only a colour."""
    colour: str
    marker: str
    chosen: bool = False
    """Whether the user gave the colour."""
    gradient: Gradient | None = None
    """If the group is one step of a gradient, this is the whole of it."""

    @property
    def text_colour(self) -> str:
        return darkened(self.colour)


@dataclass(frozen=True, eq=False)
class Grouping:
    groups: tuple[Group, ...]
    counts: Floats
    """A row for each taxon and a column for each group. A cell is 1 for a member, or the number
    of the taxon's samples that came from the group."""
    table: Traits | None = None
    """All the columns of the table that the groups came from."""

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
    colouring: Colouring = "auto",
) -> Grouping:
    """Groups from `column` of `source`, which may name TRAITS or SETS of `document`.

    Those blocks are read only if they are named, so that a fault in them stops no other figure.
    """
    if names_stored_facts(source, column):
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
    return _coloured(taxa, names, str(getattr(source, "name", None) or ""), colouring)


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


def names_stored_facts(source: GroupsArgument | None, column: str | None) -> bool:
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
        return _grouping(taxa, rows, {})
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
        return _coloured(taxa, names, column or "", colouring)
    measured: dict[str, list[float]] = defaultdict(list)
    known = [(home, number(name)) for home, name in counts.elements() if name not in _NO_NUMBER]
    values = [value for _, value in known if value is not None]
    if len(values) == len(known) and _wants_gradient(values, colouring):
        for (home, _), value in zip(known, values, strict=True):
            measured[home].append(value)
        means = {home: f"{np.mean(own):.6g}" for home, own in measured.items()}
        return _coloured(taxa, means, f"mean {column}", "gradient")
    members: dict[str, dict[str, float]] = defaultdict(dict)
    for home, name in sorted(counts, key=lambda pair: _natural(pair[1])):
        members[name][home] = counts[home, name]
    return _grouping(taxa, members, {})


def _from_traits(taxa: Taxa, traits: Traits, column: str | None, colouring: Colouring) -> Grouping:
    columns = {
        heading: {label: cell for label, cell in zip(traits.taxa, cells, strict=True) if cell}
        for heading, cells in traits.values.items()
    }
    if column is None and are_counts(traits):
        counts = {key: {label: float(n) for label, n in columns[key].items()} for key in columns}
        return _grouping(taxa, counts, {})
    colours = next((columns[key] for key in columns if _COLOUR_HEADING.fullmatch(key)), {})
    headings = [key for key in columns if columns[key] is not colours]
    # A column of identifiers, or of one value, sets no taxa apart.
    dividing = (key for key in headings if 1 < len({*columns[key].values()}) < len(columns[key]))
    usual = next(chain(filter(_GROUP_HEADING.fullmatch, headings), dividing, headings), None)
    if column is not None:
        check_choice("column of groups", column, columns)
    if usual is None:  # the table gives only colours, so the groups have no names
        shades = _named(taxa, colours, colours)
        dots = (group._replace(name="", marker="o") for group in shades.groups)
        return Grouping(tuple(dots), shades.counts)
    if column is None and len(headings) > 1 and not _GROUP_HEADING.fullmatch(usual):
        note(f"grouped by '{usual}'; --group-by chooses among {listing(headings)}")
    if colours and column in (None, usual):
        return _named(taxa, columns[usual], colours)
    return _coloured(taxa, columns[column or usual], column or usual, colouring)


def are_counts(traits: Traits) -> bool:
    """Whether these are PopART's traits, which count a taxon's samples from each place."""
    has_zero = any("0" in cells for cells in traits.values.values())
    return len(traits.values) > 1 and has_zero and traits.counts is not None


def _coloured(taxa: Taxa, names: Mapping[str, str], title: str, colouring: Colouring) -> Grouping:
    """A gradient if the names are measurements, and otherwise a group for each name."""
    known = {label: name for label, name in names.items() if name not in _NO_NUMBER}
    values = {label: value for label in known if (value := number(known[label])) is not None}
    words = {known[label]: None for label in known if label not in values}
    if words and colouring == "gradient":
        raise InputError(f"a gradient needs numbers, but the groups include {listing(words)}")
    if words or not _wants_gradient([*values.values()], colouring):
        return _named(taxa, names, {})
    drawn = [values[label] for label in values if label in taxa.indices]
    gradient = Gradient(title, min(drawn, default=0), max(drawn, default=0))
    steps: dict[int, list[str]] = defaultdict(list)
    for label in sorted(values, key=values.__getitem__):
        steps[gradient.step(values[label])].append(label)
    members, colours = {}, {}
    for step, labels in steps.items():
        name = " to ".join(dict.fromkeys([names[labels[0]], names[labels[-1]]]))
        members[name], colours[name] = dict.fromkeys(labels, 1.0), gradient_colour(step)
    found = _grouping(taxa, members, colours)
    groups = (group._replace(marker="o", gradient=gradient) for group in found.groups)
    return Grouping(tuple(groups), found.counts)


def _wants_gradient(values: list[float], colouring: Colouring) -> bool:
    """Numbers stand for classes if there are just two, or if they count from 0 or 1 and repeat."""
    kinds = sorted(set(values))
    counted = kinds in (list(range(len(kinds))), list(range(1, len(kinds) + 1)))
    are_classes = len(kinds) < 3 or (counted and len(kinds) < len(values))
    return colouring == "gradient" or (colouring == "auto" and not are_classes)


def _named(taxa: Taxa, names: Mapping[str, str], colours: Mapping[str, str]) -> Grouping:
    members: dict[str, dict[str, float]] = {key: {} for key in sorted(names.values(), key=_natural)}
    given: dict[str, str] = {}
    for label, name in names.items():
        members[name][label] = 1
        if label in colours:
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
    wanted = sum(name not in given for name in names)
    if wanted > _MOST_TOLD_APART:
        note(f"the colours of {wanted} groups are hard to tell apart; merge the rare ones")
    free = iter(distinct_colours(wanted, set(given.values())) if wanted else ())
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


def is_blank(value: object) -> bool:
    """Whether this is None, or one of the values that pandas puts in an empty cell."""
    return str(value) in ("", "None", "nan", "<NA>")


def _natural(name: str) -> list[str | int]:
    """A key that puts 'site 2' before 'site 10'."""
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d{1,9})", name))]
