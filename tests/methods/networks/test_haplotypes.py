import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from scipy.spatial.distance import pdist

from nexusnet.errors import InputError
from nexusnet.messages import collected_notes
from nexusnet.methods.networks.haplotypes import median_joining, minimum_spanning_network
from nexusnet.model import Characters, Taxa
from tests.methods.networks.test_layout import crossings
from tests.methods.splits.samples import read, rngs
from tests.paths import CORPUS, needs_shared


def sequences(*rows, **fields):
    states = [["ACGT".find(letter) for letter in row] for row in rows]
    return Characters(Taxa.numbered(len(rows)), states, **fields)


def graph(network):
    found = nx.Graph()
    for vertex in range(len(network.coordinates)):
        found.add_node(vertex, taxa=network.taxa_at.get(vertex))
    found.add_weighted_edges_from(zip(*network.edges.T, network.edge_weights, strict=True))
    return found


def test_the_median_of_three_is_inferred():
    network = median_joining(sequences("CCAA", "AACA", "AAAC", "AAAC"))
    assert network.edges.tolist() == [[0, 3], [1, 3], [2, 3]]
    assert network.edge_weights.tolist() == [2, 1, 1]
    assert network.taxon_vertices.tolist() == [0, 1, 2, 2]


def test_three_different_states_give_no_median():
    network = median_joining(sequences("AAAA", "CCCC", "GGGG"))
    assert (len(network.coordinates), network.edge_weights.tolist()) == (3, [4, 4, 4])


def test_character_weights_break_a_square():
    square = ["AA", "AC", "CA", "CC"]
    assert len(minimum_spanning_network(sequences(*square)).edges) == 4
    weighted = minimum_spanning_network(sequences(*square[:3], weights=[1, 2]))
    assert weighted.edge_weights.tolist() == [2, 1]


def test_unknown_states_come_from_the_nearest_taxon():
    with collected_notes() as notes:
        network = median_joining(sequences("AAAA", "CCCC", "CCC?", "?AAA"))
    assert network.taxon_vertices.tolist() == [0, 1, 1, 0]
    assert notes[0].startswith("2 missing")


@given(rngs)
def test_links_are_those_no_shorter_steps_can_replace(rng):
    size, epsilon = rng.integers(1, 9), rng.integers(2)
    upper = np.triu(rng.integers(1, 6, (size, size)), 1)
    d = upper + upper.T
    expected = [
        [i, j]
        for i, j in np.argwhere(upper).tolist()
        if not nx.has_path(nx.Graph(d < d[i, j] - epsilon), i, j)
    ]
    assert minimum_spanning_network(d * 1e-7, epsilon=epsilon * 1e-7).edges.tolist() == expected


@given(rngs)
def test_a_perfect_phylogeny_is_recovered_and_drawn_without_crossings(rng):
    rows = np.zeros((12, 12), int)
    for node in range(1, 12):
        rows[node] = rows[rng.integers(node)]
        rows[node, node] = 1
    rows = rows[rng.permutation(12)[:7]]
    network = median_joining(Characters(Taxa.numbered(7), rows))
    assert nx.is_tree(graph(network))
    assert network.edge_weights.sum() == np.ptp(rows, axis=0).sum()
    assert crossings(network) == 0
    assert pdist(network.coordinates).min() > 0.5


@needs_shared
def test_the_saved_lugens_network_is_reproduced():
    saved = read(CORPUS / "saved/st5test-lugens-medianjoining.nex")
    ours = graph(median_joining(saved.characters, epsilon=1))
    assert nx.is_isomorphic(ours, graph(saved.network), dict.__eq__, dict.__eq__)


def test_identical_sequences_give_one_vertex():
    assert median_joining(sequences("AC", "AC")).taxa_at == {0: ["t1", "t2"]}


def test_bad_requests_are_explained():
    with pytest.raises(InputError, match="closely related"):
        median_joining(Characters(Taxa.numbered(4096), np.indices([2] * 12).reshape(12, -1).T))
    with pytest.raises(InputError, match="minimum-spanning-tree"):
        minimum_spanning_network(1 - np.eye(500))
    with pytest.raises(InputError, match="0 or more"):
        median_joining(sequences("A", "C"), epsilon=-1)
