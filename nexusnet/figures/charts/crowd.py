"""Quick places for the names of hundreds of points, where the careful search would take seconds.

The page is ruled into lines of narrow cells. Each name takes the nearest free run of cells.
"""

import math
from collections.abc import Sequence

import numpy as np

from nexusnet.figures.fonts import TextLine
from nexusnet.figures.geometry import Points, bounds
from nexusnet.figures.labels.placer import leader_pen
from nexusnet.figures.scene import PlacedLine, Scene

_CELL = 3.0  # points


def crowd_labels(anchors: Points, texts: Sequence[TextLine], radius: float) -> Scene:
    """Names that cover neither each other nor a marker. One that stands apart gets a leader."""
    pitch = 1.05 * max(text.height for text in texts)
    widths = [math.ceil(text.width / _CELL) + 1 for text in texts]
    # This margin would hold all the names, so each will find a place.
    margin = max(widths) * _CELL + math.sqrt(sum(widths) * _CELL * pitch)
    low, high = bounds(anchors)
    origin, size = low - margin * (1 + 1j), high - low + 2 * margin * (1 + 1j)
    x, y = (anchors - origin).real / _CELL, (anchors - origin).imag / pitch
    # For each cell, how many free cells run from it to the right.
    free = np.tile(np.arange(int(size.real / _CELL), 0, -1), (int(size.imag / pitch), 1))

    def occupy(line: int, start: int, stop: int) -> None:
        free[line, :stop] = np.minimum(
            free[line, :stop], np.arange(start, start - stop, -1).clip(0)
        )

    across, up = radius / _CELL, 0.6 * radius / pitch
    for column, row in zip(x.tolist(), y.tolist(), strict=True):
        for line in range(int(row - up), int(row + up) + 1):
            occupy(line, int(column - across), int(column + across) + 1)

    scene, leaders = Scene(), []
    for at in np.argsort(-np.abs(anchors - anchors.mean()), kind="stable").tolist():
        width, reach, distance = widths[at], pitch, math.inf
        while distance > reach:
            reach *= 2
            top, left = (
                max(int(y[at] - reach / pitch), 0),
                max(int(x[at] - reach / _CELL) - width, 0),
            )
            window = free[
                top : int(y[at] + reach / pitch) + 1, left : int(x[at] + reach / _CELL) + 1
            ]
            lines, starts = np.add(np.nonzero(window >= width), [[top], [left]])
            # A name touches its point, or its leader, with one of its ends.
            gaps = (np.where(starts + width / 2 > x[at], starts, starts + width) - x[at]) * _CELL
            ways = gaps + 1j * (lines + 0.5 - y[at]) * pitch
            distance = np.abs(ways).min(initial=math.inf)
        best = np.abs(ways).argmin()
        occupy(lines[best], starts[best], starts[best] + width)
        point = origin + complex((starts[best] + 0.5) * _CELL, (lines[best] + 0.5) * pitch)
        scene.texts.append(PlacedLine(texts[at], point))
        if distance > radius + 0.6 * pitch:
            leaders.append((anchors[at], anchors[at] + ways[best]))
    if leaders:
        scene.add_lines(np.array(leaders), leader_pen(pitch))
    return scene
