from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings

from nexusnet.methods.networks.arrangement import arrange, pie_radii
from tests.methods.networks.test_layout import crossings
from tests.methods.splits.samples import rngs


def arranged(edges, rng):
    """The number of crossings, and the least gap between two pies."""
    edges = np.array(edges)
    radii = pie_radii(rng.zipf(1.8, edges.max() + 1).clip(max=500))
    points = arrange(edges, rng.zipf(2.5, len(edges)).astype(float), radii)
    gaps = np.abs(points[:, None] - points) - radii[:, None] - radii
    drawing = SimpleNamespace(coordinates=np.column_stack([points.real, points.imag]), edges=edges)
    return crossings(drawing) // 2, gaps[np.triu_indices(len(radii), 1)].min()


def tree_with_hubs(size, rng):
    return [(int(vertex * rng.random() ** 3), vertex) for vertex in range(1, size)]


@settings(max_examples=12)
@given(rngs)
def test_a_tree_has_no_crossing_and_no_overlap(rng):
    crossed, gap = arranged(tree_with_hubs(rng.choice([2, 12, 40, 300]), rng), rng)
    assert (crossed, gap > 0) == (0, True)


@pytest.mark.parametrize(
    "loops", [nx.cycle_graph(5), nx.ladder_graph(4), nx.grid_2d_graph(3, 3), nx.barbell_graph(3, 1)]
)
def test_loops_with_leaves_are_drawn_without_crossings(loops):
    rng, size = np.random.default_rng(1), len(loops)
    leaves = [(rng.integers(size), size + leaf) for leaf in range(15)]
    crossed, gap = arranged([*nx.convert_node_labels_to_integers(loops).edges, *leaves], rng)
    assert (crossed, gap > 0) == (0, True)


@pytest.mark.parametrize("edges", [list(nx.complete_graph(7).edges), [(0, 1), (2, 3), (6, 7)]])
def test_pies_stay_apart_in_a_tangle_and_in_loose_parts(edges):
    assert arranged(edges, np.random.default_rng(1))[1] > 0
