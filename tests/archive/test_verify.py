"""The status of single files, and what is regenerated from them."""

import csv
from dataclasses import replace

import numpy as np
import pytest

import nexusnet
from nexusnet.archive.entry import Settings
from nexusnet.archive.job import rerun_file
from nexusnet.methods.splits.fit import induced_distances
from nexusnet.model import PostProcess
from nexusnet.nexus import parse
from tests.paths import CORPUS, FIXTURES, REFERENCE, SHARED, needs_shared

SAVED = sorted(path for path in REFERENCE.glob("*.nex") if not path.stem.endswith(".in"))
INPUT_NOT_SAVED = {"filter_confidence", "filter_dimension", "filter_greedywc"}


def rerun(data, **settings):
    """The report entry and the regenerated document."""
    data = data if isinstance(data, bytes) else data.read_bytes()
    entry, files, _ = rerun_file("f.nex", data, Settings(**settings))
    return entry, parse(files["f.nex"], "out") if files else None


def expected_rows(folder):
    with (folder / "EXPECTED.tsv").open(encoding="utf-8") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def assert_as_expected(folder):
    for row in expected_rows(folder):
        entry, _ = rerun(folder / row["path"])
        assert (entry.status, entry.block or "") == (row["status"], row["block"]), (row, entry)
        if entry.status != "failed":
            assert (entry.taxa, entry.first_taxon) == (int(row["taxa"]), row["first_taxon"])


def test_the_sample_archive_is_as_expected():
    assert_as_expected(FIXTURES / "archive")


@needs_shared
def test_the_whole_archive_is_as_expected():
    assert_as_expected(SHARED / "archive")


@needs_shared
def test_no_real_saved_file_fails():
    entries = [rerun(path)[0]._replace(path=path.name) for path in (CORPUS / "saved").iterdir()]
    assert [entry for entry in entries if entry.status == "failed"] == []


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_splitstree4s_files_are_reproduced_and_our_output_is_a_fixed_point(path):
    entry, fresh = rerun(path)
    status = "unverified" if path.stem in INPUT_NOT_SAVED else "reproduced"
    assert entry.status == status, entry.notes
    entry, again = rerun(fresh.to_bytes())
    assert entry.status == status, entry.notes
    assert again.to_bytes() == fresh.to_bytes()


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("chars_jaccard", "Dice"),
        ("chars_jukescantor_missing", "100"),
        ("bionj", "BioNJ is plain neighbor-joining"),
        ("upgma", "last edge too long"),
        ("exclude_toggle", "SplitsTree4"),
        ("filter_closesttree", "SplitsTree4"),
    ],
)
def test_a_defect_that_shaped_a_file_is_named(name, words):
    assert words in " ".join(rerun(REFERENCE / f"{name}.nex")[0].notes)


def test_a_file_without_defects_gets_no_such_note():
    assert "SplitsTree4" not in " ".join(rerun(REFERENCE / "chars_k2p.nex")[0].notes)


@pytest.mark.parametrize(
    "name", ["nnet_12", "nnet_fm1", "nj_ties", "splitdecomposition", "filter_weight"]
)
def test_an_edited_weight_is_found(name):
    saved = nexusnet.read(REFERENCE / f"{name}.nex")
    weights = saved.splits.weights.copy()
    weights[weights.argmax()] *= 1.2
    entry, _ = rerun(saved.replace(saved.splits.reweighted(weights)).to_bytes())
    assert (entry.status, entry.block) == ("differs", "SPLITS")
    assert saved.splits.members(weights.argmax())[0] in entry.notes[0]


def test_an_edited_tree_is_found():
    data = (REFERENCE / "bootstrap_nj.nex").read_bytes().replace(b"Pehami:0.14", b"Pehami:0.24")
    assert rerun(data)[0].block == "TREES"


def test_our_own_files_are_held_to_the_exact_optimum():
    ours = nexusnet.splits(REFERENCE / "nnet_21.nex")
    nudged = ours.splits.reweighted(ours.splits.weights * 1.00001)
    assert rerun(ours.to_bytes())[0].status == "reproduced"
    assert rerun(ours.replace(nudged).to_bytes())[0].block == "SPLITS"


def test_optimal_weights_on_an_ordering_that_neighbor_net_cannot_reach_differ():
    saved = nexusnet.read(REFERENCE / "nnet_12.nex")
    given = nexusnet.run(
        nexusnet.splits(saved.replace(nexusnet.Cycle(saved.taxa, range(12)))).splits
    )
    entry, _ = rerun(saved.replace(given.splits, given.network).to_bytes())
    assert entry.block == "SPLITS"
    assert "no ordering that Neighbor-Net can reach" in entry.notes[0]


def test_the_regenerated_file_keeps_the_ordering_and_fits_better():
    saved = nexusnet.read(REFERENCE / "nnet_40.nex")
    entry, fresh = rerun(REFERENCE / "nnet_40.nex")
    assert fresh.splits.cycle.labels == saved.splits.cycle.labels
    old, new = (
        ((saved.distances.matrix - induced_distances(d.splits)) ** 2).sum() for d in (saved, fresh)
    )
    assert new < old
    assert f"134 became {len(fresh.splits)}" in entry.notes[0]


def test_like_splitstree4_gives_its_numbers_and_from_splits_only_redraws():
    path = REFERENCE / "chars_jaccard.nex"
    imitation = rerun(path, like="splitstree4")[1]
    assert nexusnet.diff(path, imitation, relative=1e-4).same
    assert rerun(imitation.to_bytes())[0].status == "reproduced"
    before_network = path.read_bytes().partition(b"BEGIN Network")[0]
    assert rerun(path, start="SPLITS")[1].to_bytes().startswith(before_network)


def test_input_only_is_computed():
    entry, fresh = rerun(REFERENCE / "form_upper_diag_labels.in.nex")
    assert entry.status == "computed"
    assert nexusnet.diff(fresh, REFERENCE / "form_upper_diag_labels.nex", relative=1e-2).same


def test_a_method_that_we_lack_is_carried_over():
    data = (REFERENCE / "chars_k2p.nex").read_bytes().replace(b"=K2P", b"=Unheard")
    entry, fresh = rerun(data)
    assert entry.status == "unverified"
    assert "Unheard" in entry.notes[0]
    assert fresh.to_bytes().startswith(data.partition(b"BEGIN Splits")[0])
    assert b"=Unheard" in fresh.to_bytes()


def test_moved_vertices_and_styles_are_no_difference_and_styles_carry_over():
    saved = nexusnet.read(REFERENCE / "nnet_12.nex")
    network, vertex = saved.network, int(saved.network.taxon_vertices[3])
    moved = network.coordinates + (np.arange(len(network.coordinates)) == vertex)[:, None] * 0.2
    label = network.vertex_labels[vertex]._replace(text="here", colour=(200, 0, 0))
    styled = replace(
        network, coordinates=moved, vertex_labels={**network.vertex_labels, vertex: label}
    )
    entry, fresh = rerun(saved.replace(styled).to_bytes())
    assert entry.status == "reproduced"
    assert "moved" in entry.notes[0]
    carried = fresh.network.vertex_labels[fresh.network.taxon_vertices[3]]
    assert (carried.text, carried.colour) == ("here", (200, 0, 0))


def test_support_is_checked_and_never_lost():
    path = REFERENCE / "bootstrap_nj.nex"
    saved = nexusnet.read(path)
    fresh = rerun(path)[1]
    assert (fresh.bootstrap.replicates, fresh.bootstrap.seed) == (100, 11)
    carried = rerun(saved.without(type(saved.bootstrap)).to_bytes())[1]
    assert nexusnet.diff(saved, carried, blocks=["splits"]).same
    forged = path.read_bytes().replace(b"0.49 ", b"0.99 ").replace(b"49.0", b"99.0")
    assert rerun(forged)[0].block == "ST_BOOTSTRAP"


def test_a_cut_off_file_fails_with_its_line():
    data = (REFERENCE / "nnet_12.nex").read_bytes()
    entry, fresh = rerun(data[: data.index(b"[9, size")])
    assert (entry.status, fresh) == ("failed", None)
    assert "line" in entry.notes[0]


@pytest.mark.parametrize("name", ["nnet_21", "nnet_40"])
def test_a_filtered_network_is_not_blamed_for_the_solvers_early_stop(name):
    saved = nexusnet.read(REFERENCE / f"{name}.nex")
    least = float(np.median(saved.splits.weights))
    kept = saved.splits.take(np.flatnonzero(saved.splits.weights >= least))
    settings = replace(saved.assumptions, post_process=PostProcess(False, "weight", least))
    filtered = saved.without(nexusnet.Network).replace(kept, settings)
    assert rerun(filtered.to_bytes())[0].status == "reproduced"
    heavier = kept.reweighted(np.where(kept.weights == kept.weights.max(), 1.2, 1) * kept.weights)
    assert rerun(filtered.replace(heavier).to_bytes())[0].block == "SPLITS"


def test_input_that_asks_for_a_method_we_lack_is_copied():
    data = (REFERENCE / "chars_nei_li_fallback.in.nex").read_bytes().replace(b"Nei_Li_", b"Unheard")
    entry, fresh = rerun(data)
    assert (entry.status, fresh.to_bytes()) == ("unverified", data)
