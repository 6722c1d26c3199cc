from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from scipy.spatial import KDTree

from nexusnet.errors import InputError
from nexusnet.messages import collected_notes
from nexusnet.methods.networks import layout as layouts
from nexusnet.methods.networks.consistency import disagreement, moved_vertices
from nexusnet.methods.networks.layout import convex_hull, layout
from nexusnet.methods.networks.outline import outline
from nexusnet.model import Cycle, Splits, Taxa
from tests.methods.splits.samples import (
    any_splits,
    circular_splits,
    cross,
    read,
    reference,
    rngs,
    saved_references,
    separations,
    written,
)
from tests.paths import CORPUS, needs_shared


def path_lengths(network):
    graph = nx.empty_graph(len(network.coordinates))
    graph.add_weighted_edges_from(zip(*network.edges.T, network.edge_weights, strict=True))
    found = [nx.single_source_dijkstra_path_length(graph, v) for v in network.taxon_vertices]
    return np.array([[row[v] for v in network.taxon_vertices] for row in found])


def drawn_lengths(network):
    return np.linalg.norm(np.diff(network.coordinates[network.edges], axis=1)[:, 0], axis=1)


def crossings(network):
    start, stop = (network.coordinates @ [1, 1j])[network.edges].T
    left = [((end - start[:, None]) * (stop - start).conj()[:, None]).imag for end in (start, stop)]
    straddles = left[0] * left[1] < -1e-12
    return np.count_nonzero(straddles & straddles.T)


def taxon_places(network):
    return network.coordinates[network.taxon_vertices]


@given(rngs)
def test_circular_splits_give_a_planar_network_of_the_known_size(rng):
    splits = circular_splits(rng)
    network, k = layout(splits), len(splits)
    x = sum(cross(*pair) for pair in combinations(splits.sides, 2))
    assert (len(network.coordinates), len(network.edges)) == (1 + k + x, k + 2 * x)
    assert crossings(network) == 0
    np.testing.assert_allclose(path_lengths(network), separations(splits))
    np.testing.assert_allclose(drawn_lengths(network), network.edge_weights)


@given(rngs)
def test_any_splits_are_drawn_with_the_right_path_lengths(rng):
    splits = any_splits(rng, count=7)
    repeated = splits.take(np.append(np.arange(len(splits)), [0, 1]))
    for network in (layout(repeated), convex_hull(repeated)):
        np.testing.assert_allclose(path_lengths(network), separations(repeated))
        np.testing.assert_allclose(drawn_lengths(network), network.edge_weights)
        assert disagreement(network, repeated) is None


def test_convex_hull_completes_the_cube():
    splits = written("abcdef", {"abc": 1, "bcd": 2, "cde": 3})
    assert [len(draw(splits).coordinates) for draw in (layout, convex_hull)] == [7, 8]


@pytest.mark.parametrize("name", saved_references())
def test_saved_drawings_are_reproduced_vertex_for_vertex(name):
    saved = reference(name)
    ours, theirs = layout(saved.splits), saved.network
    assert (ours.coordinates.shape, ours.edges.shape) == (
        theirs.coordinates.shape,
        theirs.edges.shape,
    )
    tolerance = 1e-5 * np.abs(theirs.coordinates).max()
    np.testing.assert_allclose(taxon_places(ours), taxon_places(theirs), atol=tolerance)
    assert KDTree(ours.coordinates).query(theirs.coordinates)[0].max() <= tolerance


def test_a_resolved_tree_on_110_taxa():
    splits = reference("nj_110").splits
    network = layout(splits)
    assert (len(splits), len(network.coordinates), len(network.edges)) == (217, 218, 217)


def test_taxa_that_no_split_parts_share_a_vertex():
    network = layout(written("abcd", {"ab": 1, "d": 0}))
    assert sorted(label.text for label in network.vertex_labels.values()) == ["a, b", "c", "d"]


def test_unit_lengths_keep_the_weights_on_the_edges():
    splits = reference("splitdecomposition_noncircular").splits
    network = layout(splits, use_weights=False)
    np.testing.assert_allclose(drawn_lengths(network), 1)
    assert not network.view.to_scale
    assert disagreement(network, splits) is None


@given(rngs)
def test_the_outline_is_the_rim_of_the_network(rng):
    splits = circular_splits(rng)
    rim, whole = outline(splits), layout(splits)
    np.testing.assert_allclose(taxon_places(rim), taxon_places(whole), atol=1e-12)
    assert KDTree(whole.coordinates).query(rim.coordinates)[0].max() < 1e-12
    edges = [1 + any(cross(side, other) for other in splits.sides) for side in splits.sides]
    assert np.bincount(rim.edge_splits).tolist() == edges
    assert disagreement(rim, splits) is None


def test_an_outline_says_which_splits_it_lacks():
    splits = replace(reference("splitdecomposition_noncircular").splits, cycle=None)
    with collected_notes() as notes:
        rim = outline(splits)
    assert "2 of 12 splits are left out" in notes[0]
    assert disagreement(rim, splits) is None
    assert not moved_vertices(rim, splits)


def test_a_huge_planar_network_is_refused_before_it_is_built():
    arcs = np.column_stack(np.triu_indices(170, 1)) + 1
    splits = Splits.from_arcs(Cycle(Taxa.numbered(170), np.arange(170)), arcs, np.ones(len(arcs)))
    with pytest.raises(InputError, match=r"outline.*nexusnet filter"):
        layout(splits, whole=True)
    assert len(outline(splits).edges) == 2 * len(splits) - 170


def check_heaviest_are_drawn(splits):
    with collected_notes() as notes:
        network = layout(splits)
    drawn = np.isin(np.arange(len(splits)), network.edge_splits)
    assert f"{np.count_nonzero(~drawn):,} of {len(splits):,} splits are left out" in notes[0]
    assert drawn[splits.sizes == 1].all()
    assert splits.weights[drawn & (splits.sizes > 1)].min() >= splits.weights[~drawn].max()
    assert disagreement(network, splits) is None
    assert not moved_vertices(network, splits)


@pytest.mark.parametrize("cycle", [None, Cycle(Taxa.numbered(12), np.arange(12))])
def test_a_huge_hull_is_thinned_to_the_heaviest_splits(cycle, monkeypatch):
    monkeypatch.setattr(layouts, "MAX_HULL_VERTICES", 3000)
    check_heaviest_are_drawn(replace(any_splits(np.random.default_rng(1), 12, 300), cycle=cycle))


@needs_shared
def test_iqtree_splits_are_drawn():
    check_heaviest_are_drawn(read(CORPUS / "foreign/iqtree-angara-coi.splits.nex").splits)


def test_no_edge_hides_a_taxon_when_splits_are_not_circular():
    taxa, groups = Taxa("ABCDE"), ["AB", "CD", "AC", "BD", *"ABCDE"]
    sides = [[label in group for label in taxa] for group in groups]
    splits = Splits.from_sides(taxa, sides, np.ones(len(groups)))
    network = layout(splits)
    assert not KDTree(network.coordinates).query_pairs(0.05)
    assert disagreement(network, splits) is None
    assert not moved_vertices(network, splits)
