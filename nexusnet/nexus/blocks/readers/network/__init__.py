"""Reading the NETWORK block, also as early SplitsTree4, phangorn, SPECTRE and PopART write it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from nexusnet.errors import InputError
from nexusnet.model import Characters, Label, Network, Splits, View
from nexusnet.model.arrays import Floats, Ints
from nexusnet.model.network import taxon_labels
from nexusnet.nexus.blocks.readers.network.entries import Edges, EntryReader
from nexusnet.nexus.blocks.readers.network.styles import read_label, short_names
from nexusnet.nexus.blocks.writers.network import LARGEST_ATTRIBUTE
from nexusnet.nexus.notes import EDGES, expect, expect_all
from nexusnet.nexus.syntax.numbers import parse_integer, parse_number
from nexusnet.nexus.syntax.parser import at


class NetworkReader(EntryReader):
    def value(self) -> Network | None:
        taxa, popart = self.index.taxa, "plotdim" in self.counts
        if not popart:
            self.check_count("ntax", len(taxa), "taxa")
        coordinates, vertex_styles = self.read_vertices()
        vertices = len(coordinates)
        self.check_count("nvertices", vertices, "vertices")
        edges = self.read_edges(vertices, popart=popart)
        self.check_count("nedges", len(edges.ends), "edges")
        taxon_vertices = self._taxon_vertices(vertices)
        if popart and not self.parsed.findings(Characters).faults:
            _join_haplotypes(taxon_vertices, self.parsed.value(Characters))
        if popart or self.block.find("nodelabeloffsets"):
            labels = taxon_labels(taxa, taxon_vertices)
        else:
            labels = self._labels("vlabels", vertices)
        if self.faults:
            return None
        note = self.block.notes.get(EDGES, {})
        if "splits" in note:
            edges.splits[edges.splits < 0] = _large_splits(note, edges)
        weights = self._weights(edges)
        largest = max(np.abs(weights).max(initial=0), edges.splits.max(initial=0) + 1)
        if largest > LARGEST_ATTRIBUTE and not note:
            self.quirk(f"an edge with w= or s= above {LARGEST_ATTRIBUTE}")
        with np.errstate(over="ignore"):
            weights = weights * expect(note.get("scale", 1.0), float)
        return Network(
            taxa,
            coordinates,
            edges.ends,
            weights,
            edges.splits,
            taxon_vertices,
            labels,
            self._labels("elabels", len(weights)),
            vertex_styles,
            edges.styles,
            self._bends(len(weights)),
            self._view(),
        )

    def _weights(self, edges: Edges) -> Floats:
        """SplitsTree4 omits a weight of 1. phangorn omits all, and means those of the splits."""
        unstated, numbers = np.isnan(edges.weights), edges.splits
        if unstated.all() and not self.parsed.findings(Splits).faults:
            splits = self.parsed.value(Splits)
            if splits and 0 <= numbers.min(initial=0) <= numbers.max(initial=0) < len(splits):
                return splits.weights[numbers]
        return np.where(unstated, 1.0, edges.weights)

    def _taxon_vertices(self, vertices: int) -> Ints:
        found = np.full(len(self.index), -1)
        for offset, (vertex, *labels), _ in self.entries(self.get("translate")):
            with self.checking(offset):
                for label in map(self.label, labels):
                    found[self.find_taxon(offset, label)] = _numbered(vertex, vertices)
        return found

    def _labels(self, command_name: str, count: int) -> dict[int, Label]:
        labels: dict[int, Label] = {}
        font = None
        for offset, (number, *words), attributes in self.entries(self.get(command_name)):
            with self.checking(offset):
                if len(words) != 1:
                    self.quirk("a label without quotes")
                text = " ".join(map(self._caption_text, words))
                label = read_label(text, short_names(attributes), font)
                labels[_numbered(number, count)], font = label, label.font
        return labels

    def _caption_text(self, token: str) -> str:
        """The original of the text at a vertex, which often lists the taxa on it."""
        text, index = self.text(token), self.index
        labels = text.split(", ")
        if index.originals and all(label in index.exact for label in labels):
            return ", ".join(index.originals.get(label, label) for label in labels)
        return text

    def _bends(self, edges: int) -> dict[int, tuple[tuple[float, float], ...]]:
        bends = {}
        for edge, *words in self.get("internal"):
            with self.checking(at(edge)):
                numbers = list(map(parse_number, words))
                bends[_numbered(edge, edges)] = tuple(zip(numbers[::2], numbers[1::2], strict=True))
        return bends

    def _view(self) -> View:
        draw, layout = self.settings("draw"), self.get("layout", None)
        shifts = [
            parse_integer(draw[key]) if key in draw else None for key in ("hoffset", "voffset")
        ]
        return View(
            "equal_edges" not in draw,
            draw.number("rotateabout" if "rotateabout" in draw else "rotate") or 0.0,
            draw.get("hflip", "0").lower() not in ("0", "no", "false"),
            draw.get("vflip", "0").lower() not in ("0", "no", "false"),
            draw.number("zoom"),
            shifts[0],
            shifts[1],
            None if layout is None else " ".join(layout),
        )


def _large_splits(note: Mapping[str, Any], edges: Edges) -> list[int]:
    numbers = [parse_integer(str(number)) - 1 for number in expect_all(note["splits"], int)]
    if len(numbers) != (edges.splits < 0).sum():
        raise InputError("the [nexusnet edges ...] comment does not fit the edges; delete it")
    return numbers


def _numbered(word: str, count: int) -> int:
    """The index of the vertex or edge with this number."""
    if not 1 <= (number := parse_integer(word)) <= count:
        raise InputError(f"found {word}; expected a number from 1 to {count}")
    return number - 1


def _join_haplotypes(taxon_vertices: Ints, characters: Characters | None) -> None:
    """PopART lists one taxon for each haplotype. The others match it at every unambiguous site."""
    if characters is None:
        return
    states = characters.states
    haplotypes = [row.tobytes() for row in states[:, (states >= 0).all(axis=0)]]
    places: dict[bytes, set[int]] = {}
    for taxon in np.flatnonzero(taxon_vertices >= 0):
        places.setdefault(haplotypes[taxon], set()).add(taxon_vertices[taxon])
    for taxon in np.flatnonzero(taxon_vertices < 0):
        if len(vertices := places.get(haplotypes[taxon], set())) == 1:
            taxon_vertices[taxon] = min(vertices)
