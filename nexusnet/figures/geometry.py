"""Plane geometry on arrays. A point is the complex number x + iy, in printer's points, y upwards.

A box is a row (centre, unit vector along its length, half length + i half height), so that one
test serves level labels, turned labels and, with no height, line segments.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nexusnet.model.arrays import Bools, Floats

Points = NDArray[np.complex128]
Segments = Points
"""A segment is a row (start, end)."""
Boxes = Points

_CORNERS = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])


def as_points(rows: ArrayLike) -> Points:
    """Rows (x, y) as points."""
    return np.array(rows, np.float64, order="C").reshape(-1, 2).view(np.complex128).ravel()


def as_rows(points: Points) -> Floats:
    return np.column_stack([points.real.ravel(), points.imag.ravel()])


def unit(vectors: Points) -> Points:
    """Vectors of length 1 in the same directions. A vector of length 0 points along x."""
    return np.asarray(np.exp(1j * np.angle(vectors + 0)))  # adding 0 turns -0.0 into 0.0


def stretched(shape: Points, size: Points | complex) -> Points:
    """`shape` with x scaled by the real part of `size` and y by its imaginary part."""
    return np.asarray(shape.real * size.real + 1j * (shape.imag * size.imag))


def bounds(points: Points) -> tuple[complex, complex]:
    """The lower left and upper right corners."""
    x, y = points.real, points.imag
    return complex(x.min(), y.min()), complex(x.max(), y.max())


def girth(points: Points) -> float:
    """The length of the convex hull. By Cauchy's formula, it is pi times the mean width."""
    ways = np.exp(1j * np.pi * np.arange(16) / 16)
    return float(np.pi * np.ptp((ways[:, None] * points).real, axis=1).mean())


def bulk_width(points: Points) -> float:
    """The diameter of the circle round the median that holds four fifths of the points."""
    middle = complex(np.median(points.real), np.median(points.imag))
    return 2 * float(np.quantile(np.abs(points - middle), 0.8, method="lower"))


def boxes(centres: Points | complex, axes: Points | complex, sizes: Points | complex) -> Boxes:
    rows = np.empty((*np.shape(centres), 3), np.complex128)
    rows[..., 0], rows[..., 1], rows[..., 2] = centres, axes, sizes / 2
    return rows


def segment_boxes(starts: Points, ends: Points) -> Boxes:
    along = ends - starts
    return boxes(starts + along / 2, unit(along), np.abs(along) + 0j)


def corners(rows: Boxes) -> Points:
    centre, axis, half = (rows[..., column, None] for column in range(3))
    return np.asarray(centre + axis * stretched(_CORNERS, half))


def overlap(a: Boxes, b: Boxes) -> Bools:
    """Which boxes overlap, by the separating axis theorem. The two arrays broadcast."""
    a_back, b_back = a[..., 1].conj(), b[..., 1].conj()
    a_long, a_high, b_long, b_high = a[..., 2].real, a[..., 2].imag, b[..., 2].real, b[..., 2].imag
    turn = a[..., 1] * b_back
    cos, sin = np.abs(turn.real), np.abs(turn.imag)
    apart = b[..., 0] - a[..., 0]
    from_a, from_b = apart * a_back, apart * b_back
    return np.asarray(
        (np.abs(from_a.real) < a_long + b_long * cos + b_high * sin)
        & (np.abs(from_a.imag) < a_high + b_long * sin + b_high * cos)
        & (np.abs(from_b.real) < b_long + a_long * cos + a_high * sin)
        & (np.abs(from_b.imag) < b_high + a_long * sin + a_high * cos)
    )
