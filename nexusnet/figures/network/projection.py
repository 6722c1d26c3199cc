"""A network laid on the page, in points."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from nexusnet.errors import InputError
from nexusnet.figures.geometry import Points, Segments, as_points, bounds, stretched, unit
from nexusnet.model import Network
from nexusnet.model.arrays import Bools, Floats, Ints

_NEAR = 12.0  # a tip within about this many points guides the label of an inner vertex


@dataclass(frozen=True, eq=False)
class Projection:
    vertices: Points
    segments: Segments
    ends: Ints
    """The two points that each segment joins. The vertices are numbered first, then the bends."""
    segment_edges: Ints
    """The edge that each segment is part of. The segments of a bent edge are consecutive."""
    spans: Points
    """For each edge, the vector whose length stands for its weight."""
    radius: float = np.inf
    """Only what lies this near to the origin is drawn."""

    @property
    def visible(self) -> Bools:
        return np.asarray(np.abs(self.vertices) < self.radius)

    @classmethod
    def turned(cls, network: Network, degrees: float, side: float) -> Projection:
        """Rotate and flip as the file says, rotate by `degrees`, and scale to fit a square."""
        points, ends, edges = _straight_pieces(network)
        points = points * np.exp(-1j * network.view.rotation)
        points = -points.conj() if network.view.flip_horizontal else points
        points = points.conj() if network.view.flip_vertical else points
        points = points * np.exp(1j * np.radians(degrees))
        low, high = bounds(points)
        points = (points - low) / (max((high - low).real, (high - low).imag) or 1) * side
        vertices = points[: len(network.coordinates)]
        return cls(vertices, points[ends], ends, edges, np.diff(vertices[network.edges]).ravel())

    @classmethod
    def in_rows(cls, network: Network, width: float, row_height: float) -> Projection:
        """Scale a rooted tree, whose y coordinates are numbers of rows."""
        points, ends, edges = _straight_pieces(network)
        points = stretched(points, complex(width / (np.ptp(points.real) or 1), row_height))
        vertices = points[: len(network.coordinates)]
        spans = np.diff(vertices.real[network.edges]).ravel().astype(complex)
        return cls(vertices, points[ends], ends, edges, spans)

    def magnified(self, centre: complex, radius: float, magnification: float) -> Projection:
        """What lies within a circle, enlarged `magnification` times about the origin."""
        starts, along = self.segments[:, 0] - centre, np.diff(self.segments).ravel()
        ways = unit(along)
        seen = starts / ways  # so that each segment runs along x
        chord = np.sqrt((radius**2 - seen.imag**2).clip(0))
        first, last = (-chord - seen.real).clip(0), np.minimum(chord - seen.real, np.abs(along))
        kept = (first < last) | (np.abs(starts) < radius)
        segments = starts[:, None] + ways[:, None] * np.column_stack([first, last])
        return Projection(
            magnification * (self.vertices - centre),
            magnification * segments[kept],
            self.ends[kept],
            self.segment_edges[kept],
            magnification * self.spans,
            magnification * radius,
        )

    def points_per_unit(self, network: Network) -> float | None:
        return scale_of(network, np.abs(self.spans))

    def outwards(self, network: Network, vertices: list[int]) -> Points:
        """The direction in which each of `vertices` is likely to have room for its label.

        At a tip, it continues the tip's edge. At an inner vertex, it mostly follows the tips
        close by, or points away from the middle of the drawing if there are none.
        """
        lengths = np.abs(self.spans)
        pull = np.zeros(len(self.vertices), np.complex128)
        np.add.at(pull, network.edges, np.outer(unit(self.spans) * (lengths > 1e-6), [-1, 1]))
        is_tip = (np.bincount(network.edges.ravel(), minlength=len(pull)) == 1) & (pull != 0)
        tips, tip_ways = self.vertices[is_tip], pull[is_tip]
        middle = self.vertices[network.edges].mean(axis=1) @ lengths / (lengths.sum() or 1)
        ways = pull[vertices]
        for index in np.flatnonzero(~is_tip[vertices]):
            point = self.vertices[vertices[index]]
            nearness = np.exp(-np.abs(tips - point) / _NEAR)
            guide = 10 * (nearness @ tip_ways) / max(nearness.sum(), 1)
            ways[index] = guide + unit(point - middle) + 0.5 * unit(ways[index])
        return unit(ways)

    def last_segments(self, edges: list[int]) -> Segments:
        return self.segments[np.searchsorted(self.segment_edges, edges, "right") - 1]


def scale_of(network: Network, lengths: Floats) -> float | None:
    """The scale of a drawing, or None unless its edge `lengths` follow the weights within 5%."""
    weights = network.edge_weights.clip(0)
    if not (network.view.to_scale and weights.any()):
        return None
    scale = lengths.sum() / weights.sum()
    faithful = np.abs(lengths - scale * weights).sum() < 0.05 * lengths.sum()
    return float(scale) if faithful else None


def _straight_pieces(network: Network) -> tuple[Points, Ints, Ints]:
    """Cut the edges at their bends.

    Returns the points (the vertices, then the bends) with y upwards, the two points that each
    piece joins, and the edge that each piece belongs to.
    """
    pieces = np.ones(len(network.edges), np.int64)
    bent = sorted(network.bends)
    pieces[bent] += np.array([len(network.bends[edge]) for edge in bent], np.int64)
    edges = np.repeat(np.arange(len(pieces)), pieces)
    ends = network.edges.reshape(-1, 2)[edges]
    joints = np.flatnonzero(np.diff(edges) == 0)
    ends[joints, 1] = ends[joints + 1, 0] = len(network.coordinates) + np.arange(len(joints))
    bends = as_points([point for edge in bent for point in network.bends[edge]])
    points = np.concatenate([as_points(network.coordinates), bends])
    if not np.isfinite(points).all():
        raise InputError("a vertex has no finite position; lay the network out again")
    return points.conj(), ends, edges
