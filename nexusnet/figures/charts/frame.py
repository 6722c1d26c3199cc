"""What all charts share: a page that fits them, and the user's words on it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D, BboxTransformTo, ScaledTranslation

from nexusnet.figures.fonts import Font, TextLine, font_properties, printable
from nexusnet.figures.geometry import as_points, unit
from nexusnet.figures.groups import Group
from nexusnet.figures.labels.callouts import Callout
from nexusnet.figures.labels.ink import marker_strokes
from nexusnet.figures.labels.placer import Placer
from nexusnet.figures.legend import add_key
from nexusnet.figures.options import format_of
from nexusnet.figures.rendering.artists import add_artists, room_in
from nexusnet.figures.rendering.export import NotebookFigure, to_bytes
from nexusnet.figures.rendering.glyphs import missing_glyphs_ignored
from nexusnet.figures.scene import Scene
from nexusnet.figures.style import figure_style
from nexusnet.files import StrPath, write_atomically
from nexusnet.model.arrays import Floats

ROW_HEIGHT = 0.17  # inches, in a chart with a row for each word or taxon
_MARGIN = 0.08
_FONT = Font(9)


@contextmanager
def chart(width: float, height: float, path: StrPath | None) -> Iterator[tuple[Figure, Axes]]:
    """Yield Axes of this size in inches. Afterwards the page grows to fit, and is saved."""
    format = path and format_of(path)
    with figure_style():
        figure = NotebookFigure(figsize=(width, height))
        ax = figure.add_axes((0, 0, 1, 1))
        ax.spines[["top", "right"]].set_visible(False)
        yield figure, ax
        with missing_glyphs_ignored(figure):
            left, bottom, across, up = figure.get_tightbbox().padded(_MARGIN).bounds
        figure.set_size_inches(across, up)
        ax.set_position((-left / across, -bottom / up, width / across, height / up))
    if path and format:
        write_atomically(path, to_bytes(figure, format))


def name_rows(ax: Axes, names: Sequence[str]) -> None:
    """Label rows 0, 1, 2, ... from the top down."""
    ax.set_yticks([])
    ax.set_ylim(len(names) - 0.4, -0.6)
    beside = ax.get_yaxis_text1_transform(4)[0]
    for row, name in enumerate(map(printable, names)):
        font = font_properties(name, _FONT)
        ax.text(0, row, name, transform=beside, ha="right", va="center", fontproperties=font)


def label_points(ax: Axes, points: Floats, texts: Sequence[TextLine], radius: float = 3) -> None:
    """Label data points, clear of each other and of markers `radius` points in size.

    The limits of `ax` must be final.
    """
    ax.autoscale_view()
    room = room_in(ax)
    anchors = as_points(ax.transLimits.transform(points) * (room.real, room.imag))
    sharing: dict[complex, list[TextLine]] = defaultdict(list)
    for anchor, text in zip(np.round(anchors, 1).tolist(), texts, strict=True):
        sharing[anchor].append(text)
    placer = Placer(marker_strokes(anchors, radius), (0, room))
    outwards = unit(np.array(list(sharing)) - anchors.mean())
    rows = zip(sharing.items(), outwards, strict=True)
    placer.place_level([Callout(lines, at, way, radius + 2) for (at, lines), way in rows])
    scene = Scene()
    placer.add_to(scene)
    _overlay(ax, scene)


def add_key_below(ax: Axes, groups: Sequence[Group]) -> None:
    """Add a key under everything drawn so far."""
    with missing_glyphs_ignored(ax):
        drawn = groups and ax.get_tightbbox()
    if drawn:
        scene, depth = Scene(), drawn.y0 * 72 / ax.figure.dpi - 1.5 * _FONT.size
        add_key(scene, _FONT, groups, 1j * depth, room_in(ax).real)
        _overlay(ax, scene)


def _overlay(ax: Axes, scene: Scene) -> None:
    """Draw a scene whose origin is the lower left corner of `ax`, wherever that moves."""
    inches = Affine2D().scale(1 / 72) + ax.figure.dpi_scale_trans
    add_artists(ax, scene, inches + ScaledTranslation(0, 0, BboxTransformTo(ax.bbox)))
