"""The markers of groups, and the key that explains them. Networks and charts both use these."""

import math
from collections.abc import Sequence

from nexusnet.figures.fonts import Font, TextLine
from nexusnet.figures.groups import Group
from nexusnet.figures.scene import Layer, Pen, PlacedLine, Scene

# These factors make all shapes look equally large. The other, pointed shapes take 1.15.
_MARKER_SIZES = {"o": 1, "s": 0.88, "D": 0.8}


def add_group_marker(scene: Scene, group: Group, point: complex, radius: float) -> None:
    size = 2 * radius * _MARKER_SIZES.get(group.marker, 1.15)
    pen = Pen(Layer.MARKERS, "#ffffff", radius / 7, group.colour)
    scene.add_marker(group.marker, point, size * (1 + 1j), pen)


def add_key(scene: Scene, font: Font, groups: Sequence[Group], start: complex, width: float) -> int:
    """Fill a grid of this `width` with the named groups, and return its number of rows."""
    em = font.size
    entries = [
        (group, TextLine(group.name, font, group.text_colour)) for group in groups if group.name
    ]
    column = max((text.width for _, text in entries), default=0) + 2.6 * em
    rows = math.ceil(len(entries) / max(1, (width + 1.4 * em) // column))
    for index, (group, text) in enumerate(entries):
        point = start + complex(index // rows * column + 0.4 * em, -1.45 * em * (index % rows))
        add_group_marker(scene, group, point, 0.38 * em)
        scene.texts.append(PlacedLine(text, point + 0.8 * em))
    return rows
