"""Nucleotide and protein models, against R's ape and phangorn and a direct likelihood."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy.linalg import logm
from scipy.optimize import minimize_scalar
from scipy.special import gammaincinv

from nexusnet.errors import InputError
from nexusnet.methods.distances.logdet import logdet, paralinear
from nexusnet.methods.distances.nucleotide import (
    f81,
    f84,
    gtr,
    hky85,
    jukes_cantor,
    k2p,
    k3st,
    tn93,
)
from nexusnet.methods.distances.protein import protein_ml, published
from tests.methods.distances.helpers import dna, matrix, saved, upper

METHODS = [jukes_cantor, k2p, k3st, f81, f84, hky85, logdet, tn93, gtr, paralinear]
METHODS += [partial(method, ml=True, gamma=0.5) for method in METHODS[:5]]


@pytest.mark.parametrize(
    ("method", "options", "from_ape"),
    [
        (jukes_cantor, {}, [0.2463781, 0.2603971, 0.1736339]),
        (jukes_cantor, {"ml": True}, [0.2463781, 0.2603971, 0.1736339]),
        (jukes_cantor, {"gamma": 0.7}, [0.3144020, 0.3371186, 0.2057924]),
        (jukes_cantor, {"gamma": 0.7, "ml": True}, [0.3144020, 0.3371186, 0.2057924]),
        (k2p, {}, [0.2521898, 0.2687235, 0.1763190]),
        (k2p, {"gamma": 0.7}, [0.3363239, 0.3692876, 0.2146678]),
        (k3st, {}, [0.2525542, 0.2692910, 0.1764204]),
        (f81, {}, [0.2468168, 0.2608906, 0.1738443]),
        (f81, {"gamma": 0.7, "frequencies": "empirical"}, [0.3158767, 0.3388090, 0.2064337]),
        (f84, {}, [0.2531805, 0.2699836, 0.1767737]),
        (f84, {"gamma": 0.7, "frequencies": "equal"}, [0.3363239, 0.3692876, 0.2146678]),
        (tn93, {}, [0.2531806, 0.2705530, 0.1767999]),
        (tn93, {"gamma": 0.7}, [0.3400693, 0.3769841, 0.2162632]),
        (paralinear, {}, [0.2558191, 0.2739510, 0.1768988]),
    ],
)
def test_equals_dist_dna(method, options, from_ape):
    distances = method(saved("chars_k2p").characters, **options)
    assert upper(distances)[:3] == pytest.approx(from_ape, abs=1e-7)


def test_gtr_is_the_trace_of_the_matrix_logarithm():
    characters = saved("chars_k2p").characters
    table = np.zeros((4, 4))
    np.add.at(table, tuple(characters.states[:2]), 1 / characters.count)
    table = (table + table.T) / 2
    shares = table.sum(axis=1)
    expected = -shares @ logm(table / shares[:, None]).diagonal()
    assert upper(gtr(characters))[0] == pytest.approx(expected, rel=1e-6)


def test_gtr_with_two_bases_is_the_two_state_distance():
    assert upper(gtr(dna("aaaaaggggg", "aaaagagggg"))) == pytest.approx([-np.log(1 - 2 * 0.2) / 2])


def test_gtr_with_the_rates_of_hky85_is_hky85():
    characters, k = saved("chars_k2p").characters, 4
    exchanges = [[0, 1, k, 1], [1, 0, 1, k], [k, 1, 0, 1], [1, k, 1, 0]]
    general = gtr(characters, ml=True, frequencies="equal", exchanges=exchanges)
    assert upper(general) == pytest.approx(upper(hky85(characters, frequencies="equal")))


def test_the_last_bits_of_lapack_do_not_reach_a_distance(monkeypatch):
    characters, eigh = saved("chars_proteinmldist").characters, np.linalg.eigh
    here = upper(protein_ml(characters))
    monkeypatch.setattr(np.linalg, "eigh", lambda m: [part * (1 + 4e-16) for part in eigh(m)])
    assert upper(protein_ml(characters)) == here


def test_mtmam_is_at_the_peak_of_the_likelihood_that_phangorn_computes():
    distances = protein_ml(saved("chars_proteinmldist").characters, model="mtmam")
    assert upper(distances)[0] == pytest.approx(1.6480537, rel=1e-6)


@pytest.mark.parametrize(
    ("model", "from_protdist"),
    [("jtt", [0.733332, 0.488722, 0.514480]), ("dayhoff", [0.734199, 0.503578, 0.523923])],
)
def test_equals_phylip(model, from_protdist):
    distances = protein_ml(saved("chars_proteinmldist").characters, model=model)
    assert upper(distances)[:3] == pytest.approx(from_protdist, abs=3e-6)


def test_logdet_is_the_paralinear_distance_rescaled():
    characters = saved("chars_k2p").characters
    mean = np.bincount(characters.states[:2].ravel()) / (2 * characters.count)
    from_ape = 0.2558191
    expected = from_ape * 4 * (1 - (mean**2).sum()) / 3
    assert upper(logdet(characters))[0] == pytest.approx(expected, abs=1e-7)


def test_logdet_leaves_out_states_that_a_pair_lacks():
    rows = "00001111", "00011111"
    assert upper(logdet(matrix(*rows, symbols="2031"))) == pytest.approx(
        upper(logdet(matrix(*rows)))
    )


def test_logdet_refuses_a_singular_table():
    with pytest.raises(InputError, match="saturated"):
        logdet(matrix("000000111", "001111011"))


@pytest.mark.parametrize(
    ("model", "from_phangorn"),
    [
        ("jtt", [0.7332367, 0.4885796, 0.5144091]),
        ("wag", [0.6678840, 0.4471794, 0.4731414]),
        ("lg", [0.7173333, 0.4649006, 0.5118794]),
        ("dayhoff", [0.7340473, 0.5035082, 0.5238149]),
        ("cprev45", [0.7860966, 0.5064378, 0.5304641]),
        ("mtrev24", [0.9502127, 0.5658862, 0.6619002]),
    ],
)
def test_is_near_dist_ml(model, from_phangorn):
    distances = protein_ml(saved("chars_proteinmldist").characters, model=model)
    assert upper(distances)[:3] == pytest.approx(from_phangorn, rel=1e-3)


def likeliest(first, second, exchange, frequencies, rates=(1.0,), invariant=0.0):
    q = exchange * frequencies
    q -= np.diag(q.sum(axis=1))
    q /= -frequencies @ q.diagonal()
    values, right = np.linalg.eig(q)
    left = np.linalg.inv(right)

    def cost(time):
        changes = (right * np.exp(np.outer(rates, values * time)).mean(axis=0) @ left).real
        chances = (1 - invariant) * changes + invariant * np.eye(len(q))
        return -np.log(chances[first, second]).sum()

    best = minimize_scalar(cost, bounds=(0.01, 9), options={"xatol": 1e-9})
    return best.x * (1 - invariant)


@pytest.mark.parametrize("model", ["jtt", "mtmam", "pmb"])
def test_protein_distance_maximises_the_likelihood(model):
    characters = saved("chars_proteinmldist").characters
    expected = likeliest(*characters.states[:2], *published(model), invariant=0.1)
    distances = protein_ml(characters, model=model, invariant=0.1)
    assert upper(distances)[0] == pytest.approx(expected, rel=1e-6)


def test_hky85_maximises_the_likelihood():
    characters = saved("chars_k2p").characters
    a, c, g, t = frequencies = [0.32, 0.18, 0.22, 0.28]
    k = 3 * (a + g) * (c + t) / (a * g + c * t)
    exchange = np.array([[0, 1, k, 1], [1, 0, 1, k], [k, 1, 0, 1], [1, k, 1, 0]])
    rates = gammaincinv(2, (np.arange(5000) + 0.5) / 5000) / 2
    expected = likeliest(*characters.states[:2], exchange, np.array([a, t, g, c]), rates, 0.2)
    distances = hky85(characters, frequencies=frequencies, ratio=3, gamma=2, invariant=0.2)
    assert upper(distances)[0] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_weights_are_copies_of_sites(method):
    characters = saved("chars_k2p_missing").characters
    times = np.arange(characters.count) % 3
    copies = characters.take_columns(np.repeat(np.arange(characters.count), times))
    assert upper(method(replace(characters, weights=times))) == upper(method(copies))


@pytest.mark.parametrize("method", METHODS)
def test_identical_saturated_and_disjoint_pairs(method):
    assert upper(method(dna("aaacggggtt", "aaacggggtt"))) == [0]
    with pytest.raises(InputError, match=r"'t1' and 't2' .*saturated.*uncorrected-p"):
        method(dna("acgtacgt", "cgtacgta"))
    with pytest.raises(InputError, match="no character known in both"):
        method(dna("acgt??", "nr--ac"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: k2p(matrix("01", "11")), "k2p needs dna or rna data.*uncorrected-p"),
        (lambda: hky85(saved("chars_proteinmldist").characters), "use the method protein-ml"),
        (lambda: protein_ml(dna("a", "a")), "needs protein data.*jukes-cantor"),
        (lambda: protein_ml(saved("chars_proteinmldist").characters, model="wagg"), "'wag'"),
        (lambda: f81(dna("acg", "acg")), "no sequence has T"),
        (lambda: f81(dna("a", "a"), frequencies=[0.5, 0.5, 0.5, 0.5]), "add up to 1"),
        (lambda: k2p(dna("a", "a"), gamma=0), "gamma is 0"),
        (lambda: k2p(dna("a", "a"), invariant=1), "invariant is 1"),
        (lambda: k2p(dna("a", "a"), ml=True, ratio=0), "above 0"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
