"""A drawing of a tree in which nothing crosses or overlaps, since each branch has its own cone."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from nexusnet.methods.networks.untangling import Points
from nexusnet.model.arrays import Floats, Ints

_MARGIN = 0.6  # kept clear round each pie
# The branches of a vertex leave room for the edge to its parent, and use at most this angle.
_WIDEST_FAN = 1.6 * np.pi
_GROWTH = 1.15  # the factor by which edges grow in each round while their cones do not fit


def in_cones(order: Ints, parents: Ints, lengths: Floats, radii: Floats) -> Points:
    """The places of pies with these `radii`. `order` lists each parent before its children.

    From the leaves inwards, the branches of a vertex are set side by side around it. The edges to
    them start with the given `lengths`, and grow until their cones fit.
    """
    points = np.zeros(len(order), np.complex128)
    branches: dict[int, list[Ints]] = defaultdict(list)
    for vertex in order[::-1].tolist():
        if own := branches.pop(vertex, []):
            whole = vertex == order[0]
            _fan_out(points, own, lengths, radii + _MARGIN, vertex, 2 * np.pi if whole else None)
        branches[parents[vertex]].append(np.concatenate([[vertex], *own]))
    return points


def _fan_out(
    points: Points,
    branches: list[Ints],
    lengths: Floats,
    radii: Floats,
    hub: int,
    fan: float | None,
) -> None:
    """Move branches that start at the origin and point along x to their places around it."""
    # The largest branch goes in the middle, so that it runs straight on.
    by_size = sorted(branches, key=len)
    branches = by_size[::2] + by_size[1::2][::-1]
    members, sizes = np.concatenate(branches), [len(branch) for branch in branches]
    starts, shapes, widths = np.cumsum([0, *sizes[:-1]]), points[members], radii[members]
    clear = np.maximum.reduceat(widths - shapes.real, starts) + radii[hub]
    stems = np.maximum(lengths[members[starts]], clear)
    while True:
        moved = shapes + stems.repeat(sizes)
        angles, halves = np.angle(moved), np.arcsin(widths / np.abs(moved))
        lows = np.minimum.reduceat(angles - halves, starts)
        spans = np.maximum.reduceat(angles + halves, starts) - lows
        if spans.sum() <= (fan or _WIDEST_FAN):
            break
        stems *= np.where(spans >= spans.mean(), _GROWTH, _GROWTH**0.25)
    total = fan or min(_WIDEST_FAN, spans.sum() + 0.3 * len(spans))
    slots = spans + (total - spans.sum()) / len(spans)
    turns = slots.cumsum() - (slots + spans + total) / 2 - lows
    points[members] = moved * np.exp(1j * turns).repeat(sizes)
