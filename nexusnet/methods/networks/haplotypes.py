"""Networks whose vertices are sequence types and whose edges are changes between them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from nexusnet.errors import InputError
from nexusnet.messages import note, progress
from nexusnet.methods.networks.stress import stress_layout
from nexusnet.model import Characters, Distances, DistancesLike, Label, Network, Style, Taxa, View
from nexusnet.model.arrays import Bools, Floats, Ints
from nexusnet.model.network import taxon_labels

Types = NDArray[np.int16]
"""One row of states for each sequence type."""

MAX_TYPES = 3_000
_MAX_TRIPLETS = 5_000_000
_ADVICE = "the method suits few, closely related sequences, so lower epsilon or use neighbor-net"
_ROUNDING = 1e-9
_INFERRED = Style(width=3, height=3, shape="r")


def minimum_spanning_network(data: Characters | DistancesLike, *, epsilon: float = 0) -> Network:
    """The union of all minimum spanning trees (Bandelt, Forster and Röhl 1999).

    Two types are linked unless some path joins them by steps all more than `epsilon` shorter.
    Identical taxa share a vertex. Characters are compared by their weighted number of differences.
    """
    if isinstance(data, Characters):
        types, weights, taxon_types = _sampled_types(data)
        return _network(data.taxa, _differences(types, weights), taxon_types, epsilon)
    table = Distances.of(data).non_negative()
    twins = (table.matrix <= _ROUNDING * table.matrix.max()).argmax(axis=1)
    firsts, taxon_types = np.unique(twins, return_inverse=True)
    return _network(table.taxa, table.matrix[np.ix_(firsts, firsts)], taxon_types, epsilon)


def median_joining(characters: Characters, *, epsilon: float = 0) -> Network:
    """The median-joining network (Bandelt, Forster and Röhl 1999).

    The cheapest medians of linked triplets are added to the minimum spanning network as inferred
    types, until there are no new ones. A greater `epsilon` admits more medians on the way.
    An unknown state is first taken from the nearest taxon that has one.
    """
    types, weights, taxon_types = _sampled_types(characters)
    sampled, tried = len(types), {row.tobytes() for row in types}
    with progress("Median joining", None) as advance:
        while True:
            types, matrix, links = _without_obsolete(types, weights, sampled, epsilon)
            triplets = _triplets(types, weights, matrix, links)
            medians = _cheapest_medians(types, triplets, tried, epsilon)
            if not medians:
                break
            tried.update(medians)
            types = np.vstack([types, *(np.frombuffer(row, np.int16) for row in medians)])
            advance(len(medians))
    _, matrix, _ = _without_obsolete(types, weights, sampled, 0)
    return _network(characters.taxa, matrix, taxon_types, 0)


def _check_size(types: int) -> None:
    if types > MAX_TYPES:
        raise InputError(f"the network would need more than {MAX_TYPES:,} types; {_ADVICE}")


def _sampled_types(characters: Characters) -> tuple[Types, Floats, Ints]:
    """The distinct rows on the columns that vary, those columns' weights, and each taxon's row."""
    states = characters.states
    weights = characters.effective_weights
    varying = ((states >= 0) & (states < states.max(axis=0))).any(axis=0) & (weights > 0)
    states, weights = _completed(states[:, varying], weights[varying]), weights[varying]
    numbers: dict[bytes, int] = {}
    taxon_types = np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in states])
    _check_size(len(numbers))
    return states[np.unique(taxon_types, return_index=True)[1]], weights, taxon_types


def _completed(states: Types, weights: Floats) -> Types:
    known, completed = states >= 0, states.copy()
    for taxon in np.flatnonzero(~known.all(axis=1)):
        shared = known & known[taxon]
        # The added difference keeps a fragment that overlaps little from seeming identical.
        apart = ((shared & (states != states[taxon])) @ weights + 1) / (shared @ weights + 1)
        nearest, columns = np.argsort(apart, kind="stable"), np.flatnonzero(~known[taxon])
        donors = nearest[known[np.ix_(nearest, columns)].argmax(axis=0)]
        completed[taxon, columns] = states[donors, columns]
    if unknown := np.count_nonzero(~known):
        note(f"{unknown:,} missing, gap or ambiguous cells took the state of the nearest taxon")
    return completed


def _differences(types: Types, weights: Floats) -> Floats:
    one_way = np.zeros((len(types), len(types)))
    for state in np.unique(types)[1:]:
        one_way += ((types == state) * weights) @ (types < state).T
    return one_way + one_way.T


def _links(matrix: Floats, epsilon: float) -> Bools:
    """The pairs at most `epsilon` further apart than the longest step on their easiest path."""
    if not epsilon >= 0:
        raise InputError(f"epsilon is {epsilon:g}; it must be 0 or more")
    from scipy.cluster.hierarchy import cophenet, single
    from scipy.spatial.distance import squareform

    # Single linkage joins two types at the longest step of their easiest path.
    pairs = squareform(matrix, checks=False)
    longest = squareform(cophenet(single(pairs))) if len(pairs) else matrix
    links: Bools = matrix <= (longest + epsilon) * (1 + _ROUNDING)
    np.fill_diagonal(links, False)
    return links


def _without_obsolete(
    types: Types, weights: Floats, sampled: int, epsilon: float
) -> tuple[Types, Floats, Bools]:
    """The types, their distances and their links, once every inferred type has three links."""
    matrix = _differences(types, weights)
    while True:
        links = _links(matrix, epsilon)
        needed = (links.sum(axis=1) > 2) | (np.arange(len(types)) < sampled)
        if needed.all():
            return types, matrix, links
        types, matrix = types[needed], matrix[np.ix_(needed, needed)]


def _triplets(
    types: Types, weights: Floats, matrix: Floats, links: Bools
) -> Iterator[tuple[float, Ints]]:
    """A type and two neighbours that both differ from it in some column, cheapest first.

    The cost is the total distance from the three to their median.
    """
    if (links.sum(axis=1) ** 2).sum() > 2 * _MAX_TRIPLETS:
        raise InputError(f"there are more than {_MAX_TRIPLETS:,} triplets to try; {_ADVICE}")
    costs, triplets = [], []
    for centre, linked in enumerate(links):
        others = np.flatnonzero(linked)
        changed = types[others] != types[centre]
        overlap = (changed * weights) @ changed.T
        i, j = np.nonzero(np.triu(overlap, 1))
        costs.append(overlap[i, j] + matrix[others[i], others[j]])
        triplets.append(np.column_stack([np.full(len(i), centre), others[i], others[j]]))
    cost, triplet = np.concatenate(costs), np.concatenate(triplets)
    return ((cost[index], triplet[index]) for index in np.argsort(cost, kind="stable"))


def _cheapest_medians(
    types: Types, triplets: Iterator[tuple[float, Ints]], tried: set[bytes], epsilon: float
) -> list[bytes]:
    """The new medians that cost at most `epsilon` more than the cheapest of them."""
    medians: dict[bytes, None] = {}
    affordable = np.inf
    for cost, triplet in triplets:
        if cost > affordable:
            break
        medians |= dict.fromkeys(row for row in _medians(types[triplet]) if row not in tried)
        _check_size(len(tried) + len(medians))
        if medians:
            affordable = min(affordable, (cost + epsilon) * (1 + _ROUNDING))
    return list(medians)


def _medians(triplet: Types) -> list[bytes]:
    """The majority state of each column; where all three differ, each type in turn decides."""
    return [
        np.where(triplet[i - 1] == triplet[i - 2], triplet[i - 1], triplet[i]).tobytes()
        for i in range(3)
    ]


def _network(taxa: Taxa, matrix: Floats, taxon_types: Ints, epsilon: float) -> Network:
    _check_size(len(matrix))
    edges = np.argwhere(np.triu(_links(matrix, epsilon)))
    weights = matrix[edges[:, 0], edges[:, 1]]
    counts = np.bincount(taxon_types, minlength=len(matrix)).tolist()
    sizes = [round(5 * count**0.5) for count in counts]
    return Network(
        taxa,
        stress_layout(edges, np.sqrt(weights), len(matrix)),
        edges,
        weights,
        np.full(len(edges), -1),
        taxon_types,
        taxon_labels(taxa, taxon_types),
        {edge: Label(f"{w:.4g}") for edge, w in enumerate(weights.tolist()) if w != 1},
        {v: Style(size, size, shape="o") if size else _INFERRED for v, size in enumerate(sizes)},
        view=View(to_scale=False),
    )
