"""What lies under and round the places: land or a border, degrees, and a scale bar."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from nexusnet.errors import InputError
from nexusnet.figures.fonts import NEAR_BLACK
from nexusnet.figures.maps.coasts import coasts
from nexusnet.figures.maps.extent import KM_PER_DEGREE, Extent
from nexusnet.formats.borders import Outline
from nexusnet.messages import note

_LAND, _SEA, _EDGE = "#f4f2ed", "#dfeaf2", "#7d868e"
_TALLEST_WITH_SCALE = 35  # degrees; on a taller map the scale varies too much for a bar


def draw_ground(ax: Axes, extent: Extent, border: Sequence[Outline]) -> PathPatch | None:
    """Draw the border, or else the coasts. Returns the patch that the border encloses."""
    ax.set(xlim=(extent.west, extent.east), ylim=(extent.south, extent.north))
    ax.spines[:].set(visible=True, linewidth=0.6, color=_EDGE)
    ax.tick_params(labelsize=7, length=2.5, width=0.6, color=_EDGE)
    steps = [1, 3, 6, 10] if extent.degrees > 90 else [1, 2, 5, 10]
    for axis, letters, length in (
        (ax.xaxis, "WE", extent.size[0]),
        (ax.yaxis, "SN", extent.size[1]),
    ):
        axis.set_major_locator(MaxNLocator(round(2 + 5 * length / extent.degrees), steps=steps))
        axis.set_major_formatter(_degree_names(letters))
    if extent.size[1] <= _TALLEST_WITH_SCALE:
        _add_scale_bar(ax, extent)
    if not border:
        _draw_coasts(ax, extent)
        return None
    enclosed = extent.path([outline for outline in border if outline.side])
    land = PathPatch(enclosed, facecolor=_LAND, linewidth=0, zorder=0)
    edge = PathPatch(extent.path(border), fill=False, edgecolor=_EDGE, linewidth=0.6, zorder=1)
    ax.add_artist(land)
    ax.add_artist(edge)
    return land


def _draw_coasts(ax: Axes, extent: Extent) -> None:
    try:
        shores = extent.path(coasts(extent))
    except InputError as lacking_extra:
        note(f"{lacking_extra.message}; or give a --border")
        return
    # The data cuts continents at some meridians. Filling over the lines hides those cuts.
    ax.set_facecolor(_SEA)
    ax.add_artist(PathPatch(shores, fill=False, edgecolor=_EDGE, linewidth=0.7, zorder=0))
    ax.add_artist(PathPatch(shores, facecolor=_LAND, linewidth=0, zorder=0))


def _degree_names(letters: str) -> Callable[[float, float], str]:
    def name(value: float, _position: float) -> str:
        degrees = round((value + 180) % 360 - 180, 6)
        return f"{abs(degrees):g}°" + (letters[int(degrees > 0)] if degrees % 180 else "")

    return name


def _add_scale_bar(ax: Axes, extent: Extent) -> None:
    """A round number of kilometres, above the frame, where it can hide no place."""
    across = extent.size[0] * KM_PER_DEGREE
    lengths = np.array([1, 2, 5]) * 10 ** np.floor(np.log10(across / 4))
    length = lengths[lengths <= across / 4].max()
    above = ax.transAxes + ScaledTranslation(0, 0.1, ax.figure.dpi_scale_trans)
    start = 1 - length / across
    line: dict[str, Any] = {
        "color": NEAR_BLACK,
        "linewidth": 0.8,
        "marker": "|",
        "markersize": 4,
        "mew": 0.8,
    }
    ax.plot([start, 1], [1, 1], transform=above, clip_on=False, **line)
    ax.text(start - 0.015, 1, f"{length:,g} km", transform=above, ha="right", va="center", size=7)
