"""Products with A, the pair-by-arc incidence matrix of a circle, in O(n²) without forming it.

Taxa are numbered by their place on the circle. The arc (a, b), with 0 <= a < b < n, splits
places a to b - 1 from the rest, so pairs and arcs both fill the upper triangle of a matrix.
A list of arcs holds their flat indices a·n + b, ascending.
"""

from __future__ import annotations

import numpy as np

from nexusnet.model.arrays import Floats, Ints
from nexusnet.runtime.jit import counted, kernel, lanes


@kernel
def subtract_induced(target: Floats, arcs: Ints, weights: Floats, out: Floats, row: Floats) -> None:
    """Fill the upper triangle of `out` with `target` less the distances that the arcs induce."""
    size, count = len(target), len(arcs)
    # Until its row is done, a diagonal cell holds the weight of the arcs that stop at that place.
    for place in range(size):
        out[place, place] = row[place] = 0.0
    for arc in range(count):
        start = arcs[arc] // size
        stop = arcs[arc] - start * size
        row[start] += weights[arc]
        out[stop, stop] += weights[arc]
    # `row` starts as the distances from the last place, and then moves on one place at a time.
    inside = 0.0
    for place in range(size):
        inside += row[place] - out[place, place]
        row[place] = inside
    arc = 0
    for place in range(size):
        last, change, start = arc, -out[place, place], place + 1
        out[place, place] = 0.0
        while last < count and arcs[last] < start * size:
            change -= weights[last]
            last += 1
        while start < size:
            stop = arcs[arc] - place * size if arc < last else size
            for other in lanes(start, stop):
                row[other] += change
                out[place, other] = target[place, other] - row[other]
            if arc < last:
                change += 2 * weights[arc]
                arc += 1
            start = stop


@kernel
def sum_over_arcs(values: Floats, totals: Floats) -> None:
    """Replace the value for each pair by, for each arc, the sum over the pairs it separates."""
    size = len(values)
    for place in lanes(0, size):
        totals[place] = 0.0
    for place in range(size):
        for other in lanes(place + 1, size):
            totals[other] += values[place, other]
        before = 0.0
        for other in counted(place + 1, size):
            before, values[place, other] = before + values[place, other], before
        totals[place] += before
    for start in range(size - 2, -1, -1):
        total, this, following = totals[start], values[start], values[start + 1]
        for stop in lanes(start + 1, size):
            this[stop] = following[stop] + (total - 2 * this[stop])


@kernel
def invert(target: Floats, out: Floats) -> None:
    """Fill the upper triangle of `out` with the arc weights, of any sign, that induce `target`."""
    size = len(target)
    for start in range(size - 1):
        before, first, row = target[start - 1], target[start], out[start, 1:]
        before_next, first_next = before[1:], first[1:]
        for last in lanes(start, size - 1):
            row[last] = (before[last] + first_next[last] - before_next[last] - first[last]) * 0.5


@kernel
def peaks(values: Floats, threshold: float, found: Ints, room: Floats) -> int:
    """List the arcs whose value is above `threshold` and highest among their eight neighbours.

    Cells outside the upper triangle must be 0. Returns how many arcs there are.
    """
    size, count = len(values), 0
    column, highest = room[0], room[1]
    left, middle, right = column, column[1:], column[2:]
    column[size] = threshold
    for start in range(size - 1):
        above, row = start - 1, values[start, 1:]
        for stop in lanes(start, size):
            beside = np.maximum(values[above, stop], values[start + 1, stop])
            column[stop] = np.maximum(np.maximum(values[start, stop], threshold), beside)
        for last in lanes(start, size - 1):
            highest[last] = np.maximum(np.maximum(left[last], middle[last]), right[last])
        for last in counted(start, size - 1):
            if row[last] >= highest[last] and row[last] > values[start, last]:
                found[count] = start * size + int(last) + 1
                count += 1
    return count
