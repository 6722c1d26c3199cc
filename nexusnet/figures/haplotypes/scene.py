"""A haplotype network as a scene."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from nexusnet.errors import listing
from nexusnet.figures.fonts import PLAIN_FONT, TextLine
from nexusnet.figures.geometry import Segments, as_rows, bounds, unit
from nexusnet.figures.haplotypes import marks
from nexusnet.figures.haplotypes.census import NO_GROUP, Haplotypes
from nexusnet.figures.labels.callouts import Callout
from nexusnet.figures.labels.ink import marker_strokes
from nexusnet.figures.labels.placer import Placer
from nexusnet.figures.network.footer import add_footer
from nexusnet.figures.network.lettering import Lettering, hex_colour
from nexusnet.figures.network.paint import add_edges
from nexusnet.figures.network.projection import Projection
from nexusnet.figures.network.subject import Content
from nexusnet.figures.options import FigureOptions
from nexusnet.figures.scene import PlacedLine, Scene
from nexusnet.messages import collected_notes, note
from nexusnet.methods.networks import arrangement
from nexusnet.model import Characters, Label, Network, Style
from nexusnet.model.arrays import Floats
from nexusnet.pipeline.selection import included_characters

# The radius of a pie of one sample, in ems. A small network is enlarged, but only so far.
_UNIT, _LARGEST_UNIT, _LEAST_WIDTH = 0.55, 1.0, 40
_TICK = 1.15
_BASES = ("dna", "rna")
_MOST_ENLARGEMENT = 2
_RIM = np.exp(2j * np.pi * (np.arange(16)[:, None] + [0, 1]) / 16)


class HaplotypeScene(Scene):
    """The figure with the network at `zoom` times its natural size. The type keeps its size."""

    def __init__(self, content: Content, options: FigureOptions, zoom: float = 1) -> None:
        super().__init__()
        self.content, self._options = content, options
        network = content.network
        self._haplotypes = Haplotypes.of(network, content.grouping, content.document)
        self._lettering = Lettering(network, options)
        counts = np.zeros(len(network.coordinates))
        counts[list(self._haplotypes.members)] = self._haplotypes.totals
        radii, steps = arrangement.pie_radii(counts), _steps(content, self._haplotypes)
        network, side = _spaced(network, steps, radii, options.rotate)
        em = math.sqrt(self._lettering.font.size * PLAIN_FONT.size)
        scale = zoom * em * min(max(_LEAST_WIDTH / side, _UNIT), _LARGEST_UNIT)
        self.projection = Projection.turned(network, options.rotate, side * scale)
        self._radii, self._tick = radii * scale, min(_TICK * scale, em)

        add_edges(self, content, self.projection, em)
        groups = marks.distinctly_coloured(self._haplotypes.groups)
        plain = self._add_pies([group.colour for group in groups])
        inferred = np.flatnonzero(counts == 0)
        for vertex in inferred:
            marks.add_dot(self, self.projection.vertices[vertex], self._radii[vertex])
        ticks, on_edges = self._add_steps(steps)
        self._add_labels(plain, ticks, on_edges)

        characters = content.document.characters
        marks.add_scale(
            self,
            self._lettering.font,
            radius=self._radii.max() / math.sqrt(counts.max()),
            largest=counts.max(),
            dot=self._radii[inferred].max(initial=0),
            tick=self._tick * bool(len(ticks)),
            step="mutation" if characters and characters.datatype in _BASES else "difference",
        )
        add_footer(self, self._lettering.font, None, groups if groups != [NO_GROUP] else [], [])

    def fitted_to(self, room: complex) -> HaplotypeScene:
        """The scene with its network resized to fill `room`, so that the type can keep its size."""
        low, high = self.bounds()
        near, far = bounds(self.projection.vertices)
        spare, size = room - (high - low), far - near + self._radii.max() * (2 + 2j)
        change = min(spare.real / size.real, spare.imag / size.imag)
        with collected_notes():  # this scene has already given the same notes
            return HaplotypeScene(self.content, self._options, min(max(1 + change, 0.7), 2))

    def _add_pies(self, colours: list[str]) -> dict[int, str]:
        """Add the pies, and return the colour of each that has just one."""
        found, plain = self._haplotypes, {}
        network, populations = found.network, found.populations
        for row, (vertex, taxa) in enumerate(found.members.items()):
            point, radius = complex(self.projection.vertices[vertex]), self._radii[vertex]
            stored = hex_colour(network.vertex_styles.get(vertex, Style()).background)
            fills = [stored] if stored and found.groups == (NO_GROUP,) else colours
            marks.add_pie(self, point, radius, fills, found.counts[row])
            if np.count_nonzero(found.counts[row]) == 1:
                plain[vertex] = fills[found.counts[row].argmax()]
            lines = [
                f"{found.names[row]}: {found.totals[row]:g} in all",
                *(
                    f"{name}: {column[row]:g}"
                    for name, column in populations.items()
                    if column[row]
                ),
                ", ".join(network.taxa[taxon] for taxon in taxa),
            ]
            self.notes.append((point, radius, lines))
        return plain

    def _add_steps(self, steps: Floats) -> tuple[Segments, list[Callout]]:
        """Add ticks where they are few enough to count and have room. Other edges get a number."""
        network, font = self.content.network, self._lettering.font
        spans = self.projection.last_segments(list(range(len(steps))))
        ways = unit(np.diff(spans))
        spans = spans + ways * self._radii[network.edges] * [1, -1]
        # Edges run close together near a hub, so their marks stand further out.
        crowds = np.bincount(network.edges.ravel())[network.edges].clip(4) / self._radii[
            network.edges
        ].clip(self._tick)
        cuts = 0.55 * (1 - crowds[:, ::-1] / crowds).clip(0)
        spans = spans + cuts * (spans[:, ::-1] - spans)
        room = np.abs(np.diff(spans)).ravel() / (0.25 * self._tick) - 1
        ticked = (steps <= np.minimum(arrangement.MOST_TICKS, room)) & (not (steps % 1).any())
        ticks = marks.add_ticks(self, spans[ticked], steps[ticked].astype(np.int64), self._tick)
        callouts = []
        for edge, (middle, across) in enumerate(
            zip(spans.mean(axis=1), 1j * ways[:, 0], strict=True)
        ):
            if not ticked[edge]:
                number = f"{steps[edge]:.3g}" if steps[edge] % 1 else f"{steps[edge]:.0f}"
                text = TextLine(
                    number, font._replace(size=0.85 * font.size, italic=True), "#4d4d4d", "#ffffff"
                )
                self.texts.append(PlacedLine(text, middle, "center"))
                ticks = np.vstack([ticks, marker_strokes(np.array([middle]), 0.7 * text.width)])
            label = network.edge_labels.get(edge)
            if label and label.text.strip() not in ("", f"{network.edge_weights[edge]:.4g}"):
                words, sides = [self._lettering.stored(label)], np.array([across, -across])
                callouts.append(Callout(words, np.repeat(middle, 2), sides, self._tick, tied=True))
        return ticks, callouts

    def _add_labels(self, plain: dict[int, str], ticks: Segments, on_edges: list[Callout]) -> None:
        """A name stands inside its pie if it fits and hides no slice, and else beside it."""
        points, radii, names = self.projection.vertices, self._radii, self._names()
        rims = (points[:, None, None] + radii[:, None, None] * _RIM).reshape(-1, 2)
        ink = [self.projection.segments, ticks, rims, marker_strokes(points, radii)]
        placer, callouts = Placer(np.concatenate(ink)), []
        ways = self.projection.outwards(self.content.network, list(names))
        for (vertex, lines), way in zip(names.items(), ways, strict=True):
            fits = (
                len(lines) == 1 and math.hypot(lines[0].width, lines[0].height) < 2 * radii[vertex]
            )
            if fits and vertex in plain:
                text = lines[0]._replace(colour=marks.ink_on(plain[vertex]))
                self.texts.append(PlacedLine(text, complex(points[vertex]), "center"))
            else:
                callouts.append(Callout(lines, points[vertex], way, radii[vertex] + 1.5))
        placer.place_level([*callouts, *on_edges])
        placer.add_to(self)

    def _names(self) -> dict[int, list[TextLine]]:
        """The short names. A label that was edited stays, and so do all if a direction is given."""
        if self._options.labels == "none":
            return {}
        names, found = self._lettering.names(self.content.grouping), self._haplotypes
        if self._options.labels != "auto":
            return names
        renamed = False
        for short, (vertex, taxa) in zip(found.names, found.members.items(), strict=True):
            own = [found.network.taxa[taxon] for taxon in taxa]
            if [line.text for line in names[vertex]] == own:
                look = self._lettering.stored(found.network.vertex_labels.get(vertex, Label("")))
                names[vertex] = [look._replace(text=short, id=names[vertex][0].id)]
                renamed |= own != [short]
        if renamed:
            note(
                f"the pies are named {listing(found.names, 2)}; --haplotypes FILE.csv lists their "
                "members, and --labels horizontal writes those in the figure"
            )
        return names


def _steps(content: Content, haplotypes: Haplotypes) -> Floats:
    """What to show on each edge: its weight, or the differences behind a weight that is a share."""
    network, document = content.network, content.document
    weights, members = network.edge_weights, haplotypes.members
    all_sampled = len(members) == len(network.coordinates)
    if not (
        (weights % 1).any() and all_sampled and document.has(Characters) and document.distances
    ):
        return weights
    characters = included_characters(document)
    if characters.values is not None:  # measurements differ by amounts, not by counts
        return weights
    steps = []
    for first, second in network.edges.tolist():
        between = document.distances.matrix[np.ix_(members[first], members[second])]
        i, j = np.unravel_index(between.argmin(), between.shape)
        a, b = characters.states[[members[first][i], members[second][j]]]
        steps.append(np.count_nonzero((a != b) & (a >= 0) & (b >= 0)))
    return np.array(steps, np.float64)


def _spaced(
    network: Network, steps: Floats, radii: Floats, degrees: float
) -> tuple[Network, float]:
    """The network, and the length of its longer side at which its pies have room.

    The stored places stay, unless they were made for pies of other sizes or would need too much
    enlargement.
    """
    placed = network.taxon_vertices[network.taxon_vertices >= 0]
    if np.array_equal(radii, arrangement.pie_radii(np.bincount(placed, minlength=len(radii)))):
        small = Projection.turned(network, degrees, 1)
        wanted = arrangement.edge_lengths(network.edges, steps, radii)
        usual = np.median(wanted / np.abs(small.spans).clip(1e-9)) if len(wanted) else 1
        if (least := arrangement.scale_to_part(small.vertices, radii)) < _MOST_ENLARGEMENT * usual:
            return network, float(max(least, usual))
    points = arrangement.arrange(network.edges, steps, radii)
    network = replace(network, coordinates=as_rows(points), bends={})
    shrunk = Projection.turned(network, degrees, 1).vertices
    return network, float(points.std() / shrunk.std()) if len(points) > 1 else 1
