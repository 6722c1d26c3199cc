from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from scipy.optimize import nnls

from nexusnet.errors import InputError
from nexusnet.methods.splits import filters
from nexusnet.methods.splits.decomposition import split_decomposition
from nexusnet.model import Cycle, Splits
from tests.methods.splits.samples import (
    any_splits,
    assert_same_splits,
    by_members,
    circular_splits,
    cross,
    point_distances,
    reference,
    rngs,
    separations,
    written,
)


def conflict_graph(splits):
    graph, sides = nx.empty_graph(len(splits)), splits.sides
    graph.add_edges_from((i, j) for i, j in combinations(graph, 2) if cross(sides[i], sides[j]))
    return graph


@pytest.mark.parametrize(
    ("name", "method", "options"),
    [
        ("filter_confidence", filters.by_confidence, {"minimum": 0.3}),
        ("filter_dimension", filters.by_dimension, {"maximum": 2}),
        ("filter_greedywc", filters.greedy_weakly_compatible, {}),
    ],
)
def test_saved_filters_are_reproduced(name, method, options):
    kept, saved = method(reference(f"{name}.in").splits, **options), reference(name).splits
    assert_same_splits(kept, saved)
    assert kept.labels == saved.labels


def test_a_value_at_the_threshold_stays_even_after_float32():
    splits = written("abcd", {"a": np.float32(0.01), "b": 0.0099, "ab": 1})
    assert list(by_members(filters.by_weight(splits, minimum=0.01))) == ["a", "a b"]


def test_greedy_tree_takes_the_heaviest_and_keeps_its_confidences():
    weights = {"bc": 2, "ab": 3, "de": 1, "e": 0.5}
    tree = filters.greedy_compatible(written("abcde", weights, confidences=[0.1, 0.2, 0.3, 0.4]))
    assert by_members(tree, tree.confidences) == {"a b": 0.2, "a b c": 0.3, "a b c d": 0.4}


@given(rngs)
def test_dimension_filter_follows_the_rule(rng):
    splits, maximum = any_splits(rng, 8, 16), rng.integers(1, 5)
    graph, weights = conflict_graph(splits), splits.weights
    while crowd := {
        v for clique in nx.find_cliques(graph) if len(clique) > maximum for v in clique
    }:
        margins = {
            v: weights[v] - weights[list(crowd & set(graph[v]))].sum() for v in sorted(crowd)
        }
        graph.remove_node(min(margins, key=margins.get))
    assert filters.by_dimension(splits, maximum=maximum).keys == [splits.keys[v] for v in graph]


@given(rngs)
def test_closest_tree_is_the_best_compatible_set(rng):
    for splits in (circular_splits(rng, 7), any_splits(rng)):
        trees = nx.find_cliques(nx.complement(conflict_graph(splits)))
        best = max(trees, key=lambda tree: (splits.weights[tree] ** 2).sum(), default=[])
        assert filters.closest_tree(splits).keys == [splits.keys[v] for v in sorted(best)]


@given(rngs)
def test_refit_is_as_good_as_nnls_on_the_whole_matrix(rng):
    splits, d = any_splits(rng, 6, rng.integers(2, 40)), point_distances(rng, 6)
    design = (splits.sides[:, :, None] != splits.sides[:, None]).reshape(len(splits), 36)
    refitted = filters.refit(splits, d)
    assert refitted.weights.min() >= 0
    error = np.linalg.norm(separations(refitted) - d)
    assert error == pytest.approx(nnls(design.T.astype(float), d.ravel())[1], abs=1e-7)


@pytest.mark.parametrize(("taxa", "circular"), [(14, False), (40, False), (36, True)])
def test_a_refit_of_many_splits_is_optimal(taxa, circular):
    rng = np.random.default_rng(taxa)
    splits = any_splits(rng, taxa, 600)
    if circular:
        arcs = rng.permutation(list(combinations(range(1, taxa + 1), 2)))[:300]
        splits = Splits.from_arcs(Cycle(splits.taxa, rng.permutation(taxa)), arcs, np.ones(300))
    d = separations(splits) + 3 * point_distances(rng, taxa)
    design = (splits.sides[:, :, None] != splits.sides[:, None]).reshape(len(splits), -1)
    weights = filters.refit(splits, d).weights
    slopes = design @ (d.ravel() - weights @ design) / d.sum()
    assert weights.min() >= 0
    assert max(slopes.max(), -slopes[weights > 0].min()) < 1e-10


def test_saved_refit_is_reproduced():
    saved = reference("filter_leastsquares")
    refitted = filters.refit(split_decomposition(saved.distances), saved.distances)
    assert_same_splits(refitted, saved.splits)


@pytest.mark.parametrize("cycle", [True, False])
def test_no_splits_pass_every_filter(cycle):
    saved = reference("nnet_01")
    splits = saved.splits if cycle else replace(saved.splits, cycle=None)
    splits = filters.by_dimension(filters.refit(splits, saved.distances), maximum=1)
    splits = filters.greedy_weakly_compatible(filters.greedy_compatible(splits))
    assert len(filters.closest_tree(splits)) == 0


def test_a_closest_tree_out_of_reach_is_refused():
    with pytest.raises(InputError, match="greedy-compatible"):
        filters.closest_tree(any_splits(np.random.default_rng(1), 30, 2500))


def test_bad_requests_are_explained():
    splits = reference("nnet_05").splits
    with pytest.raises(InputError, match="no confidence values"):
        filters.by_confidence(splits, minimum=0.5)
    with pytest.raises(InputError, match="at least 1"):
        filters.by_dimension(splits, maximum=0)
