"""A finished picture as shapes and lines of text. Matplotlib and the web page both show it."""

from collections import defaultdict
from enum import IntEnum
from typing import Literal, NamedTuple

import numpy as np
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path

from nexusnet.figures.fonts import TextLine
from nexusnet.figures.geometry import Boxes, Segments, as_points, as_rows, bounds, boxes, corners

Alignment = Literal["left", "center", "right"]
Layer = IntEnum("Layer", ["LEADERS", "EDGES", "COLOURED", "HIGHLIGHTS", "MARKERS", "TEXT"])
"""Later layers are drawn over earlier ones."""


class Pen(NamedTuple):
    layer: Layer
    stroke: str = "none"
    width: float = 0.0
    fill: str = "none"


class PlacedLine(NamedTuple):
    """A line of text that runs along `axis`. `point` is at half its height."""

    text: TextLine
    point: complex
    align: Alignment = "left"
    axis: complex = 1

    @property
    def box(self) -> Boxes:
        shift = {"left": 0.5, "center": 0, "right": -0.5}[self.align] * self.text.width
        size = complex(self.text.width, self.text.height)
        return boxes(self.point + shift * self.axis, self.axis, size)


class Scene:
    """Lengths are in points. Shapes are kept by pen, as one long path is much quicker to draw."""

    def __init__(self) -> None:
        self.shapes: defaultdict[Pen, list[Path]] = defaultdict(list)
        self.texts: list[PlacedLine] = []
        self.notes: list[tuple[complex, float, list[str]]] = []
        """The centre and radius of a circle, and what the page says when it is pointed at."""

    def add_lines(self, segments: Segments, pen: Pen) -> None:
        codes = np.tile([Path.MOVETO, Path.LINETO], len(segments))
        self.shapes[pen].append(Path(as_rows(segments), codes))

    def add_marker(self, shape: str | Path, point: complex, size: complex, pen: Pen) -> None:
        """Add a matplotlib marker or a path, stretched to `size`, which is width + i height."""
        if isinstance(shape, str):
            style = MarkerStyle(shape, "full")
            shape = style.get_path().transformed(style.get_transform())
        vertices = np.asarray(shape.vertices) * (size.real, size.imag) + (point.real, point.imag)
        self.shapes[pen].append(Path(vertices, shape.codes))

    def bounds(self, margin: float = 6.0) -> tuple[complex, complex]:
        """The lower left and upper right corners of the page."""
        points = [as_points(path.vertices) for paths in self.shapes.values() for path in paths]
        points.append(corners(np.reshape([line.box for line in self.texts], (-1, 3))).ravel())
        low, high = bounds(np.concatenate(points))
        return low - margin * (1 + 1j), high + margin * (1 + 1j)
