"""Slots for labels on a convex curve round a drawing.

The normals of a convex curve never meet outside it, so labels set along them a line apart cannot
overlap, and leaders, which stay inside it, cannot cross a label.
"""

from __future__ import annotations

import numpy as np

from nexusnet.figures.geometry import Points, as_rows, unit
from nexusnet.model.arrays import Bools, Floats, Ints

_NORMALS = np.exp(2j * np.pi * np.arange(181) / 180)
# Rings are tried this many lines from the drawing, since a tight cluster needs room to fan out.
_MARGINS = (0.5, 1.5, 3, 5, 8, 13)


def ring_slots(
    rim: Points, anchors: Points, directions: Points, pitch: float
) -> tuple[Points, Points]:
    """Where the label of each anchor starts, and which way it runs, on a ring round `rim`."""
    hull = rim[(as_rows(_NORMALS) @ as_rows(rim).T).argmax(axis=1)]
    shortfall = 1.1 * pitch * len(anchors) - np.abs(np.diff(hull)).sum()
    least = max(0, shortfall / (2 * np.pi))
    curves = (hull + (least + margin * pitch) * _NORMALS for margin in _MARGINS)
    trials = [_slots_on(curve, anchors, directions, pitch) for curve in curves]
    order, slots, normals = min(trials, key=lambda trial: _strain(anchors[trial[0]], *trial[1:]))
    slot_of = np.argsort(_uncrossed(order, anchors, slots))
    return slots[slot_of], normals[slot_of]


def _strain(anchors: Points, slots: Points, normals: Points) -> float:
    """How hard the leaders are to follow. Long ones are worst, above all if they graze the ring."""
    leaders = (slots - anchors) / normals
    return float(np.sum(np.abs(leaders) ** 2.5 / np.sqrt(leaders.real.clip(1))))


def _slots_on(
    curve: Points, anchors: Points, directions: Points, pitch: float
) -> tuple[Ints, Points, Points]:
    """The anchors in their order round the closed `curve`, with a point and a normal for each."""
    along = np.concatenate([[0], np.cumsum(np.abs(np.diff(curve)))])
    wanted = _ray_hits(curve, along, anchors, directions)
    order = np.argsort(wanted, kind="stable")
    positions = spread(wanted[order], pitch, along[-1]) % along[-1]
    return order, np.interp(positions, along, curve), unit(np.interp(positions, along, _NORMALS))


def _ray_hits(curve: Points, along: Floats, anchors: Points, directions: Points) -> Floats:
    """How far along the curve the ray from each anchor leaves it."""
    left = ((curve - anchors[:, None]) * directions.conj()[:, None]).imag
    piece = ((left[:, :-1] <= 0) & (left[:, 1:] > 0)).argmax(axis=1)
    before, after = (left[np.arange(len(anchors)), piece + step] for step in (0, 1))
    return np.asarray(along[piece] + np.diff(along)[piece] * before / (before - after))


def spread(wanted: Floats, pitch: float, length: float) -> Floats:
    """The positions on a loop that are at least `pitch` apart and nearest to the sorted `wanted`.

    This is isotonic regression by pooling adjacent violators; scipy's takes longer to import than
    a figure takes to draw. Three laps are fitted and the middle one is kept, so that a crowd may
    spread across the start of the loop.
    """
    count = len(wanted)
    steps = pitch * np.arange(3 * count)
    means: list[float] = []
    sizes: list[int] = []
    for mean in (np.concatenate([wanted - length, wanted, wanted + length]) - steps).tolist():
        size = 1
        while means and means[-1] > mean:
            pooled = sizes.pop()
            mean = (mean * size + means.pop() * pooled) / (size + pooled)
            size += pooled
        means.append(mean)
        sizes.append(size)
    return np.asarray(np.repeat(means, sizes) + steps)[count : 2 * count]


def _uncrossed(order: Ints, anchors: Points, slots: Points) -> Ints:
    """Swap the slots of leaders that cross. Each swap shortens them, so the swapping ends."""
    order, count = order.copy(), len(order)
    nearby = (np.arange(count)[:, None] + np.arange(1, min(count, 13))) % count
    moved = np.ones(count, np.bool_)
    for _ in range(100):
        # Only a leader that has just moved can still cross another.
        firsts, columns = np.nonzero(moved[:, None] | moved[nearby])
        seconds, starts = nearby[firsts, columns], anchors[order]
        crossing = _separates(starts, slots, firsts, seconds) & _separates(
            starts, slots, seconds, firsts
        )
        if not crossing.any():
            break
        swapped: set[int] = set()
        for a, b in np.column_stack([firsts, seconds])[crossing][::-1].tolist():
            if swapped.isdisjoint((a, b)):
                swapped.update((a, b))
                order[a], order[b] = order[b], order[a]
        moved = np.bincount(list(swapped), minlength=count) > 0
    return order


def _separates(starts: Points, ends: Points, lines: Ints, others: Ints) -> Bools:
    """Whether the line of each leader in `lines` passes between the ends of that in `others`."""
    origin = starts[lines]
    back = (ends[lines] - origin).conj()
    return np.asarray(
        ((starts[others] - origin) * back).imag * ((ends[others] - origin) * back).imag < -1e-6
    )
