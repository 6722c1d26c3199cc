"""Differences between splits, matched by membership, and between the things made of splits."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import compress

import numpy as np

from nexusnet.archive.diff.matrices import compare_distances
from nexusnet.archive.diff.result import Difference, Item, Tolerance, counted
from nexusnet.errors import InputError
from nexusnet.model import Cycle, Distances, Network, Splits, Taxa, Trees
from nexusnet.model.arrays import Floats
from nexusnet.nexus import Document

ByKey = dict[bytes, float]

SUPPORT_DIGIT = 1.001e-3
"""SplitsTree4 cuts the percentages in st_Bootstrap off after one decimal."""


def on_taxa(splits: Splits, taxa: Taxa) -> Splits:
    """The splits as they part just `taxa`, numbered in that order."""
    if splits.taxa == taxa:
        return splits
    from nexusnet.methods.splits.restrict import restrict

    return restrict(splits, np.array([splits.taxa.indices[label] for label in taxa]))


def weights_by_key(splits: Splits) -> ByKey:
    totals: ByKey = {}
    for key, weight in zip(splits.keys, splits.weights.tolist(), strict=True):
        totals[key] = totals.get(key, 0) + weight
    return totals


def paired(old: ByKey, new: ByKey) -> tuple[Floats, Floats]:
    """The weights of every split in either, in the order of `old | new`; 0 where one lacks it."""
    keys = old | new
    return np.array([old.get(key, 0) for key in keys]), np.array([new.get(key, 0) for key in keys])


def compare_splits(
    a: Splits, b: Splits, tolerance: Tolerance, most: int, model: type = Splits
) -> Iterator[Difference]:
    """Splits that went, came, or changed weight or support. One of no weight counts as absent."""
    old, new = weights_by_key(a), weights_by_key(b)
    before, after = paired(old, new)
    # Most weights may be tiny, so the third largest stands for an ordinary one.
    ordinary = min(np.sort(np.maximum(np.abs(before), np.abs(after)))[-3:], default=0)
    moved = list(compress(old | new, tolerance.exceeded(before, after, ordinary)))
    moved.sort(key=lambda key: -max(old.get(key, 0), new.get(key, 0)))
    for kind, words, keys in (
        ("splits_removed", "removed", [key for key in moved if key not in new]),
        ("splits_added", "added", [key for key in moved if key not in old]),
        ("weights_changed", "changed weight", [key for key in moved if key in old and key in new]),
    ):
        if keys:
            summary = f"{counted(len(keys), 'split')} {words}"
            yield Difference(model, kind, summary, len(keys), _items(keys[:most], a, b, old, new))
    if a.confidences is not None and b.confidences is not None:
        yield from compare_support(a, b, tolerance.around(1), most, model)
    elif a.confidences is not None or b.confidences is not None:
        side = "A" if b.confidences is None else "B"
        yield Difference(model, "support_in_one", f"only {side} has support values")


def compare_support(
    a: Splits, b: Splits, slack: float, most: int, model: type
) -> Iterator[Difference]:
    old, new = a.support, b.support
    keys = [key for key in old if key in new and abs(old[key] - new[key]) > slack]
    keys.sort(key=lambda key: -abs(old[key] - new[key]))
    if keys:
        summary = f"{counted(len(keys), 'split')} changed support"
        items = _items(keys[:most], a, b, old, new)
        yield Difference(model, "support_changed", summary, len(keys), items)


def _items(
    keys: list[bytes], a: Splits, b: Splits, old: Mapping[bytes, float], new: Mapping[bytes, float]
) -> list[Item]:
    holders = {key: (side, index) for side in (a, b) for index, key in enumerate(side.keys)}
    return [Item("", Splits.members(*holders[key]), old.get(key), new.get(key)) for key in keys]


def compare_cycles(a: Cycle, b: Cycle, taxa: Taxa) -> Iterator[Difference]:
    def neighbours(cycle: Cycle) -> set[frozenset[str]]:
        labels = [label for label in cycle.labels if label in taxa.indices]
        return {frozenset(pair) for pair in zip(labels, labels[1:] + labels[:1], strict=True)}

    if parted := neighbours(a) - neighbours(b):
        summary = f"{counted(len(parted), 'pair')} of neighbours parted"
        yield Difference(Cycle, "cycle_changed", summary, len(parted))


def compare_trees(
    a: Trees, b: Trees, taxa: Taxa, tolerance: Tolerance, most: int
) -> Iterator[Difference]:
    from nexusnet.methods.trees import prune, tree_splits
    from nexusnet.methods.trees.clades import held_taxa

    if len(a.trees) != len(b.trees):
        summary = f"A has {counted(len(a.trees), 'tree')} and B has {len(b.trees)}"
        yield Difference(Trees, "tree_count_changed", summary)
    for number, pair in enumerate(zip(a.trees, b.trees, strict=False), 1):
        title = f"tree {number}: " if len(a.trees) > 1 else ""
        leaves = [set(held_taxa(tree)) & set(taxa) for tree in pair]
        if leaves[0] != leaves[1]:
            yield Difference(Trees, "leaves_changed", f"{title}the trees hold other taxa")
        if len(shared := sorted(leaves[0] & leaves[1], key=taxa.indices.__getitem__)) < 2:
            continue
        # SplitsTree4 does not save the support values of a tree.
        old, new = (replace(tree_splits(prune(t, Taxa(shared))), confidences=None) for t in pair)
        if any(np.isnan(tree.lengths).all() for tree in pair):
            old, new = _shape(old, tolerance), _shape(new, tolerance)
        for found in compare_splits(old, new, tolerance, most, Trees):
            yield found._replace(summary=title + found.summary)


def _shape(splits: Splits, tolerance: Tolerance) -> Splits:
    """The inner edges of a tree, all of one length, to compare with a tree that has no lengths."""
    real = splits.weights > tolerance.around(splits.weights.max(initial=0))
    inner = splits.take(np.flatnonzero(real & (splits.sizes > 1)))
    return inner.reweighted(np.ones(len(inner)))


def drawn_splits(network: Network) -> Splits | None:
    """The splits that a network shows; None for one that has none, such as a haplotype network."""
    from nexusnet.methods.networks.consistency import network_splits

    try:
        return network_splits(network)
    except InputError:
        return None


def compare_drawings(a: Document, b: Document) -> list[Difference] | None:
    """What two networks add to the comparison of their splits: where one fails to show them.

    None if that does not tell the networks apart, so that they must be compared themselves.
    """
    from nexusnet.methods.networks.consistency import disagreement

    if not (a.network and a.splits and b.network and b.splits):
        return None
    faults = {"A": disagreement(a.network, a.splits), "B": disagreement(b.network, b.splits)}
    if all(faults.values()):
        return None
    return [
        Difference(Network, "splits_not_shown", f"in {side}, {fault}")
        for side, fault in faults.items()
        if fault
    ]


def compare_networks(
    a: Network, b: Network, taxa: Taxa, tolerance: Tolerance, most: int
) -> Iterator[Difference]:
    """Networks agree if they show the same splits or, failing splits, the same path lengths."""
    from nexusnet.methods.networks.consistency import misnaming

    wrong = {"A": misnaming(a), "B": misnaming(b)}
    for side, fault in wrong.items():
        if fault and wrong["A"] != wrong["B"]:
            yield Difference(Network, "labels_misplaced", f"in {side}, {fault}")
    if (old := drawn_splits(a)) and (new := drawn_splits(b)):
        yield from compare_splits(on_taxa(old, taxa), on_taxa(new, taxa), tolerance, most, Network)
        return
    paths = [Distances(taxa, path_lengths(side, taxa)) for side in (a, b)]
    yield from compare_distances(paths[0], paths[1], tolerance, most, Network)
    sizes = [(len(side.coordinates), len(side.edges)) for side in (a, b)]
    if sizes[0] != sizes[1] and len(a.taxa) == len(b.taxa) == len(taxa):
        summary = "vertices and edges: {} and {} -> {} and {}".format(*sizes[0], *sizes[1])
        yield Difference(Network, "size_changed", summary)


def path_lengths(network: Network, taxa: Taxa) -> Floats:
    """Shortest paths between taxa; 0 where there is none, or where a taxon is not drawn."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    vertices = network.taxon_vertices[[network.taxa.indices[label] for label in taxa]]
    size = len(network.coordinates) + 1  # a spare last vertex stands for -1
    ends = tuple(network.edges.T.astype(np.int32))
    graph = csr_array((np.abs(network.edge_weights), ends), shape=(size, size))
    lengths = dijkstra(graph, directed=False, indices=vertices % size)[:, vertices]
    finite: Floats = np.nan_to_num(lengths, posinf=0)
    return finite
