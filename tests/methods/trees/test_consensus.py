from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given

import nexusnet
from nexusnet import nexus
from nexusnet.errors import InputError
from nexusnet.methods.trees import (
    average_consensus,
    consensus_network,
    consensus_tree,
    greedy_consensus,
    neighbor_joining,
    tree_splits,
    upgma,
)
from nexusnet.methods.trees.average import average_distances
from nexusnet.model.trees import pooled
from nexusnet.nexus.newick import parse_newick
from tests.commands import command
from tests.methods.splits.samples import (
    assert_same_splits,
    by_members,
    inner,
    point_distances,
    reference,
    rngs,
)
from tests.paths import FIXTURES

TREES = FIXTURES / "trees"
FOUR = "((a,b):1,c,d);((a,b):4,c,d);((a,c):2,b,d);((a,d):2,b,c);"


@pytest.mark.parametrize(
    ("method", "options"),
    [(consensus_network, {"threshold": 0.1}), (consensus_tree, {"edge_weights": "median"})],
)
def test_saved_consensus_is_reproduced(method, options):
    saved = reference(method.__name__)
    ours, theirs = method(saved.trees, **options), saved.splits
    assert_same_splits(ours, theirs, in_order=False)
    assert by_members(ours, ours.confidences) == pytest.approx(
        by_members(theirs, theirs.confidences)
    )
    assert ours.cycle.labels == theirs.cycle.labels


@pytest.mark.parametrize(
    ("edge_weights", "weight"),
    [("mean", 2.5), ("median", 4), ("sum", 5), ("count", 2), ("none", 1), ("relative", 0.35)],
)
def test_edge_weights_and_a_strict_threshold(edge_weights, weight):
    splits = consensus_network(
        parse_newick(FOUR, "test"), threshold=0.25, edge_weights=edge_weights
    )
    assert (len(splits), by_members(splits)["a b"]) == (5, weight)


def test_majority_and_strict():
    trees = parse_newick(FOUR, "test").trees
    assert len(consensus_tree(trees)) == 4
    assert len(consensus_tree(trees[:3])) == 5
    assert len(consensus_tree(trees[:3], strict=True)) == 4


def test_bad_requests_are_explained():
    with pytest.raises(InputError, match="lacks 'd'; use --method super-network"):
        consensus_tree(parse_newick("(a,b,(c,d));(a,b,c);", "test"))
    with pytest.raises(InputError, match="give a share"):
        consensus_network(parse_newick(FOUR, "test"), threshold=33)


def test_tree_weights_count():
    splits = nexusnet.splits(TREES / "mrbayes_weighted.trprobs", "consensus-network", threshold=0)
    support = by_members(splits.splits, splits.splits.confidences)
    assert [support[side] for side in ("A B", "A C", "A D")] == pytest.approx([0.9, 0.05, 0.05])


@pytest.mark.parametrize("edge_weights", ["mean", "median", "sum", "count"])
def test_a_whole_weight_is_as_many_copies(edge_weights):
    first, second = "((a:1,b):1,c,d);", "((a:5,b):4,c,d);((a,c):2,b,d);"
    weighted, copied = (
        consensus_network(parse_newick(text, "test"), threshold=0, edge_weights=edge_weights)
        for text in (f"[&W 6/2] {first}{second}", 3 * first + second)
    )
    assert_same_splits(weighted, copied)
    np.testing.assert_allclose(weighted.confidences, copied.confidences)


@given(rngs)
def test_counting_all_trees_at_once_equals_counting_each(rng):
    size = rng.choice([2, 5, 9, 66])
    trees = [rng.choice([upgma, neighbor_joining])(point_distances(rng, size)) for _ in range(4)]
    lengths = defaultdict(list)
    for splits in map(tree_splits, trees):
        for side, weight in by_members(splits).items():
            lengths[side].append(weight)
    found = consensus_network(trees, threshold=0)
    assert list(by_members(found)) == list(lengths)
    np.testing.assert_allclose(found.weights, [np.mean(each) for each in lengths.values()])
    np.testing.assert_allclose(found.confidences, [len(each) / 4 for each in lengths.values()])


def test_the_greedy_consensus_adds_the_commonest_splits_that_fit():
    trees = parse_newick("((a,c),b,(d,e));((a,b),c,(d,e));((a,b),d,(c,e));((a,d),b,(c,e));", "t")
    assert inner(consensus_tree(trees)) == {}
    assert inner(greedy_consensus(trees)) == {"a c b": 0.5, "a b": 0.5}


def chain(*pairs):
    return parse_newick("".join(f"(({a},{b}),{c},{d});" for a, b, c, d in pairs), "run")


def test_burn_in_and_thinning_apply_to_each_run_and_survive_saving():
    runs = pooled([chain("adbc", "abcd", "acbd", "abcd"), chain("dabc", "badc", "cadb", "badc")])
    saved = nexus.parse(nexus.Document.of(runs).to_bytes(), "saved")
    for trees in (runs, saved.trees):
        kept = consensus_network(trees, threshold=0, burn_in=0.25)
        assert inner(kept) == pytest.approx({"a b": 2 / 3, "a c": 1 / 3})
        assert inner(consensus_network(trees, threshold=0, burn_in=0.25, thin=2)) == {"a b": 1}


def test_a_burn_in_is_not_cut_short_by_rounding():
    trees = chain(*29 * ["acbd"], *71 * ["abcd"])
    assert inner(consensus_tree(trees, strict=True, burn_in=0.29)) == {"a b": 1}


def test_weak_edges_collapse_on_one_scale_for_all_trees():
    text = "((a,b)90:2,c,d);((a,c)1:2,b,d);((a,d)5:1e-6,(b,c):1e-6);(((a,b):3,c)0:1e-6,d);"
    trees = parse_newick(text, "test")
    by_support = consensus_network(trees, threshold=0, collapse_support=0.1)
    by_length = consensus_network(trees, threshold=0, collapse_length=1e-5)
    assert (inner(by_support), inner(by_length)) == ({"a b": 0.5}, {"a b": 0.5, "a c": 0.25})
    assert len(by_support) == 5


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (FOUR, {"burn_in": 1}, "give a share"),
        (FOUR, {"thin": 0}, "give 1 or more"),
        (FOUR, {"collapse_support": 0.5}, "--collapse-length"),
        (f"[&W 2]{FOUR}", {"burn_in": 0.5}, "not a chain"),
        ("[&W 0](a,b);", {}, "weight 0"),
    ],
)
def test_options_that_cannot_apply_are_refused(text, options, message):
    with pytest.raises(InputError, match=message):
        consensus_network(parse_newick(text, "test"), **options)


def test_the_average_is_over_the_trees_that_hold_both_taxa():
    trees = parse_newick("(a:1,b:2,c:3);(a:3,b:4,d:1);(c:1,d:1);", "test")
    expected = [[0, 5, 4, 4], [5, 0, 5, 5], [4, 5, 0, 2], [4, 5, 2, 0]]
    np.testing.assert_allclose(average_distances(trees).matrix, expected)
    with pytest.raises(InputError, match="no tree holds both 'c' and 'd'"):
        average_consensus(trees.trees[:2])


def test_two_runs_of_which_one_is_unfinished_give_a_newick_tree(tmp_path):
    runs, output = (TREES / "run1.t", TREES / "run2.t"), tmp_path / "consensus.nwk"
    command("splits", *runs, "--burn-in", 0.25, "--method", "consensus-tree", "-o", output)
    splits = nexusnet.splits(output).splits
    assert inner(splits) == pytest.approx({"A B": 10 / 12, "A B C": 1}, abs=1e-4)
