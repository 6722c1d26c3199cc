"""The splits of a tree, drawn in rows from a root."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nexusnet.errors import InputError
from nexusnet.methods.networks.layout import layout
from nexusnet.methods.networks.rectangular import rectangular, rooted_at_outgroup
from nexusnet.methods.networks.rooted import outgroup_taxa
from nexusnet.methods.splits.compatibility import is_compatible
from nexusnet.model import Network, Splits


def phylogram(splits: Splits, *, outgroup: Sequence[str] = (), cladogram: bool = False) -> Network:
    """The tree with square corners, rooted halfway along the edge of the `outgroup`.

    The outgroup is by default the first taxon. A `cladogram` ends all its tips in one line.
    """
    if not is_compatible(splits):
        raise InputError(
            "these splits conflict, so they make no phylogram; use rooted-equal-angle, or first "
            "compute a tree with 'nexusnet tree'"
        )
    taxa = np.flatnonzero(outgroup_taxa(splits, outgroup)).tolist()
    tree = rooted_at_outgroup(layout(splits), taxa)
    drawn = rectangular(tree, aligned=cladogram, unit_edges=cladogram, ladder=True)
    # SplitsTree4 scales both axes alike, so the rows must together be about as high as it is wide.
    width, height = np.ptp(drawn.coordinates, axis=0)
    row = (width or 1) / (height or 1)
    return replace(
        drawn,
        coordinates=drawn.coordinates * [1, row],
        bends={edge: tuple((x, y * row) for x, y in bend) for edge, bend in drawn.bends.items()},
        view=drawn.view._replace(layout="rectilinear"),
    )
