"""One matrix for all the ways of listing and scaling the same distances."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from nexusnet.model import Distances
from nexusnet.model.arrays import Floats, Ints

Hashes = NDArray[np.uint64]

GRAIN = 2.0**-24
"""Distances are rounded to this share of the largest, to hide the last bits that scaling moves."""


def canonical(distances: Distances) -> tuple[Ints, Floats]:
    """The taxa in an order that the distances alone decide, and the rounded matrix in that order.

    Labels decide only between taxa that the distances cannot tell apart.
    """
    grains = np.rint(distances.matrix / (distances.matrix.max() or 1.0) / GRAIN)
    by_label = np.array(sorted(range(len(grains)), key=distances.taxa.__getitem__))
    grains = grains[np.ix_(by_label, by_label)]
    rows = np.lexsort((_colours(scrambled(grains.astype(np.uint64))), grains.sum(axis=1)))
    return by_label[rows], grains[np.ix_(rows, rows)] * GRAIN


def twin_groups(matrix: Floats) -> Ints:
    """For each taxon of a canonical matrix, the first that has the very same row."""
    columns = scrambled(np.arange(len(matrix), dtype=np.uint64))
    rows = scrambled((matrix / GRAIN).astype(np.uint64)) @ columns
    _, first, group = np.unique(rows, return_index=True, return_inverse=True)
    return first[group]


def scrambled(numbers: Hashes) -> Hashes:
    """Random-looking numbers that are the same on every machine."""
    for _ in range(2):
        numbers = (numbers + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        numbers ^= numbers >> np.uint64(31)
    return numbers


def _colours(edges: Hashes) -> Hashes:
    """A different number for each taxon, by colour refinement.

    A taxon's next colour is a hash of its distances to all colours. When that tells no more taxa
    apart, the first of a class is given a new colour, which tells apart the taxa near it.
    """
    colours, count = np.ones(len(edges), np.uint64), 1
    while count < len(edges):
        colours = scrambled(colours + edges @ colours)
        distinct, sizes = np.unique(colours, return_counts=True)
        if len(distinct) <= count:
            for colour in distinct[sizes > 1]:
                members = np.flatnonzero(colours == colour)
                if not _interchangeable(edges, members):
                    colours[members[0]] += np.uint64(1)
                    break
                colours[members] += np.arange(len(members), dtype=np.uint64)
        count = len(np.unique(colours))
    return colours


def _interchangeable(edges: Hashes, members: Ints) -> bool:
    """Whether swapping any two of these taxa changes nothing, as with identical sequences."""
    rows = edges[members]
    rows[np.arange(len(members)), members] = rows[0, members[1]]
    return bool((rows == rows[0]).all())
