from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from nexusnet.methods.neighbornet import agglomeration, ordering
from nexusnet.model import Distances
from tests.methods.neighbornet.cases import KINDS, matrices, reference_runs


def in_order(terms):
    """A sum taken strictly from left to right, which `sum` no longer is."""
    total = 0.0
    for term in terms:
        total += term
    return total


def plain_ordering(matrix):
    """The agglomeration with every sum taken afresh, in SplitsTree4's order."""
    d, nodes = matrix.tolist(), list(range(len(matrix)))
    clusters, reductions = [(node,) for node in nodes], []

    def mean(one, other):
        return in_order(d[x][y] for x in one for y in other) / (len(one) * len(other))

    def reduce(x, y, z):
        nodes.remove(y)
        for k in set(nodes) - {x, z}:
            d[x][k] = d[k][x] = (2 / 3) * d[x][k] + d[y][k] / 3
            d[z][k] = d[k][z] = (2 / 3) * d[z][k] + d[y][k] / 3
        d[x][z] = d[z][x] = 0.0
        reductions.append((x, y, z))
        return x, z

    def best_pair():
        total = {x: in_order(mean(*sorted([x, y])) for y in clusters if y != x) for x in clusters}
        return min(
            ((x, y) for rank, x in enumerate(clusters) for y in clusters[:rank]),
            key=lambda pair: (len(clusters) - 2) * mean(*pair) - total[pair[0]] - total[pair[1]],
        )

    def best_ends(one, other):
        halved = {k for c in clusters if len(c) == 2 and c not in (one, other) for k in c}
        total = {z: in_order(d[z][k] / (1 + (k in halved)) for k in nodes) for z in one + other}
        others = len(clusters) + len(one) + len(other) - 4
        return min(
            ((x, y) for y in other for x in one),
            key=lambda ends: others * d[ends[0]][ends[1]] - total[ends[0]] - total[ends[1]],
        )

    while len(nodes) > 3:
        if len(clusters) == 2:
            (p, p2), (q, q2) = sorted(map(sorted, clusters))
            reduce(*((p, q, q2) if d[p][q] + d[p2][q2] < d[p][q2] + d[p2][q] else (p, q2, q)))
            break
        one, other = best_pair()
        x, y = best_ends(one, other)
        x2, y2 = sum(one) - x, sum(other) - y
        if len(one) == len(other) == 1:
            joined = (y, x)
        elif len(one) == 1:
            joined = reduce(x, y, y2)
        elif len(other) == 1:
            joined = reduce(y, x, x2)
        else:
            joined = reduce(*reduce(x2, x, y), y2)
        clusters = sorted({*clusters, joined} - {one, other})
    for x, y, z in reversed(reductions):
        forward = nodes[(nodes.index(x) + 1) % len(nodes)] == z
        nodes.insert(nodes.index(z if forward else x), y)
    return nodes[nodes.index(0) :] + nodes[: nodes.index(0)]


@settings(max_examples=150)
@given(matrices(largest=24))
def test_pruned_search_equals_the_plain_agglomeration(matrix):
    assert ordering(matrix).order.tolist() == plain_ordering(matrix)


@pytest.mark.parametrize("kind", ["cognates", "ties", "duplicates", "tree"])
def test_floors_stay_valid_over_many_rounds(kind):
    matrix = KINDS[kind](70, 3)
    assert ordering(matrix).order.tolist() == plain_ordering(matrix)


def test_splitstree4_lists_its_splits_in_the_order_of_our_cycle():
    """It lists arcs by start and stop, which fixes its ordering, direction included."""
    checked = 0
    for name, document, _ in reference_runs():
        if not document.characters:
            arcs = replace(document.splits, cycle=ordering(document.distances)).arcs.tolist()
            assert arcs == sorted(arcs), name
            assert [-1, -1] not in arcs, name
            checked += 1
    assert checked >= 20


@pytest.mark.parametrize("scale", [2.0**-1000, 2.0**1022])
def test_extreme_magnitudes_change_nothing(scale):
    matrix = KINDS["cognates"](15, 1)
    assert np.array_equal(ordering(Distances.of(matrix * scale)).order, ordering(matrix).order)


def test_progress_ends_at_the_number_of_taxa(monkeypatch):
    steps = []
    monkeypatch.setattr(agglomeration, "progress", lambda *_: nullcontext(steps.append))
    ordering(KINDS["tree"](700, 1))
    assert len(steps) > 1
    assert sum(steps) == 700
