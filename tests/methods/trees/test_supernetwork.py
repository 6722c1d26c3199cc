from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings

import nexusnet
from nexusnet.messages import collected_notes
from nexusnet.methods.trees import (
    consensus_network,
    filtered_super_network,
    neighbor_joining,
    prune,
    super_network,
    tree_splits,
)
from nexusnet.methods.trees.closure import partial_splits, z_closure
from nexusnet.methods.trees.sample import Sample
from nexusnet.nexus.newick import parse_newick
from tests.methods.splits.samples import by_members, inner, point_distances, rngs
from tests.paths import FIXTURES


def partial(rng, tree):
    return prune(tree, tree.taxa.take(rng.permutation(len(tree.taxa))[rng.integers(3) :]))


def test_partial_gene_trees_give_a_super_network_by_default():
    splits = nexusnet.run(FIXTURES / "trees/genes_one_partial.tre").splits
    support, weights = inner(splits), by_members(splits)
    assert (support["A C"], support["A B"], support["A B C D"]) == (0.75, 0.25, 1)
    assert weights["A C"] == pytest.approx(3 / 4)


def test_the_z_rule_joins_two_quartets():
    trees = parse_newick("((a,b),(c,d));((b,c),(d,e));", "test")
    assert inner(super_network(trees)).keys() == {"a b", "a b c"}
    assert inner(super_network(trees, z_rule=False)) == {}


def test_trees_that_barely_overlap_get_a_note():
    with collected_notes() as notes:
        super_network(parse_newick("((a,b),(c,d));((a,e),(f,g));", "test"))
    assert "2 of the 2 trees lack some taxa" in notes[0]
    assert "2 of the 2 inner edges of the trees are not shown" in notes[1]


def test_parts_that_hold_only_most_taxa_give_the_lengths_of_their_tree():
    rng = np.random.default_rng(1)
    whole = neighbor_joining(point_distances(rng, 30))
    parts = [prune(whole, whole.taxa.take(rng.permutation(30)[:21])) for _ in range(20)]
    with collected_notes() as notes:
        splits = super_network(parts)
    assert len(notes) == 1
    assert by_members(splits) == pytest.approx(by_members(tree_splits(prune(whole, splits.taxa))))


def test_a_filter_drops_the_trees_that_it_would_empty():
    trees = parse_newick("((a,b),(c,d));(e,f,g);((a,c),(b,e));(a,e,f);", "test")
    with collected_notes() as notes:
        kept = nexusnet.filter_taxa(trees, keep=list("abcd")).trees
    assert [tree.name for tree in kept.trees] == ["tree1", "tree3"]
    assert "fewer than two of the kept taxa: 'tree2', 'tree4'" in notes[0]


@settings(max_examples=15)
@given(rngs)
def test_parts_of_one_tree_give_that_tree(rng):
    whole = neighbor_joining(point_distances(rng, 8))
    splits = super_network([whole, *(partial(rng, whole) for _ in range(3))])
    assert by_members(splits) == pytest.approx(by_members(tree_splits(whole)), abs=0.005)
    assert (splits.confidences == 1).all()


@settings(max_examples=15)
@given(rngs)
def test_the_closure_stops_only_when_the_rule_changes_nothing(rng):
    sample = Sample.of([partial(rng, neighbor_joining(point_distances(rng, 7))) for _ in range(4)])
    closed = z_closure(partial_splits(sample), len(sample.taxa))[..., 0].tolist()
    for (a, b), (c, d) in product([*closed, *(pair[::-1] for pair in closed)], repeat=2):
        if a & c and b & c and b & d and not a & d:
            assert (b | d, a | c) == (b, c)


@settings(max_examples=15)
@given(rngs)
def test_on_complete_trees_it_is_the_consensus_network(rng):
    trees = [neighbor_joining(point_distances(rng, 7)) for _ in range(4)]
    ours, consensus = super_network(trees, threshold=0.3), consensus_network(trees, threshold=0.3)
    assert inner(ours) == inner(consensus)
    expected = by_members(consensus, consensus.weights * consensus.confidences)
    assert by_members(ours) == pytest.approx(expected)


def test_an_unresolved_tree_distorts_no_split():
    trees = parse_newick("((a,b),c,(d,e));(a,b,c,d,e);((a,d),c,(b,e));", "test")
    assert len(inner(filtered_super_network(trees, min_trees=2))) == 4
    assert len(inner(filtered_super_network(trees, min_trees=3))) == 0
    assert len(inner(filtered_super_network(trees, min_trees=3, max_distortion=1))) == 4
