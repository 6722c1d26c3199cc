"""What stands below a network: the scale bar, the key to the groups, and captions."""

import math
from collections.abc import Sequence

import numpy as np

from nexusnet.figures.fonts import NEAR_BLACK, Font, TextLine
from nexusnet.figures.groups import Group
from nexusnet.figures.legend import add_key
from nexusnet.figures.scene import Layer, Pen, PlacedLine, Scene


def round_length(longest: float) -> float:
    """The largest 1, 2 or 5 times a power of ten that is at most `longest`."""
    power = math.floor(math.log10(longest))
    return max(
        length for digit in (0.5, 1, 2, 5) if (length := float(f"{digit}e{power}")) <= longest
    )


def add_footer(
    scene: Scene,
    font: Font,
    points_per_unit: float | None,
    groups: Sequence[Group],
    captions: Sequence[TextLine],
) -> None:
    """Add rows below the scene, no wider than it is. A drawing with no scale gets no bar."""
    low, high = scene.bounds(margin=0)
    em, width = font.size, high.real - low.real
    corner = low - 2j * em
    start = corner
    if points_per_unit:
        length = round_length(max(width / 6, 4 * em) / points_per_unit)
        start += _add_scale_bar(scene, font, corner, length, length * points_per_unit) + 2.5 * em
    rows = add_key(scene, font, groups, start, high.real - start.real)
    corner -= 1.45j * em * (max(rows, bool(points_per_unit)) - 0.4)
    for caption in captions:
        scene.texts.append(PlacedLine(caption, corner - 0.5j * caption.height))
        corner -= 1.1j * caption.height


def _add_scale_bar(scene: Scene, font: Font, start: complex, length: float, span: float) -> float:
    """Add a bar `span` points long that stands for `length`, and return the width it takes."""
    tick, end = 0.25j * font.size, start + span
    bar = [(start, end), (start - tick, start + tick), (end - tick, end + tick)]
    scene.add_lines(np.array(bar), Pen(Layer.EDGES, NEAR_BLACK, font.size / 12))
    number = np.format_float_positional(length, trim="-") if 1e-6 < length < 1e7 else f"{length:g}"
    text = TextLine(number, font, id="scale")
    scene.texts.append(PlacedLine(text, end + 0.5 * font.size))
    return span + 0.5 * font.size + text.width
