import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from scipy.spatial.distance import pdist, squareform

from nexusnet.errors import InputError
from nexusnet.messages import collected_notes
from nexusnet.methods.networks.haplotypes import median_joining, minimum_spanning_tree
from nexusnet.methods.networks.tcs import parsimony_probabilities, tcs
from nexusnet.methods.networks.type_graph import TypeGraph
from nexusnet.model import Characters, Taxa
from tests.methods.networks.test_haplotypes import graph, sequences
from tests.methods.networks.test_layout import path_lengths
from tests.methods.splits.samples import rngs

SIMULATED = sequences(
    "GTACGCGGGCCTAATACTTCTACC",
    "GTGCGCGAGCCTAGTACTTCTACC",
    "GTGCGCGAGCCTAGTGTTTCTATC",
    "GTGCGCGAGCCTAGTACTTCTACC",
    "GTACGCGAGCCTAGTACTTCTGTC",
    "GTGCGCGAATCCAGTGTTTCTATC",
    "GTGCGCGAGCCTAGTGCTTCTGCC",
    "GTGCGTGAGCCTAGTGCTTCTATC",
    "GTGCGCGAGCCTAGTACTTCTGCC",
    "GTGCGCGAGCCTAGTACTTCTATC",
    "GTGCGCGAGCCTAGTACTTCTACC",
    "GTACGCGAGCCTAGTACTTCTGTC",
)


def hamming(characters):
    return squareform(pdist(characters.states, "hamming") * characters.count).round()


@pytest.mark.parametrize("method", [tcs, median_joining])
def test_the_network_is_poparts(method):
    single = [(1, 7), (7, 5), (1, 8), (2, 9), (9, 6), (7, 10), (10, 3), (8, 10), (8, 9)]
    types = np.array([0, 1, 2, 1, 3, 4, 5, 6, 7, 8, 1, 3])
    edges, weights = np.array([*single, (1, 0), (4, 2)]), np.array([1.0] * 9 + [3, 3])
    assert TypeGraph(SIMULATED.taxa, types, edges, weights).disagreement(method(SIMULATED)) is None


def test_the_tree_is_as_long_as_that_of_pegas():
    tree = minimum_spanning_tree(hamming(SIMULATED))
    assert (len(tree.coordinates), tree.edge_weights.sum()) == (9, 15)


def test_the_probabilities_of_parsimony_are_those_of_pegas():
    expected = [0.9880230880, 0.9294156377, 0.7042653181]
    np.testing.assert_allclose(parsimony_probabilities(40, 7)[[0, 2, 6]], expected, 1e-5)


def test_the_connection_limit_parts_the_network():
    far = sequences("A" * 477, "C" * 9 + "A" * 468, "A" * 467 + "G" * 10)
    with collected_notes() as notes:
        whole, parted = tcs(far), tcs(far, parsimony=0.95)
    assert (whole.edge_weights.tolist(), parted.edge_weights.tolist()) == ([9, 10], [9])
    assert ["more than 9 steps" in text for text in notes] == [True, True]
    assert pdist(parted.coordinates).min() > 2


@settings(max_examples=25)
@given(rngs)
def test_tcs_keeps_the_length_of_every_link_of_a_spanning_tree(rng):
    characters = Characters(Taxa.numbered(7), rng.random((7, 14)) < 0.25)
    network, true = tcs(characters), hamming(characters)
    paths, found = path_lengths(network), graph(network)
    for i, j in nx.minimum_spanning_edges(nx.Graph(true + 1 - np.eye(7)), data=False):
        assert paths[i, j] <= true[i, j]
    assert ((paths == 0) == (true == 0)).all()
    assert all(taxa or found.degree[v] > 2 for v, taxa in found.nodes(data="taxa"))


def test_tcs_refuses_what_it_cannot_count():
    with pytest.raises(InputError, match="whole numbers"):
        tcs(sequences("AA", "CC", weights=[1, 0.5]))
    with pytest.raises(InputError, match="closely related"):
        tcs(sequences("A", "C", weights=[50_000]))


@settings(max_examples=25)
@given(rngs)
def test_the_tree_is_a_minimum_spanning_tree(rng):
    upper = np.triu(rng.integers(0, 6, (size := rng.integers(1, 10), size)), 1)
    tree = minimum_spanning_tree(d := upper + upper.T)
    least = nx.minimum_spanning_tree(nx.Graph(d + 1 - np.eye(size))).size("weight") - (size - 1)
    assert nx.is_tree(graph(tree))
    assert tree.edge_weights.sum() == least
    assert not d[tree.taxon_vertices[:, None] == tree.taxon_vertices].any()


def test_a_tie_goes_to_the_commoner_type():
    tree = minimum_spanning_tree(hamming(sequences("AAA", "CAA", "GAA", "GAA", "TAA")))
    assert sorted(map(sorted, tree.edges.tolist())) == [[0, 2], [1, 2], [2, 3]]
