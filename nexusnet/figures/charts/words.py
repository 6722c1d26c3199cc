"""Charts of one text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from nexusnet.errors import InputError, check_choice, chosen
from nexusnet.figures import plot
from nexusnet.figures.charts.frame import ROW_HEIGHT, chart, label_points, name_rows
from nexusnet.figures.fonts import Font, TextLine
from nexusnet.figures.groups import PALETTE
from nexusnet.files import StrPath
from nexusnet.model.arrays import Floats
from nexusnet.text.cloud import Cloud

if TYPE_CHECKING:
    import networkx

_MOST_LEVEL_WORDS = 300
_MOST_OBSERVED_WORDS = 500
_TICKS_ACROSS = 2000  # closer ticks in a dispersion plot would merge, so they are drawn as one


def plot_cloud(
    cloud: Cloud,
    path: StrPath | None = None,
    *,
    kind: str = "tree",
    unit_edges: bool = True,
    gap: int = 2,
    min_degree: int = 0,
    size_by: str = "degree",
) -> Figure | Axes:
    """Draw a "tree" or "network" cloud, or the "observed" network, "histogram" or "dispersion".

    `unit_edges` is for the two clouds. `gap`, `min_degree` and `size_by` ("degree" or
    "betweenness") are for the observed network.
    """
    check_choice("kind of chart", kind, ("tree", "network", "observed", "histogram", "dispersion"))
    if kind == "observed":
        return _observed(cloud.graph(gap=gap, min_degree=min_degree), size_by, path)
    if kind == "histogram":
        return _histogram(cloud, path)
    if kind == "dispersion":
        return _dispersion(cloud, path)
    labels = "horizontal" if len(cloud.words) <= _MOST_LEVEL_WORDS else "radial"
    return plot(cloud.network(kind, unit_edges=unit_edges), path, labels=labels)


def _histogram(cloud: Cloud, path: StrPath | None) -> Figure:
    order = np.argsort(-cloud.counts, kind="stable")
    with chart(4.6, ROW_HEIGHT * len(order), path) as (figure, ax):
        bars = ax.barh(range(len(order)), cloud.counts[order], color=PALETTE[0])
        ax.bar_label(bars, fmt="{:,.0f}", padding=2, fontsize=7)
        _label_axes(ax, [cloud.words[word] for word in order], "Occurrences")
    return figure


def _dispersion(cloud: Cloud, path: StrPath | None) -> Figure:
    length = len(cloud.tokens.ids)
    grain = length // _TICKS_ACROSS + 1
    with chart(6.6, ROW_HEIGHT * len(cloud.words), path) as (figure, ax):
        for row, positions in enumerate(cloud.positions.values()):
            ticks = positions[np.unique(positions // grain, return_index=True)[1]]
            ax.plot(ticks, [row] * len(ticks), "|", color=PALETTE[0], markersize=8, mew=0.6)
        _label_axes(ax, cloud.words, "Position in the text, in words")
        ax.set_xlim(-0.01 * length, 1.01 * length)
        ax.xaxis.set_major_formatter("{x:,.0f}")
    return figure


def _label_axes(ax: Axes, words: Sequence[str], title: str) -> None:
    name_rows(ax, words)
    ax.set_xlabel(title)
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))


def _observed(graph: networkx.Graph, size_by: str, path: StrPath | None) -> Figure:
    meaning = chosen(
        "centrality", size_by, {"degree": "number of neighbours", "betweenness": "betweenness"}
    )
    if len(graph) > _MOST_OBSERVED_WORDS:
        raise InputError(
            f"the observed network can be drawn with up to {_MOST_OBSERVED_WORDS} words, "
            f"not {len(graph)}; lower --top, or raise --min-degree"
        )
    points = _spread_out(graph)
    centrality = np.array([value for _, value in graph.nodes(data=size_by)], float)
    radii = np.sqrt(4 + 96 * centrality / (centrality.max() or 1))
    place = dict(zip(graph, points, strict=True))
    links = [[place[one], place[other]] for one, other in graph.edges]
    weights = np.array([weight for *_, weight in graph.edges(data="weight")])
    widths = 0.3 + 3.7 * (weights - 1) / (weights.max(initial=2) - 1)
    side = 2.5 + 0.75 * np.sqrt(len(graph))
    with chart(side, side, path) as (figure, ax):
        ax.add_collection(LineCollection(links, linewidths=widths, colors="#b4bcc4", zorder=1))
        x, y = points.T
        ax.scatter(x, y, s=(2 * radii) ** 2, color=PALETTE[5], edgecolors="white", zorder=2)
        ax.margins(0.1)
        ax.set_axis_off()
        caption = f"Area: {meaning}. Line width: times the words occur together."
        ax.text(0.5, -0.01, caption, transform=ax.transAxes, ha="center", va="top", size=8)
        label_points(ax, points, [TextLine(word, Font(9.5)) for word in graph], radius=8)
    return figure


def _spread_out(graph: networkx.Graph) -> Floats:
    """Kamada and Kawai's layout, with frequent links short and unconnected words near the rest."""
    import networkx

    paths = dict(
        networkx.all_pairs_dijkstra_path_length(
            graph, weight=lambda one, other, link: 0.5 + link["weight"] ** -0.5
        )
    )
    apart = max(max(lengths.values()) for lengths in paths.values()) or 1
    lengths = {one: {other: paths[one].get(other, apart) for other in graph} for one in graph}
    return np.array(list(networkx.kamada_kawai_layout(graph, dist=lengths).values()))
