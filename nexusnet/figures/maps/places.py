"""The map of the taxa, in the colours of their classes, their groups or three MDS axes."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from nexusnet.errors import InputError, listing, located
from nexusnet.figures import plot
from nexusnet.figures.charts.frame import add_key_below, add_ramps_below, chart, label_points
from nexusnet.figures.fonts import Font, TextLine
from nexusnet.figures.geometry import as_points
from nexusnet.figures.grouping import Grouping
from nexusnet.figures.groups import GroupsArgument, find_groups
from nexusnet.figures.maps.extent import Extent
from nexusnet.figures.maps.ground import draw_ground
from nexusnet.figures.maps.marks import NO_GROUP, Spots, draw_markers, fill_areas
from nexusnet.files import StrPath
from nexusnet.formats.borders import Outline, read_outlines
from nexusnet.formats.inputs import InputFile
from nexusnet.formats.metadata import FactSource, read_metadata
from nexusnet.formats.places import places_in, read_places
from nexusnet.messages import note
from nexusnet.methods.ordination import Ordination
from nexusnet.model import Taxa, Traits
from nexusnet.model.arrays import Floats, Ints
from nexusnet.nexus import Document, is_nexus
from nexusnet.pipeline.selection import opened
from nexusnet.pipeline.sources import DocumentLike, read
from nexusnet.studies import classes
from nexusnet.studies.ordination import ordinate

_INCHES = 6.0
_MOST_LETTERS_UNASKED = 400  # in all names together; with more, labels must be asked for
_WIDEST_BORDER = 3  # times the extent of the places
_SAME_SPOT = 1 / 500  # of the map's longer side


def plot_map(
    source: DocumentLike | classes.Groups,
    path: StrPath | None = None,
    *,
    places: FactSource | None = None,
    groups: GroupsArgument | None = None,
    group_by: str | None = None,
    border: StrPath | None = None,
    areas: bool = False,
    network: bool = False,
    labels: bool | None = None,
    **choice: Any,
) -> Figure:
    """Draw the taxa at their `places`, or at the coordinates that `source` holds.

    Colours show the first three axes of MDS as red, green and blue. They show classes instead if
    `source` is the result of `nexusnet.groups` or `choice` has that function's options, such as
    `classes=5` or `splits=[3]`. `groups` and `group_by` colour as they do in `plot`,
    and `group_by` may also name a column of `places`.

    `border` is a KML or GeoJSON file; by default it is the outlines in `places`, or else the
    coasts. `areas` fills the border with the colour of the nearest place. `network` adds the
    network in the same colours. By default the places have `labels` if those are few and short.
    """
    if (choice or isinstance(source, classes.Groups)) and (groups is not None or group_by):
        raise InputError("a map has one set of colours; choose classes or give groups, not both")
    if not isinstance(source, classes.Groups) and choice:
        source = classes.groups(source, **choice)
    if isinstance(source, classes.Groups):
        groups, source = source.names, source.document
    # A pipe cannot be read again for its border.
    is_file = isinstance(places, str | os.PathLike) and Path(places).is_file()
    file = str(places) if is_file else None
    with opened(source) as document:
        facts = None if places is None else _facts(places, file, document.taxa)
        with located(file):
            samples = _samples(document, facts)
        if groups is None and facts and group_by in facts.values:
            groups = facts
        axes = ordinate(document, "mds") if groups is None and not group_by else None
        groups = _mixed_colours(axes) if axes else groups
        grouping = find_groups(document.taxa, groups, group_by, document)
    outlines = _border(border, file)
    extent = _extent_of(samples.points, outlines)
    spots, spot_of = _gathered(samples, grouping, extent)
    names = dict.fromkeys(zip(spot_of.tolist(), samples.names, strict=True))
    if labels is None:
        labels = sum(len(name) for _, name in names) <= _MOST_LETTERS_UNASKED
    inches = max(_INCHES, 0.75 * np.sqrt(len(names)) * labels)
    width, height = inches * extent.size / extent.degrees
    with chart(width, height, path) as (figure, ax):
        land = draw_ground(ax, extent, outlines)
        if areas:
            fill_areas(ax, spots, extent, land)
        else:
            draw_markers(ax, spots)
        if labels:
            background = "#ffffffb3" if areas else None
            texts = [TextLine(name, Font(7.5), background=background) for _, name in names]
            radius = 1 if areas else spots.radii.max()
            label_points(ax, spots.points[[spot for spot, _ in names]], texts, radius)
        if network:
            beside = ax.inset_axes((1 + 0.2 / width, 0, max(height, 5) / width, 1))
            shown = "auto" if labels else "none"
            plot(document, ax=beside, groups=groups, group_by=group_by, labels=shown)
        _add_keys(ax, spots, areas, network)
        if axes:
            add_ramps_below(ax, _ramps(axes))
    return figure


class _Samples(NamedTuple):
    """A taxon at a place. A haplotype may have been found at several, and more than once."""

    taxa: Ints
    points: Floats
    counts: Floats
    names: Sequence[str]


def _facts(places: FactSource, file: str | None, taxa: Taxa) -> Traits:
    """The table of places. A PopART file places its populations, which may be the taxa here."""
    stored = read(file).traits if file and is_nexus(InputFile(file).head) else None
    if not (stored and stored.places):
        return read_metadata(places, taxa)
    if stored.places.keys().isdisjoint(taxa):
        return replace(read_metadata(stored, taxa), places=stored.places)
    north, east = (tuple(map(str, angles)) for angles in zip(*stored.places.values(), strict=True))
    return read_metadata(Traits(Taxa(stored.places), {"latitude": north, "longitude": east}), taxa)


def _samples(document: Document, places: Traits | None) -> _Samples:
    taxa, traits = document.taxa, places or document.traits
    if traits and traits.places and (counts := traits.counts) is not None and counts.any():
        populations = list(traits.values)
        rows, columns = np.nonzero(counts * [name in traits.places for name in populations])
        names = [populations[column] for column in columns]
        points = np.reshape([traits.places[name][::-1] for name in names], (-1, 2))
        return _Samples(rows, points, counts[rows, columns].astype(float), names)
    found = places_in(document) if places is None else read_places(places, taxa)
    if found is None:
        raise InputError("this holds no coordinates; give a table or KML file with --places")
    is_placed = ~np.isnan(found.latitudes)
    if not is_placed.any():
        raise InputError("no taxon has both a latitude and a longitude; fill them in")
    if len(unplaced := np.flatnonzero(~is_placed)):
        note(f"the map leaves out {listing(taxa.take(unplaced))}, for lack of coordinates")
    placed, points = np.flatnonzero(is_placed), np.column_stack([found.longitudes, found.latitudes])
    return _Samples(placed, points[placed], np.ones(len(placed)), taxa.take(placed))


def _extent_of(points: Floats, outlines: Sequence[Outline]) -> Extent:
    """The whole border is shown, unless it is so large that the places would crowd together."""
    close = Extent.around(points)
    whole = Extent.around(np.vstack([points, *(outline.points for outline in outlines)]))
    return whole if whole.degrees <= _WIDEST_BORDER * close.degrees else close


def _gathered(samples: _Samples, grouping: Grouping, extent: Extent) -> tuple[Spots, Ints]:
    """The spots, and the spot of each sample. Places too close to tell apart are one spot."""
    points = extent.within(samples.points)
    cells = np.round(points * (extent.squeeze, 1) / (_SAME_SPOT * extent.degrees))
    _, first, spot_of = np.unique(as_points(cells), return_index=True, return_inverse=True)
    shares = grouping.counts[samples.taxa]
    shares = np.column_stack([shares, ~shares.any(axis=1)])
    counts = np.zeros((len(first), shares.shape[1]))
    np.add.at(counts, spot_of, shares * (samples.counts / shares.sum(axis=1))[:, None])
    groups = grouping.groups
    if counts.sum(axis=1).round(9).max() > 1:  # pies are round, so shapes cannot tell the groups
        groups = tuple(group._replace(marker="o") for group in groups)
    return Spots(points[first], counts, (*groups, NO_GROUP)), spot_of


def _add_keys(ax: Axes, spots: Spots, areas: bool, network: bool) -> None:
    """Explain the sizes, and the colours too unless the network beside the map does so."""
    most, remarks = round(spots.totals.max()), []
    if most > 1 and not areas:
        sizes = f"{spots.totals.min():.0f} to {most:,}"
        remarks.append(f"The area of a mark shows its samples, from {sizes}.")
    if spots.counts[:, -1].any():
        remarks.append(f"{'Blank areas' if areas else 'Black marks'} have no group or value.")
    ax.set_xlabel("\n".join(remarks), loc="left", size=8)
    shown = [group for group, held in zip(spots.groups, spots.counts.T, strict=True) if held.any()]
    if not network:
        add_key_below(ax, [group._replace(marker="s") if areas else group for group in shown])


def _border(border: StrPath | None, places: str | None) -> list[Outline]:
    if border is None:
        return read_outlines(places) if places else []
    if outlines := read_outlines(border):
        return outlines
    raise InputError("found no polygon or line; a border is KML or GeoJSON", os.fspath(border))


def _mixed_colours(axes: Ordination) -> Traits:
    """Each of the first three axes, from its least score to its greatest, drives one primary."""
    scores = axes.scores[:, :3]
    shares = np.full((len(scores), 3), 0.5)
    shares[:, : scores.shape[1]] = (scores - scores.min(axis=0)) / np.ptp(scores, axis=0)
    return Traits(axes.taxa, {"colour": tuple(to_hex(0.08 + 0.84 * rgb) for rgb in shares)})


def _ramps(axes: Ordination) -> list[tuple[str, str, str, str]]:
    rows = zip(axes.axis_names, axes.shares, ("#eb1414", "#14eb14", "#1414eb"), strict=False)
    return [(f"{name} ({share:.0%})", "#141414", primary, "") for name, share, primary in rows]
