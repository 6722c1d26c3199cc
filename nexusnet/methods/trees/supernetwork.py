"""Split networks from trees that each lack some taxa."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Unpack

import numpy as np

from nexusnet.errors import check_choice
from nexusnet.messages import note, progress
from nexusnet.methods.splits.compatibility import with_cycle
from nexusnet.methods.trees.closure import full_splits, partial_splits, uncontradicted, z_closure
from nexusnet.methods.trees.consensus import check_threshold
from nexusnet.methods.trees.sample import Sample, Sampling, TreesLike, taxon_counts
from nexusnet.model import Splits
from nexusnet.model.arrays import Bools, Bytes, Floats, Ints

EDGE_WEIGHTS = ("tree-size-weighted-mean", "mean", "average-relative", "sum", "min", "none")


def super_network(
    trees: TreesLike,
    *,
    threshold: float = 0,
    edge_weights: str = "tree-size-weighted-mean",
    orders: int = 1,
    z_rule: bool = True,
    supertree: bool = False,
    **sampling: Unpack[Sampling],
) -> Splits:
    """The splits that the Z-closure extends to all taxa (Huson et al. 2004).

    `Evidence` explains their weights, and their confidences, which must be above `threshold`.
    The closure runs on this many `orders` of the splits, and all results count. Without `z_rule`
    nothing is extended. A `supertree` keeps only the splits that conflict with no other.
    """
    check_threshold(threshold)
    sample = Sample.of(trees, **sampling)
    found = list(islice(closures(sample, z_rule=z_rule, supertree=supertree), max(orders, 1)))
    splits = Evidence(sample, with_trivial(sample, found)).splits(edge_weights)
    assert splits.confidences is not None
    return _finished(sample, splits, (splits.confidences > threshold) | (splits.sizes == 1))


def filtered_super_network(
    trees: TreesLike,
    *,
    min_trees: int = 1,
    max_distortion: int = 0,
    total_distortion: bool = False,
    all_trivial: bool = True,
    edge_weights: str = "tree-size-weighted-mean",
    **sampling: Unpack[Sampling],
) -> Splits:
    """The splits of the super network that pass `fits_enough` (Huson, Steel and Whitfield 2006)."""
    sample = Sample.of(trees, **sampling)
    splits = Evidence(sample, with_trivial(sample, [next(closures(sample))])).splits(edge_weights)
    kept = fits_enough(sample, splits, min_trees, max_distortion, total_distortion, all_trivial)
    return _finished(sample, splits, kept)


def closures(sample: Sample, *, z_rule: bool = True, supertree: bool = False) -> Iterator[Bytes]:
    """The full splits of the closure in its usual order, and then in endless random ones."""
    partial, size = partial_splits(sample), len(sample.taxa)
    shuffler = np.random.RandomState(1)  # unlike Generator's, its stream never changes
    while True:
        closed = z_closure(partial, size) if z_rule else partial
        yield full_splits(uncontradicted(closed) if supertree else closed, size)
        partial = partial[shuffler.permutation(len(partial))]


def with_trivial(sample: Sample, found: list[Bytes]) -> Bytes:
    """Each of the found splits once, and then the trivial ones."""
    size = len(sample.taxa)
    alone = np.eye(size, dtype=np.bool_)[: size if size > 1 else 0]
    bits = np.concatenate([*found, np.packbits(alone ^ alone[:, :1], axis=1)])
    return bits[np.sort(np.unique(bits, axis=0, return_index=True)[1])]


def _finished(sample: Sample, splits: Splits, kept: Bools) -> Splits:
    if not (splits.sizes > 1).any() and len(partial_splits(sample)):
        note(
            "the trees overlap too little for any of their splits to be extended to all taxa; "
            "remove the rarest taxa with 'nexusnet filter', or use --method average-consensus"
        )
    return with_cycle(splits.take(np.flatnonzero(kept)))


class Evidence:
    """What the trees say of some splits. A tree shows a split if it has it on its own taxa.

    Every sum is over the trees, and counts each tree by its weight.
    """

    def __init__(self, sample: Sample, bits: Bytes) -> None:
        self.taxa, self.bits = sample.taxa, bits
        self.divided, self.sizes = np.zeros((2, len(bits)))
        """The trees that have taxa on both sides, and their numbers of taxa."""
        self.showing, self.lengths, self.sized_lengths, self.relative = np.zeros((4, len(bits)))
        """The trees that show the split, and its length: as it is, times the tree's number of
        taxa, and divided by the tree's mean length."""
        self.shortest = np.full(len(bits), np.inf)
        self.testing, self.agreeing = np.zeros((2, len(bits)))
        """The trees that have two taxa or more on each side, and those of them that show it."""
        with progress("Weighing the splits", len(sample.held)) as advance:
            for tree, sides, lengths in sample.by_tree():
                if len(sides) and sample.weights[tree]:
                    self._add(sample.held[tree], sides, lengths, sample.weights[tree])
                advance(1)

    def _add(self, held: Bytes, sides: Bytes, lengths: Floats, weight: float) -> None:
        size, restricted = taxon_counts(held), self.bits & held
        inside = taxon_counts(restricted)
        smaller = np.minimum(inside, size - inside)
        self.divided += weight * (smaller > 0)
        self.sizes += weight * size * (smaller > 0)
        self.testing += weight * (smaller > 1)
        item = f"V{len(held)}"
        either = np.concatenate([sides, sides ^ held]).view(item).ravel().tolist()
        edge_of = dict(zip(either, 2 * [*range(len(sides))], strict=True))
        edges = np.array([edge_of.get(key, -1) for key in restricted.view(item).ravel().tolist()])
        shown = np.flatnonzero(edges >= 0)
        found = lengths[edges[shown]]
        self.showing[shown] += weight
        self.agreeing[shown] += weight * (smaller[shown] > 1)
        self.lengths[shown] += weight * found
        self.sized_lengths[shown] += weight * size * found
        self.relative[shown] += weight * found / (lengths.mean() or 1)
        self.shortest[shown] = np.minimum(self.shortest[shown], found)

    def splits(self, edge_weights: str) -> Splits:
        """The splits, whose confidence is the share of `agreeing` among the `testing` trees.

        In the two means, a tree that has taxa on both sides but lacks the split counts as 0.
        """
        check_choice("edge weights", edge_weights, EDGE_WEIGHTS)
        weights = {
            "tree-size-weighted-mean": ratio(self.sized_lengths, self.sizes),
            "mean": ratio(self.lengths, self.divided),
            "average-relative": ratio(self.relative, self.showing),
            "sum": self.lengths,
            "min": np.where(self.showing, self.shortest, 0),
            "none": np.ones(len(self.bits)),
        }[edge_weights]
        confidences = np.where(self.testing, ratio(self.agreeing, self.testing), 1)
        return Splits(self.taxa, self.bits, weights, confidences=confidences)


def ratio(numerators: Floats, denominators: Floats) -> Floats:
    return numerators / np.where(denominators, denominators, 1)


def fits_enough(
    sample: Sample, splits: Splits, trees: int, most: int, in_total: bool, all_trivial: bool
) -> Bools:
    """Whether each split has a distortion of at `most` on this many `trees`, or `in_total`.

    Only trees with two taxa or more on each side count; for a trivial split, those with its taxon.
    """
    states = np.ascontiguousarray(splits.sides.T).view(np.uint8) + 1
    fitting, total = np.zeros((2, len(splits)), np.int64)
    for tree, sides, _ in sample.by_tree():
        held = sample.held[tree]
        inside = taxon_counts(splits.bits & held)
        counts = np.minimum(inside, taxon_counts(held) - inside) >= np.minimum(splits.sizes, 2)
        distortion = _changes(states, np.vstack([sides, held])) - 1
        fitting += counts & (distortion <= most)
        total += counts * distortion
    kept: Bools = total <= most if in_total else fitting >= trees
    return kept | (all_trivial & (splits.sizes == 1))


def _changes(leaf_states: Bytes, clusters: Bytes) -> Ints:
    """Fitch's parsimony score of each split on the best resolution of the tree of `clusters`.

    A state is 1 or 2 for one side of the split, and 3 for either.
    """
    states, changes = leaf_states.copy(), np.zeros(leaf_states.shape[1], np.int64)
    # Each finished cluster leaves its state with its first taxon, and the others drop out.
    active, sizes = np.ones(len(states), np.bool_), taxon_counts(clusters)
    for cluster in clusters[np.argsort(sizes)[np.count_nonzero(sizes == 1) :]]:
        children = np.flatnonzero(np.unpackbits(cluster, count=len(states)) & active)
        shared = np.bitwise_and.reduce(states[children])
        changes += shared == 0
        states[children[0]] = shared + 3 * (shared == 0).view(np.uint8)
        active[children[1:]] = False
    return changes
