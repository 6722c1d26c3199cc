from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

import nexusnet
from nexusnet.errors import InputError
from nexusnet.messages import collected_notes
from nexusnet.methods.trees import neighbor_joining, prune, robinson_foulds, tree_splits, upgma
from nexusnet.methods.trees.clades import tree_of
from nexusnet.model import Taxa, Tree
from nexusnet.nexus.newick import format_newick, parse_newick
from tests.methods.splits.samples import (
    assert_same_splits,
    by_members,
    inner,
    point_distances,
    reference,
    rngs,
    separations,
)
from tests.methods.trees.test_clustering import ROMANCE
from tests.paths import FIXTURES


def tree(text):
    return parse_newick(text, "test").trees[0]


@pytest.mark.parametrize("name", ["nj_110", "nj_ties", "upgma", "bootstrap_nj"])
def test_saved_splits_and_cycle_follow_from_the_saved_tree(name):
    saved = reference(name)
    splits = tree_splits(saved.trees.trees[0])
    assert_same_splits(splits, saved.splits)
    assert splits.cycle.labels == saved.splits.cycle.labels


@given(rngs)
def test_compatible_splits_make_their_tree_again(rng):
    splits = tree_splits(upgma(point_distances(rng, rng.integers(2, 12))))
    splits = splits.take(np.flatnonzero((splits.sizes == 1) | (rng.random(len(splits)) < 0.7)))
    splits = replace(splits, confidences=rng.integers(2, 100, len(splits)) / 100)
    again = tree_splits(tree_of(splits))
    assert_same_splits(again, splits, in_order=False)
    assert not inner(splits) or inner(again) == pytest.approx(inner(splits))


def test_root_edges_and_chains_are_added_and_absent_lengths_are_1():
    splits = tree_splits(tree("((((a:1,b):2):3,(c:4,d:5):6):7);"))
    assert by_members(splits) == {"a": 1, "a c d": 1, "a b": 11, "a b d": 4, "a b c": 5}


def test_taxa_on_inner_nodes():
    splits = tree_splits(Tree(Taxa("abcd"), [2, 2, 3, -1], [1, 2, 3, np.nan], [1, 0, 2, 3]))
    assert by_members(splits) == {"a c d": 1, "a": 2, "a b c": 3}
    assert splits.is_circular


@pytest.mark.parametrize("label", ["95", "0.95", "80.5/95"])
def test_inner_labels_become_shares(label):
    splits = tree_splits(tree(f"((a,b){label},c,(d,e));"))
    support = by_members(splits, splits.confidences)
    assert (support["a b"], support["a"], support["a b c"]) == (0.95, 1, 0)


def test_a_tree_that_lacks_taxa():
    partial = parse_newick("(a,b,(c,d));(a:1,b:2,d:3);", "test").trees[1]
    with collected_notes() as notes:
        assert by_members(tree_splits(partial)) == {"a": 1, "a d": 2, "a b": 3}
    assert "lacks 'c'" in notes[0]


@given(rngs)
def test_pruning_keeps_path_lengths(rng):
    whole = upgma(point_distances(rng, 9))
    rows = rng.permutation(9)[: rng.integers(1, 10)]
    pruned = prune(whole, whole.taxa.take(rows))
    expected = separations(tree_splits(whole))[np.ix_(rows, rows)]
    np.testing.assert_allclose(separations(tree_splits(pruned)), expected)
    assert len(pruned.parents) == 2 * len(rows) - 1


def test_pruning_counts_an_absent_length_as_1():
    pruned = prune(tree("((a,b):2,c:4,d:5);"), "acd")
    assert by_members(tree_splits(pruned))["a"] == 3


def test_robinson_foulds_on_the_romance_example():
    experts = tree("(La,(Ro,((Sp,Pt),(Fr,It))));")
    assert robinson_foulds(upgma(ROMANCE), experts) == 3
    assert robinson_foulds(experts, neighbor_joining(ROMANCE)) == 2
    assert robinson_foulds(upgma(ROMANCE), experts, collapse=False) in (2, 4)
    with pytest.raises(InputError, match="only one of the two trees has 'Fr'"):
        robinson_foulds(experts, tree("(La,Ro,(Sp,Pt,It));"))


@pytest.mark.parametrize(
    "after",
    [
        "[&height=2,height_95%_HPD={1,3},posterior=0.95]:1",  # BEAST
        '[&prob=9.50000000e-01,prob_stddev=0.1,prob(percent)="95"]:1[&length_mean=1]',  # MrBayes
        ":1[95]",  # RAxML
        "'[q1=0.6;q2=0.3;f1=6.0;pp1=0.95;pp2=0.04;QC=9;EN=10.0]':1",  # ASTRAL -t 2
        "'[CULength=0.6;f1=6;localPP=0.95;q1=0.6]':1",  # ASTRAL-IV
        "80.5/0.99/95:1",  # IQ-TREE
        ":1[&&NHX:S=x:B=95]",
    ],
)
def test_support_as_other_programs_write_it(after):
    splits = tree_splits(tree(f"((a[&prob=1],b){after},c,(d,e)[&rate=2])[&posterior=1];"))
    support = by_members(splits, splits.confidences)
    assert (support["a b"], support["a"], support["a b c"]) == (0.95, 1, 0)


def test_posteriors_of_a_beast_summary_tree():
    splits = nexusnet.splits(FIXTURES / "trees/beast_posterior.tre").splits
    assert inner(splits) == {"A B": 0.98, "A B C": 0.81}


@given(rngs)
def test_a_tree_can_be_rooted_at_either_side_of_any_split(rng):
    splits = tree_splits(neighbor_joining(point_distances(rng, rng.integers(2, 9))))
    outgroup = splits.sides[rng.integers(len(splits))] ^ (rng.random() < 0.5)
    tree = tree_of(splits, outgroup)
    assert by_members(tree_splits(tree)) == pytest.approx(by_members(splits))
    below_root = np.flatnonzero(tree.parents == len(tree.parents) - 1)
    sizes = sorted(np.take(tree.taxon_counts(), below_root))
    assert sizes == sorted([outgroup.sum(), (~outgroup).sum()])
    assert tree.rooted and len(set(tree.lengths[below_root])) == 1


def test_a_rooted_tree_has_the_support_of_its_root_edge_on_both_sides():
    splits = tree_splits(parse_newick("(a:1,b:2,((c:1,d:1)70:1,e:1)90:4);", "t").trees[0])
    rooted = (format_newick(tree_of(splits, np.arange(5) < size)) for size in (1, 2))
    assert list(rooted) == [
        "(a:0.5,(b:2.0,(e:1.0,(c:1.0,d:1.0)70:1.0)90:4.0):0.5);",
        "((a:1.0,b:2.0)90:2.0,(e:1.0,(c:1.0,d:1.0)70:1.0)90:2.0);",
    ]
