"""Re-running with other methods or filters, and what the report says has changed."""

from dataclasses import replace

import numpy as np
import pytest

import nexusnet
from nexusnet import Document, Splits, Taxa
from nexusnet.archive import changes, comparison, side_by_side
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


def test_a_distance_for_other_data_is_not_applied():
    assert again(REFERENCE / "chars_k2p.nex", distance="jaccard")[0].applied == ()
    assert again(BINARY, distance="k2p")[0].applied == ()


def test_filters_apply_to_the_taxa_that_a_file_holds():
    stored = nexusnet.read(BINARY)
    _, fresh = again(BINARY, drop_taxon=[stored.taxa[0], "nobody"], min_weight=0.02)
    assert list(fresh.taxa) == list(stored.taxa)[1:]
    assert fresh.splits.weights[fresh.splits.sizes > 1].min() >= 0.02
    assert fresh.network


@pytest.mark.parametrize("flags", ["--gamma x", "--min-confidence 70", "--from splits --refit"])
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


def test_one_huge_distance_does_not_hide_a_change_in_another():
    old = np.array([[0, 0.1, 0.2, 1e6], [0.1, 0, 0.3, 1e6], [0.2, 0.3, 0, 1e6], [1e6, 1e6, 1e6, 0]])
    new = np.where(old == 0.1, 0.1001, old * (1 + 1e-7))
    assert [found.total for found in nexusnet.diff(old, new)] == [1]
