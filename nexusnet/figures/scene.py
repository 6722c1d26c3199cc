"""A finished picture as shapes and text, and its drawing onto a matplotlib Axes."""

from __future__ import annotations

import cmath
import math
from collections import defaultdict
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from matplotlib import text as mpl_text
from matplotlib.axes import Axes
from matplotlib.markers import MarkerStyle
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Transform

from nexusnet.errors import InputError
from nexusnet.figures.callouts import Placed
from nexusnet.figures.geometry import (
    Segments,
    as_points,
    as_rows,
    bounds,
    corners,
)
from nexusnet.figures.labels import Board
from nexusnet.figures.text import BASELINE, INK, font_properties, printable

_SEGMENTS_PER_PATH = 4000
"""Longer paths overflow the rasteriser and XML parsers' limit on an attribute."""
_MARGIN = 6.0
_LEADER_COLOUR = "#4f7cac"
"""Not grey, lest a leader be taken for an edge."""


Layer = IntEnum("Layer", ["LEADERS", "EDGES", "COLOURED", "HIGHLIGHTS", "MARKERS", "TEXT"])
"""From the bottom to the top."""


class Pen(NamedTuple):
    layer: Layer
    stroke: str = "none"
    width: float = 0.0
    fill: str = "none"


@dataclass
class Scene:
    """Lengths are in points. Shapes with one pen are drawn as one path, which is much quicker."""

    shapes: defaultdict[Pen, list[Path]] = field(default_factory=lambda: defaultdict(list))
    texts: list[Placed] = field(default_factory=list)

    def add_lines(self, segments: Segments, pen: Pen) -> None:
        codes = np.tile([Path.MOVETO, Path.LINETO], len(segments))
        self.shapes[pen].append(Path(as_rows(segments), codes))

    def add_marker(self, shape: str | Path, point: complex, size: complex, pen: Pen) -> None:
        """Add a matplotlib marker, or a path in the unit square, with a width and height."""
        if isinstance(shape, str):
            style = MarkerStyle(shape, "full")
            shape = style.get_path().transformed(style.get_transform())
        vertices = np.asarray(shape.vertices) * (size.real, size.imag) + (point.real, point.imag)
        self.shapes[pen].append(Path(vertices, shape.codes))

    def add_labels(self, board: Board) -> None:
        self.texts += board.placed()
        for callout, segments in board.leaders():
            colours = {line.colour for line in callout.lines}
            colour = colours.pop() if len(colours) == 1 else INK
            pale = (_LEADER_COLOUR if colour == INK else colour[:7]) + "b0"
            self.add_lines(segments, Pen(Layer.LEADERS, pale, round(callout.pitch / 28, 2)))

    def bounds(self, margin: float = _MARGIN) -> tuple[complex, complex]:
        points = [as_points(path.vertices) for paths in self.shapes.values() for path in paths]
        points.append(corners(np.reshape([line.box for line in self.texts], (-1, 3))).ravel())
        low, high = bounds(np.concatenate(points))
        return low - margin * (1 + 1j), high + margin * (1 + 1j)

    def fill(self, ax: Axes) -> None:
        """Take over `ax`, scaling the picture, text and all, to fit it."""
        low, high = self.bounds()
        room, size = room_in(ax), high - low
        ax.set(xlim=(low.real, high.real), ylim=(low.imag, high.imag), aspect="equal")
        ax.set_axis_off()
        scale = min(room.real / size.real, room.imag / size.imag)
        if scale < 0.999 and any(line.text.font.size * scale < 1 for line in self.texts):
            raise InputError(
                "in so little room the type would be smaller than 1 point; "
                "make the figure wider, or draw it with labels 'none'"
            )
        self.draw(ax, ax.transData, scale)

    def draw(self, ax: Axes, transform: Transform, scale: float = 1) -> None:
        for pen, paths in sorted(self.shapes.items()):
            whole = Path.make_compound_path(*paths)
            vertices, codes = np.asarray(whole.vertices), np.asarray(whole.codes)
            starts = np.flatnonzero(codes == Path.MOVETO)[::_SEGMENTS_PER_PATH].tolist()
            for start, stop in zip(starts, [*starts[1:], None], strict=False):
                patch = PathPatch(
                    Path(vertices[start:stop], codes[start:stop]),
                    edgecolor=pen.stroke,
                    facecolor=pen.fill,
                    linewidth=pen.width * scale,
                    capstyle="round",
                    joinstyle="round",
                    zorder=pen.layer,
                    snap=False,
                    clip_on=False,
                    transform=transform,
                )
                ax.add_artist(patch)
        for line in self.texts:
            ax.add_artist(_artist(line, transform, scale))


def room_in(ax: Axes) -> complex:
    """The width and height of `ax` in points."""
    box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    return complex(box.width, box.height) * 72 / ax.figure.dpi


def _artist(line: Placed, transform: Transform, scale: float) -> mpl_text.Text:
    text, font = printable(line.text.text), line.text.font
    baseline = line.point - 1j * line.axis * BASELINE * font.size
    artist = mpl_text.Text(
        baseline.real,
        baseline.imag,
        text,
        color=line.text.colour,
        fontproperties=font_properties(text, font._replace(size=round(font.size * scale, 3))),
        horizontalalignment=line.align,
        rotation=round(math.degrees(cmath.phase(line.axis)), 2),
        rotation_mode="anchor",
        parse_math=False,
        usetex=False,
    )
    artist.set_transform(transform)
    artist.set_clip_on(False)
    artist.set_zorder(Layer.TEXT)
    if line.text.id:
        artist.set_gid(line.text.id)
    if line.text.background:
        artist.set_bbox({"facecolor": line.text.background, "linewidth": 0, "pad": 0.5})
    return artist
