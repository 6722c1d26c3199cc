import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from matplotlib.path import Path

from nexusnet.figures.charts.frame import label_points
from nexusnet.figures.fonts import Font, TextLine
from nexusnet.figures.geometry import as_rows, boxes, corners, overlap, unit
from nexusnet.figures.labels.callouts import Callout
from nexusnet.figures.labels.placer import Placer
from nexusnet.figures.labels.ring import spread
from nexusnet.figures.scene import Scene
from tests.figures.measure import collisions, outlines


def outline(box):
    return Path(as_rows(corners(box)[[0, 1, 2, 3, 0]]), closed=True)


def test_overlap_agrees_with_matplotlib():
    rng = np.random.default_rng(1)
    a, b = (
        boxes(rng.normal(size=(300, 2)) @ [1, 1j], unit(rng.normal(size=(300, 2)) @ [1, 1j]), size)
        for size in (3 + 0.5j, 2 + 1j)
    )
    expected = [
        outline(one).intersects_path(outline(other)) for one, other in zip(a, b, strict=True)
    ]
    assert overlap(a, b).tolist() == expected
    assert 50 < sum(expected) < 250


def test_a_crowd_spreads_evenly_across_the_start_of_the_loop():
    assert spread(np.array([0.0, 0, 50, 99, 99]), 2, 100) == pytest.approx(
        [0.5, 2.5, 50, 96.5, 98.5]
    )


@given(st.lists(st.floats(0, 99.9), min_size=1, max_size=45))
def test_spread_keeps_the_pitch_all_the_way_round(wanted):
    positions = spread(np.sort(wanted), 2, 100)
    assert np.diff(positions, append=positions[0] + 100).min() > 2 - 1e-9


@settings(max_examples=10)
@given(st.integers(1, 40), st.sampled_from([0, 2, 30, 200]), st.booleans(), st.integers(0, 99))
def test_labels_never_overlap_however_crowded(count, scatter, radial, seed):
    rng = np.random.default_rng(seed)
    anchors = rng.normal(size=(count, 2)) @ [1, 1j] * scatter
    texts = [TextLine("m" * rng.integers(1, 12), Font(float(rng.integers(6, 16)))) for _ in anchors]
    placer = Placer(np.column_stack([0 * anchors, anchors]))
    place = placer.place_radial if radial else placer.place_horizontal
    place([Callout([text], at, unit(at)) for text, at in zip(texts, anchors, strict=True)])
    placer.add_to(scene := Scene())
    placed = scene.texts
    assert [line.text for line in placed] == texts
    assert collisions([(line.text, outline(line.box)) for line in placed]) == []
    assert all(line.axis.real > -1e-6 for line in placed), "no text is upside down"


def test_scattered_points_are_labelled_inside_their_axes():
    points = np.random.default_rng(2).normal(size=(25, 2))[[*range(25), 0, 0]]
    figure = Figure(figsize=(6, 6))
    ax = figure.add_subplot()
    ax.scatter(*points.T)
    label_points(ax, points, [TextLine(f"village {number}") for number in range(27)])
    found = outlines(figure)
    assert len(found) == 27
    assert collisions(found) == []
    assert all(ax.bbox.contains(*point) for _, path in found for point in path.vertices)
