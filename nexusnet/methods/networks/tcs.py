"""Statistical parsimony networks (Templeton, Crandall and Sing 1992; Clement et al. 2002)."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from nexusnet.errors import InputError
from nexusnet.messages import note, progress
from nexusnet.methods.networks.graph import add_edge, without_waypoints
from nexusnet.methods.networks.sequence_types import (
    check_size,
    differences,
    links,
    sampled_types,
)
from nexusnet.methods.networks.type_graph import TypeGraph
from nexusnet.model import Characters, Network
from nexusnet.model.arrays import Floats, Ints

# What a new path scores for each pair of haplotypes that it joins: if it puts them closer than
# their sequences are, as far apart, or further.
_SCORES = np.array([-10, 20, -5])
_MOST_STEPS = 10_000
"""The most vertices, at one for each mutation. It also stands for the length of no path."""
_TOO_LONG = (
    f"the network would need more than {_MOST_STEPS:,} mutations; tcs suits closely related "
    "sequences, so use --parsimony 0.95 or minimum-spanning-tree"
)
_USUAL_PARSIMONY = 0.95


def tcs(characters: Characters, *, parsimony: float = 0) -> Network:
    """The TCS network: clusters of haplotypes are joined where they are closest, step by step.

    A new path may start and end part of the way along earlier ones. It takes the course that best
    keeps the distances between the haplotypes of the two clusters. Forks become inferred types.
    Links with a probability of `parsimony` below that given are left out, so the network may fall
    into parts. TCS itself uses 0.95; the default joins everything, as PopART does.
    """
    types, weights, taxon_types = sampled_types(characters)
    if (weights % 1).any():
        raise InputError("tcs counts whole mutations, so character weights must be whole numbers")
    matrix = differences(types, types, weights).astype(np.int64)
    pairs = np.argwhere(np.triu(links(matrix.astype(np.float64), 0)))
    lengths = matrix[pairs[:, 0], pairs[:, 1]]
    sites, level = characters.effective_weights.sum(), parsimony or _USUAL_PARSIMONY
    longest = lengths.max(initial=0)
    # At 6 times the square root of the number of sites, the probability is below 0.001.
    limit = (parsimony_probabilities(sites, min(longest, int(6 * sites**0.5))) >= level).sum()
    if longest > limit:
        fate = "are left out" if parsimony else "are kept; --parsimony 0.95 leaves them out"
        note(f"links of more than {limit} steps, the {100 * level:g}% connection limit, {fate}")
    if parsimony:
        pairs, lengths = pairs[lengths <= limit], lengths[lengths <= limit]
    if lengths.max(initial=0) >= _MOST_STEPS:
        raise InputError(_TOO_LONG)
    graph = _GrowingNetwork(matrix, min(_MOST_STEPS, len(matrix) + (lengths - 1).sum()))
    with progress("Joining haplotypes", len(pairs)) as advance:
        for link in _between_clusters(pairs, lengths, len(matrix)):
            graph.join(*link)
            advance(1)
    return TypeGraph(characters.taxa, taxon_types, *graph.forks_and_ends()).laid_out()


def parsimony_probabilities(sites: float, most_steps: int) -> Floats:
    """For 1 to `most_steps` differences, the probability that they are all the mutations.

    These are equations 6 to 8 of Templeton, Crandall and Sing (1992), for sites with two usual
    other states (b = 2) and no recombination (r = 1).
    """
    steps = np.arange(1, most_steps + 1)[:, None]
    # q is the chance of a change at one site. Its likelihood is negligible beyond this grid.
    q = np.minimum(1, 2 * (steps + 20) / sites) * (np.arange(2000) + 0.5) / 2000
    log = (steps - 1) * np.log(2 * q * (2 - 1.5 * q)) + (2 * (sites - steps) + 1) * np.log1p(-q)
    likelihood = np.exp(log - log.max(axis=1, keepdims=True)) * (1 - q / 2) * (1 - q) ** 2
    return np.asarray(np.cumprod(1 - (q * likelihood).sum(axis=1) / likelihood.sum(axis=1)))


def _between_clusters(
    pairs: Ints, lengths: Ints, haplotypes: int
) -> Iterator[tuple[int, int, Ints, Ints]]:
    """The ends of each link from short to long, and the members of the clusters at those ends.

    All the links between two clusters come before the two merge.
    """
    clusters = np.arange(haplotypes)
    for length in np.unique(lengths):
        waiting = pairs[lengths == length]
        while len(waiting):
            ends = np.sort(clusters[waiting], axis=1)
            between = (ends == ends[0]).all(axis=1)
            for link in waiting[between].tolist():
                first, second = (np.flatnonzero(clusters == clusters[end]) for end in link)
                yield link[0], link[1], first, second
            clusters[clusters == ends[0, 1]] = ends[0, 0]
            waiting = waiting[~between]


class _GrowingNetwork:
    """A network under construction. Each edge is one mutation, and the haplotypes come first."""

    def __init__(self, matrix: Ints, room: int) -> None:
        self._matrix, self._size = matrix, len(matrix)
        self._edges: list[tuple[int, int]] = []
        self._paths = np.full((room, room), _MOST_STEPS, np.int16)
        np.fill_diagonal(self._paths, 0)

    def join(self, first: int, second: int, left: Ints, right: Ints) -> None:
        """Join haplotypes of the clusters `left` and `right` by a path of their distance."""
        length = int(self._matrix[first, second])
        if self._paths[first, second] <= length:
            return
        start, stop, steps = self._best_course(first, second, left, right, length)
        if self._size + steps - 1 > len(self._paths):
            raise InputError(_TOO_LONG)
        chain = [start, *range(self._size, self._size + steps - 1), stop]
        self._size += steps - 1
        for edge in pairwise(chain):
            self._edges.append(edge)
            add_edge(self._paths[: self._size, : self._size], *edge, 1)

    def _best_course(
        self, first: int, second: int, left: Ints, right: Ints, length: int
    ) -> tuple[int, int, int]:
        """The ends and length of the new path with the best score; of equals, the shortest."""
        if length == 1:
            return first, second, 1
        paths, true = self._paths, self._matrix[np.ix_(left, right)]
        stops, courses = self._ways_out(second, right, length), []
        for start in self._ways_out(first, left, length).tolist():
            steps = length - paths[first, start] - paths[second, stops]
            ends, steps = stops[steps > 0], steps[steps > 0]
            onwards = steps[:, None] + paths[ends[:, None], right]
            through = paths[start, left, None] + onwards[:, None]
            scores = _SCORES[np.sign(through - true) + 1].sum(axis=(1, 2))
            best = np.lexsort((steps, -scores))[0]
            courses.append((-scores[best], int(steps[best]), start, int(ends[best])))
        _, new, start, stop = min(courses)
        return start, stop, new

    def _ways_out(self, haplotype: int, cluster: Ints, length: int) -> Ints:
        """Where a path from `haplotype` may fork: wherever none of its cluster is nearer."""
        near = np.flatnonzero(self._paths[haplotype] < length)
        closest = self._paths[near[:, None], cluster].min(axis=1)
        return np.asarray(near[closest == self._paths[haplotype, near]])

    def forks_and_ends(self) -> tuple[Ints, Floats]:
        """The edges and their lengths, with only the inferred types at which paths fork."""
        sampled = np.arange(len(self._matrix))
        steps = np.array(self._edges, np.int64).reshape(-1, 2)
        lengths = without_waypoints(steps, np.ones(len(steps)), sampled)
        ends = np.array(list(lengths), np.int64).reshape(-1, 2)
        vertices = np.union1d(sampled, ends)
        check_size(len(vertices))
        return vertices.searchsorted(ends), np.array(list(lengths.values()))
