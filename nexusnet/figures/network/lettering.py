"""The words at vertices and edges, in their stored fonts and colours."""

from __future__ import annotations

import re
from statistics import median

from nexusnet.errors import listing
from nexusnet.figures.fonts import NEAR_BLACK, PLAIN_FONT, Font, TextLine, installed_family
from nexusnet.figures.groups import Grouping
from nexusnet.figures.options import FigureOptions
from nexusnet.messages import note
from nexusnet.model import Label, Network
from nexusnet.model.network import Colour, taxa_by_vertex

_COMMA = re.compile(", ?")


def hex_colour(colour: Colour | None) -> str | None:
    return "#" + bytes(min(max(part, 0), 255) for part in colour).hex() if colour else None


class Lettering:
    """Turns stored labels into text, at the size and in the family that were asked for."""

    def __init__(self, network: Network, options: FigureOptions) -> None:
        self._network = network
        self._family = options.font and installed_family(options.font)
        sizes = [Font.stored(label.font).size for label in network.vertex_labels.values()]
        usual = median(sizes or [PLAIN_FONT.size])
        self.font = Font(options.font_size or usual, self._family or PLAIN_FONT.family)
        """The font of a typical name, which is also that of the scale bar and the key."""
        self._scale = self.font.size / usual

    def stored(self, label: Label) -> TextLine:
        font = Font.stored(label.font)
        font = font._replace(size=font.size * self._scale, family=self._family or font.family)
        return TextLine(
            label.text, font, hex_colour(label.colour) or NEAR_BLACK, hex_colour(label.background)
        )

    def names(self, grouping: Grouping) -> dict[int, list[TextLine]]:
        """The lines of text at each vertex. Each taxon has one, unless the label was edited."""
        network = self._network
        taxa_at = taxa_by_vertex(range(len(network.taxa)), network.taxon_vertices)
        names = {
            vertex: [self.stored(label)]
            for vertex, label in network.vertex_labels.items()
            if label.text.strip()
        }
        drawn = {label.text for label in network.vertex_labels.values()}
        places = zip(network.taxa, network.taxon_vertices, strict=True)
        if absent := [name for name, vertex in places if vertex < 0 and name not in drawn]:
            note(f"the network does not say where {listing(absent)} belong, so they are not shown")
        for vertex, taxa in taxa_at.items():
            label = network.vertex_labels.get(vertex, Label(""))
            look, lines = self.stored(label), _lines(label.text, taxa, network)
            names[vertex] = [
                look._replace(
                    text=line,
                    colour=group.text_colour if (group := grouping.of(taxon)) else look.colour,
                    id=f"taxon-{taxon + 1}",
                )
                for taxon, line in lines.items()
            ]
        return dict(sorted(names.items()))


def _lines(text: str, taxa: list[int], network: Network) -> dict[int, str]:
    """What to write for each taxon on a vertex whose stored label is `text`.

    SplitsTree4 joins the names on a vertex with commas, and the user may have edited some or all.
    """
    names = {taxon: network.taxa[taxon] for taxon in taxa}
    parts = _COMMA.split(text)
    if not text.strip() or set(parts) <= set(_COMMA.split(",".join(names.values()))):
        return names
    if len(parts) != len(taxa):
        return {taxa[0]: text}
    kept = set(parts) & set(names.values())
    edited = (part for part in parts if part not in kept)
    return {taxon: name if name in kept else next(edited, name) for taxon, name in names.items()}
