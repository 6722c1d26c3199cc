"""The self-contained web page: the SVG figure, its splits as data, and a script to explore them."""

from __future__ import annotations

import base64
from typing import TYPE_CHECKING, Any

import numpy as np

from nexusnet.figures.geometry import as_rows
from nexusnet.figures.output import inline_svg
from nexusnet.figures.page import fill_template

if TYPE_CHECKING:
    from nexusnet.figures.compose import Composition


def html_page(composition: Composition, svg: bytes) -> bytes:
    return fill_template(
        "figures/page/network.html", figure=inline_svg(svg), data=_data(composition)
    )


def _data(composition: Composition) -> dict[str, Any]:
    """Positions are from the top left corner of the page, whose width is `width`."""
    network, splits = composition.content.network, composition.content.splits
    projection = composition.projection
    low, high = composition.scene.bounds()
    corner = complex(low.real, high.imag)
    places = as_rows((projection.vertices[network.taxon_vertices] - corner).conj()).round(2)
    edges = projection.segment_edges
    return {
        "width": high.real - low.real,
        "taxa": network.taxa,
        "places": [
            place if vertex >= 0 else None
            for place, vertex in zip(places.tolist(), network.taxon_vertices, strict=True)
        ],
        "segments": as_rows((projection.segments - corner).conj()).round(2).ravel().tolist(),
        "owners": (edges if splits is None else network.edge_splits[edges]).tolist(),
        "weights": (network.edge_weights if splits is None else splits.weights).tolist(),
        "support": None
        if splits is None or splits.confidences is None
        else np.nan_to_num(splits.confidences).tolist(),
        "sides": None if splits is None else base64.b64encode(splits.bits.tobytes()).decode(),
    }
