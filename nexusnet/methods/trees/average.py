"""The average consensus: Neighbor-Net on the mean distances within the trees."""

from __future__ import annotations

from typing import Unpack

import numpy as np

from nexusnet.errors import InputError
from nexusnet.methods.splits.fit import induced_distances
from nexusnet.methods.trees.sample import Sample, Sampling, TreesLike
from nexusnet.model import Distances, Splits


def average_consensus(trees: TreesLike, **sampling: Unpack[Sampling]) -> Splits:
    """The Neighbor-Net of `average_distances` (Lapointe and Cucumel 1997)."""
    from nexusnet.methods.neighbornet import neighbor_net

    return neighbor_net(average_distances(trees, **sampling))


def average_distances(trees: TreesLike, **sampling: Unpack[Sampling]) -> Distances:
    """For each pair of taxa, the mean length of their path in the trees that hold both."""
    sample = Sample.of(trees, **sampling)
    taxa, lengths = sample.taxa, sample.lengths * sample.weights[sample.trees]
    totals, counts = np.zeros((2, len(taxa), len(taxa)))
    taxon_sets, set_of_tree = np.unique(sample.held, axis=0, return_inverse=True)
    set_of_edge = set_of_tree[sample.trees]
    for number, bits in enumerate(taxon_sets):
        edges, held = set_of_edge == number, np.unpackbits(bits, count=len(taxa))
        splits, copies = np.unique(sample.splits[edges], return_inverse=True)
        summed = Splits(
            taxa, sample.sides[splits], np.bincount(copies, lengths[edges]).astype(float)
        )
        totals += induced_distances(summed) * np.outer(held, held)
        counts += sample.weights[set_of_tree == number].sum() * np.outer(held, held)
    for first, second in np.argwhere(np.triu(counts == 0, 1))[:1]:
        raise InputError(
            f"no tree holds both '{taxa[first]}' and '{taxa[second]}', so they have no average "
            "distance; use --method super-network, or remove one with 'nexusnet filter'"
        )
    return Distances(taxa, np.divide(totals, counts, out=totals, where=counts > 0))
