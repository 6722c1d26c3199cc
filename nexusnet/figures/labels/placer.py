"""The search for the place of each label."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from nexusnet.figures.geometry import (
    Boxes,
    Points,
    Segments,
    bounds,
    boxes,
    corners,
    overlap,
    segment_boxes,
)
from nexusnet.figures.labels.callouts import (
    COST_OF_LEADER,
    Callout,
    Candidates,
    horizontal_candidates,
    radial_candidates,
)
from nexusnet.figures.labels.ink import InkMap
from nexusnet.figures.labels.ring import ring_slots
from nexusnet.figures.scene import Layer, Pen, Scene
from nexusnet.messages import progress
from nexusnet.model.arrays import Bools, Floats

# Costs are measured in line heights of leader. Each of these obstacles has two: the cost of
# covering it with a label, and the cost of crossing it with a leader.
_FORBIDDEN = 1e9
_LABEL = (_FORBIDDEN, 30.0)
_LEADER = (30.0, 4.0)
_RESERVED = (1.2, 0.6)  # the place that a label wants, until its turn comes
_NOTHING = (0.0, 0.0)

# The costs of covering a line of the drawing, and of leaving the frame of a chart.
_ON_INK = 25.0
_ON_DATA = 90.0  # in a chart the ink is data points, which a label would hide
_TIED_ON_INK = 7.0  # a support value had better cover a line than stray far from its edge
_LEADER_ON_INK = 0.7
_OUTSIDE_FRAME = 20.0
_OVER_AXIS = 60.0

_FURTHEST = 12  # once a label has some place, a better one is sought only this many lines out
_MOST_PULLED_IN = 300  # with more radial labels, only those of lone anchors leave the ring
_LEADER_GREY = "#7a7a7a"
_FRAME = Pen(Layer.LEADERS, "#b0b0b0", 0.4)
_ALONG_LEADER = np.linspace(-0.8, 1, 8)  # where a leader is probed for ink; -1 is its anchor
_ALL_TURNS = np.linspace(-np.pi, np.pi, 24, endpoint=False)


class Placer:
    """A drawing and the labels placed on it so far. All lengths are in points.

    Each label in turn takes the cheapest of some places round its anchor. It may never overlap
    another label. Covering a line, crossing a leader and standing far away each add to the cost,
    and so does leaving `frame`, which is the lower left and upper right corner of a chart.
    """

    def __init__(self, segments: Segments, frame: tuple[complex, complex] | None = None) -> None:
        self._ink = InkMap(segments)
        self._frame, self._on_ink = frame, _ON_DATA if frame else _ON_INK
        self._callouts: list[Callout] = []
        self._leaders: list[tuple[complex, complex]] = []
        # Each label is two obstacles to the others: its text and its leader.
        self._boxes = np.empty((0, 2, 3), np.complex128)
        self._penalties = np.empty((0, 2, 2))

    def place_horizontal(self, callouts: Sequence[Callout]) -> None:
        """Add horizontal labels. Each avoids the places that later ones want, if it can."""
        indices = self.place_beside(callouts)
        self._penalties[indices, 0] = _RESERVED
        lists_first = sorted(indices, key=lambda index: -len(self._callouts[index].lines))
        for index in _with_progress(lists_first):
            self._settle_horizontal(index)
        # Now that no place is reserved, a label that had to stand away may find a nearer one.
        for index in _with_progress([index for index in indices if self._has_leader(index)]):
            self._settle_horizontal(index)

    def place_beside(self, callouts: Sequence[Callout]) -> range:
        """Add horizontal labels right beside their anchors, for a drawing that left them room."""
        indices = self._add(callouts)
        for index, callout in zip(indices, callouts, strict=True):
            self._take(index, horizontal_candidates(callout, np.zeros(1), np.zeros(1)), 0)
        return indices

    def place_radial(self, callouts: Sequence[Callout]) -> None:
        """Add labels that point outwards. No other label may have been placed yet.

        They start on a ring round the drawing, and then each moves as far in as it can. Of very
        many labels, only those of lone anchors move, since names amid a crowd of edges are lost.
        """
        indices = self._add(callouts)
        anchors = np.array([callout.anchors[0] for callout in callouts])
        directions = np.array([callout.directions[0] for callout in callouts])
        pitch = 1.01 * max(callout.size.imag for callout in callouts)
        ends, axes = ring_slots(self._ink.rim(), anchors, directions, pitch)
        sizes = np.array([callout.size for callout in callouts])
        rows = boxes(ends + axes * sizes.real / 2, axes, sizes)
        ring = Candidates(rows, anchors, ends, costs=np.zeros(len(rows)))
        for index in indices:
            self._take(index, ring, index)
        waiting = np.argsort(np.abs(ends - anchors), kind="stable").tolist()
        if is_crowded := len(waiting) > _MOST_PULLED_IN:
            lone = _lone(anchors, 3 * pitch)
            waiting = [index for index in waiting if lone[index]]
        for _ in range(1 if is_crowded else 2):  # labels that moved make room for the rest
            waiting = [index for index in _with_progress(waiting) if not self._pull_in(index)]

    def add_to(self, scene: Scene) -> None:
        """Add the labels to `scene`, with their leaders, and a frame round each list of names."""
        sparseness = max(1, len(self._callouts) / 400)  # a large page is seen from further away
        leaders = defaultdict(list)
        for index, callout in enumerate(self._callouts):
            box, leader = self._boxes[index, 0], self._leaders[index]
            covers = callout.tied and self._ink.under(_glyph_boxes(callout, box[None]))[0] > 0
            for line in callout.set_in(box, leader[0]):
                background = line.text.background or ("#ffffffd9" if covers else None)
                text = line.text._replace(background=background)
                scene.texts.append(line._replace(text=text, anchor=leader[0]))
            if callout.tied:  # this leader is short, so it must be darker to be seen
                leaders[leader_pen(1.25 * callout.pitch)._replace(stroke="#333333")].append(leader)
            elif self._has_leader(index):
                leaders[leader_pen(callout.pitch, sparseness)].append(leader)
            if len(callout.lines) > 1:
                frame = corners(box - [0, 0, callout.pitch * (0.1 + 0.1j)])
                scene.add_lines(np.column_stack([frame, np.roll(frame, 1)]), _FRAME)
        for pen, lines in leaders.items():
            scene.add_lines(np.array(lines), pen)

    def _has_leader(self, index: int) -> bool:
        return bool(self._penalties[index, 1, 0])

    def _add(self, callouts: Sequence[Callout]) -> range:
        self._callouts += callouts
        self._leaders += [(0, 0)] * len(callouts)
        self._boxes = np.concatenate([self._boxes, np.zeros((len(callouts), 2, 3))])
        self._penalties = np.concatenate([self._penalties, np.zeros((len(callouts), 2, 2))])
        return range(len(self._callouts) - len(callouts), len(self._callouts))

    def _take(self, index: int, candidates: Candidates, choice: int) -> None:
        anchor, end = complex(candidates.anchors[choice]), complex(candidates.ends[choice])
        length, gap = abs(end - anchor), self._callouts[index].gap
        axis = (end - anchor) / length
        self._leaders[index] = anchor, end
        self._boxes[index] = candidates.boxes[choice], ((anchor + end) / 2, axis, length / 2 - 0.2)
        self._penalties[index] = _LABEL, _LEADER if length > gap + 1 else _NOTHING

    def _settle_horizontal(self, index: int) -> None:
        """Search ever wider rings, until nothing further out could be cheaper."""
        callout = self._callouts[index]
        best = self._improve(
            index, horizontal_candidates(callout, _ALL_TURNS, np.zeros(1)), _FORBIDDEN
        )
        lines = np.array([0.7, 1.1, 1.6, 2.2, 3])
        while best == _FORBIDDEN or lines[0] + COST_OF_LEADER < min(best, _FURTHEST):
            best = self._improve(index, horizontal_candidates(callout, _ALL_TURNS, lines), best)
            lines = lines[-1] * np.array([1.3, 1.7, 2.2, 2.8])

    def _pull_in(self, index: int) -> bool:
        """Move a radial label towards its anchor, and say whether a free place was found."""
        callout, (anchor, end) = self._callouts[index], self._leaders[index]
        slack = max(0, (abs(end - anchor) - callout.gap) / callout.pitch)
        cost = slack + 2 * COST_OF_LEADER
        return (
            self._improve(index, radial_candidates(callout, end, slack), cost, strict=True) < cost
        )

    def _improve(
        self, index: int, candidates: Candidates, best: float, *, strict: bool = False
    ) -> float:
        """Take the cheapest candidate, if it costs less than `best`, and return the lower cost.

        With `strict`, the label may touch no line, leader or label. In a crowd most candidates
        lie on another label, so those are dropped before the costs are worked out.
        """
        callout = self._callouts[index]
        spans = candidates.ends - candidates.anchors
        starts = candidates.anchors + spans * (0.95 * callout.gap / np.abs(spans))
        own = np.array([candidates.boxes, segment_boxes(starts, candidates.ends)])
        others, penalties = self._near(index, own)
        labels = others[penalties[:, 0] == _FORBIDDEN]
        blocked = overlap(candidates.boxes[:, None], labels).any(axis=1)
        if not len(free := np.flatnonzero(~blocked & (candidates.costs < best))):
            return best
        own = own[:, free]
        on_ink = np.inf if strict else _TIED_ON_INK if callout.tied else self._on_ink
        collisions = (overlap(own[:, :, None], others) * penalties.T[:, None]).sum(axis=(0, 2))
        costs = candidates.costs[free] + self._ink_costs(callout, own, on_ink)
        costs += np.where(strict & (collisions > 0), np.inf, collisions)
        if costs.min() < best:
            self._take(index, candidates, int(free[costs.argmin()]))
        return min(best, costs.min())

    def _ink_costs(self, callout: Callout, own: Boxes, on_ink: float) -> Floats:
        """What labels and their leaders cost for covering the drawing or leaving the frame."""
        labels, leaders = own
        inked = self._ink.under(_glyph_boxes(callout, labels))
        costs = np.where(inked > 0, on_ink * (1 + inked), 0)
        halves = leaders[:, 1] * leaders[:, 2]
        crossed = self._ink.at(leaders[:, :1] + halves[:, None] * _ALONG_LEADER).mean(axis=1)
        costs += _LEADER_ON_INK * crossed * 2 * leaders[:, 2].real / callout.pitch
        if self._frame:
            low, high = (corners(labels) - corner for corner in self._frame)
            costs += _OUTSIDE_FRAME * ((high.real > 0) | (high.imag > 0)).any(axis=1)
            costs += _OVER_AXIS * ((low.real < 0) | (low.imag < 0)).any(axis=1)
        return costs

    def _near(self, index: int, own: Boxes) -> tuple[Boxes, Floats]:
        """The other labels and leaders that may touch any of the boxes `own`, with their costs."""
        axis = own[0, 0, 1]
        low, high = bounds(corners(own) / axis)
        near = overlap(boxes((low + high) / 2 * axis, axis, high - low), self._boxes)
        near[index] = False
        return self._boxes[near], self._penalties[near]


def leader_pen(line_height: float, sparseness: float = 1) -> Pen:
    """Leaders are dotted and grey. No edge is, so they cannot be taken for data."""
    dots = round(sparseness * line_height / 5.5, 2)
    return Pen(Layer.LEADERS, _LEADER_GREY, round(line_height / 18, 2), dots=dots)


def _lone(points: Points, reach: float) -> Bools:
    """Which points have no other in their own cell of a grid, nor in the eight cells round it."""
    cells = np.floor(points.real / reach) + 1j * np.floor(points.imag / reach)
    counts = Counter(cells.tolist())
    around = [complex(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]
    return np.array([sum(counts[cell + step] for step in around) == 1 for cell in cells.tolist()])


def _with_progress(indices: Sequence[int]) -> Iterator[int]:
    with progress("labels", len(indices)) as advance:
        for index in indices:
            yield index
            advance(1)


def _glyph_boxes(callout: Callout, rows: Boxes) -> Boxes:
    """The boxes without the blank round the letters, since the ink map adds its own margin."""
    return np.asarray(rows - [0, 0, 0.5 + 0.15j * callout.pitch])
