"""The interactive page of a network: its SVG figure, its splits as data, and a script."""

import base64

import numpy as np

from nexusnet.figures.geometry import Points, as_rows
from nexusnet.figures.haplotypes.scene import HaplotypeScene
from nexusnet.figures.network.compose import NetworkScene
from nexusnet.figures.page import fill_template
from nexusnet.figures.rendering.export import inline_svg
from nexusnet.model.arrays import Floats


def interactive_page(scene: NetworkScene | HaplotypeScene, svg: bytes) -> bytes:
    """`svg` is the drawing of `scene`, from which the script learns where each thing lies."""
    network, splits, projection = scene.content.network, scene.content.splits, scene.projection
    low, high = scene.bounds()

    def on_page(points: Points) -> Floats:
        """SVG measures from the top left corner, with y downwards."""
        return as_rows((points - complex(low.real, high.imag)).conj()).round(2)

    places, edges = on_page(projection.vertices), projection.segment_edges
    support = None if splits is None else splits.confidences
    data = {
        "width": high.real - low.real,
        "taxa": network.taxa,
        "places": [places[at].tolist() if at >= 0 else None for at in network.taxon_vertices],
        "segments": on_page(projection.segments).ravel().tolist(),
        # A segment's owner is what lights up with it: its split, or else just its edge.
        "owners": (edges if splits is None else network.edge_splits[edges]).tolist(),
        "weights": (network.edge_weights if splits is None else splits.weights).tolist(),
        "support": None if support is None else np.nan_to_num(support).tolist(),
        "sides": None if splits is None else base64.b64encode(splits.bits.tobytes()).decode(),
    }
    return fill_template("figures/page/network.html", figure=inline_svg(svg), data=data)
