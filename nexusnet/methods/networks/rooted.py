"""Giving a split network a root, and taking it away again."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from nexusnet.errors import InputError, TooLargeError, listing
from nexusnet.messages import note
from nexusnet.methods.networks.directions import Angles, around_cycle
from nexusnet.methods.networks.graph import UNREACHED, arrival_edges
from nexusnet.methods.networks.layout import draw_equal_angle
from nexusnet.methods.networks.outline import draw_outline
from nexusnet.model import Cycle, Label, Network, Splits, Taxa
from nexusnet.model.arrays import Bools, Ints

T = TypeVar("T")

# As in SplitsTree4, the root stands this share of the way along the outgroup's edge, and its own
# edge is this share of the heaviest split.
_SHARE = 0.1


def rooted_equal_angle(
    splits: Splits,
    *,
    outgroup: Sequence[str] = (),
    use_weights: bool = True,
    run_convex_hull: bool = True,
    max_angle: float = 170,
    outline: bool = False,
) -> Network:
    """The split network as a fan of `max_angle` degrees above a root (Gambette and Huson 2008).

    The root hangs from the edge of the `outgroup`, by default the first taxon, and divides it.
    The root's own edge and the short part of the divided one belong to no split.
    A network too large to read is drawn as its `outline`.
    """
    if not 0 < max_angle <= 360:
        raise InputError(f"--max-angle is {max_angle:g}; it must be above 0 and at most 360")
    with_root, numbers = _with_root_as_taxon(splits, outgroup_taxa(splits, outgroup))
    angles = Angles(use_weights, math.radians(max_angle))
    whole = partial(draw_equal_angle, hull=run_convex_hull, whole=False)
    try:
        drawing = (draw_outline if outline else whole)(with_root, angles)
    except TooLargeError:
        note("the whole network would be too large to read, so it is laid out as its outline")
        drawing = draw_outline(with_root, angles)
    root, weights = int(drawing.taxon_vertices[0]), with_root.weights[drawing.edge_splits]
    drawing = drawing.renumbered(numbers)._replace(taxon_vertices=drawing.taxon_vertices[1:])
    network = drawing.network(splits, to_scale=use_weights, weights=weights)
    return replace(network, vertex_labels={root: Label("root"), **network.vertex_labels})


def outline_from(
    splits: Splits, *, outgroup: Sequence[str] = (), use_weights: bool = True
) -> Network:
    """The outline of the rooted network, or of the unrooted one if there is no `outgroup`."""
    if outgroup:
        return rooted_equal_angle(splits, outgroup=outgroup, use_weights=use_weights, outline=True)
    return draw_outline(splits, Angles(use_weights)).network(splits, to_scale=use_weights)


def outgroup_taxa(splits: Splits, names: Sequence[str]) -> Bools:
    """The taxa to root at: those named, if a split sets them apart, and else the first of them."""
    taxa = splits.taxa
    members = [taxa.find(name) for name in names] or [0]
    marked = np.isin(np.arange(len(taxa)), members)
    if marked.all():
        raise InputError("the outgroup holds every taxon; it must leave some out")
    if marked.sum() > 1 and not len(_split_of(splits, marked)):
        note(f"no split sets {listing(names)} apart, so the root is at '{taxa[members[0]]}' alone")
        return np.asarray(np.arange(len(taxa)) == members[0])
    return marked


def _split_of(splits: Splits, marked: Bools) -> Ints:
    """The number of the split that sets the marked taxa apart, if there is one."""
    return np.flatnonzero((splits.bits == np.packbits(marked ^ marked[0])).all(axis=1))[:1]


def _with_root_as_taxon(splits: Splits, outgroup: Bools) -> tuple[Splits, Ints]:
    """The splits with the root as a new first taxon, and the number that each had before, or -1."""
    order = around_cycle(splits)[1]
    around = outgroup[order]
    order = np.roll(order, -int((around & ~np.roll(around, 1)).argmax()))
    # The root goes with the outgroup. Where a split divides that, it goes with all the other
    # taxa if it can, and else with its neighbour on the cycle.
    sides = splits.sides ^ splits.sides[:, order[:1]]
    sides[sides[:, outgroup].any(axis=1) & sides[:, ~outgroup].all(axis=1)] ^= True
    divided, weights = _split_of(splits, outgroup), splits.weights.copy()
    added = [*(_SHARE * weights[divided]), _SHARE * (weights.max(initial=0) or 1)]
    sides[divided], weights[divided] = outgroup, (1 - _SHARE) * weights[divided]
    sides = np.vstack([sides, *[~outgroup] * len(divided), np.ones_like(outgroup)])
    taxa = Taxa.numbered(len(order) + 1)
    rooted = Splits.from_sides(
        taxa,
        np.pad(sides, ((0, 0), (1, 0))),
        np.append(weights, added),
        cycle=Cycle(taxa, np.append(0, order + 1)),
    )
    return rooted, np.append(np.arange(len(splits)), [-1] * len(added))


def unrooted(network: Network) -> Network:
    """The network without its root, and with the edge that the root divided made whole again."""
    if (root := network.root) is None:
        return network
    splits, weights = network.edge_splits, network.edge_weights
    at_root, shrunk = np.flatnonzero((network.edges == root).any(axis=1)), splits < 0
    if len(at_root) == 2:
        shrunk[at_root[0]] = True
        weights = weights + weights[at_root[0]] * (splits == splits[at_root[1]])
    elif len(parts := np.setdiff1d(np.flatnonzero(shrunk), at_root)):
        weights = weights + weights[parts[0]] * _other_parts(network, root, parts)
    return _contracted(replace(network, edge_weights=weights), shrunk, root)


def _other_parts(network: Network, root: int, parts: Ints) -> Bools:
    """The edges of the split that the root divided, given the `parts` that belong to no split.

    It is the split that cuts off from the root just the taxa that `parts` leave on the root's side.
    """
    edges, splits = network.edges, network.edge_splits

    def beyond(cut: Bools) -> Bools:
        arrivals = arrival_edges(edges, ~cut, root, len(network.coordinates))
        return np.asarray(arrivals[network.taxon_vertices] == UNREACHED)

    far, fork = beyond(np.isin(np.arange(len(edges)), parts)), edges[(edges == root).any(axis=1)]
    for split in splits[np.isin(edges, fork).any(axis=1) & (splits >= 0)]:
        if (beyond(splits == split) != far).all():
            return np.asarray(splits == split)
    return np.zeros(len(edges), np.bool_)


def _contracted(network: Network, shrunk: Bools, root: int) -> Network:
    """The network with the two ends of each `shrunk` edge made one vertex."""
    homes = np.arange(len(network.coordinates))
    for ends in network.edges[shrunk]:
        gone, kept = sorted(homes[ends], key=lambda v: (v != root, v in network.taxon_vertices))
        homes[homes == gone] = kept
    vertices, numbers = np.unique(homes, return_inverse=True)
    edge_numbers = np.cumsum(~shrunk) - 1

    def on_vertices(values: Mapping[int, T]) -> dict[int, T]:
        return {int(numbers[v]): value for v, value in values.items() if v != root}

    def on_edges(values: Mapping[int, T]) -> dict[int, T]:
        return {int(edge_numbers[e]): value for e, value in values.items() if not shrunk[e]}

    return Network(
        network.taxa,
        network.coordinates[vertices],
        numbers[network.edges[~shrunk]],
        network.edge_weights[~shrunk],
        network.edge_splits[~shrunk],
        np.append(numbers, -1)[network.taxon_vertices],
        on_vertices(network.vertex_labels),
        on_edges(network.edge_labels),
        on_vertices(network.vertex_styles),
        on_edges(network.edge_styles),
        view=network.view,
    )
