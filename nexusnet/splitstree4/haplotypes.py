"""SplitsTree4's haplotype networks, and the check of stored ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain, product

import numpy as np

from nexusnet.messages import collected_notes, note
from nexusnet.methods.networks import haplotypes
from nexusnet.methods.networks.consistency import misnaming
from nexusnet.methods.networks.graph import fingerprints
from nexusnet.methods.networks.sequence_types import (
    Types,
    bottlenecks,
    check_size,
    differences,
    distinct_rows,
    links,
)
from nexusnet.methods.networks.type_graph import TypeGraph
from nexusnet.model import Characters, Distances, Network
from nexusnet.model.alphabets import GAP
from nexusnet.model.arrays import Bools, Floats, Ints

_BATCH = 5_000

Fault = str | None
"""Where a stored network is neither SplitsTree4's nor the correct one, or None."""


def minimum_spanning(characters: Characters, *, epsilon: float = 0) -> Network:
    return next(_forms(characters, epsilon, _all_short_links)).laid_out()


def median_joining(characters: Characters, *, epsilon: float = 0) -> Network:
    return next(_forms(characters, epsilon, _joined)).laid_out()


def minimum_spanning_fault(stored: Network, characters: Characters, *, epsilon: float) -> Fault:
    correct = map(haplotypes.spanning_graph, [characters], [epsilon])
    return _fault(stored, chain(_forms(characters, epsilon, _all_short_links), correct))


def median_joining_fault(stored: Network, characters: Characters, *, epsilon: float) -> Fault:
    correct = map(haplotypes.median_joining_graph, [characters], [epsilon])
    return _fault(stored, chain(_forms(characters, epsilon, _joined), correct))


def spanning_distances_fault(stored: Network, distances: Distances, *, epsilon: float) -> Fault:
    return _fault(stored, _spanning_forms(distances, epsilon))


def _fault(stored: Network, forms: Iterator[TypeGraph]) -> Fault:
    """How the network departs from the first form, unless it is one of the forms.

    The notes of the form that it is, which name SplitsTree4's defects, are passed on.
    """
    faults: list[Fault] = []
    while True:
        with collected_notes() as defects:
            form = next(forms, None)
        if form is None:
            return faults[0]
        faults.append(form.disagreement(stored))
        if faults[-1] is None:
            for defect in defects:
                note(defect)
            return misnaming(stored)


def _spanning_forms(distances: Distances, epsilon: float) -> Iterator[TypeGraph]:
    """The networks that its options for the drawing can give. It takes no notice of epsilon.

    Identical taxa may keep their own vertices, and a link may be cut into whole steps.
    """
    taxa, matrix = distances.taxa, distances.matrix
    for slack in dict.fromkeys((0, epsilon)):
        apart = TypeGraph.linked(taxa, np.arange(len(taxa)), matrix, links(matrix, slack))
        for graph in (haplotypes.spanning_graph(distances, slack), apart):
            steps = np.floor(graph.weights + 0.5)
            for weights in (graph.weights, np.where(steps > 1, steps, graph.weights)):
                if slack != epsilon:
                    note("SplitsTree4 ignores epsilon in a minimum spanning network of distances")
                yield graph._replace(weights=weights)


def _types(characters: Characters) -> tuple[Types, Floats, Floats, Ints]:
    """As `sampled_types`, but an unknown cell takes the commonest symbol of its column.

    That may be the gap or missing symbol, which then is a state. Ties go by character code.
    Columns that divide the taxa alike are merged, and their number follows their weights.
    """
    known = characters.states >= 0
    codes = np.array([ord(symbol.lower()[0]) for symbol in characters.symbols], np.int16)
    unknown = np.where(characters.states == GAP, ord("-"), ord("?")).astype(np.int16)
    filled = np.where(known, codes.take(characters.states, mode="clip"), unknown)
    for column in np.flatnonzero(~known.all(axis=0)):
        filled[~known[:, column], column] = np.bincount(filled[:, column]).argmax()
    varying = np.flatnonzero((filled != filled[0]).any(axis=0))
    # Each state is named after the first taxon that has it, so that like columns become equal.
    columns = [np.unique(filled[:, c], return_index=True, return_inverse=True) for c in varying]
    named = np.array([firsts[states] for _, firsts, states in columns], np.int16)
    patterns, merged = np.unique(named.reshape(-1, len(filled)), axis=0, return_inverse=True)
    sites = np.bincount(merged).astype(np.float64)
    weights = sites + np.bincount(merged, varying == 0)
    if 0 in varying:
        note("SplitsTree4 counts a change in the first character twice")
    if characters.is_weighted:
        note("SplitsTree4's haplotype networks ignore the weights of the characters")
    types, taxon_types = distinct_rows(patterns.T)
    return types, weights, sites, taxon_types


def _forms(
    characters: Characters,
    epsilon: float,
    build: Callable[[Types, Floats, float], tuple[Types, Bools]],
) -> Iterator[TypeGraph]:
    """Its network, and the same with edges cut into steps, where each character counts once."""
    with collected_notes() as defects:
        types, weights, sites, taxon_types = _types(characters)
        types, linked = build(types, weights, epsilon)
    matrix, plain = (differences(types, types, each) for each in (weights, sites))
    for lengths in (matrix, np.where(plain > 1, plain, matrix)):
        for defect in defects:
            note(defect)
        yield TypeGraph.linked(characters.taxa, taxon_types, lengths, linked)


def _all_short_links(types: Types, weights: Floats, epsilon: float) -> tuple[Types, Bools]:
    matrix = differences(types, types, weights)
    linked = _short(matrix, epsilon)
    if extra := np.count_nonzero(linked & ~links(matrix, epsilon)) // 2:
        note(f"SplitsTree4 adds links that lie in no minimum spanning tree; here, {extra:,}")
    return types, linked


def _short(matrix: Floats, epsilon: float) -> Bools:
    """Every pair that is no further apart than the longest link of a minimum spanning tree."""
    return np.asarray((matrix > 0) & (matrix <= bottlenecks(matrix).max() + epsilon))


def _joined(types: Types, weights: Floats, epsilon: float) -> tuple[Types, Bools]:
    """Median joining, in which short links outside the network too set the cost of a median."""
    sampled, matrix = len(types), differences(types, types, weights)
    states: set[bytes] = set()
    # It may add and remove the same medians for ever. Then it saves no file, and we stop.
    while (state := types.tobytes()) not in states:
        states.add(state)
        types, matrix, linked = _without_obsolete(types, matrix, sampled, epsilon)
        least = next(_new_medians(types, weights, matrix, _short(matrix, epsilon)), (0,))[0]
        medians: dict[bytes, float] = {}
        for cost, row in _new_medians(types, weights, matrix, linked):
            if cost > least + epsilon:
                if not medians:
                    note("SplitsTree4 stops median joining while there are still medians to try")
                break
            medians[row] = cost
            check_size(len(types) + len(medians))
        if not medians:
            break
        types, matrix = haplotypes.with_types(types, weights, matrix, list(medians))
    types, _, linked = _without_obsolete(types, matrix, sampled, 0)
    return types, linked


def _without_obsolete(
    types: Types, matrix: Floats, sampled: int, epsilon: float
) -> tuple[Types, Floats, Bools]:
    """A median goes if it has two links left, though it might gain one as its neighbours go."""
    while True:
        linked, kept = links(matrix, epsilon), np.ones(len(types), np.bool_)
        while (obsolete := kept[sampled:] & (linked[sampled:, kept].sum(axis=1) < 3)).any():
            kept[sampled:] &= ~obsolete
        if kept.all():
            return types, matrix, linked
        types, matrix = types[kept], matrix[kept][:, kept]


def _new_medians(
    types: Types, weights: Floats, matrix: Floats, linked: Bools
) -> Iterator[tuple[float, bytes]]:
    """The medians that are not among the types, with their costs, cheapest first."""
    present, seen = {row.tobytes() for row in types}, set()
    costs, triplets = haplotypes.triplets(types, weights, matrix, linked)
    words = fingerprints((int(types.max(initial=0)) + 1) * types.shape[1])
    words = words.reshape(types.max(initial=0) + 1, -1)[types, np.arange(types.shape[1])]
    for start in range(0, len(costs), _BATCH):
        # Very many triplets have the same medians, so only one of each kind is expanded.
        a, b, c = words[triplets[start : start + _BATCH].T]
        kinds = np.where(b == c, b, np.where((a == b) | (a == c), a, a + b + c)).sum(axis=1)
        for index in np.sort(np.unique(kinds, return_index=True)[1]):
            if kinds[index] not in seen:
                seen.add(kinds[index])
                rows = _quasi_medians(types[triplets[start + index]])
                yield from ((costs[start + index], row) for row in rows if row not in present)


def _quasi_medians(triplet: Types) -> Iterator[bytes]:
    """The majority state of each column, and every choice in those where all three differ."""
    first, second, third = triplet
    median = np.where(second == third, second, first)
    free = np.flatnonzero((first != second) & (second != third) & (first != third))
    for states in product(*triplet[:, free].T.tolist()):
        median[free] = states
        yield median.tobytes()
