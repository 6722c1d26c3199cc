from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nexusnet.errors import InputError
from nexusnet.messages import collected_notes
from nexusnet.text import cooccurrence
from nexusnet.text.association import FORMULAS
from nexusnet.text.cloud import cloud
from nexusnet.text.word_distances import NORMALIZATIONS, raw_distances
from tests.paths import CORPUS, needs_shared

TEXT = {"check": "cat dog the cat dog the the bird cat the fish bird fish the fish cat"}
CAT, FISH, BIRD, DOG = range(4)
sequences = st.lists(st.integers(-1, 3), min_size=1, max_size=40).map(np.array)


def check(**options):
    return cloud(TEXT, window=3, **options)


def slow_counts(windows):
    present = np.array([[word in window for word in range(4)] for window in windows], int)
    return present.reshape(-1, 4).T @ present.reshape(-1, 4)


@given(sequences, st.integers(1, 50), st.integers(1, 7))
def test_sliding_windows_against_looking_in_each(sequence, width, step):
    ends = range(0, len(sequence) + width, step)
    windows = [sequence[max(end - width + 1, 0) : end + 1] for end in ends]
    counts = cooccurrence.sliding_windows(sequence, 4, width=width, step=step)
    assert counts.windows == len(windows)
    assert (counts.both == slow_counts(windows)).all()


def test_a_long_text_crosses_the_blocks():
    sequence = np.random.default_rng(0).integers(-1, 4, 60_000)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(sequence, 4, constant_values=-1), 5)
    present = (windows[:, :, None] == np.arange(4)).any(axis=1).astype(int)
    assert (cooccurrence.sliding_windows(sequence, 4, width=5).both == present.T @ present).all()


@given(st.lists(sequences, min_size=1, max_size=5))
def test_separated_windows(windows):
    joined = np.concatenate([np.r_[9, window, 9] for window in windows])
    counts = cooccurrence.separated_windows(np.where(joined == 9, -1, joined), 4, joined == 9)
    assert counts.windows == len(windows)
    assert (counts.both == slow_counts(windows)).all()


def test_a_separator_may_be_a_stop_word_and_is_never_shown():
    result = check(separator="The")
    assert result.words == ("cat", "fish", "bird", "dog")
    assert (result.windows.windows, result.windows.both[CAT, DOG]) == (5, 2)


@pytest.mark.parametrize(
    ("pair", "cells"),
    [
        ((CAT, DOG), [5, 7, 1, 6]),
        ((CAT, FISH), [3, 9, 4, 3]),
        ((CAT, BIRD), [2, 10, 4, 3]),
        ((FISH, BIRD), [3, 4, 3, 9]),
        ((FISH, DOG), [0, 7, 6, 6]),
    ],
)
def test_treeclouds_tables(pair, cells):
    table = cooccurrence.Contingency(check().windows)
    assert [cell[pair] for cell in (table.o11, table.o12, table.o21, table.o22)] == cells


CAT_TO_DOG = {
    "jaccard": 0.6154,
    "dice": 0.4444,
    "gmean": 0.4107,
    "hyperlex": 0.1667,
    "ms": 0.5833,
    "liddell": (0.7051 + 0.7262) / 2,
    "oddsratio": -0.4553,
    "zscore": 0.3782,
    "loglikelihood": 0.1717,
    "poissonstirling": 4.6139,
    "chisquared": 998.4660,
    "mi": -0.2772,
    "ngd": 0.7595,
}


@pytest.mark.parametrize("formula", FORMULAS)
def test_treeclouds_distances(formula):
    found = raw_distances(check().windows, formula)[CAT, DOG]
    assert found == pytest.approx(CAT_TO_DOG[formula], abs=5e-5)


def test_a_floor_is_reported():
    with collected_notes() as notes:
        raw_distances(check().windows, "jaccard")
        assert raw_distances(check().windows, "oddsratio")[FISH, DOG] == pytest.approx(
            26.3284, 1e-5
        )
    assert len(notes) == 1 and "oddsratio is undefined for 2 " in notes[0]


@pytest.mark.parametrize(
    ("formula", "expected"), [("jaccard", 0.6154), ("zscore", 0.1521), ("oddsratio", 0.5301)]
)
def test_automatic_normalization(formula, expected):
    assert check(distance=formula).distances["cat", "dog"] == pytest.approx(expected, abs=5e-5)


def test_log_and_linear_normalization():
    expected = np.log(1 + 99 * 8 / 13) / np.log(100)
    assert check(normalization="log").distances["cat", "dog"] == pytest.approx(expected)
    with pytest.raises(InputError, match="negative"):
        _ = check(distance="mi", normalization="linear").distances


@pytest.mark.filterwarnings("error")
@given(st.text("xyz", max_size=12), st.integers(1, 9), st.integers(1, 20))
def test_every_distance_lies_between_0_and_1(letters, window, step):
    for formula in FORMULAS:
        for normalization in NORMALIZATIONS.keys() - {"linear"}:
            options = {"distance": formula, "normalization": normalization}
            result = cloud({"a": " ".join("xy" + letters)}, window=window, step=step, **options)
            assert result.distances.matrix.max() <= 1 + 1e-12


def test_sizes_colours_and_positions():
    result = check()
    assert result.font_sizes == [18, 14, 9, 9]
    assert result.colours == [(147, 0, 107), (0, 0, 255), (80, 0, 174), (255, 0, 0)]
    positions = [found.tolist() for found in result.positions.values()]
    assert positions == [[0, 3, 8, 15], [10, 12, 14], [7, 11], [1, 4]]
    level = cloud({"a": "x y y x"})
    assert (level.font_sizes, level.colours) == ([14, 14], [(128, 0, 127)] * 2)


@pytest.mark.parametrize("kind", ["tree", "network"])
def test_unit_edges_keep_the_weights_and_give_each_word_a_leaf(kind):
    result = cloud({"a": "x y q q q z w q q q x y q q q v"}, only=list("xyzwv"), separator="q")
    network = result.network(kind)
    assert sorted(label.text for label in network.vertex_labels.values()) == list("vwxyz")
    spans = np.diff(network.coordinates[network.edges], axis=1)
    assert np.linalg.norm(spans, axis=2) == pytest.approx(1)
    assert network.edge_weights.max() == pytest.approx(0.5)


def test_the_observed_network():
    graph = check().graph()
    weights = {frozenset(pair): weight for *pair, weight in graph.edges(data="weight")}
    pairs = map(frozenset, combinations(["cat", "fish", "bird", "dog"], 2))
    assert [weights.get(pair) for pair in pairs] == [2, 1, 3, 2, None, 1]
    assert dict(graph.nodes(data="degree")) == {"cat": 3, "bird": 3, "dog": 2, "fish": 2}
    assert dict(graph.nodes(data="betweenness")) == {"cat": 0.5, "bird": 0.5, "dog": 0, "fish": 0}
    assert graph.nodes["cat"]["normalized_betweenness"] == pytest.approx(1 / 6)
    assert list(check().graph(min_degree=3)) == ["cat", "bird"]
    assert check().graph(gap=3).has_edge("fish", "dog") is False


def test_another_language_is_told_about_stop_words():
    with collected_notes() as notes:
        cloud({"a": "le chat et le chien dorment dans la maison"})
    assert "--stop-words" in notes[0]


@needs_shared
def test_heart_of_darkness_gives_content_words():
    result = cloud(CORPUS / "other" / "conrad-heart-of-darkness.txt", top=50, window=20)
    assert {"river", "ivory", "manager"} <= set(result.words)
    assert result.splits("network").fit > 99
