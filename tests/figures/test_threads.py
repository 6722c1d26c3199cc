"""Drawing is a guest in the user's program: it works from any thread and leaves no trace."""

import logging
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import matplotlib
import numpy as np
import pytest

import nexusnet
from nexusnet.figures.style import figure_style
from nexusnet.messages import collected_notes
from nexusnet.model import Label, Splits, Taxa
from tests.studies.examples import M

FONT_LOG = logging.getLogger("matplotlib.font_manager")
HOSTS_STYLE = {"font.size": 20, "svg.fonttype": "path", "axes.grid": True, "savefig.bbox": "tight"}


def star(*names):
    return Splits.from_sides(Taxa(names), np.eye(len(names)), np.ones(len(names)))


def hosts_state():
    settings = dict(dict.items(matplotlib.rcParams))
    return settings, FONT_LOG.level, list(FONT_LOG.filters), list(warnings.filters)


@pytest.fixture
def frequent_thread_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    yield
    sys.setswitchinterval(interval)


@pytest.mark.filterwarnings("error")
def test_threads_draw_the_same_bytes_and_leave_the_hosts_state(tmp_path, frequent_thread_switches):
    splits = star("a", "宮古", "\U0010fffd")
    cloud = nexusnet.cloud({"a": "cat dog \U0010fffd cat bird dog"}, window=2, tokenizer="spaces")
    scores, test = nexusnet.ordinate(M), nexusnet.treetest(M, replicates=0)
    drawings = {
        "network.svg": lambda path: nexusnet.plot(splits, path),
        "network.pdf": lambda path: nexusnet.plot(splits, path, groups={"a": "x"}),
        "network.png": lambda path: nexusnet.plot(splits, path, dpi=30),
        "network.html": lambda path: nexusnet.plot(splits, path),
        "ordination.svg": lambda path: nexusnet.plot_ordination(scores, path),
        "treetest.pdf": lambda path: nexusnet.plot_treetest(test, path),
        "histogram.svg": lambda path: nexusnet.plot_cloud(cloud, path, kind="histogram"),
    }

    def drawn(number, name):
        drawings[name](tmp_path / f"{number}-{name}")
        return (tmp_path / f"{number}-{name}").read_bytes()

    alone = [drawn("alone", name) for name in drawings]
    with matplotlib.rc_context(HOSTS_STYLE), ThreadPoolExecutor(6) as pool:
        before = hosts_state()
        together = list(pool.map(drawn, range(2 * len(drawings)), 2 * list(drawings)))
        assert hosts_state() == before
    assert together == 2 * alone


def test_what_the_host_sets_or_logs_during_a_drawing_is_kept(caplog):
    with matplotlib.rc_context(), ThreadPoolExecutor(1) as host:
        filters = warnings.filters
        with figure_style():
            assert warnings.filters is filters
            host.submit(matplotlib.rc, "lines", linewidth=7).result()
            host.submit(FONT_LOG.warning, "the host's own").result()
        assert matplotlib.rcParams["lines.linewidth"] == 7
    assert caplog.messages == ["the host's own"]


def test_bold_japanese_is_drawn_without_complaint(caplog):
    network = nexusnet.layout(star("宮古", "b"))
    labels = {network.taxon_vertices[0]: Label("宮古", "Dialog-BOLD-17")}
    with collected_notes() as notes:
        nexusnet.render(replace(network, vertex_labels=labels), "pdf")
    assert notes == caplog.messages == []
