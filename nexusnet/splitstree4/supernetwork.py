"""SplitsTree4's weights for super networks, and the check of one that it saved."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from nexusnet.errors import listing
from nexusnet.messages import collected_notes, note
from nexusnet.methods.splits.compatibility import with_cycle
from nexusnet.methods.trees import supernetwork
from nexusnet.methods.trees.closure import partial_splits
from nexusnet.methods.trees.evidence import Evidence, ratio
from nexusnet.methods.trees.sample import Sample, Sampling
from nexusnet.methods.trees.supernetwork import closures, fits_enough, with_trivial
from nexusnet.model import Splits, Trees
from nexusnet.model.arrays import Bytes

# How many orders the check may try: the most, and fewer as the square of the partial splits grows.
_MOST_ORDERS, _FEWEST_ORDERS, _PAIRS_OF_ALL_ORDERS = 3_000, 100, 2_000_000_000
_FILTERED_ORDERS = 200
_WEIGHT_ROUNDING = 1e-5

Filter = Callable[[Splits], Splits]


def super_network(trees: Trees, **options: Any) -> Splits:
    splits = supernetwork.super_network(trees, **options)
    return with_cycle(_result(_sample(trees, options), splits.bits, options))


def filtered_super_network(trees: Trees, **options: Any) -> Splits:
    sample = _sample(trees, options)
    return with_cycle(_result(sample, with_trivial(sample, [next(closures(sample))]), options))


def _sample(trees: Trees, options: dict[str, Any]) -> Sample:
    with collected_notes():
        return Sample.of(trees, **{name: options.get(name) for name in Sampling.__annotations__})


def _result(sample: Sample, bits: Bytes, options: dict[str, Any]) -> Splits:
    """What SplitsTree4 makes of the splits that its closure found."""
    evidence, weighting = Evidence(sample, bits), options["edge_weights"]
    renamed = {"mean": "tree-size-weighted-mean", "tree-size-weighted-mean": "sum", "shared": "sum"}
    splits = evidence.splits(renamed.get(weighting, weighting))
    if weighting == "mean":
        note("SplitsTree4's Mean weights each tree by its size")
    elif weighting in renamed:  # it lacks our default, and has TreeSizeWeightedMean for its own
        note("SplitsTree4's TreeSizeWeightedMean is too small by a factor near the size of a tree")
        splits = splits.reweighted(ratio(splits.weights, evidence.dividing_sizes))
    if "min_trees" in options:
        limits = ("min_trees", "max_distortion", "total_distortion", "all_trivial")
        kept = fits_enough(sample, splits, *(options[name] for name in limits))
        # It counts the first taxon's own split in the trees that lack that taxon too.
        first_alone = splits.sides.sum(axis=1) == len(splits.taxa) - 1
        kept |= first_alone & (len(sample.held) >= options["min_trees"])
        splits = splits.take(np.flatnonzero(kept))
    return replace(splits, confidences=None)


def disagreement(stored: Splits, trees: Trees, *, filtered: Filter, **options: Any) -> str | None:
    """Why no order of the Z-closure gives the stored splits, or None if one may.

    The weights follow from the splits exactly. Each stored split must come out of some order, and
    each split that comes out of every order, and passes the filters, must be stored.
    """
    sample = _sample(trees, options)
    again = filtered(_result(sample, stored.bits, options))
    weights = dict(zip(again.keys, again.weights.tolist(), strict=True))
    for index, (key, weight) in enumerate(zip(stored.keys, stored.weights.tolist(), strict=True)):
        named = f"the split of {listing(stored.members(index), 8)}"
        if key not in weights:
            return f"{named} does not pass the filters"
        if not np.isclose(weight, weights[key], _WEIGHT_ROUNDING, 1e-8):
            return f"{named} weighs {weight:.6g}, where the trees give {weights[key]:.6g}"
    with collected_notes():
        unseen, absent = _unexplained(stored, sample, filtered, options)
    if absent:
        return f"it lacks {_named(stored, absent)}, which every order of the Z-closure gives"
    if unseen:
        return f"no order of the Z-closure that was tried gives {_named(stored, unseen)}"
    note(
        "the Z-closure depends on an order that was not saved; every stored split comes out of "
        "some order and has its right weight, and none that all orders give is absent"
    )
    return None


def _unexplained(
    stored: Splits, sample: Sample, filtered: Filter, options: dict[str, Any]
) -> tuple[set[bytes], set[bytes]]:
    """The stored splits that no order gave, and the absent ones that all orders gave."""
    rules = {name: options[name] for name in ("z_rule", "supertree") if name in options}
    affordable = _PAIRS_OF_ALL_ORDERS // max(len(partial_splits(sample)), 1) ** 2
    orders = min(max(affordable, _FEWEST_ORDERS), _MOST_ORDERS)
    unseen, absent = set(stored.keys), None
    for order, found in enumerate(islice(closures(sample, **rules), orders)):
        bits = with_trivial(sample, [found])
        keys = set(map(bytes, bits))
        unseen -= keys
        if absent is None or (absent and order < _FILTERED_ORDERS):
            # The splits that a filter takes depend on the others, so the stored ones join in.
            pool = with_trivial(sample, [found, stored.bits])
            keys &= set(filtered(_result(sample, pool, options)).keys)
        absent = keys - set(stored.keys) if absent is None else absent & keys
        if not (unseen or absent):
            break
    return unseen, absent or set()


def _named(stored: Splits, keys: Collection[bytes]) -> str:
    first = Splits(stored.taxa, np.frombuffer(min(keys), np.uint8)[None], np.zeros(1))
    more = f" and {len(keys) - 1} more" if len(keys) > 1 else ""
    return f"the split of {listing(first.members(0), 8)}{more}"
