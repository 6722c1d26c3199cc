from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from nexusnet.methods import trees as correct
from nexusnet.methods.trees import tree_splits
from nexusnet.pipeline.method import load
from nexusnet.pipeline.registry import METHODS, find
from nexusnet.splitstree4.trees import bionj, tree_disagreement, upgma
from tests.methods.splits.samples import (
    assert_same_splits,
    read,
    real_files,
    reference,
    rngs,
    tied_distances,
)
from tests.paths import needs_shared


def disagreement(distances, tree, method, *, defective):
    correct, theirs = find(method, METHODS).check
    return tree_disagreement(distances, tree, load((defective and theirs) or correct))


def check(saved, method, *, defective=True):
    return disagreement(saved.distances, saved.trees.trees[0], method, defective=defective)


@pytest.mark.parametrize("method", [bionj, upgma])
def test_saved_trees_are_reproduced_with_their_defects(method):
    saved = reference(method.__name__)
    splits = tree_splits(method(saved.distances))
    clipped = splits.reweighted(splits.weights.clip(0))
    assert_same_splits(
        clipped, saved.splits.reweighted(saved.splits.weights.clip(0)), in_order=False
    )
    assert (splits.weights.min() < 0) == (method is bionj)


@pytest.mark.parametrize("method", ["bionj", "upgma"])
def test_saved_trees_follow_only_from_the_defective_method(method):
    assert check(reference(method), method) is None
    assert check(reference(method), method, defective=False)


@pytest.mark.parametrize("name", ["nj_110", "nj_ties", "bootstrap_nj"])
def test_saved_nj_trees_follow(name):
    assert check(reference(name), "nj") is None


@needs_shared
@pytest.mark.parametrize("method", ["NJ", "UPGMA"])
def test_real_trees_follow(method):
    paths = [path for path in real_files(f"disttransform={method}") if "archive" in path.parts]
    assert {check(read(path), method.lower()) for path in paths} == {None}


@given(rngs)
def test_ties_may_have_gone_any_way(rng):
    d = tied_distances(rng, rng.integers(1, 16))
    noise = rng.random(d.shape) * 1e-9
    exact, stored = d * (1 + noise + noise.T), d.astype(np.float32)
    methods = {"nj": correct.neighbor_joining, "bionj": correct.bionj, "upgma": correct.upgma}
    for name, method in methods.items():
        assert disagreement(stored, method(exact), name, defective=False) is None
    for method in (bionj, upgma):
        assert disagreement(stored, method(exact), method.__name__, defective=True) is None


def test_edits_are_located():
    d = np.array([[0, 3, 9, 10], [3, 0, 10, 11], [9, 10, 0, 7], [10, 11, 7, 0]])
    tree = correct.neighbor_joining(d)
    longer = replace(tree, lengths=np.where(tree.node_taxa == 1, 2.001, tree.lengths))
    found = disagreement(d, longer, "nj", defective=False)
    assert found == "the edge to ('t2') is 2.001 long, not 2"
    swapped = replace(tree, node_taxa=np.array([0, 2, 1, 3, -1])[tree.node_taxa])
    found = disagreement(d, swapped, "nj", defective=False)
    assert (
        found
        == "the method joins ('t1') with ('t2'), unlike the tree, whose best join is worse by 5"
    )
    assert "has 't4'" in disagreement(d[:3, :3], tree, "nj", defective=False)
