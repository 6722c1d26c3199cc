import pytest

from nexusnet.methods.splits.decomposition import split_decomposition
from nexusnet.splitstree4 import filters
from tests.methods.splits.samples import assert_same_splits, reference, written


def test_dimension_filter():
    kept = filters.by_dimension(reference("filter_dimension.in").splits, maximum=2)
    assert_same_splits(kept, reference("filter_dimension").splits)


def test_dimension_filter_cannot_tell_small_weights_apart():
    splits = written("abcd", {"ab": 9e-5, "bc": 1e-5})
    assert filters.by_dimension(splits, maximum=1).weights.tolist() == [1e-5]


def test_closest_tree_leaves_zeros():
    saved = reference("filter_closesttree").splits
    assert_same_splits(filters.closest_tree(saved.reweighted(saved.weights.clip(1e-3))), saved)


def test_refit_keeps_the_old_measure_of_fit():
    saved = reference("filter_leastsquares")
    refitted = filters.refit(split_decomposition(saved.distances), saved.distances)
    assert refitted.fit == pytest.approx(saved.splits.fit, abs=0.006)
