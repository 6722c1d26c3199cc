from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given

import nexusnet
from nexusnet.errors import InputError
from nexusnet.messages import collected_notes
from nexusnet.methods.networks.consistency import disagreement
from nexusnet.methods.networks.phylogram import phylogram
from nexusnet.methods.networks.rooted import rooted_equal_angle, unrooted
from nexusnet.nexus import parse
from nexusnet.pipeline.recipe import stored_outgroup
from tests.commands import command, pipe
from tests.methods.networks.test_layout import crossings, drawn_lengths, path_lengths, taxon_places
from tests.methods.splits.samples import any_splits, circular_splits, rngs, separations, written
from tests.paths import FIXTURES, REFERENCE

SAVED = FIXTURES / "networks"
TREE = written("abcde", {"a": 1, "b": 2, "c": 3, "d": 4, "e": 5, "ab": 6, "de": 8})


def from_root(network):
    """The length of the path from the root to each taxon."""
    with_root = replace(network, taxon_vertices=np.append(network.taxon_vertices, network.root))
    return path_lengths(with_root)[-1, :-1]


@pytest.mark.parametrize(
    ("name", "outgroup", "angle"),
    [("rooted_equal_angle", "Rinoya", 120), ("rooted_max_angle", "d", 90)],
)
def test_taxa_lie_where_splitstree4_puts_them(name, outgroup, angle):
    saved = nexusnet.read(SAVED / f"{name}.nex")
    ours = rooted_equal_angle(saved.splits, outgroup=[outgroup], max_angle=angle)
    assert ours.edges.shape == saved.network.edges.shape
    np.testing.assert_allclose(taxon_places(ours), taxon_places(saved.network), atol=1e-5)


@given(rngs)
def test_any_split_can_bear_the_root(rng):
    circular = rng.random() < 0.5
    splits = circular_splits(rng) if circular else any_splits(rng, count=6)
    assume(len(splits))
    network = rooted_equal_angle(splits, outgroup=splits.members(rng.integers(len(splits))))
    np.testing.assert_allclose(path_lengths(network), separations(splits))
    np.testing.assert_allclose(drawn_lengths(network), network.edge_weights)
    assert network.coordinates[network.root, 1] == network.coordinates[:, 1].max()
    assert not (circular and crossings(network))
    assert disagreement(network, splits) is None
    assert unrooted(network).root is None


def test_the_root_divides_the_edge_of_the_outgroup():
    fan, rows = (draw(TREE, outgroup=["d", "e"]) for draw in (rooted_equal_angle, phylogram))
    np.testing.assert_allclose(from_root(fan) - 0.8, [7.8, 8.8, 3.8, 11.2, 12.2])
    np.testing.assert_allclose(from_root(rows), [11, 12, 7, 8, 9])
    np.testing.assert_allclose(taxon_places(rows)[:, 0], [11, 12, 7, 8, 9])


def test_a_phylogram_is_as_deep_as_splitstree4s():
    saved = nexusnet.read(SAVED / "phylogram.nex")
    ours = phylogram(saved.splits)
    np.testing.assert_allclose(taxon_places(ours)[:, 0], taxon_places(saved.network)[:, 0], 1e-5)
    assert np.ptp(taxon_places(phylogram(saved.splits, cladogram=True))[:, 0]) == 0


def test_an_edit_of_the_divided_edge_is_found():
    for network in (rooted_equal_angle(TREE), phylogram(TREE)):
        for edge in range(len(network.edges)):
            weights = network.edge_weights + 0.01 * (np.arange(len(network.edges)) == edge)
            is_roots_own = network.root in network.edges[edge] and network.edge_splits[edge] < 0
            fault = disagreement(replace(network, edge_weights=weights), TREE)
            assert (fault is None) == is_roots_own


def test_outgroups_that_cannot_bear_the_root_are_explained():
    with collected_notes() as notes:
        network = rooted_equal_angle(TREE, outgroup=["c", "a"])
    assert notes == ["no split sets 'c', 'a' apart, so the root is at 'c' alone"]
    np.testing.assert_allclose(from_root(network)[2], 0.8 + 2.7)
    with pytest.raises(InputError, match="every taxon"):
        rooted_equal_angle(TREE, outgroup=list("abcde"))
    with pytest.raises(InputError, match="conflict"):
        phylogram(written("abcd", {"ab": 1, "bc": 1}))


def test_an_outgroup_roots_a_split_network_and_the_file_remembers_it():
    source = REFERENCE / "nnet_12.nex"
    name = nexusnet.read(source).taxa[1]
    data = pipe(source, f"run --outgroup {name}")
    rooted = parse(data, "out")
    assert stored_outgroup(rooted) == [name]
    assert from_root(rooted.network).argmin() == 1
    assert command("run", stdin=data).stdout_bytes == data
    assert pipe(source, "run", f"network --outgroup {name}") == data
    rim = parse(pipe(source, f"run --method outline --outgroup {name}"), "out").network
    np.testing.assert_allclose(taxon_places(rim), taxon_places(rooted.network), atol=1e-6)
    assert len(rim.edges) < len(rooted.network.edges)
    later = command("plot", "--outgroup", name, stdin=pipe(source, "run")).stdout
    assert later.count(">root<") == command("plot", stdin=data).stdout.count(">root<") == 1
