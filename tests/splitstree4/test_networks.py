"""SplitsTree4's layouts and haplotype networks are reproduced, and edits to them are caught."""

from dataclasses import replace

import numpy as np
import pytest

import nexusnet
from nexusnet.archive.entry import Settings
from nexusnet.archive.job import rerun_file
from nexusnet.messages import collected_notes
from nexusnet.model import Label
from nexusnet.nexus import parse
from nexusnet.splitstree4.haplotypes import median_joining_fault
from tests.paths import FIXTURES

SAVED = FIXTURES / "networks"


def rerun(data):
    entry, files, _ = rerun_file("f.nex", data, Settings())
    return entry, files["f.nex"]


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.nex")), ids=lambda path: path.stem)
def test_a_saved_file_and_its_regenerated_form_are_reproduced(path):
    entry, regenerated = rerun(path.read_bytes())
    assert entry.status == "reproduced", entry.notes
    assert rerun(regenerated)[0].status == "reproduced"


def edits(network):
    edges, weights, splits = network.edges, network.edge_weights, network.edge_splits
    for edge in range(len(edges)):
        yield replace(network, edge_weights=weights + (np.arange(len(edges)) == edge))
        e, w, s = (np.delete(column, edge, axis=0) for column in (edges, weights, splits))
        yield replace(network, edges=e, edge_weights=w, edge_splits=s)
        moved = edges.copy()
        moved[edge, 1] = np.setdiff1d(np.arange(len(network.coordinates)), edges[edge])[-1]
        yield replace(network, edges=moved)
    for taxon in range(1, len(network.taxa)):
        places = network.taxon_vertices.copy()
        places[[0, taxon]] = places[[taxon, 0]]
        yield replace(network, taxon_vertices=places)
    yield replace(network, vertex_labels={network.taxon_vertices[0]: Label(network.taxa[1])})


def test_every_edit_of_a_median_joining_network_is_caught():
    saved = nexusnet.read(SAVED / "median_joining.nex")
    with collected_notes() as notes:
        assert median_joining_fault(saved.network, saved.characters, epsilon=0) is None
        faults = [
            median_joining_fault(e, saved.characters, epsilon=0) for e in edits(saved.network)
        ]
    assert all(faults)
    assert "the link between 'Kahota' and 'Mizuho' has weight 3, but they are 2 apart" in faults
    assert "stops median joining" in notes[0]


def test_a_changed_base_makes_the_network_differ():
    data = (SAVED / "median_joining.nex").read_bytes().replace(b"agtccgtgg", b"agtccgtga")
    entry, _ = rerun(data)
    assert (entry.status, entry.block) == ("differs", "NETWORK")


def test_like_splitstree4_gives_its_extra_links():
    saved = nexusnet.read(SAVED / "minimum_spanning.nex")
    like, correct = (nexusnet.run(saved, like=like).network for like in ("splitstree4", None))
    assert sorted(like.edge_weights) == sorted(saved.network.edge_weights)
    assert len(correct.edges) < len(like.edges)


def test_swapped_names_differ_and_are_put_right():
    entry, regenerated = rerun((FIXTURES / "verdicts/edited/drawn_labels_swapped.nex").read_bytes())
    assert (entry.status, entry.block) == ("differs", "NETWORK")
    assert "holds 'Hakava', but is labelled 'Vanedu'" in entry.notes[0]
    network = parse(regenerated, "out").network
    assert [network.vertex_labels[v].text for v in network.taxon_vertices] == list(network.taxa)
