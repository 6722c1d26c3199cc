"""Split networks from trees that each lack some taxa."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Unpack

import numpy as np

from nexusnet.messages import note
from nexusnet.methods.splits.compatibility import with_cycle
from nexusnet.methods.trees.closure import full_splits, partial_splits, uncontradicted, z_closure
from nexusnet.methods.trees.consensus import check_threshold
from nexusnet.methods.trees.evidence import Evidence
from nexusnet.methods.trees.sample import Sample, Sampling, TreesLike, taxon_counts
from nexusnet.model import Splits
from nexusnet.model.arrays import Bools, Bytes, Ints


def super_network(
    trees: TreesLike,
    *,
    threshold: float = 0,
    edge_weights: str = "shared",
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
    splits = _weighed(sample, found, edge_weights)
    assert splits.confidences is not None
    kept = (splits.confidences > threshold) | (splits.sizes == 1)
    return with_cycle(splits.take(np.flatnonzero(kept)))


def filtered_super_network(
    trees: TreesLike,
    *,
    min_trees: int = 1,
    max_distortion: int = 0,
    total_distortion: bool = False,
    all_trivial: bool = True,
    edge_weights: str = "shared",
    **sampling: Unpack[Sampling],
) -> Splits:
    """The splits of the super network that pass `fits_enough` (Huson, Steel and Whitfield 2006)."""
    sample = Sample.of(trees, **sampling)
    splits = _weighed(sample, [next(closures(sample))], edge_weights)
    kept = fits_enough(sample, splits, min_trees, max_distortion, total_distortion, all_trivial)
    return with_cycle(splits.take(np.flatnonzero(kept)))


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


def _weighed(sample: Sample, found: list[Bytes], edge_weights: str) -> Splits:
    """The found splits and the trivial ones, with a note on the edges that none of them shows."""
    evidence = Evidence(sample, with_trivial(sample, found))
    sizes = taxon_counts(sample.held)
    if partial := np.count_nonzero(sizes < len(sample.taxa)):
        note(f"{partial:,} of the {len(sizes):,} trees lack some taxa; this is their super network")
    inner = sample.is_inner & (sample.weights[sample.trees] > 0)
    if lost := np.count_nonzero(np.delete(inner, evidence.edges)):
        note(
            f"{lost:,} of the {np.count_nonzero(inner):,} inner edges of the trees are not shown, "
            "as their splits were not extended to all taxa; where trees overlap too little, drop "
            "rare taxa with 'nexusnet filter --max-missing-taxon' or use --method average-consensus"
        )
    return evidence.splits(edge_weights)


def fits_enough(
    sample: Sample, splits: Splits, trees: int, most: int, in_total: bool, all_trivial: bool
) -> Bools:
    """Whether the distortion of each split is at most `most` in this many `trees`, or `in_total`.

    Only trees with two taxa or more on each side count; for a trivial split, those with its taxon.
    """
    states = np.ascontiguousarray(splits.sides.T).view(np.uint8) + 1
    fitting, total = np.zeros((2, len(splits)), np.int64)
    for held, edges in zip(sample.held, sample.edges_by_tree(), strict=True):
        inside = taxon_counts(splits.bits & held)
        counts = np.minimum(inside, taxon_counts(held) - inside) >= np.minimum(splits.sizes, 2)
        distortion = _changes(states, np.vstack([sample.sides[sample.splits[edges]], held])) - 1
        fitting += counts & (distortion <= most)
        total += counts * distortion
    kept: Bools = total <= most if in_total else fitting >= trees
    kept |= all_trivial & (splits.sizes == 1)
    return kept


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
