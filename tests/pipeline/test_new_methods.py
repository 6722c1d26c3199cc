"""A new row in the registry works everywhere, with no other change."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import nexusnet
from nexusnet.archive.verify import verify
from nexusnet.nexus import parse
from nexusnet.pipeline.registry import METHODS
from tests.commands import command, pipe
from tests.paths import REFERENCE
from tests.pipeline import toy_program

DNA = REFERENCE / "bootstrap_nnet.nex"
TOYS = {"distance": "toy-counts", "power": 0.5, "cycle": "toy-rows", "stride": 3}


@pytest.fixture
def toys():
    METHODS.extend(toy_program.TOYS)
    yield
    del METHODS[-len(toy_program.TOYS) :]


def program(*arguments):
    words = [sys.executable, toy_program.__file__, *map(str, arguments)]
    return subprocess.run(words, capture_output=True, check=True).stdout


def test_the_stages_use_them_and_give_the_bytes_of_run(toys):
    result = nexusnet.run(DNA, **TOYS)
    distances = toy_program.toy_distance(result.characters, power=0.5)
    np.testing.assert_allclose(result.distances.matrix, distances.matrix)
    assert result.splits.cycle.labels == toy_program.toy_ordering(distances, stride=3).labels
    stages = ["distances --method toy-counts --power 0.5", "cycle --method toy-rows --stride 3"]
    assert verify(parse(pipe(DNA, *stages), "out")).status == "reproduced"
    assert pipe(DNA, *stages, "splits", "network") == result.to_bytes()
    assert nexusnet.run(result).to_bytes() == result.to_bytes()
    assert nexusnet.info(result)["methods"]["CYCLE"] == "toy-rows (stride=3)"


def test_another_choice_leaves_no_trace_of_the_ordering(toys):
    result = nexusnet.run(DNA, cycle="toy-rows")
    assert "method for CYCLE" in str(nexusnet.diff(result, nexusnet.run(DNA)))
    for choice in ({"cycle": "neighbor-net"}, {"method": "nj"}):
        assert nexusnet.run(result, **choice).to_bytes() == nexusnet.run(DNA, **choice).to_bytes()
    with pytest.raises(nexusnet.InputError, match="toy-rows plays no part"):
        nexusnet.run(DNA, cycle="toy-rows", method="nj")


def test_every_replicate_of_the_bootstrap_uses_the_ordering(toys):
    result = nexusnet.bootstrap(nexusnet.run(DNA, **TOYS), 20)
    assert replace(result.bootstrap.splits, cycle=result.splits.cycle).is_circular
    assert result.to_bytes() == nexusnet.run(DNA, **TOYS, bootstrap=20).to_bytes()


def test_splits_on_another_ordering_than_the_recorded_one_differ(toys):
    data = nexusnet.run(DNA, **TOYS).to_bytes().replace(b'"stride": 3', b'"stride": 2')
    assert verify(parse(data, "in")).block == "SPLITS"


def test_the_command_line_and_the_workers_of_rerun_know_them(tmp_path):
    help_text = program("run", "--help").decode()
    assert all(word in help_text for word in ("toy-counts", "toy-rows", "--power", "--stride"))
    (archive := tmp_path / "archive").mkdir()
    flags = [word for name, value in TOYS.items() for word in (f"--{name}", value)]
    stored = program("run", DNA, *flags, "--bootstrap", 10)
    (archive / "whole.nex").write_bytes(stored)
    whole = parse(stored, "in")
    results = (nexusnet.Distances, nexusnet.Splits, nexusnet.Network, type(whole.bootstrap))
    (archive / "input.nex").write_bytes(whole.without(*results).to_bytes())
    program("rerun", archive, "-o", tmp_path / "out", "--jobs", 1)
    report = json.loads((tmp_path / "out/report.json").read_bytes())
    assert [entry["status"] for entry in report["files"]] == ["computed", "reproduced"]
    assert (tmp_path / "out/whole.nex").read_bytes() == stored
    assert nexusnet.read(tmp_path / "out/input.nex").splits.keys == whole.splits.keys
    # Without the rows, the file is not blamed, and no other method takes their place.
    assert verify(whole).status == "unverified"
    assert "'toy-rows', which nexusnet lacks" in command("splits", stdin=stored, status=2).stderr
