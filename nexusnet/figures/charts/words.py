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
from nexusnet.figures import format_of, plot
from nexusnet.figures.charts.frame import (
    ROW_HEIGHT,
    add_ramps_below,
    chart,
    finish,
    label_points,
    name_rows,
)
from nexusnet.figures.colours import PALETTE
from nexusnet.figures.fonts import Font, TextLine
from nexusnet.files import StrPath
from nexusnet.model.arrays import Floats
from nexusnet.text.cloud import KINDS, Cloud

if TYPE_CHECKING:
    import networkx

_MOST_HORIZONTAL_WORDS = 300
_MOST_OBSERVED_WORDS = 500
_LINKS_PER_WORD = 1.5
_CENTRALITIES = {"degree": "number of neighbours", "betweenness": "betweenness"}
_EARLY_TO_LATE = [("Mean place in the text: early", "red", "blue", "late")]
_TICKS_ACROSS = 2000  # closer ticks in a dispersion plot would merge, so they are drawn as one


def plot_cloud(
    cloud: Cloud,
    path: StrPath | None = None,
    *,
    kind: str = "tree",
    unit_edges: bool = True,
    gap: int = 2,
    min_degree: int = 0,
    min_weight: int | None = None,
    size_by: str = "degree",
) -> Figure | Axes:
    """Draw a "tree" or "network" cloud, or the "observed" network, "histogram" or "dispersion".

    `unit_edges` is for the two clouds. The other options are for the observed network, which shows
    the links that occur `min_weight` times or more. By default it shows about three for every two
    words, and each word's strongest. `size_by` is "degree" or "betweenness".
    """
    check_choice("kind of chart", kind, KINDS)
    if kind == "observed":
        graph = cloud.graph(gap=gap, min_degree=min_degree)
        return _observed(cloud, graph, min_weight, size_by, path)
    if kind == "histogram":
        return _histogram(cloud, path)
    if kind == "dispersion":
        return _dispersion(cloud, path)
    page = path if path and format_of(path) == "html" else None
    labels = "horizontal" if len(cloud.words) <= _MOST_HORIZONTAL_WORDS else "radial"
    figure = plot(cloud.network(kind, unit_edges=unit_edges), page, labels=labels)
    assert isinstance(figure, Figure)
    add_ramps_below(figure.axes[0], _EARLY_TO_LATE)
    finish(figure, None if page else path)
    return figure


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


def _observed(
    cloud: Cloud, graph: networkx.Graph, min_weight: int | None, size_by: str, path: StrPath | None
) -> Figure:
    meaning = chosen("centrality", size_by, _CENTRALITIES)
    if len(graph) > _MOST_OBSERVED_WORDS:
        raise InputError(
            f"the observed network can be drawn with up to {_MOST_OBSERVED_WORDS} words, "
            f"not {len(graph)}; lower --top, or raise --min-degree"
        )
    which_links = _drop_weak_links(graph, min_weight)
    points = _spread_out(graph)
    centrality = np.array([value for _, value in graph.nodes(data=size_by)], float)
    radii = np.sqrt(4 + 60 * centrality / (centrality.max() or 1))
    colours = np.divide([cloud.colours[cloud.words.find(word)] for word in graph], 255)
    place = dict(zip(graph, points, strict=True))
    links = [[place[one], place[other]] for one, other in graph.edges]
    weights = np.array([weight for *_, weight in graph.edges(data="weight")])
    widths = 4 * np.sqrt(weights / weights.max(initial=10))
    side = 2.5 + 0.68 * np.sqrt(len(graph))
    with chart(side, side, path) as (figure, ax):
        ax.add_collection(LineCollection(links, linewidths=widths, colors="#c3c9cf", zorder=1))
        x, y = points.T
        ax.scatter(x, y, s=(2 * radii) ** 2, c=colours, edgecolors="white", zorder=2)
        ax.margins(0.08)
        ax.set_axis_off()
        caption = f"Area: {meaning}, by all links. Line width: times together.\n{which_links}"
        ax.text(0, -0.01, caption, transform=ax.transAxes, va="top", size=8, linespacing=1.5)
        label_points(ax, points, [TextLine(word, Font(9.5)) for word in graph], radius=7)
        add_ramps_below(ax, _EARLY_TO_LATE)
    return figure


def _drop_weak_links(graph: networkx.Graph, min_weight: int | None) -> str:
    """Thin out the graph, and say in a sentence what is left."""
    links = sorted(graph.edges(data="weight"), key=lambda link: -link[2])
    strongest = {}
    if min_weight is None:
        too_many = links[int(_LINKS_PER_WORD * len(graph)) :]
        min_weight = too_many[0][2] + 1 if too_many else 1
        strongest = {word: link for link in reversed(links) for word in link[:2]}
    elif links and min_weight > links[0][2]:
        raise InputError(f"no link occurs {min_weight} times; the most is {links[0][2]}")
    weak = {link for link in links if link[2] < min_weight}
    graph.remove_edges_from(weak.difference(strongest.values()))
    if graph.number_of_edges() == len(links):
        return "All links are drawn."
    rule = f"those that occur {min_weight} times or more"
    rule += ", and each word's strongest" if strongest else ""
    return f"{graph.number_of_edges():,} of {len(links):,} links are drawn: {rule}."


def _spread_out(graph: networkx.Graph) -> Floats:
    """Kamada and Kawai's layout, with frequent links short and unconnected words near the rest."""
    import networkx

    paths = dict(
        networkx.all_pairs_dijkstra_path_length(
            graph, weight=lambda one, other, link: 0.5 + link["weight"] ** -0.5
        )
    )
    apart = 1 + np.mean([length for lengths in paths.values() for length in lengths.values()])
    lengths = {one: {other: paths[one].get(other, apart) for other in graph} for one in graph}
    return np.array(list(networkx.kamada_kawai_layout(graph, dist=lengths).values()))
