"""Networks whose vertices are sequence types and whose edges are changes between them."""

from __future__ import annotations

import numpy as np

from nexusnet.errors import InputError
from nexusnet.messages import progress
from nexusnet.methods.networks.sequence_types import (
    ADVICE,
    ROUNDING,
    Types,
    check_size,
    differences,
    links,
    sampled_types,
    spanning_tree,
)
from nexusnet.methods.networks.type_graph import TypeGraph
from nexusnet.model import Characters, Distances, DistancesLike, Network
from nexusnet.model.arrays import Bools, Floats, Ints

_MAX_TRIPLETS = 5_000_000


def minimum_spanning_network(data: Characters | DistancesLike, *, epsilon: float = 0) -> Network:
    """The union of all minimum spanning trees (Bandelt, Forster and Röhl 1999).

    Two types are linked unless some path joins them by steps all more than `epsilon` shorter.
    Identical taxa share a vertex. Characters are compared by their weighted number of differences.
    """
    return spanning_graph(data, epsilon).laid_out()


def spanning_graph(data: Characters | DistancesLike, epsilon: float) -> TypeGraph:
    if isinstance(data, Characters):
        types, weights, taxon_types = sampled_types(data)
        taxa, matrix = data.taxa, differences(types, types, weights)
    else:
        table = Distances.of(data).non_negative()
        twins = (table.matrix <= ROUNDING * table.matrix.max()).argmax(axis=1)
        firsts, taxon_types = np.unique(twins, return_inverse=True)
        check_size(len(firsts))
        taxa, matrix = table.taxa, table.matrix[np.ix_(firsts, firsts)]
    return TypeGraph.linked(taxa, taxon_types, matrix, links(matrix, epsilon))


def minimum_spanning_tree(distances: DistancesLike) -> Network:
    """One minimum spanning tree. Taxa that are all at distance 0 share a vertex.

    Of equally short links, the one to the more central taxon is taken, as in GrapeTree (Zhou et
    al. 2018). A taxon is central if many are close to it, which makes it a likely founder.
    """
    table = Distances.of(distances).non_negative()
    unit = table.matrix.max() or 1
    matrix = (table.matrix / unit).round(12)  # rounding noise must not settle ties
    closeness = (1 / (matrix + matrix.min(initial=1, where=matrix > 0))).sum(axis=1)
    ranking = np.argsort(-closeness.round(6), kind="stable")
    joined, anchors = ranking[np.array(spanning_tree(matrix[np.ix_(ranking, ranking)]))[:, 1:]]
    apart, representatives = matrix[joined, anchors] > 0, np.arange(len(matrix))
    for link in np.flatnonzero(~apart):
        # A taxon with missing data may be at distance 0 from two that differ, which must not merge.
        representative = representatives[anchors[link]]
        apart[link] = matrix[joined[link], representatives == representative].any()
        representatives[joined[link]] = joined[link] if apart[link] else representative
    _, firsts, groups = np.unique(representatives, return_index=True, return_inverse=True)
    check_size(len(firsts))
    taxon_types, pairs = firsts.argsort().argsort()[groups], (anchors[apart], joined[apart])
    edges = taxon_types[np.column_stack(pairs)]
    return TypeGraph(table.taxa, taxon_types, edges, table.matrix[pairs]).laid_out()


def median_joining(characters: Characters, *, epsilon: float = 0) -> Network:
    """The median-joining network (Bandelt, Forster and Röhl 1999).

    The cheapest medians of linked triplets are added to the minimum spanning network as inferred
    types, until there are no new ones. A greater `epsilon` admits more medians on the way.
    An unknown state is first taken from the nearest taxon that has one.
    """
    return median_joining_graph(characters, epsilon).laid_out()


def median_joining_graph(characters: Characters, epsilon: float) -> TypeGraph:
    types, weights, taxon_types = sampled_types(characters)
    sampled, tried = len(types), {row.tobytes() for row in types}
    matrix = differences(types, types, weights)
    with progress("Median joining", None) as advance:
        while True:
            types, matrix, linked = without_obsolete(types, matrix, sampled, epsilon)
            found = triplets(types, weights, matrix, linked)
            if not (medians := _cheapest_medians(types, found, tried, epsilon)):
                break
            tried.update(medians)
            types, matrix = with_types(types, weights, matrix, medians)
            advance(len(medians))
    _, matrix, linked = without_obsolete(types, matrix, sampled, 0)
    return TypeGraph.linked(characters.taxa, taxon_types, matrix, linked)


def with_types(
    types: Types, weights: Floats, matrix: Floats, rows: list[bytes]
) -> tuple[Types, Floats]:
    """The types and their distances, with new `rows` at the end."""
    old = len(types)
    types = np.vstack([types, *(np.frombuffer(row, np.int16) for row in rows)])
    new = differences(types[old:], types, weights)
    return types, np.block([[matrix, new[:, :old].T], [new]])


def without_obsolete(
    types: Types, matrix: Floats, sampled: int, epsilon: float
) -> tuple[Types, Floats, Bools]:
    """The types, their distances and their links, once every inferred type has three links."""
    while True:
        linked = links(matrix, epsilon)
        needed = (linked.sum(axis=1) > 2) | (np.arange(len(types)) < sampled)
        if needed.all():
            return types, matrix, linked
        types, matrix = types[needed], matrix[needed][:, needed]


def triplets(types: Types, weights: Floats, matrix: Floats, linked: Bools) -> tuple[Floats, Ints]:
    """A type and two neighbours that both differ from it in some column, cheapest first.

    The costs come first. A cost is the total distance from the three to their median.
    """
    degrees = linked.sum(axis=1)
    if (degrees**2).sum() > 2 * _MAX_TRIPLETS:
        raise InputError(f"there are more than {_MAX_TRIPLETS:,} triplets to try; {ADVICE}")
    costs, found = [np.empty(0)], [np.empty((0, 3), np.int64)]
    for centre in np.flatnonzero(degrees > 1):
        others = np.flatnonzero(linked[centre])
        changed = types[others] != types[centre]
        overlap = (changed * weights) @ changed.T
        i, j = np.nonzero(np.triu(overlap, 1))
        costs.append(overlap[i, j] + matrix[others[i], others[j]])
        found.append(np.column_stack([np.full(len(i), centre), others[i], others[j]]))
    cost = np.concatenate(costs)
    order = np.argsort(cost, kind="stable")
    return cost[order], np.concatenate(found)[order]


def _cheapest_medians(
    types: Types, found: tuple[Floats, Ints], tried: set[bytes], epsilon: float
) -> list[bytes]:
    """The new medians that cost at most `epsilon` more than the cheapest of them."""
    medians: dict[bytes, None] = {}
    affordable = np.inf
    for cost, triplet in zip(*found, strict=True):
        if cost > affordable:
            break
        medians |= dict.fromkeys(row for row in _medians(types[triplet]) if row not in tried)
        check_size(len(tried) + len(medians))
        if medians:
            affordable = min(affordable, (cost + epsilon) * (1 + ROUNDING))
    return list(medians)


def _medians(triplet: Types) -> list[bytes]:
    """The majority state of each column; where all three differ, each type in turn decides."""
    return [
        np.where(triplet[i - 1] == triplet[i - 2], triplet[i - 1], triplet[i]).tobytes()
        for i in range(3)
    ]
