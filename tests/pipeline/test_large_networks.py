"""A network too large to read is laid out as its outline, unless the user names the layout."""

import pytest

import nexusnet
from nexusnet.archive.entry import Settings
from nexusnet.archive.job import rerun_file
from nexusnet.messages import collected_notes
from nexusnet.methods.networks import layout
from nexusnet.nexus import Document, parse
from tests.commands import command
from tools import simulate

ADVICE = "--method equal-angle"


def test_a_noisy_ring_gets_its_outline_and_an_ordinary_analysis_does_not():
    splits = nexusnet.neighbor_net(simulate.ring(100, 0.01, 1))
    with collected_notes() as notes:
        assert len(nexusnet.layout(splits).edges) == len(nexusnet.outline(splits).edges)
    assert "outline" in notes[0]
    assert len(nexusnet.layout(splits, whole=True).coordinates) > 100_000
    ordinary = nexusnet.neighbor_net(simulate.hamming(simulate.dialect_chain(150, 500, 1)))
    assert len(nexusnet.layout(ordinary).edges) > len(nexusnet.outline(ordinary).edges)


@pytest.fixture
def ring(monkeypatch):
    """A file of distances whose network passes a limit that is set low, to keep the tests quick."""
    monkeypatch.setattr(layout, "READABLE_VERTICES", 500)
    monkeypatch.setattr(layout, "READABLE_VERTICES_PER_TAXON", 1)
    return Document.of(nexusnet.Distances.of(simulate.ring(14, 0, 1))).to_bytes()


def rerun(data, **settings):
    entry, files, _ = rerun_file("f.nex", data, Settings(**settings))
    return entry.status, files["f.nex"]


def is_outline(data):
    document = parse(data, "out")
    return len(document.network.edges) <= 2 * len(document.splits)


def test_every_command_gives_the_outline_and_says_how_to_get_the_rest(ring):
    result = command("run", stdin=ring)
    outlined = result.stdout_bytes
    assert is_outline(outlined)
    assert ADVICE in result.stderr
    assert command("network", stdin=ring).stdout_bytes == outlined
    assert rerun(ring) == ("computed", outlined)
    assert rerun(outlined) == rerun(outlined, start="SPLITS") == ("reproduced", outlined)
    figure = command("plot", stdin=ring)
    assert ADVICE in figure.stderr
    assert figure.stdout_bytes == command("plot", stdin=outlined).stdout_bytes


def test_the_advice_gives_the_whole_network_and_the_file_remembers_it(ring):
    outlined = command("run", stdin=ring).stdout_bytes
    whole = command("network", *ADVICE.split(), stdin=outlined).stdout_bytes
    assert not is_outline(whole)
    assert command("run", stdin=whole).stdout_bytes == whole
    assert rerun(whole, start="SPLITS") == ("reproduced", whole)


def test_the_outline_is_not_kept_once_a_filter_has_made_the_network_small(ring):
    fewer = nexusnet.filter_splits(nexusnet.run(parse(ring, "in")), max_dimension=2)
    assert nexusnet.network(fewer).assumptions.record["network"]["method"] == "equal-angle"
