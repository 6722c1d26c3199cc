"""How a regenerated file differs from the stored one, and how far its picture moved."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from nexusnet.archive.diff.matrices import compare_distances
from nexusnet.archive.diff.result import Tolerance, counted
from nexusnet.archive.diff.splits import (
    SUPPORT_DIGIT,
    drawn_splits,
    on_taxa,
    paired,
    path_lengths,
    weights_by_key,
)
from nexusnet.archive.entry import per_cent
from nexusnet.model import Network, Splits, Taxa
from nexusnet.nexus import Document
from nexusnet.pipeline.recipe import Recipe

_ROUNDING = 1e-5


def moved(stored: Document, fresh: Document) -> float | None:
    """From 0 to 1, the share of the picture's total length that now lies elsewhere.

    It is the total variation distance between the split weights of the shared taxa, each side
    scaled to a sum of 1, since a picture is scaled to its page. A network that has no splits is
    measured by its paths between taxa. None if either file has no picture.
    """
    if not (shared := [label for label in stored.taxa if label in fresh.taxa.indices]):
        return None
    taxa, old, new = Taxa(shared), _splits_of(stored), _splits_of(fresh)
    if old and new:
        lengths = paired(weights_by_key(on_taxa(old, taxa)), weights_by_key(on_taxa(new, taxa)))
    elif stored.network and fresh.network:
        lengths = path_lengths(stored.network, taxa), path_lengths(fresh.network, taxa)
    else:
        return None
    before, after = (side.clip(0) / (side.clip(0).sum() or 1) for side in lengths)
    share = float(np.abs(before - after).sum() / 2)
    return round(share, 6) if share > _ROUNDING else 0.0


def _splits_of(document: Document) -> Splits | None:
    if document.splits is not None:
        return document.splits
    if document.network:
        return drawn_splits(document.network)
    if document.trees and len(document.trees.trees) == 1:
        from nexusnet.methods.trees import tree_splits

        splits = tree_splits(document.trees.trees[0])
        return splits if splits.taxa == document.taxa else None
    return None


def differences(stored: Document, fresh: Document) -> Iterator[str]:
    """A sentence for each kind of result that changed."""
    if stored.taxa != fresh.taxa:
        yield f"regenerated TAXA: {len(stored.taxa)} became {len(fresh.taxa)}"
        return
    if stored.distances and fresh.distances:
        for found in compare_distances(stored.distances, fresh.distances, Tolerance(_ROUNDING), 0):
            yield f"regenerated DISTANCES: {found.summary}"
    if stored.splits and fresh.splits is not None:
        yield from _of_weights(stored.splits, fresh.splits)
        yield from _of_support(_measured_support(stored), _measured_support(fresh))
    if stored.network and fresh.network:
        old, new = (Recipe.of(side).steps.get(Network) for side in (stored, fresh))
        sizes = len(stored.network.edges), len(fresh.network.edges)
        if old and new and str(old) != str(new):
            yield f"regenerated NETWORK: by {new} instead of {old}"
        elif fresh.splits is None and sizes[0] != sizes[1]:
            yield "regenerated NETWORK: {} edges became {}".format(*sizes)


def _of_weights(stored: Splits, fresh: Splits) -> Iterator[str]:
    old, new = weights_by_key(stored), weights_by_key(fresh)
    before, after = paired(old, new)
    change = np.abs(before - after).max() / (np.abs([before, after]).max() or 1)
    if change > _ROUNDING:
        went, came = len(old.keys() - new.keys()), len(new.keys() - old.keys())
        turnover = f"{len(old)} became {len(new)} ({went} went, {came} came), and "
        shift = f"weights moved by up to {per_cent(change)} of the largest"
        yield f"regenerated SPLITS: {turnover if went or came else ''}{shift}"


def _measured_support(document: Document) -> Mapping[bytes, float]:
    """SplitsTree4 gives every split a confidence of 1 where it has measured none."""
    support = document.splits.support if document.splits else {}
    return support if document.bootstrap or set(support.values()) != {1} else {}


def _of_support(old: Mapping[bytes, float], new: Mapping[bytes, float]) -> Iterator[str]:
    gaps = [abs(old[key] - new[key]) for key in old.keys() & new.keys()]
    if changed := sum(gap > SUPPORT_DIGIT for gap in gaps):
        most = f"{100 * max(gaps):.3g} points"
        yield f"regenerated support: changed for {counted(changed, 'split')}, by up to {most}"
    elif bool(old) != bool(new):
        yield f"regenerated support: only the {'stored' if old else 'new'} splits have it"
