from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from nexusnet.methods import neighbornet
from nexusnet.methods.splits.fit import induced_distances
from nexusnet.splitstree4.defects import STOPPING_RULE
from nexusnet.splitstree4.orderings import fitting_ordering
from nexusnet.splitstree4.solver import circular_splits, neighbor_net, stopping_residual
from tests.methods.neighbornet.cases import KINDS, matrices, real_runs, reference_runs
from tests.paths import needs_shared


def test_weights_match_splitstree4s_in_most_runs_and_are_close_in_all():
    matches = []
    for name, document, variance in reference_runs():
        distances, stored = document.distances, document.splits
        cycle = fitting_ordering(distances, stored)
        splits = circular_splits(distances, cycle, variance=variance)
        ours, theirs = (dict(zip(s.keys, s.weights, strict=True)) for s in (splits, stored))
        worst = max((abs(ours.get(k, 0) - theirs.get(k, 0)) for k in ours | theirs), default=0)
        assert worst < 0.01, name
        matches.append(worst < 1e-5)
    assert np.mean(matches) >= 53 / 64


@pytest.mark.parametrize("runs", [reference_runs, pytest.param(real_runs, marks=needs_shared)])
def test_saved_weights_meet_the_stopping_rule(runs):
    for name, document, variance in runs():
        residual = stopping_residual(document.distances, document.splits, variance=variance)
        assert residual <= STOPPING_RULE, name


def test_the_residual_is_that_of_the_explicit_matrix():
    matrix = KINDS["cognates"](9, 1)
    splits = neighbor_net(matrix)
    splits = replace(splits, weights=splits.weights * 1.1)
    places, (i, j) = np.argsort(splits.cycle.order), np.triu_indices(9, 1)
    every = (i[:, None] < places) & (places <= j[:, None])
    residuals = (matrix - induced_distances(splits))[i, j]
    left = np.linalg.norm((splits.sides[:, i] != splits.sides[:, j]) @ residuals)
    expected = left / np.linalg.norm((every[:, i] != every[:, j]) @ matrix[i, j])
    assert stopping_residual(matrix, splits) == pytest.approx(expected)
    assert stopping_residual(matrix, replace(splits, cycle=None)) == np.inf


@given(matrices(largest=12))
def test_it_stops_near_the_optimum(matrix):
    early, exact = neighbor_net(matrix), neighbornet.neighbor_net(matrix)
    assert exact.fit - 0.1 <= early.fit <= exact.fit + 1e-9
    assert stopping_residual(matrix, early) <= STOPPING_RULE


def test_it_ends_when_rounding_exceeds_its_absolute_tolerance():
    matrix = KINDS["small integers"](7, 21) * 1e12
    assert neighbor_net(matrix, variance="fm1").weights.min() > 0
