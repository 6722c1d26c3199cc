"""The Mantel test on any inputs."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nexusnet.errors import InputError, listing
from nexusnet.formats.metadata import matching_rows
from nexusnet.formats.place_tables import has_coordinate_columns
from nexusnet.formats.places import Places, places_in, read_places
from nexusnet.messages import note
from nexusnet.methods.distances.geographic import geographic
from nexusnet.methods.mantel import MantelTest, mantel_test
from nexusnet.model import Distances, Taxa
from nexusnet.model.arrays import Floats
from nexusnet.nexus import Document
from nexusnet.pipeline.selection import opened
from nexusnet.pipeline.sources import DocumentLike
from nexusnet.studies.inputs import distances_of


class _Input(NamedTuple):
    name: str
    data: Distances | Places
    """A gazetteer may be far longer than the study, so kilometres wait until the taxa are known."""

    def matrix(self, taxa: Taxa, rows: Sequence[int]) -> Floats:
        if isinstance(self.data, Distances):
            return self.data.matrix[np.ix_(rows, rows)]
        north, east = self.data.latitudes.take(rows), self.data.longitudes.take(rows)
        return geographic(Places(taxa, north, east).characters()).matrix


def mantel(
    a: DocumentLike,
    b: DocumentLike | None = None,
    *,
    control: DocumentLike | None = None,
    method: str = "pearson",
    alternative: str = "greater",
    permutations: int = 999,
    seed: int = 1,
) -> MantelTest:
    """Do the distances of `a` rise with those of `b` (Mantel 1967)? The result has `r` and `p`.

    Each input gives its stored or default distances. A file of places gives kilometres: KML,
    GeoJSON, or as `b` or `control` any table with columns of latitude and longitude. Without `b`,
    the coordinates that `a` holds are used. Taxa are matched by name, and those that an input
    lacks are left out with a note.

    With `control`, the test is partial: it holds those distances constant. `method` is "pearson"
    or "spearman", and `alternative` is "greater", "less" or "two-sided".
    """
    with opened(a) as first:
        inputs = [_data_in(first, "A")]
        if b is None:
            inputs.append(_kilometres(places_in(first), first.source, "A"))
    for source, letter in ((b, "B"), (control, "C")):
        if has_coordinate_columns(source):
            inputs.append(_kilometres(read_places(source, inputs[0].data.taxa), source, letter))
        elif source is not None:
            with opened(source) as document:
                inputs.append(_data_in(document, letter))
    is_data = all(isinstance(one.data, Distances) for one in inputs)
    if is_data and any(map(has_coordinate_columns, (a, first.source))):
        raise InputError(
            "this holds both coordinates and other columns; to use the places, give it as the "
            "second input, and to use the other columns, run `distances` on it first",
            first.source,
        )
    taxa, rows = _shared_taxa(inputs)
    matrices = [one.matrix(taxa, own) for one, own in zip(inputs, rows, strict=True)]
    names, settings = [one.name for one in inputs], {"method": method, "alternative": alternative}
    return mantel_test(taxa, matrices, names, permutations=permutations, seed=seed, **settings)


def _data_in(document: Document, letter: str) -> _Input:
    characters = None if document.has(Distances) else document.characters
    if characters and characters.labels == ("latitude", "longitude"):
        return _kilometres(places_in(document), document.source, letter)
    return _Input(_name(document.source, letter), distances_of(document))


def _kilometres(places: Places | None, source: object, letter: str) -> _Input:
    if places is None or not len(known := np.flatnonzero(~np.isnan(places.latitudes))):
        raise InputError(f"found no coordinates in {letter}; give a table of places or KML as B")
    placed = Places(places.taxa.take(known), places.latitudes[known], places.longitudes[known])
    return _Input(f"{_name(source, letter)} (km)", placed)


def _name(source: object, letter: str) -> str:
    """The name of a file. What was piped in or built in memory goes by its letter."""
    is_file = isinstance(source, str | os.PathLike) and Path(source).exists()
    return Path(str(source)).name if is_file else letter


def _shared_taxa(inputs: Sequence[_Input]) -> tuple[Taxa, list[Sequence[int]]]:
    """The taxa that every input holds, and their rows in each.

    A row for 'Ieura' also serves 'Ieura (1998)', so the names are those of the input that gives
    the most matches.
    """

    def rows_of(taxa: Taxa, names: Taxa) -> list[int | None]:
        exact = list(map(names.indices.get, taxa))  # loose matching is slower than a small test
        return matching_rows(names, taxa) if None in exact else exact

    def matched(taxa: Taxa) -> dict[str, list[int]]:
        rows = zip(taxa, *(rows_of(taxa, one.data.taxa) for one in inputs), strict=True)
        return {taxon: found for taxon, *found in rows if None not in found}

    shared = max((matched(one.data.taxa) for one in inputs), key=len)
    if len(shared) <= len(inputs):
        examples = "; ".join(f"{one.name} has {listing(one.data.taxa, 3)}" for one in inputs)
        raise InputError(
            f"the test needs {len(inputs) + 1} or more taxa that every input names alike, but "
            f"found {len(shared)}: {examples}"
        )
    rows: list[Sequence[int]] = list(zip(*shared.values(), strict=True))
    for (name, data), own in zip(inputs, rows, strict=True):
        if left_out := sorted(set(range(len(data.taxa))).difference(own)):
            note(
                f"left out {listing(data.taxa.take(left_out))} of {name}: not every input has them"
            )
    return Taxa(shared), rows
