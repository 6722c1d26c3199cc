"""The outlines that a map draws: the polygons and lines of a KML or GeoJSON file."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np

from nexusnet.errors import InputError, located
from nexusnet.files import StrPath
from nexusnet.formats.inputs import InputFile
from nexusnet.model.arrays import Floats


class Outline(NamedTuple):
    points: Floats
    """Rows of longitude and latitude."""
    side: int
    """1 for the edge of a polygon, -1 for the edge of a hole in one, and 0 for a mere line."""


def read_outlines(path: StrPath) -> list[Outline]:
    """The outlines in a file. Any file other than KML or GeoJSON has none."""
    file = InputFile(path)
    is_kml = "<kml" in file.start
    if not (is_kml or file.start.lstrip().startswith("{")):
        return []
    with located(file.name):
        text = file.text(None).lstrip()
        try:
            shapes = _in_kml(text) if is_kml else _in_geojson(json.loads(text))
            outlines = [
                Outline(np.array([point[:2] for point in points], float).reshape(-1, 2), side)
                for points, side in shapes
                if len(points) > 1
            ]
        except (ValueError, LookupError, TypeError, SyntaxError, RecursionError) as error:
            raise InputError(f"the outlines cannot be read ({error}); export them again") from None
        for outline in outlines:
            for east, north in outline.points[~(abs(outline.points) <= (360, 90)).all(axis=1)][:1]:
                raise InputError(
                    f"the point {east:g}, {north:g} is not a longitude and a latitude; "
                    "export the outlines in degrees (WGS 84)"
                )
    return outlines


def _in_kml(text: str) -> Iterator[tuple[list[Any], int]]:
    root = ElementTree.fromstring(text)
    for tag, side in (("outerBoundaryIs", 1), ("innerBoundaryIs", -1), ("LineString", 0)):
        for coordinates in root.iterfind(f".//{{*}}{tag}//{{*}}coordinates"):
            points = (coordinates.text or "").replace(", ", ",").split()
            yield [point.split(",") for point in points], side


def _in_geojson(node: Any) -> Iterator[tuple[list[Any], int]]:
    match node:
        case {"type": "Polygon", "coordinates": rings}:
            yield from ((ring, -1 if number else 1) for number, ring in enumerate(rings))
        case {"type": "LineString", "coordinates": points}:
            yield points, 0
        case {"type": "MultiPolygon" | "MultiLineString" as kind, "coordinates": parts}:
            for part in parts:
                yield from _in_geojson({"type": kind.removeprefix("Multi"), "coordinates": part})
        case {"features": parts} | {"geometries": parts}:
            for part in parts:
                yield from _in_geojson(part)
        case {"geometry": geometry}:
            yield from _in_geojson(geometry)
