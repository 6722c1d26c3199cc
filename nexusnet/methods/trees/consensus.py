"""Summaries of many trees on the same taxa. Each takes the options of `Sample.of`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Unpack

import numpy as np

from nexusnet.errors import InputError, chosen, listing
from nexusnet.methods.splits.compatibility import first_compatible, with_cycle
from nexusnet.methods.trees.evidence import ratio
from nexusnet.methods.trees.sample import Sample, Sampling, TreesLike, taxon_counts
from nexusnet.model import Splits
from nexusnet.model.arrays import Floats, Ints

# Sums of tree weights are rounded, so a share this close to a threshold equals it.
_SHARE_ROUNDING = 1e-12


def _mean(lengths: Floats, counts: Floats) -> float:
    return float((lengths * counts).sum() / counts.sum())


def _median(lengths: Floats, counts: Floats) -> float:
    ranking = np.argsort(lengths)
    below = counts[ranking].cumsum()
    return float(lengths[ranking[np.argmax(below > below[-1] / 2)]])


# Each gets a split's length in the trees that hold it, and the weights of those trees.
_EDGE_WEIGHTS: dict[str, Callable[[Floats, Floats], float]] = {
    "mean": _mean,
    "relative": _mean,
    "median": _median,
    "count": lambda lengths, counts: counts.sum(),
    "sum": lambda lengths, counts: (lengths * counts).sum(),
    "none": lambda lengths, counts: 1,
}


def consensus_network(
    trees: TreesLike,
    *,
    threshold: float = 0.33,
    edge_weights: str = "mean",
    **sampling: Unpack[Sampling],
) -> Splits:
    """The splits in more than a share `threshold` of the trees (Holland and Moulton 2003).

    The confidence of a split is its share. Its weight comes from its lengths in the trees that
    hold it: their 'mean', 'median' (the upper middle one), 'sum' or 'count', or 1 for 'none'.
    'relative' is the mean after each tree is scaled to a total length of 1.
    """
    check_threshold(threshold)
    sample, shares = _shares(trees, sampling)
    kept = np.flatnonzero(shares > threshold + _SHARE_ROUNDING)
    return _weighed(sample, shares, kept, edge_weights)


def consensus_tree(
    trees: TreesLike,
    *,
    strict: bool = False,
    edge_weights: str = "mean",
    **sampling: Unpack[Sampling],
) -> Splits:
    """The splits in over half of the trees or, if `strict`, in all. See `consensus_network`."""
    threshold = 1 - 2 * _SHARE_ROUNDING if strict else 0.5
    return consensus_network(trees, threshold=threshold, edge_weights=edge_weights, **sampling)


def greedy_consensus(
    trees: TreesLike, *, edge_weights: str = "mean", **sampling: Unpack[Sampling]
) -> Splits:
    """From the commonest down, each split that fits one tree with those kept (Bryant 2003).

    Among equally common splits, the one that occurs first is tried first.
    """
    sample, shares = _shares(trees, sampling)
    ranking = np.argsort(-shares.round(12), kind="stable")[: np.count_nonzero(shares)]
    ranked = Splits(sample.taxa, sample.sides[ranking], shares[ranking])
    return _weighed(sample, shares, ranking[first_compatible(ranked)], edge_weights)


def check_threshold(threshold: float) -> None:
    if not 0 <= threshold < 1:
        raise InputError(f"the threshold is {threshold:g}; give a share from 0 up to 1, like 0.33")


def _shares(trees: TreesLike, sampling: Sampling) -> tuple[Sample, Floats]:
    """The sample, and the share of its trees that hold each split."""
    sample = Sample.of(trees, **sampling)
    for tree in np.flatnonzero(taxon_counts(sample.held) < len(sample.taxa))[:1]:
        lacking = np.flatnonzero(np.unpackbits(~sample.held[tree], count=len(sample.taxa)))
        raise InputError(
            f"a consensus needs the same taxa in every tree, but tree '{sample.names[tree]}' lacks "
            f"{listing(sample.taxa.take(lacking))}; use --method super-network, "
            "or remove those taxa with 'nexusnet filter'"
        )
    counts = np.bincount(sample.splits, sample.weights[sample.trees], len(sample.sides))
    # Added in the same order, the weights give a share of exactly 1 for a split in every tree.
    return sample, counts / sample.weights.cumsum()[-1]


def _weighed(sample: Sample, shares: Floats, kept: Ints, edge_weights: str) -> Splits:
    combine = chosen("edge weights", edge_weights, _EDGE_WEIGHTS)
    counts = sample.weights[sample.trees]
    lengths = sample.lengths
    if edge_weights == "relative":
        lengths = ratio(lengths, np.bincount(sample.trees, lengths)[sample.trees])
    spans = map(slice, *np.searchsorted(sample.splits, [kept, kept + 1]))
    weights = np.array([combine(lengths[edges], counts[edges]) for edges in spans])
    return with_cycle(Splits(sample.taxa, sample.sides[kept], weights, confidences=shares[kept]))
