from functools import cache
from itertools import permutations, product

import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from nexusnet.errors import InputError
from nexusnet.messages import collected_notes
from nexusnet.methods.recombination import incompatibility
from nexusnet.methods.recombination.phi import phi_test
from nexusnet.model import Characters, Taxa
from nexusnet.pipeline.sources import read
from tests.paths import CORPUS, FIXTURES, needs_shared

pytestmark = pytest.mark.filterwarnings("error")


def alignment(states):
    return Characters(Taxa.numbered(len(states)), states, tuple("abcdefghijklmnopqrst"))


def cycles(one, other):
    pairs = [(a, -1 - b) for a, b in zip(one, other, strict=True) if min(a, b) >= 0]
    return len(networkx.cycle_basis(networkx.Graph(pairs)))


@cache
def mosaic():
    with collected_notes():
        return read(FIXTURES / "studies" / "mosaic.fasta").characters


@given(
    arrays(
        np.int16,
        st.tuples(st.integers(4, 30), st.just(7)),
        elements=st.integers(-3, 4),
        fill=st.nothing(),
    )
)
def test_scores_are_the_cycles_in_the_graph_of_states(states):
    columns, sites = incompatibility.informative_sites(states)
    repeated = [sum(np.bincount(site[site >= 0]) > 1) for site in states.T]
    assert columns.tolist() == [column for column, count in enumerate(repeated) if count > 1]
    if len(columns):
        expected = [[cycles(a, b) for b in states.T[columns]] for a in states.T[columns]]
        assert incompatibility.scores(sites, sites).tolist() == expected


def test_a_score_may_not_fit_in_a_byte():
    _, sites = incompatibility.informative_sites(
        np.array([*product(range(20), repeat=2)], np.int16)
    )
    assert incompatibility.scores(sites, sites).tolist() == [[0, 361], [361, 0]]


def test_sums_over_many_tiles_count_each_copy_of_a_site(monkeypatch):
    _, sites = incompatibility.informative_sites(mosaic().states)
    whole = incompatibility.scores(sites, sites).astype(int)
    monkeypatch.setattr(incompatibility, "_ROWS", 8)
    monkeypatch.setattr(incompatibility, "_COLUMNS", 16)
    totals, squares = incompatibility.score_sums(sites)
    assert (totals.tolist(), squares) == (whole.sum(axis=1).tolist(), (whole**2).sum())
    assert (incompatibility.scores(sites, sites) == whole).all()


@pytest.mark.parametrize("k", [1, 2, 4])
def test_mean_variance_and_permutations_against_every_order_of_six_sites(k):
    states = np.random.default_rng(3).integers(3, size=(9, 6))
    result = phi_test(alignment(states), window=k, permutations=3000)
    scores = np.array([[cycles(a, b) for b in states.T] for a in states.T])
    near = np.tri(6, k=k, dtype=bool) & ~np.tri(6, dtype=bool)
    every = np.array([scores[np.ix_(o, o)][near].mean() for o in permutations(range(6))])
    assert (result.k, result.phi) == (k, pytest.approx(every[0]))
    assert [result.mean, result.variance] == pytest.approx([every.mean(), every.var()])
    assert result.p_permutation == pytest.approx(np.mean(every <= every[0] + 1e-12), abs=0.03)


def test_what_phipack_printed_for_a_mosaic():
    result = phi_test(mosaic(), permutations=0)
    assert (len(result.sites), result.k) == (132, 22)
    figures = [result.mean, result.variance, result.phi]
    assert figures == pytest.approx([0.289, 6.17e-05, 0.146], rel=5e-3)
    *single_tree, across, _ = (row[-1] for row in result.profile(300, 100)[1:])
    assert single_tree == pytest.approx([0.59660565, 0.70891264])
    assert across == pytest.approx(4.187e-15, rel=0.05, abs=0)


def test_each_region_of_a_profile_is_the_test_of_that_region_alone(monkeypatch):
    monkeypatch.setattr("nexusnet.methods.recombination.phi._SITES_AT_ONCE", 7)
    data = mosaic()
    for start, end, _, informative, *figures in phi_test(data).profile(250, 70)[1:]:
        alone = phi_test(data.take_columns(np.arange(start - 1, end)), permutations=0)
        assert [informative, *figures] == [len(alone.sites), alone.phi, alone.z, alone.p]


def test_a_region_without_informative_sites_has_no_figures():
    states = np.pad(mosaic().states, ((0, 0), (400, 400)))
    rows = phi_test(alignment(states), permutations=0).profile(200, 200)
    assert rows[1] == [1, 200, 100, 0, None, None, None]
    assert [row[-1] is None for row in rows[1:]] == [True] * 2 + [False] * 3 + [True] * 2


def test_sites_that_fit_one_tree_give_no_evidence():
    with collected_notes() as notes:
        result = phi_test(alignment(np.tri(8, dtype=int).repeat(50, axis=1)))
    assert (result.p, result.p_permutation, result.phi) == (1, 1, 0)
    assert "one tree explains" in notes[0]


def test_heterozygous_calls_are_unknown():
    states = np.random.default_rng(0).integers(-1, 3, (12, 300))
    calls = Characters(Taxa.numbered(12), states, ("0/0", "0/1", "1/1"), "genotypes")
    with collected_notes():
        assert phi_test(calls).p == phi_test(alignment(np.where(states == 1, -1, states))).p


@pytest.mark.parametrize(
    ("characters", "message"),
    [
        (alignment(np.eye(5, 300)), "too few informative sites for the Phi test: found 0"),
        (mosaic().take_columns(np.arange(80)), "try --window 20"),
        (Characters.from_values(Taxa("ab"), [[1.5], [2]]), "cannot use amounts"),
    ],
)
def test_what_cannot_be_tested(characters, message):
    with pytest.raises(InputError, match=message):
        phi_test(characters)


@needs_shared
@pytest.mark.parametrize(
    ("name", "k", "mean", "variance", "phi"),
    [
        ("st4ex-algae", 14, 0.4158187984496124, 1.1158091667755304e-4, 0.4209288653733098),
        ("st4ex-myosin", 60, 6.448134144336676, 0.0017685271117892857, 6.817094017094017),
        (
            "popart-saved-network",
            22,
            0.1169803250641574,
            2.5678716988874095e-5,
            0.11501597444089456,
        ),
    ],
)
def test_what_splitstree4_printed_for_gaps_protein_and_ambiguity_codes(
    name, k, mean, variance, phi
):
    result = phi_test(read(CORPUS / "foreign" / f"{name}.nex").characters, permutations=0)
    assert [result.k, result.mean, result.variance, result.phi] == pytest.approx(
        [k, mean, variance, phi]
    )
