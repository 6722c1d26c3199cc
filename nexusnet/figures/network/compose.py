"""A network as a scene: its edges, markers, names, support values and key."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from nexusnet.figures.fonts import PLAIN_FONT, TextLine
from nexusnet.figures.geometry import bounds, unit
from nexusnet.figures.labels.callouts import Callout
from nexusnet.figures.labels.ink import marker_strokes
from nexusnet.figures.labels.placer import Placer
from nexusnet.figures.network.footer import add_footer
from nexusnet.figures.network.lettering import Lettering
from nexusnet.figures.network.paint import add_edges, add_markers
from nexusnet.figures.network.projection import Projection
from nexusnet.figures.network.subject import Content
from nexusnet.figures.options import FigureOptions
from nexusnet.figures.scene import Scene
from nexusnet.messages import collected_notes
from nexusnet.model import Label
from nexusnet.model.arrays import Floats

_MOST_LEVEL_LABELS = 45
_CAPTION_OFFSET = 100  # words that were dragged this many pixels from their edge are a caption


class NetworkScene(Scene):
    """The figure with the network at `zoom` times its natural size. The type keeps its size."""

    def __init__(self, content: Content, options: FigureOptions, zoom: float = 1) -> None:
        super().__init__()
        self.content, self._options = content, options
        network = content.network
        self._lettering = lettering = Lettering(network, options)
        self._names = {} if options.labels == "none" else lettering.names(content.grouping)
        crowded = options.labels == "auto" and len(self._names) > _MOST_LEVEL_LABELS
        self._radial = not content.rooted and (crowded or options.labels == "radial")
        # The network grows with the type, but more slowly, so that larger type does look larger.
        em = math.sqrt(lettering.font.size * PLAIN_FONT.size)
        self.projection = self._projection(zoom * em)
        add_edges(self, content, self.projection, em)
        self._add_labels(add_markers(self, content, self.projection, em))
        captions = map(lettering.stored, filter(_is_caption, network.edge_labels.values()))
        scale = self.projection.points_per_unit(network)
        add_footer(self, lettering.font, scale, content.grouping.groups, list(captions))

    def fitted_to(self, room: complex) -> NetworkScene:
        """The scene with its network resized to fill `room`, so that the type can keep its size.

        The network shrinks only so far, or the labels would find no place.
        """
        low, high = self.bounds()
        near, far = bounds(self.projection.vertices)
        spare, size = room - (high - low), far - near
        change = spare.real / max(size.real, 1)
        if not self.content.rooted:
            change = min(change, spare.imag / max(size.imag, 1))
        zoom = min(max(1 + change, 0.85 if self._radial else 0.6), 10)
        with collected_notes():  # this scene has already given the same notes
            return NetworkScene(self.content, self._options, zoom)

    def _projection(self, em: float) -> Projection:
        network, names = self.content.network, self._names
        if self.content.rooted:
            tallest = max((lines[0].height for lines in names.values()), default=4)
            return Projection.in_rows(network, (38 + len(names) / 12) * em, 1.12 * tallest)
        count = sum(map(len, names.values())) if self._radial else len(names)
        # Radial names need room along the rim, and horizontal names need area.
        crowd = count / 3 if self._radial else 7 * math.sqrt(count)
        ems = max(42 + count / 8, crowd) + len(self.content.support) / 4
        return Projection.turned(network, self._options.rotate, ems * em)

    def _add_labels(self, radii: Floats) -> None:
        vertices = self.projection.vertices
        marked = np.union1d(np.flatnonzero(radii), [0, *self._names])
        strokes = marker_strokes(vertices[marked], radii[marked])
        placer = Placer(np.concatenate([self.projection.segments, strokes]))
        gaps = radii + 0.2 * self._lettering.font.size + 1
        if self.content.rooted:
            self._name_rows(placer, gaps)
        elif self._names:
            self._name_tips(placer, gaps)
        placer.place_level([*self._support_callouts(), *self._edge_callouts()])
        placer.add_to(self)

    def _name_tips(self, placer: Placer, gaps: Floats) -> None:
        ways = self.projection.outwards(self.content.network, list(self._names))
        place = placer.place_radial if self._radial else placer.place_level
        place(
            [
                Callout(block, self.projection.vertices[vertex], way, gaps[vertex])
                for (vertex, lines), way in zip(self._names.items(), ways, strict=True)
                for block in ([[line] for line in lines] if self._radial else [lines])
            ]
        )

    def _name_rows(self, placer: Placer, gaps: Floats) -> None:
        """Name each taxon in its own row, and then each clade wherever there is room."""
        tips = set(self.content.network.taxon_vertices.tolist())
        callouts = {
            vertex: Callout(lines, self.projection.vertices[vertex], 1, gaps[vertex], columns=False)
            for vertex, lines in self._names.items()
        }
        placer.place_beside([callouts[vertex] for vertex in callouts if vertex in tips])
        placer.place_level([callouts[vertex] for vertex in callouts if vertex not in tips])

    def _support_callouts(self) -> Iterator[Callout]:
        splits, support = self.content.network.edge_splits, self.content.support
        font = self._lettering.font
        font = font._replace(size=self._options.support_size or 0.8 * font.size)
        bands = defaultdict(list)
        for edge in np.flatnonzero(np.isin(splits, list(support))).tolist():
            bands[int(splits[edge])].append(edge)
        for split, edges in bands.items():
            text = TextLine(str(support[split]), font, "#000000", id=f"support-{split + 1}")
            yield self._beside(edges, text)

    def _edge_callouts(self) -> Iterator[Callout]:
        """Stored edge labels. If support is shown, bare numbers are left out as they look alike."""
        for edge, label in self.content.network.edge_labels.items():
            words = label.text.strip(" 0123456789.%" if self.content.support else " ")
            if words and not _is_caption(label):
                yield self._beside([edge], self._lettering.stored(label))

    def _beside(self, edges: list[int], text: TextLine) -> Callout:
        """A label that may stand at either end of a band of parallel edges."""
        segments = self.projection.last_segments(edges)
        middles, across = segments.mean(axis=1), 1j * unit(np.diff(segments[0]))[0]
        offsets = (middles / across).real
        ends = middles[[offsets.argmax(), offsets.argmin()]]
        if self.content.rooted:  # above or below the branch, or inside the fork that it leads to
            return Callout([text], np.append(ends, segments[0, 1]), np.array([1j, -1j, 1]), 1.5)
        return Callout([text], ends, np.array([across, -across]), 3, tied=True)


def _is_caption(label: Label) -> bool:
    dragged = math.hypot(label.x or 0, label.y or 0) > _CAPTION_OFFSET
    return dragged and any(map(str.isalpha, label.text))
