"""Places for the vertices of a haplotype network, whose edges have no directions of their own.

A point is the complex number x + iy. The unit is the radius of a pie of one sequence.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import numpy as np

from nexusnet.methods.networks.cones import in_cones
from nexusnet.methods.networks.graph import add_edge
from nexusnet.methods.networks.untangling import Points, Tangle
from nexusnet.model.arrays import Bools, Floats, Ints

MOST_TICKS = 8
"""An edge of more mutations is given a number instead of ticks, and so needs no more room."""

_LARGEST_AT_FULL_SIZE = 64  # samples; if a pie has more, all pies shrink
_DOT = 0.4  # the radius of an inferred haplotype
_LEAST_ROOM = 0.6  # the radius that is kept clear round even a dot
_ROUNDS = 120  # of each fit of distances to path lengths
_LARGEST_FITTED, _LARGEST_FITTED_TREE = 1000, 250  # vertices; with more, cones are drawn
_MOST_ENLARGEMENT = 4  # a fit is given up if it must be scaled this much to separate its pies
# A small network is fitted from several starts, with at most this many edges in all of them.
_MOST_STARTS, _EDGES_IN_ALL_STARTS = 8, 400


def pie_radii(counts: Floats | Ints) -> Floats:
    """Radii that give areas in proportion to the counts, and a dot where the count is 0."""
    unit = min(1, (_LARGEST_AT_FULL_SIZE / counts.max(initial=1)) ** (1 / 3))
    return np.where(counts > 0, np.sqrt(counts), _DOT) * unit


def edge_lengths(edges: Ints, weights: Floats, radii: Floats) -> Floats:
    """From centre to centre: room for the pies and the ticks, and a little more for a long edge.

    Around a hub, edges grow until all its neighbours fit on a ring.
    """
    steps, room = weights.clip(1), radii.clip(_LEAST_ROOM)
    if (weights % 1).any():  # a decimal number takes the room of about five ticks
        steps = 4 + weights / weights.min(where=weights > 0, initial=np.inf)
    gaps = 2.6 + 0.7 * steps.clip(max=MOST_TICKS) + 3 * np.log1p(steps / MOST_TICKS)
    rims = np.bincount(edges.ravel(), (2 * room + 2.4)[edges[:, ::-1].ravel()], len(room))
    rings = (rims / (1.6 * np.pi))[edges].max(axis=1, initial=0)
    return np.asarray(np.maximum(room[edges].sum(axis=1) + gaps, rings))


def arrange(edges: Ints, weights: Floats, radii: Floats) -> Points:
    """Points at which no two pies overlap, and edges cross each other and pies as little as may be.

    Distances in the plane are fitted to path lengths, and then whatever is in the way is moved.
    Where that fails or would take long, a spanning tree is drawn in cones, so a tree never has a
    crossing. The result is always the same.
    """
    if len(radii) == 1:
        return np.zeros(1, np.complex128)
    room = radii.clip(_LEAST_ROOM)
    edges, lengths, paths = _connected(edges, edge_lengths(edges, weights, radii), room)
    order, parents = _shortest_path_tree(edges, lengths, paths)
    points = _fitted(edges, lengths, paths, order, parents, radii)
    if points is None:
        points = in_cones(order, parents, paths[parents, np.arange(len(parents))], room)
    # Lay the long axis across the page.
    points -= points.mean()
    return np.asarray(points * np.exp(-0.5j * np.angle((points**2).sum())))


def _fitted(
    edges: Ints, lengths: Floats, paths: Floats, order: Ints, parents: Ints, radii: Floats
) -> Points | None:
    """The least tangled of a few fits to the path lengths, or None if cones would do better."""
    is_tree = len(edges) < len(radii)
    if len(radii) > (_LARGEST_FITTED_TREE if is_tree else _LARGEST_FITTED):
        return None
    fit, branches, tangles = _StressFit(paths), _branches(edges, order, parents), []
    tries = min(_MOST_STARTS, max(1, _EDGES_IN_ALL_STARTS // len(edges)))
    for start in islice(_starts(order, parents, paths, is_tree=is_tree), tries):
        tangle = Tangle(fit.relaxed(start), edges, lengths, radii.clip(_LEAST_ROOM))
        if len(edges) < 3 * len(radii):  # with more edges, crossings cannot be avoided
            tangle.undo(order[::-1], parents, branches)
        tangles.append(tangle)
        if not tangle.trouble:
            break
    best = min(tangles, key=lambda tangle: tangle.trouble)
    scale = max(1, separating_scale(best.points, radii))
    if scale < _MOST_ENLARGEMENT and not (is_tree and best.is_crossed()):
        return best.points * scale
    return None


def separating_scale(points: Points, radii: Floats) -> float:
    """The least factor by which to scale the points so that there is a gap between all pies."""
    apart = np.abs(points[:, None] - points).clip(1e-9)
    np.fill_diagonal(apart, np.inf)
    return float(((radii[:, None] + radii + 0.2) / apart).max())


def _connected(edges: Ints, lengths: Floats, room: Floats) -> tuple[Ints, Floats, Floats]:
    """The edges, their lengths and all path lengths, with undrawn edges to any loose parts."""
    paths = np.where(np.eye(len(room)), 0, np.inf)
    for (first, second), length in zip(edges.tolist(), lengths.tolist(), strict=True):
        add_edge(paths, first, second, length)
    joined = np.isfinite(paths)
    if len(parts := np.unique(joined.argmax(axis=1))) > 1:
        # The outermost vertex of the first part becomes the hub of those of the others.
        remoteness = paths.sum(axis=1, where=joined)
        hub, *loose = np.where(joined[parts], remoteness, -1).argmax(axis=1).tolist()
        for end in loose:
            length = room[hub] + room[end] + 8 + len(loose)
            edges, lengths = np.vstack([edges, [hub, end]]), np.append(lengths, length)
            add_edge(paths, hub, end, length)
    return edges, lengths, paths


def _shortest_path_tree(edges: Ints, lengths: Floats, paths: Floats) -> tuple[Ints, Ints]:
    """The vertices from the centre outwards, and the parent of each. The centre is its own."""
    depths = paths[paths.sum(axis=1).argmin()]
    tails, heads = edges.ravel(), edges[:, ::-1].ravel()
    shortest = np.isclose(depths[tails] + lengths.repeat(2), depths[heads])
    parents = np.arange(len(paths))
    parents[heads[shortest]] = tails[shortest]
    return np.argsort(depths, kind="stable"), parents


def _branches(edges: Ints, order: Ints, parents: Ints) -> Bools:
    """For each vertex that hangs from its parent by a single edge, all that hangs with it."""
    below = np.eye(len(order), dtype=np.bool_)
    for vertex in order[:0:-1]:
        below[parents[vertex]] |= below[vertex]
    leaving = (below[:, edges[:, 0]] != below[:, edges[:, 1]]).sum(axis=1)
    return np.asarray(below & (leaving == 1)[:, None])


def _starts(order: Ints, parents: Ints, paths: Floats, *, is_tree: bool) -> Iterator[Points]:
    """Radial drawings, which suit trees, mixed with the principal axes, which open loops."""
    ranks = np.arange(len(order))
    if not is_tree:
        yield _principal_axes(paths) + 0.1 * _radial(order, parents, paths, ranks)
    for seed in range(_MOST_STARTS):
        yield _radial(order, parents, paths, ranks)
        ranks = np.random.default_rng(seed).permutation(len(order))


def _principal_axes(paths: Floats) -> Points:
    """Classical scaling, from the distances to some fifty of the vertices."""
    squares = paths[:, :: len(paths) // 50 + 1] ** 2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1, keepdims=True) + squares.mean()
    vectors, values, _ = np.linalg.svd(centred, full_matrices=False)
    points = vectors[:, :2] * np.sqrt(values[:2]) @ [1, 1j]
    return np.asarray(points * paths.max() / (2 * np.abs(points).max()))


def _radial(order: Ints, parents: Ints, paths: Floats, ranks: Ints) -> Points:
    """Each subtree gets a wedge in proportion to its leaves. Siblings go round by their ranks."""
    leaves, offsets, taken = np.zeros((3, len(order)))
    for vertex in order[:0:-1]:
        leaves[vertex] = leaves[vertex] or 1
        leaves[parents[vertex]] += leaves[vertex]
    wedges = 2 * np.pi * leaves / leaves[order[0]]
    for vertex in ranks[ranks != order[0]]:
        offsets[vertex] = taken[parents[vertex]]
        taken[parents[vertex]] += wedges[vertex]
    points = np.zeros(len(order), np.complex128)
    for vertex, parent in zip(order[1:], parents[order[1:]], strict=True):
        offsets[vertex] += offsets[parent]
        direction = np.exp(1j * (offsets[vertex] + wedges[vertex] / 2))
        points[vertex] = points[parent] + paths[parent, vertex] * direction
    return points


class _StressFit:
    """Lowers Σ (distance - path)² / path² by Guttman transforms, so near vertices count most."""

    def __init__(self, paths: Floats) -> None:
        self._pull = np.divide(1, paths, out=np.zeros_like(paths), where=paths > 0)
        stiffness = self._pull**2
        self._solver = np.linalg.inv(np.diag(stiffness.sum(axis=1)) - stiffness + 1)

    def relaxed(self, points: Points) -> Points:
        for _ in range(_ROUNDS):
            apart = np.abs(points[:, None] - points)
            push = np.divide(self._pull, apart, out=apart, where=apart > 0)
            plane = points.view(np.float64).reshape(-1, 2)
            moved = self._solver @ (push.sum(axis=1)[:, None] * plane - push @ plane)
            points = moved.view(np.complex128).ravel()
        return points
