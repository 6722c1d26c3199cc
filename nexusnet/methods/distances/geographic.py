"""Distances on the ground."""

from __future__ import annotations

import numpy as np

from nexusnet.errors import InputError
from nexusnet.methods.distances.pairs import in_single_precision, pairwise
from nexusnet.model import Characters, Distances
from nexusnet.model.arrays import Floats

_EARTH_RADIUS = 6371.0088  # the mean radius of the WGS 84 ellipsoid, in kilometres


def geographic(characters: Characters) -> Distances:
    """Kilometres along the great circle between two places, given in degrees."""
    if characters.values is None or characters.labels != ("latitude", "longitude"):
        raise InputError("geographic needs the latitude and the longitude of each place")
    for place in np.flatnonzero(~(np.abs(characters.values) <= (90, 360)).all(axis=1))[:1]:
        raise InputError(
            f"'{characters.taxa[place]}' is at {characters.values[place].tolist()}; give a "
            "latitude from -90 to 90, then a longitude, both in degrees"
        )
    latitude, longitude = np.radians(characters.values.T)
    cosine, index = np.cos(latitude), np.arange(len(latitude))

    def measure(rows: range) -> Floats:
        i, j = np.nonzero(index > index[rows, None])
        i += rows.start
        north, east = (np.sin((angle[i] - angle[j]) / 2) ** 2 for angle in (latitude, longitude))
        haversine = np.minimum(north + cosine[i] * cosine[j] * east, 1)
        return in_single_precision(2 * _EARTH_RADIUS * np.arcsin(np.sqrt(haversine)))

    return pairwise(characters, measure, width=8)
