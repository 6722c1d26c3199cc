"""Re-running with other methods or filters, and what the report says has changed."""

from dataclasses import replace

import numpy as np
import pytest

import nexusnet
from nexusnet import Document, Splits, Taxa
from nexusnet.archive import changes, comparison, job, side_by_side
from nexusnet.archive.entry import Settings
from nexusnet.archive.job import rerun_file
from nexusnet.figures.network.projection import Projection
from nexusnet.model.network import View
from nexusnet.pipeline.sources import ReadOptions, read_bytes
from tests.commands import command
from tests.paths import FIXTURES, REFERENCE

BINARY, MATRIX = FIXTURES / "archive/2017/survey111.nex", FIXTURES / "archive/2010/matrix006.nex"


def again(file, **asked):
    settings = Settings(changes=changes.checked(asked))
    outcome = rerun_file("a.nex", file.read_bytes(), settings)
    return outcome.entry, read_bytes(outcome.files["a.nex"], "a.nex", ReadOptions())


@pytest.mark.parametrize(
    "asked",
    [
        {"distance": "hamming"},
        {"distance": "dice", "method": "nj"},
        {"method": "neighbor-net", "variance": "fm1"},
        {"distance": "hamming", "bootstrap": 5, "seed": 3},
    ],
)
def test_a_change_gives_what_run_gives_and_leaves_the_verdict_alone(asked):
    entry, fresh = again(BINARY, **asked)
    assert (entry.status, len(entry.applied)) == ("reproduced", len(asked))
    assert not nexusnet.diff(fresh, nexusnet.run(BINARY, **asked))


def test_only_the_changes_that_fit_are_applied():
    entry, fresh = again(MATRIX, distance="jaccard", method="nj", bootstrap=5, drop_taxon="nobody")
    assert entry.applied == ("--method nj",)
    assert sum("does not fit" in text for text in entry.changes) == 3
    assert not nexusnet.diff(fresh, nexusnet.run(MATRIX, method="nj"))


def test_each_filter_fits_or_not_by_itself():
    first = nexusnet.read(MATRIX).taxa[0]
    asked = {"drop_taxon": [first, "nobody"], "min_weight": 0.01}
    entry, fresh = again(MATRIX, max_missing_taxon=0.5, min_confidence=0.5, **asked)
    assert entry.applied == (f"--drop-taxon {first}", "--min-weight 0.01")
    fewer = nexusnet.run(nexusnet.filter_taxa(MATRIX, drop=[first]))
    assert not nexusnet.diff(
        fresh, nexusnet.network(nexusnet.filter_splits(fewer, min_weight=0.01))
    )


def test_a_file_is_analysed_once_however_many_changes_fit(monkeypatch):
    runs, run = [], changes.stages.run
    monkeypatch.setattr(job, "regenerate", lambda *_: runs.append("regenerated"))
    monkeypatch.setattr(changes.stages, "run", lambda *a, **k: runs.append(k) or run(*a, **k))
    again(BINARY, distance="dice", variance="fm1", bootstrap=2, drop_constant=True, refit=True)
    assert len(runs) == 1


def test_support_and_the_filters_after_it_outlive_a_change():
    _, fresh = again(FIXTURES / "released/filters.nex", distance="jukes-cantor")
    assert fresh.bootstrap.replicates == 20
    assert fresh.splits.confidences.min() >= 0.5
    assert rerun_file("a.nex", fresh.to_bytes(), Settings()).entry.status == "reproduced"


@pytest.mark.parametrize(
    ("file", "asked", "why", "keep"),
    [
        ("reference/chars_hky85.nex", {}, "SplitsTree stops fitting", "Use the regenerated"),
        ("reference/chars_jaccard.nex", {}, "jaccard in its own way", "Use the regenerated"),
        ("reference/upgma.nex", {}, "last edge too long", "Use the regenerated"),
        ("reference/bootstrap_nj.nex", {}, "support was measured again", "Use the regenerated"),
        ("reference/nj_ties.nex", {"drop_taxon": "nobody"}, None, "Keep either"),
        ("released/nj_outgroup.nex", {"bootstrap": 3}, "--bootstrap 3", "Keep both"),
        ("released/japanese_cp932.nex", {"method": "outline"}, "--method outline", "Keep both"),
        ("verdicts/edited/drawn_labels_swapped.nex", {}, "NETWORK", "only the stored drawing"),
        ("workflows/solvers.stree6", {}, "SplitsTree stops fitting", "Keep the workflow"),
    ],
)
def test_the_cause_and_the_advice_fit_the_file(file, asked, why, keep):
    settings = Settings(changes=changes.checked(asked))
    entry = rerun_file("a.nex", (FIXTURES / file).read_bytes(), settings).entry
    assert why in entry.why if why else entry.regenerated == "same", entry
    assert keep in entry.keep


def test_a_layout_that_was_arranged_is_worth_keeping():
    stored = nexusnet.run(MATRIX, method="nj", like="splitstree4")
    bent = replace(stored.network, coordinates=stored.network.coordinates * [1, 2])
    entry = rerun_file("a.nex", stored.replace(bent).to_bytes(), Settings()).entry
    assert (entry.regenerated, "layout" in entry.keep) == ("same", True)


def test_a_rooted_network_stays_upright_and_has_its_lightened_split_marked():
    stored = nexusnet.run(MATRIX, outgroup=[nexusnet.read(MATRIX).taxa[3]])
    heavy = np.argmax(stored.splits.weights * (stored.splits.sizes > 1))
    weights = np.where(np.arange(len(stored.splits)) == heavy, 0.1, 1) * stored.splits.weights
    other = nexusnet.network(stored.replace(stored.splits.reweighted(weights))).network
    marked = side_by_side._marked(stored.network, other, side_by_side._WENT)
    assert set(marked.edge_splits[list(marked.edge_styles)]) == {heavy}
    assert side_by_side.turned_like(other, stored.network) is other


def test_the_splits_of_a_workflow_are_drawn_before_and_after():
    data = (FIXTURES / "workflows/solvers.stree6").read_bytes()
    assert {"w.stored.svg", "w.svg"} < rerun_file("w", data, Settings(figures=True)).files.keys()


def test_diff_sees_a_drawing_that_does_not_show_its_splits():
    edited = nexusnet.read(FIXTURES / "verdicts/edited/drawn_labels_swapped.nex")
    redrawn = nexusnet.network(edited)
    assert not nexusnet.diff(edited, edited)
    for blocks in ((), ["network"]):
        assert "is labelled" in str(nexusnet.diff(edited, redrawn, blocks=blocks))
    found = nexusnet.diff(edited, nexusnet.run(edited))
    assert [each.kind for each in found if each.block == "NETWORK"] == ["splits_not_shown"]


def test_a_distance_for_other_data_is_not_applied():
    assert again(REFERENCE / "chars_k2p.nex", distance="jaccard")[0].applied == ()
    assert again(BINARY, distance="k2p")[0].applied == ()


def test_an_ordering_does_not_turn_a_tree_into_a_network():
    entry, _ = again(REFERENCE / "nj_ties.nex", cycle="best-fit")
    assert "--cycle best-fit does not fit this file: its method, nj," in entry.changes[0]
    assert again(REFERENCE / "nj_ties.nex", cycle="best-fit", method="neighbor-net")[0].moved


def test_filters_apply_to_the_taxa_that_a_file_holds():
    stored = nexusnet.read(BINARY)
    _, fresh = again(BINARY, drop_taxon=[stored.taxa[0], "nobody"], min_weight=0.02)
    assert list(fresh.taxa) == list(stored.taxa)[1:]
    assert fresh.splits.weights[fresh.splits.sizes > 1].min() >= 0.02
    assert fresh.network


@pytest.mark.parametrize(
    "flags", ["--gamma x", "--min-confidence 70", "--from splits --refit", "--seed 2"]
)
def test_a_mistake_in_a_change_stops_the_batch(flags, tmp_path):
    command("rerun", BINARY.parent, "-o", tmp_path / "out", *flags.split(), status=2)
    assert not (tmp_path / "out").exists()


def test_movement_is_the_share_of_weight_that_lies_elsewhere():
    sides = np.array([[1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 0]], bool)

    def picture(*weights):
        return Document.of(Splits.from_sides(Taxa(list("abcd")), sides, np.array(weights, float)))

    assert comparison.moved(picture(1, 0, 3), picture(0, 1, 3)) == 0.25
    assert comparison.moved(picture(1, 0, 3), picture(2, 0, 6)) == 0
    assert comparison.moved(picture(1, 0, 0), picture(0, 1, 3)) == 1


@pytest.mark.parametrize("view", [View(rotation=2.0), View(rotation=-1.0, flip_horizontal=True)])
def test_the_regenerated_network_is_turned_like_the_stored(view):
    network = nexusnet.read(BINARY).network
    stored = replace(network, view=view)
    turned = side_by_side.turned_like(network, stored)
    drawn = [Projection.turned(each, 0, 1).vertices for each in (stored, turned)]
    assert np.allclose(*drawn)


def test_a_folder_diff_has_one_line_for_each_file_and_does_not_repeat_splits(tmp_path):
    (tmp_path / BINARY.name).write_bytes(nexusnet.run(BINARY).to_bytes())
    brief = command("diff", BINARY.parent, tmp_path, status=1).stdout.splitlines()
    assert brief[0].startswith("survey111.nex: DISTANCES: 153 distances changed")
    assert len(brief) == 3
    detail = command("diff", BINARY.parent, tmp_path, "--detail", status=1).stdout
    assert ("SPLITS:" in detail, "NETWORK:" in detail) == (True, False)


def test_a_diff_is_a_table_too(tmp_path):
    pytest.importorskip("pandas")
    (tmp_path / BINARY.name).write_bytes(nexusnet.run(BINARY).to_bytes())
    single = nexusnet.diff(BINARY, tmp_path / BINARY.name).to_frame()
    assert (single.block[0], single.total[0]) == ("DISTANCES", 153)
    statuses = nexusnet.diff(BINARY.parent, tmp_path).to_frame().status
    assert list(statuses) == ["differs"] * len(single) + ["only_in_a"]


def test_one_huge_distance_does_not_hide_a_change_in_another():
    old = np.array([[0, 0.1, 0.2, 1e6], [0.1, 0, 0.3, 1e6], [0.2, 0.3, 0, 1e6], [1e6, 1e6, 1e6, 0]])
    new = np.where(old == 0.1, 0.1001, old * (1 + 1e-7))
    assert [found.total for found in nexusnet.diff(old, new)] == [1]
