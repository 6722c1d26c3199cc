"""A scene as matplotlib artists on an Axes."""

import cmath
import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Transform

from nexusnet.errors import InputError
from nexusnet.figures.fonts import BASELINE, font_properties, printable
from nexusnet.figures.scene import Layer, PlacedLine, Scene
from nexusnet.figures.style import figure_style

# A longer path overflows the rasteriser, and the limit that XML parsers set on an attribute.
_SEGMENTS_PER_PATH = 4000


def room_in(ax: Axes) -> complex:
    """The width and height of `ax` in points."""
    box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    return complex(box.width, box.height) * 72 / ax.figure.dpi


@figure_style()
def fill_axes(ax: Axes, scene: Scene) -> None:
    """Make the scene the whole content of `ax`. Its text and lines are scaled to fit."""
    low, high = scene.bounds()
    room, size = room_in(ax), high - low
    ax.set(xlim=(low.real, high.real), ylim=(low.imag, high.imag), aspect="equal")
    ax.set_axis_off()
    scale = min(room.real / size.real, room.imag / size.imag)
    if scale < 0.999 and any(line.text.font.size * scale < 1 for line in scene.texts):
        raise InputError(
            "in so little room the type would be smaller than 1 point; "
            "make the figure wider, or draw it with labels 'none'"
        )
    add_artists(ax, scene, ax.transData, scale)


def add_artists(ax: Axes, scene: Scene, transform: Transform, scale: float = 1) -> None:
    for pen, paths in sorted(scene.shapes.items()):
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
    for line in scene.texts:
        ax.add_artist(_text_artist(line, transform, scale))


def _text_artist(line: PlacedLine, transform: Transform, scale: float) -> Text:
    text, font, background = printable(line.text.text), line.text.font, line.text.background
    baseline = line.point - 1j * line.axis * BASELINE * font.size
    return Text(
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
        transform=transform,
        clip_on=False,
        zorder=Layer.TEXT,
        gid=line.text.id,
        bbox={"facecolor": background, "linewidth": 0, "pad": 0.5} if background else None,
    )
