"""The part of the world that a map shows, and outlines as they appear in it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path

from nexusnet.formats.borders import Outline
from nexusnet.model.arrays import Floats

KM_PER_DEGREE = 111.195
_MARGIN = 0.07  # on each side, as a share of the longer side
_LEAST_DEGREES = 0.05


class Extent(NamedTuple):
    """In degrees. `east` is more than 180 if the extent crosses the date line.

    The projection is equirectangular, and true to scale along the middle parallel.
    """

    west: float
    east: float
    south: float
    north: float

    @classmethod
    def around(cls, points: Floats) -> Extent:
        """The extent of these rows of longitude and latitude. It omits the widest empty span."""
        longitudes = np.unique((points[:, 0] + 180) % 360 - 180)
        gaps = np.diff(longitudes, prepend=longitudes[-1] - 360)
        west, across = longitudes[gaps.argmax()], 360 - gaps.max()
        south, north = points[:, 1].min(), points[:, 1].max()
        tight = cls(west, west + across, south, north)
        # Places along a line still get a map that is not a thin strip.
        least = max(tight.degrees / 2.5, _LEAST_DEGREES)
        margin = 2 * _MARGIN * max(tight.degrees, least)
        width = min((max(across * tight.squeeze, least) + margin) / tight.squeeze, 360)
        height = max(north - south, least) + margin
        x, y = west + across / 2, (south + north) / 2
        return cls(x - width / 2, x + width / 2, max(y - height / 2, -90), min(y + height / 2, 90))

    @property
    def squeeze(self) -> float:
        """The length of a degree of longitude, in degrees of latitude."""
        return max(float(np.cos(np.radians((self.south + self.north) / 2))), 0.05)

    @property
    def size(self) -> Floats:
        """The width and height, both in degrees of latitude."""
        return np.array([(self.east - self.west) * self.squeeze, self.north - self.south])

    @property
    def degrees(self) -> float:
        return float(self.size.max())

    @property
    def kilometres(self) -> float:
        return self.degrees * KM_PER_DEGREE

    def within(self, points: Floats) -> Floats:
        """The points with their longitudes in the range of the extent."""
        return np.column_stack([(points[:, 0] - self.west) % 360 + self.west, points[:, 1]])

    def path(self, outlines: Sequence[Outline]) -> Path:
        """The outlines in view as one path. Holes run clockwise, so they are not filled."""
        parts = []
        for points, side in outlines:
            x, y = points.T
            if side * (x @ np.roll(y, -1) - y @ np.roll(x, -1)) < 0:
                points = points[::-1]
            for shift in (-360, 0, 360):
                if x.min() + shift < self.east and x.max() + shift > self.west:
                    ring = np.vstack([points, points[:1]]) if side else points
                    parts.append(Path(ring + np.array([shift, 0]), closed=bool(side)))
        return Path.make_compound_path(*parts)
