"""How a regenerated file differs from the stored one: how far its picture moved, and why."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from nexusnet.archive.diff.matrices import compare_distances
from nexusnet.archive.diff.result import Tolerance
from nexusnet.archive.diff.splits import on_taxa, path_lengths, weights_by_key
from nexusnet.model import Splits, Taxa
from nexusnet.model.arrays import Floats
from nexusnet.nexus import Document
from nexusnet.pipeline.method import StoppingRule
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
        lengths = _paired(weights_by_key(on_taxa(old, taxa)), weights_by_key(on_taxa(new, taxa)))
    elif stored.network and fresh.network:
        lengths = path_lengths(stored.network, taxa), path_lengths(fresh.network, taxa)
    else:
        return None
    before, after = (side.clip(0) / (side.clip(0).sum() or 1) for side in lengths)
    share = float(np.abs(before - after).sum() / 2)
    return round(share, 6) if share > _ROUNDING else 0.0


def _splits_of(document: Document) -> Splits | None:
    if document.splits is None and document.trees and len(document.trees.trees) == 1:
        from nexusnet.methods.trees import tree_splits

        splits = tree_splits(document.trees.trees[0])
        return splits if splits.taxa == document.taxa else None
    return document.splits


def _paired(old: Mapping[bytes, float], new: Mapping[bytes, float]) -> tuple[Floats, Floats]:
    keys = {**old, **new}
    return np.array([old.get(key, 0) for key in keys]), np.array([new.get(key, 0) for key in keys])


def differences(stored: Document, fresh: Document) -> Iterator[str]:
    """A sentence for each block whose numbers changed."""
    if stored.taxa != fresh.taxa:
        return
    if stored.distances and fresh.distances:
        for found in compare_distances(stored.distances, fresh.distances, Tolerance(), 0):
            yield f"regenerated DISTANCES: {found.summary}"
    if stored.splits and fresh.splits is not None:
        old, new = weights_by_key(stored.splits), weights_by_key(fresh.splits)
        before, after = _paired(old, new)
        change = np.abs(before - after).max() / (np.abs([before, after]).max() or 1)
        if change > _ROUNDING:
            yield (
                f"regenerated SPLITS: {len(old)} became {len(new)} ({len(old.keys() - new.keys())} "
                f"went, {len(new.keys() - old.keys())} came), and weights moved by up to "
                f"{100 * change:.2g}% of the largest"
            )


def cause(stored: Document, fresh: Document) -> str:
    """Why a file that follows from its data was regenerated with other numbers."""
    old, new = stored.distances, fresh.distances
    if old and new and old.taxa == new.taxa and any(compare_distances(old, new, Tolerance(), 0)):
        return "the stored distances come from a known defect, and were corrected"
    step = Recipe.of(stored).steps.get(Splits)
    if step and isinstance(step.method.check, StoppingRule) and (step.like or not step.ours):
        return "SplitsTree stops fitting the weights early, and the new ones are the exact optimum"
    return "the program that wrote it departs from the published method, or settles ties otherwise"
