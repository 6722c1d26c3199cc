"""Walking a graph that is given as a list of edges."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nexusnet.model.arrays import Bools, Floats, Ints
from nexusnet.runtime.jit import kernel

UNREACHED = -2
START = -1


@kernel
def _breadth_first(
    edges: Ints,
    usable: Bools,
    start: int,
    arrivals: Ints,
    first: Ints,
    following: Ints,
    queue: Ints,
) -> None:
    """The caller makes the arrays, because a kernel that does takes 50 ms longer to load."""
    for edge in range(len(edges)):
        if usable[edge]:
            for side in range(2):
                following[2 * edge + side] = first[edges[edge, side]]
                first[edges[edge, side]] = 2 * edge + side
    queue[0], arrivals[start] = start, START
    done, queued = 0, 1
    while done < queued:
        half = first[queue[done]]
        done += 1
        while half >= 0:
            neighbour = edges[half >> 1, 1 - (half & 1)]
            if arrivals[neighbour] == UNREACHED:
                arrivals[neighbour] = half >> 1
                queue[queued] = neighbour
                queued += 1
            half = following[half]


def arrival_edges(edges: Ints, usable: Bools, start: int, vertices: int) -> Ints:
    """For each vertex, the last edge of a shortest path from `start`, or START or UNREACHED."""
    arrivals = np.full(vertices, UNREACHED)
    room = np.full(vertices, -1), np.empty(2 * len(edges), np.int64), np.empty(vertices, np.int64)
    _breadth_first.sized(4 * len(edges))(edges.copy(), usable, start, arrivals, *room)
    return arrivals


def fingerprints(count: int) -> NDArray[np.uint64]:
    """Fixed, well-mixed words (SplitMix64) whose XOR stands for a set of splits."""
    words: NDArray[np.uint64] = np.arange(1, count + 1, dtype=np.uint64)
    words *= np.uint64(0x9E3779B97F4A7C15)
    words = (words ^ words >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ words >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return words ^ words >> np.uint64(31)


def add_edge(paths: NDArray[Any], first: int, second: int, length: float) -> None:
    """Bring a matrix of shortest paths up to date with a new edge."""
    near = np.flatnonzero(paths[first] + length < paths[second])
    far = np.flatnonzero(paths[second] + length < paths[first])
    through = paths[first, near, None] + (length + paths[second, far])
    paths[near[:, None], far] = shortest = np.minimum(paths[near[:, None], far], through)
    paths[far[:, None], near] = shortest.T


def without_waypoints(edges: Ints, weights: Floats, kept: Ints) -> dict[tuple[int, int], float]:
    """The weight of each edge by its ends, once each vertex of two edges is dissolved.

    The `kept` vertices stay. Of two edges with the same ends, the shorter stays.
    """
    around: dict[int, dict[int, float]] = defaultdict(dict)

    def link(a: int, b: int, weight: float) -> None:
        around[a][b] = around[b][a] = min(weight, around[a].get(b, weight))

    for (a, b), weight in zip(edges.tolist(), weights.tolist(), strict=True):
        link(a, b, weight)
    for vertex in sorted(around.keys() - set(kept.tolist())):
        if len(around[vertex]) == 2:
            a, b = around.pop(vertex)
            link(a, b, around[a].pop(vertex) + around[b].pop(vertex))
    return {(a, b): weight for a in sorted(around) for b, weight in around[a].items() if a < b}
