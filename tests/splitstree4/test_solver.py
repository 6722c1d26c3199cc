import numpy as np
from hypothesis import given

from nexusnet.methods import neighbornet
from nexusnet.splitstree4.orderings import fitting_orderings
from nexusnet.splitstree4.solver import circular_splits, neighbor_net
from tests.methods.neighbornet.cases import KINDS, matrices, reference_runs


def test_weights_match_splitstree4s_in_most_runs_and_are_close_in_all():
    matches = []
    for name, document, variance in reference_runs():
        distances, stored = document.distances, document.splits
        cycle = next(fitting_orderings(distances, stored))
        splits = circular_splits(distances, cycle, variance=variance)
        ours, theirs = (dict(zip(s.keys, s.weights, strict=True)) for s in (splits, stored))
        worst = max((abs(ours.get(k, 0) - theirs.get(k, 0)) for k in ours | theirs), default=0)
        assert worst < 0.01, name
        matches.append(worst < 1e-5)
    assert np.mean(matches) >= 53 / 64


@given(matrices(largest=12))
def test_it_stops_near_the_optimum(matrix):
    early, exact = neighbor_net(matrix), neighbornet.neighbor_net(matrix)
    assert exact.fit - 0.1 <= early.fit <= exact.fit + 1e-9


def test_it_ends_when_rounding_exceeds_its_absolute_tolerance():
    matrix = KINDS["small integers"](7, 21) * 1e12
    assert neighbor_net(matrix, variance="fm1").weights.min() > 0
