"""Moving the vertices and branches of a drawing out of each other's way."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from nexusnet.model.arrays import Bools, Floats, Ints

Points = NDArray[np.complex128]

# The price of each kind of trouble. An edge that touches a pie seems to end there, so it misleads
# more than a crossing does.
_CROSSING, _TOUCHING, _OVERLAP = 1.0, 2.0, 6.0
_PIE_TO_EDGE, _PIE_TO_PIE = 0.9, 1.4
_LARGEST_BRANCH = 40
_SWEEPS = 5
_MOST_COMPARISONS = 1e8

_TURNS = np.exp(2j * np.pi * np.arange(24) / 24)
_STRETCHES = np.array([1, 1.35, 1.8, 2.6])
_SHIFTS = np.outer([0.15, 0.35, 0.6, 1, 1.6], _TURNS[::2]).ravel()


class Tangle:
    """A drawing of pies with these `radii`, and of edges that should have these `lengths`."""

    def __init__(self, points: Points, edges: Ints, lengths: Floats, radii: Floats) -> None:
        self.points, self._edges, self._lengths, self._radii = points, edges, lengths, radii
        self.trouble = 0.0
        """What `undo` could not mend."""
        self._comparisons = 0

    def undo(self, inwards: Ints, parents: Ints, branches: Bools) -> None:
        """Give each vertex that is in trouble the best of some hundred places, in a few sweeps.

        Row v of `branches` marks what hangs from the parent of v by the edge to v alone. Such a
        branch swings about that parent. Any other vertex shifts, along with its small branches.
        A hopeless tangle is given up after a fixed amount of work.
        """
        small = branches.any(axis=1) & (branches.sum(axis=1) <= _LARGEST_BRANCH)
        waiting, before = inwards.tolist(), np.inf
        for _ in range(_SWEEPS):
            left = {}
            for vertex in waiting:
                carried = branches[small & (parents == vertex)].any(axis=0)
                group = np.append(vertex, np.flatnonzero(carried)[: _LARGEST_BRANCH * 2])
                left[vertex] = self._move(group, parents[vertex] if small[vertex] else None)
            waiting, self.trouble = [vertex for vertex in left if left[vertex]], sum(left.values())
            if not waiting or self.trouble > 0.97 * before:
                return
            before = self.trouble

    def _move(self, group: Ints, pivot: int | None) -> float:
        """Move the group, which its first vertex leads, and return the trouble that is left."""
        moved = np.isin(self._edges, group)
        own, stems = np.flatnonzero(moved.any(axis=1)), np.flatnonzero(moved.sum(axis=1) == 1)
        now = self.points[group]
        trouble = self._price(group, own, stems, now[None])[0][0]
        if (
            not (trouble or (pivot is not None and len(self._edges) < 400))
            or self._comparisons > _MOST_COMPARISONS
            or not len(stems)
        ):
            return float(trouble)
        length = self._lengths[stems].min()
        if pivot is None:
            places = now + length * _SHIFTS[:, None]
        else:
            way = np.exp(1j * np.angle(now[0] - self.points[pivot]))
            shape = (now - now[0]) / way
            shapes = np.array([shape, shape.conj()] if len(group) > 1 else [shape])
            stretched = (shapes + length * _STRETCHES[:, None, None]).reshape(-1, len(group))
            places = self.points[pivot] + (way * _TURNS[:, None, None] * stretched)
        places = np.vstack([now, places.reshape(-1, len(group))])
        troubles, blemishes = self._price(group, own, stems, places)
        best = (troubles + blemishes).argmin()
        self.points[group] = places[best]
        return float(troubles[best])

    def _price(self, group: Ints, own: Ints, stems: Ints, places: Points) -> tuple[Floats, Floats]:
        """For each row of places for the group: the trouble, and a small price for looking worse.

        `own` are the edges with an end in the group, and `stems` those with just one.
        """
        edges = self._edges[self._edges_near(np.append(places, self.points[self._edges[own]]))]
        vertices = np.union1d(edges, group)
        points = np.tile(self.points[vertices], (len(places), 1))
        pies, radii = vertices.searchsorted(group), self._radii[vertices]
        points[:, pies] = places
        edges, moving, tied = map(
            vertices.searchsorted, (edges, *(self._edges[e] for e in (own, stems)))
        )
        self._comparisons += points.size * len(own)

        everyone = np.arange(len(vertices))
        seen = _from_edges(points, moving, everyone)
        seeing = _from_edges(points, edges, np.unique(moving))
        ends = np.unique(moving).searchsorted
        straddled = seen.imag[:, :, edges[:, 0]] * seen.imag[:, :, edges[:, 1]] < -1e-9
        straddling = (
            seeing.imag[:, :, ends(moving[:, 0])] * seeing.imag[:, :, ends(moving[:, 1])] < -1e-9
        )
        crossings = (straddled & straddling.swapaxes(1, 2)).sum(axis=(1, 2))
        touching = _touching(seen, radii) + _touching(seeing[:, :, ends(pies)], radii[pies])

        gaps = np.abs(places[:, :, None] - points[:, None]) - radii[pies, None] - radii
        gaps[:, range(len(pies)), pies] = np.inf
        overlaps = (1 - gaps / _PIE_TO_PIE).clip(0, 2).sum(axis=(1, 2))
        covered = radii[tied].sum(axis=1)
        shown = np.abs(points[:, tied[:, 0]] - points[:, tied[:, 1]]) - covered
        strain = shown / (self._lengths[stems] - covered)
        cramped = (1 - strain / 0.6).clip(0).sum(axis=1)
        trouble = _CROSSING * crossings + _TOUCHING * (touching + cramped) + _OVERLAP * overlaps
        crowding = np.exp(-gaps.clip(0) / 3).sum(axis=(1, 2)) / len(pies)
        return trouble, 0.12 * np.abs(strain - 1).sum(axis=1) + 0.1 * crowding

    def _edges_near(self, points: Points) -> Bools:
        """The edges that, with their pies, reach into the box around the points."""
        ends, near = self.points[self._edges], np.ones(len(self._edges), np.bool_)
        margins = self._radii[self._edges].max(axis=1) + self._radii.max() + _PIE_TO_PIE
        for spans, box in ((ends.real, points.real), (ends.imag, points.imag)):
            near &= np.minimum(spans[:, 0], spans[:, 1]) - margins < box.max()
            near &= np.maximum(spans[:, 0], spans[:, 1]) + margins > box.min()
        return near


def _from_edges(points: Points, edges: Ints, vertices: Ints) -> Points:
    """Each vertex as each edge sees it, for each row of points.

    The real part is the share of the way along the edge, and the other the distance from its line.
    """
    starts = points[:, edges[:, 0], None]
    along = points[:, edges[:, 1], None] - starts + 1e-12
    seen = (points[:, None, vertices] - starts) * (1 / along)
    seen.imag *= np.abs(along)
    return np.asarray(seen)


def _touching(seen: Points, radii: Floats) -> Floats:
    """How many pies the edges pass through, counting a near miss as a part of one."""
    beside = np.abs(seen.real - 0.5) < 0.5 - 1e-6
    depth = (radii + _PIE_TO_EDGE - np.abs(seen.imag)) / _PIE_TO_EDGE
    return np.asarray((depth.clip(0, 1) * beside).sum(axis=(1, 2)))
