"""Many trees as one table of edges, after burn-in, thinning and the collapse of weak edges."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count, groupby
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from nexusnet.errors import InputError
from nexusnet.messages import note, progress
from nexusnet.methods.trees.clades import node_support
from nexusnet.model import Taxa, Tree, Trees
from nexusnet.model.arrays import Bools, Bytes, Floats, Ints
from nexusnet.model.trees import on_shared_taxa

TreesLike = Trees | Iterable[Tree]
Words = NDArray[np.uint64]
"""Packed sets of taxa, padded to whole words so that set operations take few steps."""

_BYTES_AT_ONCE = 1 << 21
# The names that BEAST and MrBayes give to the random tree at which a chain starts.
_START_OF_CHAIN = re.compile(r"STATE_0|gen\.0|rep\.1")


class Sampling(TypedDict, total=False):
    """The options that every summary of many trees takes. See `Sample.of`."""

    burn_in: float | None
    thin: int | None
    collapse_support: float | None
    collapse_length: float | None


@dataclass(frozen=True, eq=False)
class Sample:
    """The edges of some trees, sorted by split and then by tree.

    A split is given by its side without the first taxon of its tree, packed as `Splits.bits`.
    """

    taxa: Taxa
    names: list[str]
    weights: Floats
    """For each tree, how much it counts."""
    held: Bytes
    """For each tree, its taxa."""
    sides: Bytes
    """The distinct splits, in order of first occurrence."""
    splits: Ints
    """For each edge, its row in `sides`."""
    trees: Ints
    """For each edge, its tree."""
    lengths: Floats

    @classmethod
    def of(
        cls,
        given: TreesLike,
        *,
        burn_in: float | None = None,
        thin: int | None = None,
        collapse_support: float | None = None,
        collapse_length: float | None = None,
    ) -> Sample:
        """Drop the first share `burn_in` of each run, and take every `thin`-th tree of the rest.

        Inner edges go if their support is below `collapse_support`, or if they are no longer than
        `collapse_length`. As in `tree_splits`, an absent length counts as 1, and the edges of a
        tree that make the same split are added.
        """
        every = given.trees if isinstance(given, Trees) else tuple(given)
        if not every:
            raise InputError("there are no trees; a summary of trees needs at least one")
        if not isinstance(given, Trees):
            every = on_shared_taxa(every).trees
        chosen, taxa = _chosen(every, burn_in, thin), every[0].taxa
        weights = np.array([tree.weight for tree in chosen])
        if not weights.any():
            raise InputError("every tree has the weight 0; delete the comments [&W 0]")
        held, sides, splits = _node_splits(chosen, len(taxa))
        trees = np.arange(len(chosen)).repeat([len(tree.parents) for tree in chosen])
        lengths = np.concatenate([tree.lengths for tree in chosen])
        lengths[np.isnan(lengths)] = 1

        # Sort the nodes by split, without those that have none, and add up those of one tree that
        # make the same split. Numpy sorts small integers in linear time.
        ranking = np.argsort((splits + 1).astype(np.min_scalar_type(len(sides))), kind="stable")
        nodes = ranking[np.count_nonzero(splits < 0) :]
        splits, trees = splits[nodes], trees[nodes]
        is_first = np.ones(len(nodes), np.bool_)
        is_first[1:] = (splits[1:] != splits[:-1]) | (trees[1:] != trees[:-1])
        lengths = lengths[nodes]
        if not is_first.all():
            lengths = np.add.reduceat(lengths, np.flatnonzero(is_first))
            splits, trees = splits[is_first], trees[is_first]
        names = [tree.name for tree in chosen]
        sample = cls(taxa, names, weights, held, sides, splits, trees, lengths)
        if collapse_support is None and collapse_length is None:
            return sample

        weak = lengths <= (-np.inf if collapse_length is None else collapse_length)
        if collapse_support:
            support = np.fmax.reduceat(_support(chosen)[nodes], np.flatnonzero(is_first))
            weak |= support < collapse_support
        inner = sample.is_inner
        kept = ~(weak & inner)
        note(f"collapsed {np.count_nonzero(~kept):,} of {np.count_nonzero(inner):,} inner edges")
        return replace(sample, splits=splits[kept], trees=trees[kept], lengths=lengths[kept])

    @property
    def is_inner(self) -> Bools:
        """For each edge, whether it has two taxa or more on each side."""
        inside = taxon_counts(self.sides)[self.splits]
        inner: Bools = np.minimum(inside, taxon_counts(self.held)[self.trees] - inside) > 1
        return inner

    def edges_by_tree(self) -> list[Ints]:
        ranking = np.argsort(self.trees, kind="stable")
        return np.split(ranking, np.searchsorted(self.trees[ranking], range(1, len(self.held))))


def taxon_counts(bits: Bytes) -> Ints:
    counts: Ints = np.bitwise_count(bits).sum(axis=-1, dtype=np.int64)
    return counts


def _chosen(trees: Sequence[Tree], burn_in: float | None, thin: int | None) -> Sequence[Tree]:
    if not 0 <= (burn_in or 0) < 1:
        raise InputError(f"the burn-in is {burn_in:g}; give a share from 0 up to 1, like 0.25")
    if thin is not None and thin < 1:
        raise InputError(f"--thin is {thin}; give 1 or more, such as 10 for every tenth tree")
    if burn_in is None and len(trees) > 1 and _START_OF_CHAIN.fullmatch(trees[0].name):
        note(
            "these trees start at the random first state of a chain; --burn-in 0.25 drops a quarter"
        )
    if not burn_in and (thin or 1) == 1:
        return trees
    if len({tree.weight for tree in trees}) > 1:
        raise InputError(
            "these trees have weights, so they are a summary and not a chain; "
            "leave out --burn-in and --thin"
        )
    runs = [list(run) for _, run in groupby(trees, lambda tree: tree.run)]
    chosen = [
        tree for run in runs for tree in run[int(round((burn_in or 0) * len(run), 6)) :: thin]
    ]
    of_runs = f" in {len(runs)} runs" if len(runs) > 1 else ""
    note(f"using {len(chosen):,} of the {len(trees):,} trees{of_runs}")
    return chosen


def _support(trees: Sequence[Tree]) -> Floats:
    support = node_support(trees)
    if np.isnan(support).all():
        raise InputError(
            "these trees have no support values; --collapse-length collapses short edges instead"
        )
    return support


def _node_splits(trees: Sequence[Tree], size: int) -> tuple[Bytes, Bytes, Ints]:
    """The taxa of each tree, the distinct splits, and the split above each node or -1."""
    width = (size + 7) // 8
    singles = np.zeros((size + 1, width + -width % 8), np.uint8)  # row -1 holds no taxon
    singles[np.arange(size), np.arange(size) >> 3] = 128 >> (np.arange(size) & 7)
    numbers: dict[bytes, int] = defaultdict(count().__next__, {singles[-1].tobytes(): -1})
    # Half of all nodes are leaves. Once the number of a taxon's split is known, they skip the dict.
    of_taxon = np.full(size + 1, -1)
    step = max(_BYTES_AT_ONCE // (2 * singles.size), 1)
    held, splits = [], []
    with progress("Reading the splits of the trees", len(trees)) as advance:
        for start in range(0, len(trees), step):
            taxa, sides, alone = _sides(trees[start : start + step], singles.view(np.uint64))
            splits.append(found := of_taxon[alone])
            new = np.flatnonzero(found < 0)
            keys = sides.view(f"V{singles.shape[1]}").ravel()[new].tolist()
            found[new] = np.fromiter(map(numbers.__getitem__, keys), np.int64, len(keys))
            of_taxon[alone[new]], of_taxon[-1] = found[new], -1
            held.append(taxa.view(np.uint8)[:, :width])
            advance(len(taxa))
    distinct = np.frombuffer(b"".join(numbers), np.uint8).reshape(len(numbers), -1)
    return np.concatenate(held), distinct[1:, :width].copy(), np.concatenate(splits)


def _sides(trees: Sequence[Tree], singles: Words) -> tuple[Words, Words, Ints]:
    """The taxa of each tree, the side of each node, and the taxon that is all of that side or -1.

    All trees are climbed at once.
    """
    counts = np.array([len(tree.parents) for tree in trees])
    # Each tree gets a column of equal length, whose spare last slot stands above its root.
    real = np.arange(counts.max() + 1) < counts[:, None]
    parents, taxa = np.full((2, *real.shape), -1)
    parents[real] = np.concatenate([tree.parents for tree in trees])
    taxa[real] = np.concatenate([tree.node_taxa for tree in trees])
    columns, first = np.arange(len(trees)), (taxa % len(singles)).min(axis=1)
    above = parents.T % real.shape[1] * len(trees) + columns
    below = singles.T.take(taxa.T, axis=1)  # words by nodes by trees
    cells = below.reshape(-1)
    words = np.arange(len(below))[:, None] * below[0].size
    for node in range(counts.max()):
        cells[words + above[node]] |= below[:, node]
    held = below[:, -1].copy()
    has_first = below[first >> 6, :, columns] & singles[first, first >> 6][:, None]
    below ^= held[:, None] * (has_first.T > 0)
    sides = below.T.reshape(-1, len(below)).compress(real.ravel(), axis=0)
    # The first taxon's side is all the others, and a taxon on an inner node has more below it.
    taxa[taxa == first[:, None]] = taxa[columns[:, None], parents] = -1
    return np.ascontiguousarray(held.T), np.ascontiguousarray(sides), taxa[real]
