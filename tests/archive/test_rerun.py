"""The batch: reports, resuming, and leaving the originals alone."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import Future

import pytest

import nexusnet
from nexusnet.archive import journal, workers
from nexusnet.archive.entry import Entry, Settings
from nexusnet.files import PARTIAL_SUFFIX
from tests.commands import command, contents
from tests.paths import REFERENCE

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs links and signals")


@pytest.fixture
def archive(tmp_path):
    folder = tmp_path / "調査 archive"
    (folder / "2010").mkdir(parents=True)
    shutil.copyfile(REFERENCE / "nnet_05.nex", folder / "2010" / "村 one.NEX")
    shutil.copyfile(REFERENCE / "form_both_diag_labels.in.nex", folder / "input.dist")
    (folder / "cut.nex").write_bytes((REFERENCE / "nnet_04.nex").read_bytes()[:430])
    (folder / "readme.txt").write_text("field notes")
    return folder


def test_a_batch_reports_every_file_and_resumes(archive, tmp_path):
    out, originals = tmp_path / "out", contents(archive)
    assert "cut.nex failed" in command("rerun", archive, "-o", out, status=1).stderr
    report = json.loads((out / "report.json").read_bytes())
    assert [(entry["path"], entry["status"], entry["block"]) for entry in report["files"]] == [
        ("2010/村 one.NEX", "reproduced", None),
        ("cut.nex", "failed", None),
        ("input.dist", "computed", None),
    ]
    assert report["not_nexus"] == ["readme.txt"]
    assert contents(archive) == originals
    first = contents(out)

    assert (
        "3 of 3 files needed no new work" in command("rerun", archive, "-o", out, status=1).stderr
    )
    assert contents(out) == first

    shutil.copyfile(REFERENCE / "nnet_04.nex", archive / "cut.nex")
    (archive / "input.dist").unlink()
    (out / "2010" / "村 one.NEX").unlink()
    said = command("rerun", archive, "-o", out, "--jobs", 1).stderr
    assert "no new work" not in said
    assert f"removed {out / 'input.dist'}" in said
    assert (out / "2010" / "村 one.NEX").read_bytes() == first["2010/村 one.NEX"]
    assert not (out / "input.dist").exists()


def test_other_settings_are_not_mistaken_for_finished_work(archive, tmp_path):
    entry = Entry("a.nex", "computed", None, [])
    journal.Journal(tmp_path, Settings()).add(entry, {}, journal.Origin("..", ""), "digest")
    assert journal.Journal(tmp_path, Settings()).entry("a.nex", "digest") == entry
    assert journal.Journal(tmp_path, Settings()).entry("a.nex", "another") is None
    assert journal.Journal(tmp_path, Settings("splitstree4")).entry("a.nex", "digest") is None


@posix_only
@pytest.mark.parametrize(
    "how", ["same", "inside", "above", "link", "link in out", "link in archive"]
)
def test_an_output_that_overlaps_the_archive_is_refused(archive, tmp_path, how):
    out = {"same": archive, "inside": archive / "new/out", "above": tmp_path}.get(
        how, tmp_path / "out"
    )
    if how == "link":
        out.symlink_to(archive / "2010")
    elif how == "link in out":
        out.mkdir()
        (out / "2010").symlink_to(archive / "2010")
    elif how == "link in archive":
        out.mkdir()
        shutil.copyfile(REFERENCE / "nnet_04.nex", out / "a.nex")
        (archive / "a.nex").symlink_to(out / "a.nex")
    before = contents(tmp_path)
    assert "overlaps" in command("rerun", archive, "-o", out, status=2).stderr
    assert contents(tmp_path) == before


def test_a_full_disk_leaves_nothing_half_written(archive, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(type(archive), "replace", full)
        assert "No space left" in command("rerun", archive, "-o", tmp_path / "out", status=2).stderr
    assert contents(tmp_path / "out").keys() <= {journal.NAME}
    assert nexusnet.rerun(archive, tmp_path / "out").totals["reproduced"] == 1


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_is_completed_by_the_next(archive, tmp_path, stop):
    for copy in range(12):
        shutil.copyfile(REFERENCE / "nnet_05.nex", archive / f"{copy}.nex")
    out = tmp_path / "out"
    arguments = [sys.executable, "-m", "nexusnet", "rerun", archive, "-o", out, "--jobs", "1"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE) as process:
        while not (out / journal.NAME).exists() and process.poll() is None:
            time.sleep(0.002)
        process.send_signal(getattr(signal, stop))
        assert b"Traceback" not in process.communicate(timeout=60)[1]  # ends once no worker is left
    (out / f".0123456789ab{PARTIAL_SUFFIX}").write_bytes(b"half")
    with (out / journal.NAME).open("a") as lines:
        lines.write('\n{"entry": {"pa')
    assert nexusnet.rerun(archive, out).totals["reproduced"] == 13
    written = contents(out)
    assert len(written) == 14 + 4
    assert {written[f"{copy}.nex"] for copy in range(12)} == {written["2010/村 one.NEX"]}


def test_a_slow_file_is_stopped_and_tried_again_next_time(tmp_path):
    (tmp_path / "in").mkdir()
    endless = (REFERENCE / "bootstrap_nnet.nex").read_bytes().replace(b"RUNS=100", b"RUNS=900000")
    (tmp_path / "in/slow.nex").write_bytes(endless)
    (entry,) = nexusnet.rerun(tmp_path / "in", tmp_path / "out", time_limit=0.5).files
    assert (entry.status, entry.notes) == ("failed", ["stopped after 0.5 s; raise --time-limit"])
    earlier = journal.Journal(tmp_path / "out", Settings())
    assert earlier.entry("slow.nex", journal.digest(endless)) is None


def test_a_crashed_worker_fails_only_its_file():
    def submit(path, data):
        future = Future()
        if path == "bad":
            future.set_exception(OSError("Abnormal termination"))
        else:
            future.set_result(data)
        return future

    bad, good = workers.outcomes([("bad", None), ("good", "outcome")], workers.Pool(submit, 2), 1)
    assert (bad.entry.status, bad.settled, good) == ("failed", False, "outcome")


def test_a_dask_cluster_writes_the_same_bytes(archive, tmp_path):
    distributed = pytest.importorskip("distributed")
    nexusnet.rerun(archive, tmp_path / "local")
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=1, **settings) as cluster:
        address = cluster.scheduler_address
        command("rerun", archive, "-o", tmp_path / "far", "--scheduler", address, status=1)
    assert contents(tmp_path / "far") == contents(tmp_path / "local")


def test_a_scheduler_without_workers_is_not_waited_for_in_silence(archive, tmp_path):
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=0, **settings) as cluster:
        flags = ["--scheduler", cluster.scheduler_address, "--time-limit", 0.1]
        said = command("rerun", archive, "-o", tmp_path / "out", *flags, status=2).stderr
    assert "has no workers; waiting" in said
    assert "has had no workers for 0.1 s" in said
