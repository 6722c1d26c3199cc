"""A haplotype network before it is laid out, and whether a stored network is the same graph."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from nexusnet.errors import InputError, listing
from nexusnet.methods.networks.arrangement import arrange, pie_radii
from nexusnet.methods.networks.graph import without_waypoints
from nexusnet.model import Label, Network, Style, Taxa, View
from nexusnet.model.arrays import Bools, Floats, Ints
from nexusnet.model.network import taxon_labels

MAX_LINKS = 100_000
_INFERRED = Style(width=3, height=3, shape="r")
_WEIGHT_ROUNDING = 1e-6

Links = dict[tuple[int, int], float]
_Neighbours = dict[int, list[tuple[int, float]]]
"""For each inferred type, the other end and the weight of each of its links."""


class TypeGraph(NamedTuple):
    """Sequence types and the links between them. Types that no taxon has are inferred."""

    taxa: Taxa
    taxon_types: Ints
    edges: Ints
    weights: Floats

    @classmethod
    def linked(cls, taxa: Taxa, taxon_types: Ints, matrix: Floats, linked: Bools) -> TypeGraph:
        edges = np.argwhere(np.triu(linked))
        return cls(taxa, taxon_types, edges, matrix[edges[:, 0], edges[:, 1]])

    def laid_out(self) -> Network:
        taxa, taxon_types, edges, weights = self
        if len(edges) > MAX_LINKS:
            raise InputError(
                f"the network would have {len(edges):,} links, and the limit is {MAX_LINKS:,}; "
                "use minimum-spanning-tree, which takes one of all the equally short ones"
            )
        counts = np.bincount(taxon_types, minlength=edges.max(initial=0) + 1)
        sizes = [round(5 * count**0.5) for count in counts.tolist()]
        points = arrange(edges, weights, pie_radii(counts)).round(3) + 0.0
        return Network(
            taxa,
            np.column_stack([points.real, points.imag]),
            edges,
            weights,
            np.full(len(edges), -1),
            taxon_types,
            taxon_labels(taxa, taxon_types),
            {edge: Label(f"{w:.4g}") for edge, w in enumerate(weights.tolist()) if w != 1},
            {v: Style(d, d, shape="o") if d else _INFERRED for v, d in enumerate(sizes)},
            view=View(to_scale=False),
        )

    def disagreement(self, network: Network) -> str | None:
        """Where `network` is another graph, or None if it is this one.

        The numbers and places of vertices play no part, and an edge may be cut into steps.
        """
        stored = TypeGraph(
            network.taxa, network.taxon_vertices, network.edges, network.edge_weights
        )
        if stored.taxa != self.taxa:
            return "the network and its data are on different taxa"
        for taxon in np.flatnonzero(stored.taxon_types < 0)[:1]:
            return f"taxon '{self.taxa[taxon]}' is at no vertex"
        if len(np.union1d(stored.edges, stored.taxon_types)) < len(network.coordinates):
            return "an inferred vertex has no edge"
        if len(np.unique(np.sort(stored.edges), axis=0)) < len(stored.edges):
            return "two edges join the same vertices"
        firsts = stored._first_taxa(), self._first_taxa()
        for taxon in np.flatnonzero(firsts[0] != firsts[1])[:1]:
            twin = max(first[taxon] for first in firsts if first[taxon] != taxon)
            names = f"'{self.taxa[twin]}' and '{self.taxa[taxon]}'"
            if firsts[0][taxon] == twin:
                return f"{names} share a vertex, but they differ"
            return f"{names} are at different vertices, but they are identical"
        return _unlike_links(self.taxa, stored._links(), self._links())

    def _first_taxa(self) -> Ints:
        """For each taxon, the first one of its type."""
        _, firsts, types = np.unique(self.taxon_types, return_index=True, return_inverse=True)
        return firsts[types]

    def _links(self) -> Links:
        """The weights by their ends. A sampled type is its first taxon; others are below 0."""
        numbers = -1 - np.arange(max(self.edges.max(initial=0), self.taxon_types.max()) + 1)
        numbers[self.taxon_types] = self._first_taxa()
        return without_waypoints(numbers[self.edges], self.weights, numbers[self.taxon_types])


def _unlike_links(taxa: Taxa, stored: Links, expected: Links) -> str | None:
    for ends in sorted(stored.keys() | expected.keys()):
        found, wanted = stored.get(ends), expected.get(ends)
        if ends[0] < 0 or np.isclose(found or 0, wanted or 0, _WEIGHT_ROUNDING, 0):
            continue
        link = f"the link between '{taxa[ends[0]]}' and '{taxa[ends[1]]}'"
        if found is None or wanted is None:
            return f"{link} {'is missing' if found is None else 'does not follow from the data'}"
        return f"{link} has weight {found:.7g}, but they are {wanted:.7g} apart"
    return _unlike_inferred_types(
        taxa, [_inferred_neighbours(stored), _inferred_neighbours(expected)]
    )


def _unlike_inferred_types(taxa: Taxa, graphs: list[_Neighbours]) -> str | None:
    """Compare the inferred types of two graphs, which have no names, by colour refinement.

    In each round, a type's colour becomes a hash of its links and of its neighbours' colours.
    """
    colours = [dict.fromkeys(graph, 0) for graph in graphs]
    for _ in range(len(graphs[0]) + 1):
        kinds = len(set(colours[0].values()))
        colours = [
            {v: hash((old[v], *sorted((old.get(u, u), w) for u, w in graph[v]))) for v in graph}
            for graph, old in zip(graphs, colours, strict=True)
        ]
        stored, expected = (Counter(colour.values()) for colour in colours)
        if stored != expected:
            odd = (stored - expected) + (expected - stored)
            near: set[int] = set()
            for graph, colour in zip(graphs, colours, strict=True):
                near.update(u for v in graph if colour[v] in odd for u, _ in graph[v])
            names = listing((taxa[taxon] for taxon in sorted(near) if taxon >= 0), 3)
            where = f" next to {names}" if names else ""
            sizes = "it has {} inferred types, and the data give {}".format(*map(len, graphs))
            return f"the links of inferred types differ{where}; {sizes}"
        if len(stored) == kinds:
            break
    return None


def _inferred_neighbours(links: Links) -> _Neighbours:
    around = defaultdict(list)
    for (first, second), weight in links.items():
        for vertex, other in ((first, second), (second, first)):
            if vertex < 0:
                around[vertex].append((other, round(weight, 5)))
    return around
