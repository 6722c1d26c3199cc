"""Charts of taxa: an ordination, classes on their network, and failures of the tree test."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from matplotlib.ticker import PercentFormatter

from nexusnet.errors import InputError
from nexusnet.figures import plot
from nexusnet.figures.charts.frame import (
    ROW_HEIGHT,
    add_key_below,
    chart,
    label_points,
    name_rows,
)
from nexusnet.figures.colours import PALETTE
from nexusnet.figures.fonts import NEAR_BLACK, Font, TextLine
from nexusnet.figures.grouping import Group
from nexusnet.figures.groups import GroupsArgument, find_groups
from nexusnet.files import StrPath
from nexusnet.model.arrays import Floats

if TYPE_CHECKING:
    from nexusnet.methods.ordination import Ordination
    from nexusnet.methods.treetest.testing import TreeTest
    from nexusnet.nexus import Document
    from nexusnet.studies.classes import Groups

_MOST_BARS = 100
_ARROW_COLOUR = "#a3271c"
_ARROW: dict[str, Any] = {
    "arrowstyle": "-|>",
    "mutation_scale": 7,
    "linewidth": 0.6,
    "color": _ARROW_COLOUR,
    "shrinkA": 0,
    "shrinkB": 0,
    "zorder": 0,
}


def plot_ordination(
    ordination: Ordination,
    path: StrPath | None = None,
    *,
    axes: tuple[int, int] = (1, 2),
    groups: GroupsArgument | None = None,
    group_by: str | None = None,
    document: Document | None = None,
    labels: bool = True,
    biplot: bool = False,
    top: int = 12,
) -> Figure:
    """Draw two axes, numbered from 1, on one scale.

    `groups` may name the TRAITS or SETS of `document`. Without it, `group_by` may name a column of
    the ordination's metadata. A `biplot` adds the `top` characters in this plane.
    """
    taxa = ordination.taxa
    points, titles = _plane(ordination, axes)
    if groups is None and group_by:
        groups = ordination.traits
    grouping = find_groups(taxa, groups, group_by, document)
    group_of = [grouping.of(taxon) for taxon in range(len(taxa))]
    tips, names = _arrows(ordination, axes, top) if biplot else (points[:0], [])
    drawn = np.vstack([points, tips])
    (width, height), (xlim, ylim) = _inches_and_limits(drawn, labels)
    with chart(width, height, path) as (figure, ax):
        ax.set(xlim=xlim, ylim=ylim, xlabel=titles[0], ylabel=titles[1])
        for axis, spine in ((ax.xaxis, ax.spines["bottom"]), (ax.yaxis, ax.spines["left"])):
            axis.set_visible(bool(axis.get_label_text()))
            spine.set_visible(axis.get_visible())
        x, y = points[[group is None for group in group_of]].T
        ax.scatter(x, y, s=14, color=NEAR_BLACK)
        for group in grouping.groups:
            x, y = points[[own is group for own in group_of]].T
            ax.scatter(x, y, s=24, color=group.colour, marker=group.marker)
        # CA's characters are points on the scale of the taxa, and PCA's are directions.
        arrows = [((0, 0), (x, y)) for x, y in tips if not ordination.places_characters]
        for start, tip in arrows:
            ax.add_patch(FancyArrowPatch(start, tip, **_ARROW))
        if biplot and not arrows:
            ax.scatter(
                tips[:, 0], tips[:, 1], s=22, marker="+", color=_ARROW_COLOUR, linewidths=0.9
            )
        colours = (group.text_colour if group else NEAR_BLACK for group in group_of)
        texts = [TextLine(t, Font(8), c) for t, c in zip(taxa, colours, strict=True) if labels]
        texts += [TextLine(name, Font(8, italic=True), _ARROW_COLOUR) for name in names]
        label_points(ax, drawn[len(drawn) - len(texts) :], texts, lines=arrows, grow=True)
        add_key_below(ax, grouping.groups)
    return figure


def _inches_and_limits(points: Floats, labelled: bool) -> tuple[Floats, Floats]:
    """The size and the limits of axes on one scale. Neither is over 2.5 times the other."""
    spans = np.ptp(points, axis=0)
    spans = 1.15 * np.maximum(spans, spans.max() / 2.5 or 1)
    side = 2.5 + 0.62 * np.sqrt(len(points)) if labelled else 5  # each label needs some area
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    limits = np.transpose([middle - spans / 2, middle + spans / 2])
    return side * spans / np.sqrt(spans.prod()), limits


def _arrows(ordination: Ordination, axes: tuple[int, int], top: int) -> tuple[Floats, list[str]]:
    """The tips and names of a biplot's arrows. They are flat along an axis that the data lacks."""
    exists = np.less_equal(axes, ordination.scores.shape[1])
    found, names = ordination.biplot(np.subtract(axes, 1)[exists], top)
    tips = np.zeros((len(names), 2))
    tips[:, exists] = found
    return tips, names


def _plane(ordination: Ordination, axes: tuple[int, int]) -> tuple[Floats, list[str]]:
    """The points and the titles of two axes. Data with a single axis lies along a line."""
    shares = zip(ordination.axis_names, ordination.shares, strict=True)
    titles = [f"{name} ({share:.1%})" for name, share in shares]
    if min(axes) < 1 or max(axes) > max(len(titles), 2) or axes[0] == axes[1]:
        raise InputError(
            f"cannot draw axes {axes[0]} and {axes[1]}; choose two of the data's {len(titles)}"
        )
    scores = np.pad(ordination.scores, ((0, 0), (0, 1)))
    return scores[:, np.subtract(axes, 1)], [[*titles, ""][axis - 1] for axis in axes]


def plot_groups(groups: Groups, path: StrPath | None = None, **options: Any) -> Figure | Axes:
    """The network with the classes in colour. `options` are those of `plot`."""
    return plot(groups.document, path, groups=groups.names, **options)


def plot_treetest(result: TreeTest, path: StrPath | None = None) -> Figure:
    """For each taxon, up to the 100 worst, the share of its subsets that no tree explains."""
    shares = {name: tests.failure_shares(len(result.taxa)) for name, tests in result.tests.items()}
    order = np.lexsort([-share for share in reversed(shares.values())])[:_MOST_BARS]
    height = 0.8 / len(shares)
    with chart(5, ROW_HEIGHT * len(order) * (1 + len(shares)) / 2, path) as (figure, ax):
        for series, share in enumerate(shares.values()):
            rows = np.arange(len(order)) - 0.4 + (series + 0.5) * height
            bars = ax.barh(rows, share[order], height, color=PALETTE[series])
            ax.bar_label(bars, fmt="{:.1%}", padding=2, fontsize=6)
        name_rows(ax, [result.taxa[taxon] for taxon in order])
        ax.set(xlabel="Subsets with the taxon that are incompatible with a tree", xlim=(0, 1))
        ax.xaxis.set_major_formatter(PercentFormatter(1))
        add_key_below(ax, [Group(name, PALETTE[at], "s") for at, name in enumerate(shares)])
    return figure
