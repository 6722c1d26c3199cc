"""The words on one view of a network: names, support values and the labels of edges."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from nexusnet.figures.fonts import TextLine
from nexusnet.figures.geometry import Segments, unit
from nexusnet.figures.labels.callouts import Callout
from nexusnet.figures.labels.ink import marker_strokes
from nexusnet.figures.labels.placer import Placer
from nexusnet.figures.legend import plain_number
from nexusnet.figures.network.lettering import Lettering
from nexusnet.figures.network.projection import Projection
from nexusnet.figures.network.subject import Content
from nexusnet.figures.scene import Scene
from nexusnet.model import Label
from nexusnet.model.arrays import Floats

Names = Mapping[int, list[TextLine]]
"""The lines of text at each vertex."""

_CAPTION_OFFSET = 100  # words that were dragged this many pixels from their edge are a caption


class Annotation:
    """Labels that keep off the edges, off markers of these `radii`, and off the other `lines`."""

    def __init__(
        self,
        content: Content,
        lettering: Lettering,
        projection: Projection,
        radii: Floats,
        lines: Segments,
    ) -> None:
        self._content, self._lettering, self._projection = content, lettering, projection
        marked = np.flatnonzero(radii) if radii.any() else np.flatnonzero(projection.visible)[:1]
        strokes = marker_strokes(projection.vertices[marked], radii[marked])
        self._placer = Placer(np.concatenate([projection.segments, strokes, lines]))
        self._gaps = radii + 0.2 * lettering.font.size + 1

    def add_to(self, scene: Scene, names: Names, edges: Iterable[int], *, radial: bool) -> None:
        """Add the `names`, and whatever there is to say about these `edges`."""
        if self._content.in_rows:
            self._name_rows(names)
        elif names:
            self._name_tips(names, radial)
        self._placer.place_horizontal(list(self._edge_callouts(set(edges))))
        self._placer.add_to(scene)

    def _name_tips(self, names: Names, radial: bool) -> None:
        ways = self._projection.outwards(self._content.network, list(names))
        place = self._placer.place_radial if radial else self._placer.place_horizontal
        place(
            [
                Callout(block, self._projection.vertices[vertex], way, self._gaps[vertex])
                for (vertex, lines), way in zip(names.items(), ways, strict=True)
                for block in ([[line] for line in lines] if radial else [lines])
            ]
        )

    def _name_rows(self, names: Names) -> None:
        """Name each taxon in its own row, and then each clade wherever there is room."""
        tips, points = set(self._content.network.taxon_vertices.tolist()), self._projection.vertices
        callouts = {
            vertex: Callout(lines, points[vertex], 1, self._gaps[vertex], columns=False)
            for vertex, lines in names.items()
        }
        self._placer.place_beside([callouts[vertex] for vertex in callouts if vertex in tips])
        self._placer.place_horizontal(
            [callouts[vertex] for vertex in callouts if vertex not in tips]
        )

    def _edge_callouts(self, edges: set[int]) -> Iterator[Callout]:
        content, lettering = self._content, self._lettering
        supported = np.flatnonzero(np.isin(content.network.edge_splits, list(content.support)))
        for split, band in self._bands(edges.intersection(supported.tolist())).items():
            yield self._beside(band, lettering.support(split))
        for band, length in content.shortening.breaks:
            if length and edges.issuperset(band):
                text = lettering.remark(f"length {plain_number(length, 3)}")
                yield self._beside(band, text, 0.8 * lettering.font.size)
        for edge, label in content.network.edge_labels.items():
            # A bare number would pass for a support value.
            words = label.text.strip(" 0123456789.%" if content.support else " ")
            if words and edge in edges and not is_caption(label):
                yield self._beside([edge], lettering.stored(label))

    def _bands(self, edges: set[int]) -> dict[int, list[int]]:
        bands = defaultdict(list)
        for edge in sorted(edges):
            bands[int(self._content.network.edge_splits[edge])].append(edge)
        return bands

    def _beside(self, edges: list[int], text: TextLine, gap: float = 0) -> Callout:
        """A label that may stand at either end of a band of parallel edges."""
        segments = self._projection.last_segments(edges)
        middles, across = segments.mean(axis=1), 1j * unit(np.diff(segments[0]))[0]
        offsets = (middles / across).real
        ends = middles[[offsets.argmax(), offsets.argmin()]]
        if gap:
            return Callout([text], ends, np.array([across, -across]), gap, tied=True)
        if self._content.in_rows:  # above or below the branch, or inside the fork that it leads to
            return Callout([text], np.append(ends, segments[0, 1]), np.array([1j, -1j, 1]), 1.5)
        return Callout([text], ends, np.array([across, -across]), 4, tied=True)


def is_caption(label: Label) -> bool:
    dragged = math.hypot(label.x or 0, label.y or 0) > _CAPTION_OFFSET
    return dragged and any(map(str.isalpha, label.text))
