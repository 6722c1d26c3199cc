"""The weights and confidences that partial trees give to splits of all the taxa."""

from __future__ import annotations

from collections.abc import Callable
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nexusnet.errors import chosen
from nexusnet.messages import progress
from nexusnet.methods.trees.sample import Sample, taxon_counts
from nexusnet.model import Splits
from nexusnet.model.arrays import Bytes, Floats, Ints

# A fixed number, so that the result does not depend on when a tolerance is met.
_SHARING_ROUNDS = 100


class Evidence:
    """What the trees say of some splits.

    A tree *divides* a split if it has taxa on both sides, and *tests* it if it has two on each.
    It *shows* the split if one of its edges separates its own taxa in that way. In every sum and
    mean, a tree counts by its weight.
    """

    def __init__(self, sample: Sample, bits: Bytes) -> None:
        self.sample, self.bits, self.tree_sizes = sample, bits, taxon_counts(sample.held)
        self.dividing, self.dividing_sizes, testing, agreeing = np.zeros((4, len(bits)))
        """For each split, the number of trees that divide it, and the sum of their sizes."""
        shown, edges = [], []
        with progress("Weighing the splits", len(sample.held)) as advance:
            for tree, own in enumerate(sample.edges_by_tree()):
                weight, size, held = sample.weights[tree], self.tree_sizes[tree], sample.held[tree]
                inside = taxon_counts(bits & held)
                smaller = np.minimum(inside, size - inside)
                places = _places(bits & held, sample.sides[sample.splits[own]], held)
                self.dividing += weight * (smaller > 0)
                self.dividing_sizes += weight * size * (smaller > 0)
                testing += weight * (smaller > 1)
                agreeing += weight * ((smaller > 1) & (places >= 0))
                shown.append(np.flatnonzero((places >= 0) & (weight > 0)))
                edges.append(own[places[shown[-1]]])
                advance(1)
        self.shown, self.edges = np.concatenate(shown), np.concatenate(edges)
        """Every pair of a split and an edge of the sample that shows it."""
        self.confidences = np.where(testing, ratio(agreeing, testing), 1)
        """Of the trees that test each split, the share that show it."""

    def splits(self, edge_weights: str) -> Splits:
        """The splits with their confidences, and with weights from the edges that show them.

        In the two means, a tree that divides a split but does not show it counts as 0.
        """
        sample, total = self.sample, self.total
        lengths, sizes = sample.lengths, self.tree_sizes[sample.trees]
        weightings: dict[str, Callable[[], Floats]] = {
            "shared": self._shared,
            "tree-size-weighted-mean": lambda: ratio(total(lengths * sizes), self.dividing_sizes),
            "mean": lambda: ratio(total(lengths), self.dividing),
            "average-relative": self._relative,
            "sum": lambda: total(lengths),
            "min": self._shortest,
            "none": lambda: np.ones(len(self.bits)),
        }
        weights = chosen("edge weights", edge_weights, weightings)()
        return Splits(sample.taxa, self.bits, weights, confidences=self.confidences)

    def total(self, per_edge: Floats) -> Floats:
        """For each split, the sum of a value over the edges that show it."""
        counted = per_edge * self.sample.weights[self.sample.trees]
        return np.bincount(self.shown, counted[self.edges], len(self.bits)).astype(np.float64)

    def _shared(self) -> Floats:
        """The mean, after each edge is shared among the splits that it shows, by their weights.

        Without some taxa, several splits merge into one edge. Giving each of them its whole length
        would blow up the splits around rare taxa. The shares are found by expectation-maximisation.
        """
        lengths, weights = self.sample.lengths.clip(0), np.ones(len(self.bits))
        for _ in range(_SHARING_ROUNDS):
            claimed = np.bincount(self.edges, weights[self.shown], len(lengths))
            weights *= ratio(self.total(ratio(lengths, claimed)), self.dividing)
            weights[weights < 1e-100] = 0  # before they reach the slow subnormal numbers
        return weights

    def _relative(self) -> Floats:
        """The mean of the edges that show each split, each divided by the mean edge of its tree."""
        trees, lengths = self.sample.trees, self.sample.lengths
        relative = ratio(lengths * np.bincount(trees)[trees], np.bincount(trees, lengths)[trees])
        return ratio(self.total(relative), self.total(np.ones(len(lengths))))

    def _shortest(self) -> Floats:
        least = np.full(len(self.bits), np.inf)
        np.minimum.at(least, self.shown, self.sample.lengths[self.edges])
        return np.where(np.isinf(least), 0, least)


def _places(wanted: Bytes, sides: Bytes, held: Bytes) -> Ints:
    """Where each wanted set is among the `sides` of a tree, or their opposites; -1 if nowhere."""
    item = f"V{len(held)}"
    either = np.concatenate([sides, sides ^ held]).view(item).ravel().tolist()
    place_of = dict(zip(either, 2 * [*range(len(sides))], strict=True))
    keys = wanted.view(item).ravel().tolist()
    return np.fromiter(map(place_of.get, keys, repeat(-1)), np.int64, len(keys))


def ratio(numerators: Floats, denominators: NDArray[Any]) -> Floats:
    """The quotients, but the numerator itself where its denominator is 0."""
    return numerators / np.where(denominators, denominators, 1)
