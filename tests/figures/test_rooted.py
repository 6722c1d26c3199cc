import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nexusnet
from nexusnet.errors import InputError
from nexusnet.figures import FigureOptions, plot
from nexusnet.figures.network.subject import content_of
from nexusnet.methods.trees import neighbor_joining
from nexusnet.model import Distances, Splits, Taxa
from nexusnet.nexus.newick import parse_newick
from tests.figures.measure import assert_legible, by_id, on_edges, words
from tests.paths import REFERENCE
from tools.simulate import tree_metric

UNROOTED = "((a:1,b:2)90:1,c:4,(d:1,e:6)60:1);"


def drawn(subject, **options):
    """Each taxon's distance from the root, from the top row down, and whether that is to scale."""
    subject = parse_newick(subject, "tree") if isinstance(subject, str) else subject
    network = content_of(subject, FigureOptions(**options)).network
    x, y = network.coordinates[network.taxon_vertices].T
    depths = x - network.coordinates[:, 0].min()
    return {network.taxa[i]: depths[i] for i in np.argsort(y)}, network.view.to_scale


def test_a_rooted_tree_keeps_its_root_and_order():
    depths, to_scale = drawn("((c:1,a:2):1,b:1);")
    assert list(depths.items()) == [("c", 2), ("a", 3), ("b", 1)]
    assert to_scale


def test_an_unrooted_tree_is_drawn_from_its_midpoint():
    assert drawn(UNROOTED, mode="phylogram")[0] == {
        "e": 5.5,
        "d": 1.5,
        "c": 5.5,
        "a": 3.5,
        "b": 4.5,
    }


@pytest.mark.parametrize("outgroup", ["a,b", ["c", "d", "e"]])
def test_an_outgroup_halves_its_edge(outgroup):
    assert drawn(UNROOTED, outgroup=outgroup)[0] == {
        "a": 1.5,
        "b": 2.5,
        "c": 4.5,
        "d": 2.5,
        "e": 7.5,
    }


@pytest.mark.parametrize(
    ("outgroup", "message"), [("a,c", "no edge"), ("a,b,c,d,e", "every taxon")]
)
def test_an_outgroup_must_be_a_clade(outgroup, message):
    with pytest.raises(InputError, match=message):
        drawn(UNROOTED, outgroup=outgroup)


def test_an_outgroup_that_shares_its_vertex():
    splits = Splits.from_sides(Taxa("abcd"), np.eye(4)[2:], [1, 2])
    assert sorted(words(plot(splits, outgroup="a"))[:4]) == ["a", "b", "c", "d"]
    assert drawn(splits, outgroup="a")[0] == {"a": 0, "b": 0, "c": 1, "d": 2}


def test_a_dendrogram_is_to_scale_only_if_ultrametric():
    assert drawn("((a:1,b:1):4,c:5);", mode="dendrogram") == ({"a": 5, "b": 5, "c": 5}, True)
    assert drawn("((a:1,b:3):4,c:5);", mode="dendrogram") == ({"a": 2, "b": 2, "c": 2}, False)


def test_unit_edges_and_absent_lengths_have_no_scale():
    expected = ({"a": 2, "b": 2, "c": 1}, False)
    assert drawn("((a:1,b:3):4,c:5);", unit_edges=True) == drawn("((a,b),c);") == expected
    assert not drawn("((a,b),c,d);", mode="network")[1]


def test_splitstree4s_upgma_tree_regains_its_root():
    depths, to_scale = drawn(nexusnet.read(REFERENCE / "upgma.nex"), mode="dendrogram")
    assert to_scale
    assert np.ptp(list(depths.values())) < 1e-6


def test_support_and_clade_names_are_shown():
    figure = plot(parse_newick("(((a:1,b:1)95:1,c:1)Slavic:1,(d:1,e:1):1);", "tree"))
    assert [text.get_text() for text in by_id(figure, "support-").values()] == ["95"]
    assert "Slavic" in words(figure)


@given(st.integers(3, 20), st.integers(0, 99))
def test_rerooting_keeps_the_distances_to_the_outgroup(count, seed):
    matrix = tree_metric(count, seed)
    depths, _ = drawn(neighbor_joining(Distances.of(matrix)), outgroup="t1")
    found = [depths["t1"] + depths[f"t{taxon + 1}"] for taxon in range(1, count)]
    assert found == pytest.approx(matrix[0, 1:])


def test_a_bootstrapped_phylogram_is_legible():
    figure = plot(REFERENCE / "bootstrap_nj.nex", mode="phylogram", support=0)
    assert len(by_id(figure, "support-")) == len(by_id(figure, "taxon-")) - 3
    assert_legible(figure)
    assert on_edges(figure) == []
