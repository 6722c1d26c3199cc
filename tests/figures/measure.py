"""Slow, obvious measurements of a finished figure, by matplotlib's own text extents."""

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from nexusnet.figures.scene import Layer
from nexusnet.figures.style import figure_style


def words(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def by_id(figure, prefix):
    texts = figure.axes[0].texts
    return {
        text.get_gid().removeprefix(prefix): text
        for text in texts
        if (text.get_gid() or "").startswith(prefix)
    }


def outlines(figure):
    """Each text with its outline in pixels, turned as the text is."""
    renderer = RendererAgg(1, 1, figure.dpi)
    found = []
    with figure_style():
        for text in figure.axes[0].texts:
            angle = text.get_rotation()
            text.set_rotation(0)
            box = text.get_window_extent(renderer).corners()[[0, 1, 3, 2, 0]]
            text.set_rotation(angle)
            pivot = text.get_transform().transform(text.get_position())
            turned = Affine2D().rotate_deg_around(*pivot, angle).transform(box)
            found.append((text.get_text(), Path(turned, closed=True)))
    return found


def collisions(named_outlines):
    names, paths = zip(*named_outlines, strict=True) if named_outlines else ((), ())
    points = np.reshape([path.vertices for path in paths], (-1, 5, 2))
    before = (points.min(axis=1)[:, None] <= points.max(axis=1)).all(axis=2)
    pairs = np.argwhere(np.triu(before & before.T, 1))
    return [(names[a], names[b]) for a, b in pairs if paths[a].intersects_path(paths[b])]


def edge_patches(figure):
    return [p for p in figure.axes[0].patches if Layer.LEADERS < p.get_zorder() < Layer.BREAKS]


def on_edges(figure):
    """The texts that an edge runs through."""
    lines = np.concatenate(
        [p.get_transform().transform(p.get_path().vertices) for p in edge_patches(figure)]
    ).reshape(-1, 2, 2)
    low, high = lines.min(axis=1), lines.max(axis=1)
    struck = []
    for name, outline in outlines(figure):
        box = outline.vertices
        near = lines[((low <= box.max(axis=0)) & (high >= box.min(axis=0))).all(axis=1)]
        struck += [name] * any(outline.intersects_path(Path(line)) for line in near)
    return struck


def assert_legible(figure):
    found = outlines(figure)
    assert collisions(found) == []
    page = figure.bbox
    assert all(page.contains(*point) for _, path in found for point in path.vertices)
