"""Moving the vertices and branches of a drawing out of each other's way."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nexusnet.model.arrays import Bools, Floats, Ints

Points = NDArray[np.complex128]

# The price of each kind of trouble. An edge that touches a pie seems to end there, so it misleads
# more than a crossing does.
_CROSSING, _TOUCHING, _OVERLAP = 1.0, 2.0, 6.0
# The price of ugliness: an edge of twice its length, an edge of none, and a pie next to another.
_STRAIN, _CRAMPED, _CROWDING = 0.12, 2.0, 0.1
_PIE_TO_EDGE, _PIE_TO_PIE = 0.9, 1.4  # narrower gaps than these count as trouble
_LARGEST_BRANCH = 40  # vertices; a larger branch is not moved as a whole
_SWEEPS = 5
_MOST_COMPARISONS = 3e7

# The places that are tried. Stretches and shifts are in lengths of the edge that holds the group.
_TURNS = np.exp(2j * np.pi * np.arange(24) / 24)
_STRETCHES = np.array([1, 1.35, 1.8, 2.6])
_SHIFTS = np.outer([0.15, 0.35, 0.6, 1, 1.6], _TURNS[::2]).ravel()


class _Group(NamedTuple):
    """Vertices that move together. The first one leads."""

    vertices: Ints
    edges: Ints
    """The edges with an end in the group."""
    stems: Ints
    """The numbers of the edges that join the leader to a vertex outside the group."""


class Tangle:
    """A drawing of pies with these `radii`, and of edges that should have these `lengths`."""

    def __init__(self, points: Points, edges: Ints, lengths: Floats, radii: Floats) -> None:
        self.points, self._edges, self._lengths, self._radii = points, edges, lengths, radii
        self.trouble = 0.0
        """The price of what `undo` could not mend."""
        self._comparisons = 0

    def undo(self, inwards: Ints, parents: Ints, branches: Bools) -> None:
        """Give each leaf, and each vertex in trouble, the best of some hundred places.

        Row v of `branches` marks what hangs from the parent of v by the edge to v alone. Such a
        branch swings about that parent. Any other vertex shifts, along with its small branches.
        A hopeless tangle is given up after a fixed amount of work.
        """
        small = branches.any(axis=1) & (branches.sum(axis=1) <= _LARGEST_BRANCH)
        waiting, before = inwards.tolist(), np.inf
        for _ in range(_SWEEPS):
            left = {}
            for vertex in waiting:
                if self._comparisons > _MOST_COMPARISONS:
                    self.trouble = np.inf
                    return
                carried = branches[small & (parents == vertex)].any(axis=0)
                group = self._group(vertex, carried)
                left[vertex] = self._move(group, parents[vertex] if small[vertex] else None)
            waiting, self.trouble = [vertex for vertex in left if left[vertex]], sum(left.values())
            if not waiting or self.trouble > 0.97 * before:
                return
            before = self.trouble

    def is_crossed(self) -> bool:
        """Whether any two edges cross."""
        points = self.points[None]
        straddled = _straddled(_from_edges(points, self._edges, points), self._edges)[0]
        return bool((straddled & straddled.T).any())

    def _group(self, leader: int, carried: Bools) -> _Group:
        ends = (carried[self._edges] | (self._edges == leader)).sum(axis=1)
        vertices = np.append(leader, np.flatnonzero(carried))
        return _Group(vertices, self._edges[ends > 0], np.flatnonzero(ends == 1))

    def _move(self, group: _Group, pivot: int | None) -> float:
        """Move the group to its best place, and return the trouble that is left."""
        now = self.points[group.vertices]
        if not len(group.stems):
            return 0  # it is the whole drawing
        trouble = self._trouble(group, now[None])[0]
        is_leaf = len(group.edges) == 1
        if not (trouble or is_leaf):
            return float(trouble)
        places = np.vstack([now, self._places(now, self._lengths[group.stems].min(), pivot)])
        ugliness = self._ugliness(group, places[:, 0])
        troubles = np.append(trouble, np.full(len(places) - 1, np.inf))
        # Trouble is slow to price, so the places that look best come first, in growing batches.
        waiting, batch = np.argsort(ugliness, kind="stable"), 6
        while len(waiting) and ugliness[waiting[0]] < (ugliness + troubles).min():
            tried, waiting, batch = waiting[:batch], waiting[batch:], 3 * batch
            troubles[tried] = self._trouble(group, places[tried])
        best = (ugliness + troubles).argmin()
        self.points[group.vertices] = places[best]
        return float(troubles[best])

    def _places(self, now: Points, length: float, pivot: int | None) -> Points:
        """Rows of places for a group: shifted, or turned, stretched and mirrored about a pivot."""
        if pivot is None:
            return np.asarray(now + length * _SHIFTS[:, None])
        way = np.exp(1j * np.angle(now[0] - self.points[pivot]))
        shape = (now - now[0]) / way
        shapes = np.array([shape, shape.conj()] if len(now) > 1 else [shape])
        stretched = (shapes + length * _STRETCHES[:, None, None]).reshape(-1, len(now))
        turned: Points = self.points[pivot] + way * _TURNS[:, None, None] * stretched
        return turned.reshape(-1, len(now))

    def _ugliness(self, group: _Group, places: Points) -> Floats:
        """For each place of the leader, the price of crowding, and of stems of the wrong length."""
        leader, radii = group.vertices[0], self._radii
        gaps = np.abs(places[:, None] - self.points) - radii[leader] - radii
        anchors = self._edges[group.stems].sum(axis=1) - leader
        strain = gaps[:, anchors] / (self._lengths[group.stems] - radii[leader] - radii[anchors])
        gaps[:, group.vertices] = np.inf
        crowding = np.exp(gaps.clip(0, 60) / -3).sum(axis=1)
        strained = _STRAIN * np.abs(strain - 1) + _CRAMPED * (1 - strain / 0.6).clip(0)
        return np.asarray(strained.sum(axis=1) + _CROWDING * crowding)

    def _trouble(self, group: _Group, places: Points) -> Floats:
        """For each row of places for the group, the price of its crossings and overlaps."""
        anchors = self._edges[group.stems].sum(axis=1) - group.vertices[0]
        near = self._edges[self._edges_near(np.append(places, self.points[anchors]))]
        # From here on, vertices are numbered: the group, then its anchors, then the others near.
        own = np.append(group.vertices, anchors)
        others = np.zeros(len(self.points), np.bool_)
        others[near], others[own] = True, False
        vertices, size = np.append(own, np.flatnonzero(others)), len(group.vertices)
        numbers = np.empty(len(self.points), np.int64)
        numbers[vertices] = np.arange(len(vertices))
        near, moving, radii = numbers[near], numbers[group.edges], self._radii[vertices]
        points = np.empty((len(places), len(vertices)), np.complex128)
        points[:, :size], points[:, size:] = places, self.points[vertices[size:]]
        self._comparisons += points.size * len(moving)

        seen = _from_edges(points, moving, points)
        seeing = _from_edges(points, near, points[:, : len(own)])
        crossings = _straddled(seen, near) & _straddled(seeing, moving).swapaxes(1, 2)
        touching = _touching(seen, radii) + _touching(seeing[:, :, :size], radii[:size])
        gaps = np.abs(places[:, :, None] - points[:, None]) - radii[:size, None] - radii
        gaps[:, range(size), range(size)] = np.inf
        overlaps = (1 - gaps / _PIE_TO_PIE).clip(0, 2).sum(axis=(1, 2))
        crossed = crossings.sum(axis=(1, 2))
        return np.asarray(_CROSSING * crossed + _TOUCHING * touching + _OVERLAP * overlaps)

    def _edges_near(self, points: Points) -> Bools:
        """The edges that, with their pies, reach into the box around the points."""
        tails, heads = self.points[self._edges.T]
        margin = 2 * self._radii.max() + _PIE_TO_PIE
        near = np.ones(len(tails), np.bool_)
        for part in (np.real, np.imag):
            near &= np.minimum(part(tails), part(heads)) < part(points).max() + margin
            near &= np.maximum(part(tails), part(heads)) > part(points).min() - margin
        return near


def _from_edges(points: Points, edges: Ints, targets: Points) -> Points:
    """Where each target lies relative to each edge, for each row of points.

    The real part is the share of the way along the edge, and the imaginary part the distance from
    its line.
    """
    starts = points[:, edges[:, 0], None]
    along = points[:, edges[:, 1], None] - starts + 1e-12
    seen: Points = (targets[:, None] - starts) * (1 / along)
    seen.imag *= np.abs(along)
    return seen


def _straddled(seen: Points, edges: Ints) -> Bools:
    """Whether each of `edges` has its ends on opposite sides of each edge in `seen`."""
    return np.asarray(seen.imag[:, :, edges[:, 0]] * seen.imag[:, :, edges[:, 1]] < -1e-6)


def _touching(seen: Points, radii: Floats) -> Floats:
    """How many pies the edges pass through, counting a near miss as a part of one."""
    beside = np.abs(seen.real - 0.5) < 0.5 - 1e-6
    depth = (radii + _PIE_TO_EDGE - np.abs(seen.imag)) / _PIE_TO_EDGE
    return np.asarray((depth.clip(0, 1) * beside).sum(axis=(1, 2)))
