from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from nexusnet.methods.neighbornet import circular_splits, neighbor_net, ordering
from nexusnet.methods.splits.compatibility import with_cycle
from nexusnet.model import Cycle, Distances, Splits
from nexusnet.splitstree4 import orderings
from nexusnet.splitstree4.orderings import fitting_orderings
from tests.methods.neighbornet.cases import (
    KINDS,
    archive_runs,
    matrices,
    random,
    real_runs,
    reference_runs,
)
from tests.paths import needs_shared


def fitting_ordering(distances, splits):
    return next(fitting_orderings(distances, splits), None)


def assert_recovered(distances, splits, name=None):
    cycle = fitting_ordering(distances, splits)
    assert cycle is not None, name
    assert replace(splits, cycle=cycle).is_circular, name


@pytest.mark.parametrize(
    "runs",
    [
        reference_runs,
        pytest.param(real_runs, marks=needs_shared),
        pytest.param(archive_runs, marks=needs_shared),
    ],
)
def test_every_saved_network_has_its_ordering(runs):
    for name, document, _ in runs():
        assert_recovered(document.distances, document.splits, name)


@settings(max_examples=100)
@given(matrices(largest=30))
def test_the_ordering_survives_rounding_to_float32(matrix):
    splits, rounded = neighbor_net(matrix), Distances.of(matrix.astype(np.float32))
    assert_recovered(rounded, with_cycle(splits))
    assert_recovered(rounded, replace(splits, cycle=None))


def test_the_plain_ordering_is_preferred():
    distances = Distances.of(KINDS["ties"](20, 1))
    found = fitting_ordering(distances, with_cycle(neighbor_net(distances)))
    assert np.array_equal(found.order, ordering(distances).order)


@pytest.mark.parametrize("kind", ["cognates", "duplicates"])
def test_splits_of_another_cycle_are_refused(kind, monkeypatch):
    monkeypatch.setattr(orderings, "_MOST_WORK", 1000)
    distances = Distances.of(KINDS[kind](40, 1))
    cycle = Cycle(distances.taxa, random(1).permutation(40))
    other = circular_splits(KINDS["cognates"](40, 2), cycle)
    if kind == "duplicates":  # their ties offer too many ways to rule them all out
        with pytest.raises(orderings.SearchCutShortError):
            fitting_ordering(distances, other)
    else:
        assert fitting_ordering(distances, other) is None


def test_splits_that_fit_no_cycle_are_refused():
    distances = Distances.of(KINDS["equal"](4, 1))
    sides = [[1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 1]]
    assert fitting_ordering(distances, Splits.from_sides(distances.taxa, sides, [1] * 3)) is None
