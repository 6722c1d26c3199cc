"""Variance = Estimated."""

import numpy as np
import pytest

import nexusnet
from nexusnet.methods.neighbornet.variances import bulmer_variances
from nexusnet.methods.splits.fit import induced_distances
from nexusnet.model import Characters, Distances, Taxa
from tests.commands import command, pipe
from tests.paths import REFERENCE, ROOT

# Simulated DNA with up to two thirds of a sequence missing, analysed by SplitsTree4 4.19.1.
SAVED = ROOT / "fixtures/neighbornet/estimated-variances-with-gaps.nex"


def test_the_variance_is_that_of_simulated_jukes_cantor_distances():
    sites, differing = 2000, 0.3
    shares = np.random.default_rng(1).binomial(sites, differing, 100_000) / sites
    corrected = -0.75 * np.log(1 - shares / 0.75)
    distances = Distances.of(corrected.mean() * (1 - np.eye(2)))
    characters = Characters(Taxa.numbered(2), np.zeros((2, sites), np.int16))
    variances = bulmer_variances(distances, characters, 0.75)
    assert variances[0, 1] == pytest.approx(corrected.var(), rel=0.02)


def test_only_estimated_variances_give_splitstree4s_network():
    stored = induced_distances(nexusnet.read(SAVED).splits)

    def miss(variance):
        splits = nexusnet.run(SAVED, variance=variance, like="splitstree4").splits
        return np.abs(induced_distances(splits) - stored).max()

    assert miss("estimated") < min(map(miss, ["ols", "fm1", "fm2"])) / 10


def test_a_pipe_gives_the_same_bytes_and_the_bootstrap_runs():
    assert pipe(SAVED, "run") == pipe(SAVED, "distances", "cycle", "splits", "network")
    result = command("run", SAVED, "--bootstrap", 5)
    assert "Variance = Estimated" in result.stdout
    assert "using ols" not in result.stderr


def test_without_a_substitution_model_all_variances_are_equal():
    source = REFERENCE / "chars_hamming.nex"
    assert "using ols" in command("run", source, "--variance", "estimated").stderr
    estimated, ordinary = (nexusnet.run(source, variance=v).splits for v in ("estimated", "ols"))
    np.testing.assert_array_equal(estimated.weights, ordinary.weights)
