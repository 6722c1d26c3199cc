"""The rim of a planar split network."""

from __future__ import annotations

import numpy as np

from nexusnet.messages import note
from nexusnet.methods.networks.directions import Angles, around_cycle, left_out
from nexusnet.methods.networks.equal_angle import Drawing, chord_ends
from nexusnet.methods.networks.graph import fingerprints
from nexusnet.model import Network, Splits


def outline(splits: Splits, *, use_weights: bool = True) -> Network:
    """The phylogenetic outline (Bagci et al. 2021): the equal-angle network without its inside.

    Taxa lie where `layout` puts them and each split has one or two edges, so size and time are
    about linear in the number of splits. Splits that are no arc of the cycle have no place on the
    rim; a note says how many were left out.
    """
    return draw_outline(splits, Angles(use_weights)).network(splits, to_scale=use_weights)


def draw_outline(splits: Splits, angles: Angles) -> Drawing:
    splits, order = around_cycle(splits)
    on_rim = splits.arcs[:, 0] >= 0
    if not on_rim.all():
        absent = np.flatnonzero(~on_rim)
        note(f"an outline shows only splits that fit the cycle, so {left_out(splits, absent)}")
    drawn = np.flatnonzero(on_rim)
    _, ends, before_taxa = chord_ends(splits.arcs[drawn], order)

    # Walk once around the rim. Step i crosses the chord whose end has number i + 1.
    crossed, returning = np.divmod(np.argsort(ends, axis=None), 2)
    crossed = drawn[crossed]
    steps = angles.vectors(splits, order)[crossed]
    steps[returning == 1] *= -1
    points = np.concatenate([[[0.0, 0.0]], steps.cumsum(axis=0)])

    # The walk is back at a vertex when it is on the same side of every split.
    sides = np.bitwise_xor.accumulate(np.insert(fingerprints(len(splits))[crossed], 0, 0))
    _, first_visits, visited = np.unique(sides, return_index=True, return_inverse=True)
    vertices = np.argsort(np.argsort(first_visits))[visited]
    edges = np.sort(np.column_stack([vertices[:-1], vertices[1:]]), axis=1)
    once = np.sort(np.unique(edges @ [len(vertices), 1], return_index=True)[1])
    return Drawing(points[np.sort(first_visits)], edges[once], crossed[once], vertices[before_taxa])
