"""What stands below a network: the scale bar, the key to the groups, and captions."""

from collections.abc import Sequence

import numpy as np

from nexusnet.figures.fonts import NEAR_BLACK, Font, TextLine
from nexusnet.figures.grouping import Group
from nexusnet.figures.legend import add_key, plain_number, round_length
from nexusnet.figures.scene import Layer, Pen, PlacedLine, Scene


def footer(
    font: Font,
    width: float,
    points_per_unit: float | None,
    groups: Sequence[Group],
    captions: Sequence[TextLine] = (),
) -> Scene:
    """Rows for a drawing of this `width`. A drawing with no scale gets no bar."""
    scene, em, start = Scene(), font.size, 0.0
    if points_per_unit:
        length = round_length(max(width / 6, 4 * em) / points_per_unit)
        start = _add_scale_bar(scene, font, length, length * points_per_unit) + 2.5 * em
    rows = add_key(scene, font, groups, start, width - start)
    corner = -1.45j * em * (max(rows, bool(points_per_unit)) - 0.4)
    for caption in captions:
        scene.texts.append(PlacedLine(caption, corner - 0.5j * caption.height))
        corner -= 1.1j * caption.height
    return scene


def _add_scale_bar(scene: Scene, font: Font, length: float, span: float) -> float:
    """Add a bar `span` points long that stands for `length`, and return the width it takes."""
    tick = 0.25j * font.size
    bar = [(0, span), (-tick, tick), (span - tick, span + tick)]
    scene.add_lines(np.array(bar), Pen(Layer.EDGES, NEAR_BLACK, font.size / 12))
    text = TextLine(plain_number(length), font, id="scale")
    scene.texts.append(PlacedLine(text, span + 0.5 * font.size))
    return span + 0.5 * font.size + text.width
