"""Drawing splits as a network."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from nexusnet.errors import InputError, TooLargeError
from nexusnet.messages import note
from nexusnet.methods.networks.directions import Angles, around_cycle, left_out
from nexusnet.methods.networks.equal_angle import Drawing, equal_angle
from nexusnet.methods.networks.hull import add_by_convex_hull
from nexusnet.methods.networks.outline import outline
from nexusnet.model import Network, Splits

MAX_PLANAR_VERTICES = 25_000_000
MAX_HULL_VERTICES = 50_000
# A planar network is too large to read once it passes both of these. Real data have 10 to 30
# vertices for each taxon, and a long dialect chain about 120; nearly circular data have thousands.
READABLE_VERTICES, READABLE_VERTICES_PER_TAXON = 100_000, 250
# When splits must be left out anyway, the rest may add this many vertices to those of a tree.
LEGIBLE_VERTICES = 2_000


def layout(splits: Splits, *, use_weights: bool = True, whole: bool = False) -> Network:
    """The split network, in which each split is a band of parallel edges as long as its weight.

    Arcs of the cycle are drawn without crossings by the equal-angle algorithm, in time linear in
    the size of the network. Other splits are added by the convex-hull algorithm (both as in Dress
    and Huson 2004). If that would pass 50,000 vertices, the trivial and the heaviest splits are
    drawn and a note says what was left out. Splits without a cycle are given one.
    With `use_weights=False` all edges are drawn one unit long.

    A planar network with more than 100,000 vertices, and more than 250 for each taxon, is too
    large to read. You get its `outline` and a note, unless you ask for the `whole` of it.
    """
    try:
        return equal_angle_network(splits, use_weights=use_weights, whole=whole)
    except TooLargeError as error:
        note(error.message)
        return outline(splits, use_weights=use_weights)


def equal_angle_network(
    splits: Splits, *, use_weights: bool = True, run_convex_hull: bool = True, whole: bool = False
) -> Network:
    """As `layout`, but a network too large to read raises TooLargeError before it is built.

    Without `run_convex_hull`, splits that are no arc of the cycle are left out.
    """
    drawing = draw_equal_angle(splits, Angles(use_weights), hull=run_convex_hull, whole=whole)
    return drawing.network(splits, to_scale=use_weights)


def draw_equal_angle(splits: Splits, angles: Angles, *, hull: bool, whole: bool) -> Drawing:
    cyclic, order = around_cycle(splits)
    if not cyclic.is_circular:
        if hull:
            return _with_hull(splits, cyclic, angles, planar_start=True)
        arcs, absent = (np.flatnonzero((cyclic.arcs[:, 0] < 0) == off) for off in (False, True))
        note(f"without the convex hull, {left_out(splits, absent)}")
        planar = draw_equal_angle(cyclic.take(arcs), angles, hull=False, whole=whole)
        return planar.renumbered(arcs)
    readable = max(READABLE_VERTICES, READABLE_VERTICES_PER_TAXON * len(order))
    most = MAX_PLANAR_VERTICES if whole else readable
    if drawing := equal_angle(cyclic.arcs, angles.vectors(cyclic, order), order, most):
        return drawing
    size = f"the network of these {len(splits):,} splits would have more than {most:,} vertices"
    if whole:
        raise InputError(
            f"{size}; draw its outline (--method outline), or first drop the lightest splits "
            "with 'nexusnet filter'"
        )
    raise TooLargeError(
        f"{size}, too many to read, so it is laid out as its outline; for the full network, use "
        "'nexusnet network --method equal-angle', or layout(splits, whole=True) in Python"
    )


def convex_hull(splits: Splits, *, use_weights: bool = True) -> Network:
    """The Buneman graph: like `layout`, but with every split added by the convex-hull algorithm.

    Any d pairwise incompatible splits then form a whole d-dimensional box.
    """
    drawing = _with_hull(splits, around_cycle(splits)[0], Angles(use_weights), planar_start=False)
    return drawing.network(splits, to_scale=use_weights)


def _hides_a_taxon(drawing: Drawing) -> bool:
    """Whether a taxon's only edge lies along another edge, on which the taxon then seems to sit."""
    points, (tails, heads) = drawing.coordinates @ [1, 1j], drawing.edges.T
    vertices, steps = np.r_[tails, heads], points[np.r_[heads, tails]] - points[np.r_[tails, heads]]
    bearings = np.rint(np.angle(steps) * (2**19 / np.pi)).astype(np.int64) % 2**20
    _, way_out, sharers = np.unique(
        vertices * 2**20 + bearings, return_inverse=True, return_counts=True
    )
    to_leaf = np.bincount(vertices)[np.r_[heads, tails]] == 1
    return bool((to_leaf & (steps != 0) & (sharers[way_out] > 1)).any())


def _with_hull(splits: Splits, cyclic: Splits, angles: Angles, *, planar_start: bool) -> Drawing:
    """`cyclic` is `splits` with a cycle. If some must be left out, the rest get a cycle anew."""
    draw = partial(_draw_within, angles=angles, planar_start=planar_start)
    most = MAX_HULL_VERTICES + 2 * len(splits.taxa)
    return draw(cyclic, most) or _draw_heaviest(splits, draw)


def _draw_within(
    splits: Splits, most_vertices: int, *, angles: Angles, planar_start: bool
) -> Drawing | None:
    splits, order = around_cycle(splits)
    planar = (splits.arcs[:, 0] >= 0) & (planar_start | (splits.sizes == 1))
    for spread in (False, True):
        vectors = angles.vectors(splits, order, spread=spread)
        start = equal_angle(splits.arcs[planar], vectors[planar], order, most_vertices)
        if start is None:
            return None
        start = start.renumbered(np.flatnonzero(planar))
        drawing = add_by_convex_hull(start, splits, np.flatnonzero(~planar), vectors, most_vertices)
        if drawing is None or not _hides_a_taxon(drawing):
            break
    return drawing


def _draw_heaviest(splits: Splits, draw: Callable[[Splits, int], Drawing | None]) -> Drawing:
    """The trivial splits and, found by bisection, as many of the heaviest as stay legible."""
    ranking = np.lexsort((-splits.weights, splits.sizes > 1))
    most = LEGIBLE_VERTICES + 2 * len(splits.taxa)
    fitting, too_many = 0, min(len(splits), most)
    best = Drawing.point(len(splits.taxa))
    while too_many - fitting > 1:
        count = (fitting + too_many) // 2
        kept = np.sort(ranking[:count])
        if drawing := draw(splits.take(kept), most):
            fitting, best = count, drawing.renumbered(kept)
        else:
            too_many = count
    note(
        f"the whole network would have more than {MAX_HULL_VERTICES:,} vertices, so "
        f"{left_out(splits, ranking[fitting:])}; to choose for yourself, use 'nexusnet filter'"
    )
    return best


def no_graph(splits: Splits) -> Network:
    """A network with nothing in it, which tells SplitsTree4 not to draw the splits."""
    point = Drawing.point(len(splits.taxa))
    empty = point._replace(coordinates=np.empty((0, 2)), taxon_vertices=point.taxon_vertices - 1)
    return empty.network(splits, to_scale=True)
