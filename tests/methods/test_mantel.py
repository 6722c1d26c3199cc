from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from nexusnet.errors import InputError
from nexusnet.methods.mantel import mantel_test
from nexusnet.model import Taxa

pytestmark = pytest.mark.filterwarnings("error")


def along_a_line(*positions):
    return np.abs(np.subtract.outer(positions, positions)).astype(float)


def run(*matrices, **options):
    return mantel_test(Taxa.numbered(len(matrices[0])), matrices, "ABC"[: len(matrices)], **options)


A = along_a_line(1, 2, 4, 7, 11, 16)
B = along_a_line(2, 1, 7, 3, 9, 8)
C = along_a_line(0, 1, 1, 0, 3, 5)


@pytest.mark.parametrize(
    ("matrices", "method", "r", "orders"),
    [
        ((A, B), "pearson", 0.3328886117, 92),
        ((A, B), "spearman", 0.329117566, 92),
        ((A, B, C), "pearson", 0.1257643905, 176),
        ((A, B, C), "spearman", 0.1194491963, 206),
    ],
)
def test_what_vegan_gave_for_all_720_orders(matrices, method, r, orders):
    result = run(*matrices, method=method)
    assert [result.r, result.p, result.permutations] == pytest.approx([r, orders / 720, 719])


@pytest.mark.parametrize(
    ("alternative", "form"),
    [("greater", np.positive), ("less", np.negative), ("two-sided", np.abs)],
)
def test_each_alternative_against_a_plain_loop(alternative, form):
    a, b = A[:5, :5], squareform(B[:5, :5])
    orders = permutations(range(5))
    every = form([np.corrcoef(squareform(a[np.ix_(o, o)]), b)[0, 1] for o in orders])
    expected = np.mean(every >= every[0] - 1e-12)
    assert run(a, squareform(b), alternative=alternative).p == pytest.approx(expected)


def test_crossed_shuffles_estimate_p_as_well_as_independent_ones():
    a, b = (squareform(pdist(points)) for points in np.random.default_rng(2).random((2, 8, 2)))
    exact = run(a, b, permutations=50_000).p
    estimates = np.array([run(a, b, permutations=500, seed=seed).p for seed in range(300)])
    assert estimates.mean() == pytest.approx(exact, abs=0.005)
    assert estimates.std() == pytest.approx((exact * (1 - exact) / 500) ** 0.5, rel=0.15)


def test_unrelated_matrices_give_every_p_equally_often():
    clouds = np.random.default_rng(0).random((1500, 2, 7, 2))
    results = (
        run(*(squareform(pdist(points)) for points in two), permutations=4) for two in clouds
    )
    assert np.bincount([round(5 * result.p) for result in results])[1:] == pytest.approx(
        [300] * 5, abs=45
    )


def test_pairs_are_the_points_of_the_scatter_plot():
    assert run(A, B, C).pairs()[:3] == [
        ["taxon 1", "taxon 2", "A", "B", "C"],
        ["t1", "t2", 1, 1, 1],
        ["t1", "t3", 3, 5, 1],
    ]


@pytest.mark.parametrize(
    ("matrices", "message"),
    [
        ((A, 0.1 - 0.1 * np.eye(6)), "all distances in B are equal"),
        ((A, B, 3 * B), "C explains all"),
    ],
)
def test_what_has_no_correlation(matrices, message):
    with pytest.raises(InputError, match=message):
        run(*matrices)
