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

_CELL = 3.0  # the width of a cell, in points


def crowd_labels(anchors: Points, texts: Sequence[TextLine], radius: float) -> Scene:
    """Names that cover neither each other nor a marker. One that stands apart gets a leader."""
    pitch = 1.05 * max(text.height for text in texts)
    widths = [math.ceil(text.width / _CELL) + 1 for text in texts]
    # This margin would hold all the names, so each will find a place.
    margin = max(widths) * _CELL + math.sqrt(sum(widths) * _CELL * pitch)
    low, high = bounds(anchors)
    origin = low - margin * (1 + 1j)
    page = _RuledPage(high - low + 2 * margin * (1 + 1j), pitch)
    x, y = (anchors - origin).real / _CELL, (anchors - origin).imag / pitch

    across, up = radius / _CELL, 0.6 * radius / pitch
    for column, row in zip(x.tolist(), y.tolist(), strict=True):
        for line in range(int(row - up), int(row + up) + 1):
            page.occupy(line, int(column - across), int(column + across) + 1)

    scene, leaders = Scene(), []
    outermost_first = np.argsort(-np.abs(anchors - anchors.mean()), kind="stable")
    for at in outermost_first.tolist():
        line, start, way = page.nearest_run(x[at], y[at], widths[at])
        page.occupy(line, start, start + widths[at])
        point = origin + complex((start + 0.5) * _CELL, (line + 0.5) * pitch)
        scene.texts.append(PlacedLine(texts[at], point))
        if abs(way) > radius + 0.6 * pitch:
            leaders.append((anchors[at], anchors[at] + way))
    if leaders:
        scene.add_lines(np.array(leaders), leader_pen(pitch))
    return scene


class _RuledPage:
    """The cells of a page of this `size` in points, whose lines are `pitch` apart."""

    def __init__(self, size: complex, pitch: float) -> None:
        self._pitch = pitch
        self._free = np.tile(np.arange(int(size.real / _CELL), 0, -1), (int(size.imag / pitch), 1))
        """For each cell, how many free cells run from it to the right."""

    def occupy(self, line: int, start: int, stop: int) -> None:
        cells_to_start = np.arange(start, start - stop, -1).clip(0)
        self._free[line, :stop] = np.minimum(self._free[line, :stop], cells_to_start)

    def nearest_run(self, x: float, y: float, width: int) -> tuple[int, int, complex]:
        """The `width` free cells nearest to cell `x` of line `y`, sought in ever larger windows.

        Returns their line, their first cell, and the vector to their nearer end in points.
        """
        reach, distance = self._pitch, math.inf
        while distance > reach:
            reach *= 2
            up, across = reach / self._pitch, reach / _CELL
            bottom, left = max(int(y - up), 0), max(int(x - across) - width, 0)
            window = self._free[bottom : int(y + up) + 1, left : int(x + across) + 1]
            lines, starts = np.add(np.nonzero(window >= width), [[bottom], [left]])
            nearer_ends = np.where(starts + width / 2 > x, starts, starts + width)
            ways = (nearer_ends - x) * _CELL + 1j * (lines + 0.5 - y) * self._pitch
            distance = np.abs(ways).min(initial=math.inf)
        best = np.abs(ways).argmin()
        return lines[best], starts[best], ways[best]
