"""Charts of the Mantel test and the Phi test."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from nexusnet.figures.charts.frame import chart, title_axes
from nexusnet.figures.colours import PALETTE
from nexusnet.files import StrPath

if TYPE_CHECKING:
    from nexusnet.methods.mantel import MantelTest
    from nexusnet.methods.recombination.phi import PhiTest
    from nexusnet.methods.table import Table

_MOST_POINTS = 20_000
_ALPHA = 0.05  # the level of significance that is marked


def plot_mantel(result: MantelTest, path: StrPath | None = None) -> Figure:
    """A point for each pair of taxa, with A's distance upwards, and the least-squares line.

    A partial test shows what is left of each distance after regression on the control.
    """
    above = ~np.tri(len(result.taxa), dtype=np.bool_)
    y, x, *controls = (matrix[above] for matrix in result.matrices)
    y_title, x_title = (f"Distance in {name}" for name in result.names[:2])
    for control in controls:
        x, y = (v - np.polyval(np.polyfit(control, v, 1), control) for v in (x, y))
        x_title, y_title = (f"{t}, residual on {result.names[2]}" for t in (x_title, y_title))
    shown = np.random.default_rng(0).choice(len(x), min(len(x), _MOST_POINTS), replace=False)
    caption = f"{result.method.title()}'s r = {result.r:.3f}, p = {result.p:.3g}; "
    caption += f"{len(shown):,} of {len(x):,} pairs" if len(shown) < len(x) else f"{len(x):,} pairs"
    crowding = max(len(shown) / 300, 1) ** 0.25
    with chart(4.6, 3.6, path) as (figure, ax):
        dots = {"color": PALETTE[0], "markersize": 4.5 / crowding, "alpha": 0.8 / crowding}
        ax.plot(x[shown], y[shown], "o", markeredgewidth=0, **dots)
        ends = [x.min(), x.max()]
        ax.plot(ends, np.polyval(np.polyfit(x, y, 1), ends), color=PALETTE[1], linewidth=1.2)
        ax.set_title(caption, loc="left", size=9)
        title_axes(ax, x_title, y_title)
    return figure


def plot_phi(
    result: PhiTest, path: StrPath | None = None, *, profile: Table | None = None
) -> Figure:
    """The evidence for recombination along the alignment, above the density of informative sites.

    `profile` is a table from `result.profile`, by default with its default regions.
    """
    from scipy.special import log_ndtr

    start, end, middle, informative, _, z, p = np.array((profile or result.profile())[1:], float).T
    evidence = np.where(p == 1, 0, -log_ndtr(z) / np.log(10))  # p itself may round to 0
    tested = max(int(np.isfinite(p).sum()), 1)
    levels = {f"p = {_ALPHA}": (_ALPHA, ":"), f"p = {_ALPHA}/{tested:,}": (_ALPHA / tested, "--")}
    with chart(6.2, 2.4, path) as (figure, ax):
        ax.plot(middle, evidence, color=PALETTE[0], linewidth=1, marker="." if tested < 50 else "")
        for name, (level, style) in levels.items():
            ax.axhline(
                -np.log10(level), color=PALETTE[1], linewidth=0.8, linestyle=style, label=name
            )
        ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False, borderpad=0)
        ax.set(xlim=(result.span.start, result.span.stop), ylabel="−log₁₀ p of Phi", ylim=(0, None))
        ax.tick_params(labelbottom=False)
        below = ax.inset_axes((0, -0.36, 1, 0.28), sharex=ax)
        below.spines[["top", "right"]].set_visible(False)
        below.fill_between(middle, informative, color="#b4bcc4", linewidth=0)
        below.set(ylabel="Informative\nsites", ylim=(0, None))
        below.set_xlabel(f"Middle of a region of {end[0] - start[0] + 1:,.0f} sites")
        below.xaxis.set_major_formatter("{x:,.0f}")
    return figure
