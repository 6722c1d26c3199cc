"""The stored and the regenerated network, drawn so that the eye can compare them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from nexusnet.errors import InputError
from nexusnet.figures import svg_preview
from nexusnet.figures.geometry import Points
from nexusnet.figures.network.projection import Projection
from nexusnet.messages import collected_notes, note
from nexusnet.methods.networks.consistency import network_splits
from nexusnet.model import Network, Style
from nexusnet.model.network import View
from nexusnet.nexus import Document

_WENT = Style(foreground=(213, 94, 0), line=2)
_CAME = Style(foreground=(0, 114, 178), line=2)


def figures(path: str, stored: Document, fresh: Document) -> dict[str, bytes]:
    """An SVG file for each of the two documents that has a network, by name."""
    old, new = stored.network, fresh.network
    if old and new and stored is not fresh:
        old, new = _marked(old, new, _WENT), _marked(turned_like(new, old), old, _CAME)
        stored, fresh = stored.replace(old), fresh.replace(new)
    drawn = {}
    for name, document in ((f"{path}.stored.svg", stored), (f"{path}.svg", fresh)):
        if document.network:
            try:
                with collected_notes():
                    drawn[name] = svg_preview(document).encode()
            except InputError as error:
                note(f"no figure: {error.message}")
    return drawn


def _marked(network: Network, other: Network, style: Style) -> Network:
    """The network with `style` on the edges of the splits that the other lacks."""
    try:
        own, others = network_splits(network), network_splits(other)
    except InputError:  # a haplotype network has no splits
        return network
    if own.taxa != others.taxa:
        return network
    shared = set(others.keys)
    is_alone = np.array([key not in shared for key in own.keys], np.bool_)
    edges = np.flatnonzero(is_alone[np.unique(network.edge_splits, return_inverse=True)[1]])
    return replace(
        network, edge_styles={**network.edge_styles, **dict.fromkeys(edges.tolist(), style)}
    )


def turned_like(network: Network, model: Network) -> Network:
    """The network, turned and perhaps mirrored to bring its taxa nearest to those of `model`."""
    plain = replace(network, view=View(network.view.to_scale))
    labels = [label for label in network.taxa if label in model.taxa.indices]
    try:
        points, targets = (_places(side, labels) for side in (plain, model))
    except InputError:
        return network
    # With points as complex numbers, this sum has the best angle, and its size says how well.
    straight, mirrored = np.vdot(points, targets), np.vdot(points.conj(), targets)
    flip = bool(abs(mirrored) > abs(straight))
    rotation = float(np.angle(mirrored) if flip else -np.angle(straight))
    return replace(network, view=plain.view._replace(rotation=rotation, flip_vertical=flip))


def _places(network: Network, labels: list[str]) -> Points:
    vertices = network.taxon_vertices[[network.taxa.indices[label] for label in labels]]
    points = Projection.turned(network, 0, 1).vertices[vertices]
    centred: Points = points - points.sum() / max(len(points), 1)
    return centred
