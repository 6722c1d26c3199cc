"""A network as a scene: its edges, markers and labels, an inset, and the key."""

from __future__ import annotations

import math

import numpy as np

from nexusnet.figures.fonts import PLAIN_FONT, Font, TextLine
from nexusnet.figures.geometry import bounds, bulk_width, girth
from nexusnet.figures.legend import plain_number
from nexusnet.figures.network.annotation import Annotation, Names, is_caption
from nexusnet.figures.network.footer import footer
from nexusnet.figures.network.inset import Lens, lens_on, place_for
from nexusnet.figures.network.lettering import Lettering
from nexusnet.figures.network.paint import add_edges, add_markers
from nexusnet.figures.network.projection import Projection
from nexusnet.figures.network.shortening import add_break
from nexusnet.figures.network.subject import Content
from nexusnet.figures.options import FigureOptions
from nexusnet.figures.scene import PlacedLine, Scene
from nexusnet.messages import collected_notes
from nexusnet.model.arrays import Bools

_MOST_HORIZONTAL_LABELS = 45  # with more, labels are radial by default
_WIDEST_PLAIN_PAGE = 110  # ems; on a wider page the key grows, so that it can still be found


class NetworkScene(Scene):
    """The figure with the network at `zoom` times its natural size. The type keeps its size."""

    def __init__(self, content: Content, options: FigureOptions, zoom: float = 1) -> None:
        super().__init__()
        self.content, self._options = content, options
        self.lettering = lettering = Lettering(content, options)
        names = {} if options.labels == "none" else lettering.names()
        self.radial = self._are_radial(names)
        # The network grows with the type, but more slowly, so that larger type does look larger.
        self._em = math.sqrt(lettering.font.size * PLAIN_FONT.size)
        self.projection = self._projection(names, zoom * self._em)
        self._elastic = bounds(self.projection.vertices)
        """The corners of the part of the page that grows with `zoom`."""
        if content.inset is not None:
            self._draw_with_inset(names, lens_on(content.network, self.projection, content.inset))
        else:
            self._draw(self, self.projection, names, np.ones(len(content.network.edges), np.bool_))
        font, width = lettering.font, self.width
        font = font._replace(size=round(max(font.size, width / _WIDEST_PLAIN_PAGE), 2))
        scale = self.projection.points_per_unit(content.network)
        groups, captions = content.grouping.groups, self._captions(font)
        self.add_below(footer(font, width, scale, groups, captions), 1.4 * font.size)

    def key(self, width: float) -> Scene:
        """The key and captions alone, without the scale bar."""
        font = self.lettering.font
        return footer(font, width, None, self.content.grouping.groups, self._captions(font))

    def fitted_to(self, room: complex) -> NetworkScene:
        """The scene with its network resized to fill `room`, so that the type can keep its size.

        The network shrinks only so far, or the labels would find no place.
        """
        (low, high), (near, far) = self.bounds(), self._elastic
        spare, size = room - (high - low), far - near
        change = spare.real / max(size.real, 1)
        if not self.content.in_rows:
            change = min(change, spare.imag / max(size.imag, 1))
        zoom = min(max(1 + change, 0.85 if self.radial else 0.6), 10)
        with collected_notes():  # this scene has already given the same notes
            return NetworkScene(self.content, self._options, zoom)

    def _are_radial(self, names: Names) -> bool:
        crowded = self._options.labels == "auto" and len(names) > _MOST_HORIZONTAL_LABELS
        return not self.content.in_rows and (crowded or self._options.labels == "radial")

    def _projection(self, names: Names, em: float) -> Projection:
        """The network at a size that leaves room for its names. The numbers are in ems."""
        network, degrees = self.content.network, self._options.rotate
        if self.content.in_rows:
            tallest = max((lines[0].height for lines in names.values()), default=4)
            return Projection.in_rows(network, (38 + len(names) / 12) * em, 1.12 * tallest)
        count = sum(map(len, names.values()))
        # Radial names need room along the rim, and horizontal names need area.
        ems = max(
            42 + (count if self.radial else len(names)) / 8,
            count / 3 if self.radial else 5 * math.sqrt(count + len(names)),
        )
        if self.radial and len(names) > _MOST_HORIZONTAL_LABELS:
            # Enlarge a slender network, whose rim is short, and one whose names crowd in one part.
            points = Projection.turned(network, degrees, 1).vertices
            ems = max(ems, 1.25 * len(names) / max(girth(points), 2))
            bulk = bulk_width(points[list(names)]) or 1
            ems = min(max(ems, (15 + len(names) / 3.5) / bulk), 1.4 * ems)
        ems += len(self.content.support) / 4
        return Projection.turned(network, degrees, ems * em)

    def _draw(
        self, scene: Scene, view: Projection, names: Names, edges: Bools, lens: Lens | None = None
    ) -> None:
        """Draw `view` with the rim of `lens`, and with these `names` and the words on `edges`."""
        add_edges(scene, self.content, view, self._em)
        radii = add_markers(scene, self.content, view, self._em)
        drawn = set(view.segment_edges.tolist())
        for band, length in self.content.shortening.breaks:
            if drawn.issuperset(band):
                add_break(scene, view.last_segments(band), (1.1 if length else 0.55) * self._em)
        if lens:
            lens.add_rim(scene)
        lines = lens.rim if lens else view.segments[:0]
        Annotation(self.content, self.lettering, view, radii, lines).add_to(
            scene, names, np.flatnonzero(edges).tolist(), radial=self._are_radial(names)
        )

    def _draw_with_inset(self, names: Names, lens: Lens) -> None:
        """Words that belong inside the lens are written in the inset alone."""
        network, points = self.content.network, self.projection.vertices
        inside, seen = lens.holds(points), lens.holds(points[network.edges].mean(axis=1))
        splits_seen = np.isin(network.edge_splits, network.edge_splits[seen].clip(0)) | seen
        outer = {vertex: lines for vertex, lines in names.items() if not inside[vertex]}
        inner = {vertex: lines for vertex, lines in names.items() if inside[vertex]}
        self._draw(self, self.projection, outer, ~splits_seen, lens)
        view, inset = self.projection.magnified(*lens), Scene()
        self._draw(inset, view, inner, seen, lens.enlarged)
        font = self.lettering.font
        title = TextLine(
            f"The circle, enlarged {plain_number(lens.magnification)} times", font, id="inset"
        )
        bottom = inset.bounds(margin=0)[0].imag
        inset.texts.append(PlacedLine(title, 1j * (bottom - 1.2 * font.size), "center"))
        self.add_scene(inset, shift := place_for(inset, self, font.size))
        self._elastic = bounds(np.append(points, lens.enlarged.rim + shift))

    def _captions(self, font: Font) -> list[TextLine]:
        labels = filter(is_caption, self.content.network.edge_labels.values())
        said = [*self.content.shortening.captions, self.lettering.caption]
        own = [TextLine(words, font._replace(size=0.9 * font.size)) for words in said if words]
        return [*own, *map(self.lettering.stored, labels)]
