"""How two files differ, in their users' terms."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from nexusnet.archive.diff import matrices, settings, splits
from nexusnet.archive.diff.result import Diff, Difference, FolderDiff, Item, Tolerance, counted
from nexusnet.archive.folders import survey
from nexusnet.errors import InputError
from nexusnet.formats.options import ReadOptions
from nexusnet.messages import collected_notes, progress
from nexusnet.model import (
    Assumptions,
    Bootstrap,
    Characters,
    Cycle,
    Distances,
    Network,
    Sets,
    Splits,
    Taxa,
    Traits,
    Trees,
)
from nexusnet.nexus import Document
from nexusnet.nexus.blocks import block_named
from nexusnet.pipeline.soundness import usable
from nexusnet.pipeline.sources import DocumentLike, as_document, read_path

# In the order of an analysis, so that the first difference is the one that caused the others.
_ANALYSIS = (Characters, Distances, Trees, Cycle, Splits, Bootstrap, Network)


def diff(
    a: DocumentLike,
    b: DocumentLike,
    *,
    relative: float = Tolerance().relative,
    absolute: float = 0.0,
    blocks: Collection[str] = (),
    most: int = 10,
    reading: ReadOptions | None = None,
) -> Diff | FolderDiff:
    """Compare two files, documents or values, or the NEXUS files of two folders.

    Taxa are matched by name and splits by membership, so reordering, mirroring, renumbering and
    restyling are no difference. Numbers agree within `absolute` plus `relative` times the largest
    in their block, outliers aside. `blocks` limits the comparison, and `most` the examples shown.
    The result is true if anything differs; `str` and `to_json` describe it.
    """
    wanted = set(map(block_named, blocks))

    def read(source: DocumentLike) -> Document:
        if isinstance(source, str | os.PathLike):
            return usable(read_path(source, (reading or ReadOptions())._replace(shared=True)))
        return as_document(source)

    def compare(first: DocumentLike, second: DocumentLike) -> Diff:
        return _diff(read(first), read(second), Tolerance(relative, absolute), wanted, most)

    folders = [Path(x) for x in (a, b) if isinstance(x, str | os.PathLike) and Path(x).is_dir()]
    if len(folders) < 2:
        return compare(a, b)
    in_a, in_b = (set(survey(folder).nexus) for folder in folders)
    result = FolderDiff(only_in_a=sorted(in_a - in_b), only_in_b=sorted(in_b - in_a))
    with progress("comparing", len(in_a & in_b)) as advance:
        for path in sorted(in_a & in_b):
            try:
                with collected_notes():  # how each file was read would bury the differences
                    result.compared[path] = compare(folders[0] / path, folders[1] / path)
            except (InputError, OSError) as error:
                result.failed[path] = str(error)
            advance(1)
    return result


def _diff(a: Document, b: Document, tolerance: Tolerance, wanted: set[type], most: int) -> Diff:
    found = list(_compare_taxa(a.taxa, b.taxa, most))
    shared = [label for label in a.taxa if label in b.taxa.indices]
    if not shared:
        return Diff(found)
    taxa = Taxa(shared)
    if not wanted and a.trees and b.trees and (_is_bare_tree(a) or _is_bare_tree(b)):
        wanted = {Trees}  # a bare tree is a yardstick, not another version of the file
    compared = [model for model in (*_ANALYSIS, Sets, Traits) if not wanted or model in wanted]
    for model in compared:
        old, new = a.get(model), b.get(model)
        follows_splits = model is Network and Splits in compared
        if follows_splits and (drawn := splits.compare_drawings(a, b)) is not None:
            found += drawn
        elif old is not None and new is not None:
            found += compare_values(old, new, taxa, tolerance, most)
        elif old is not None or new is not None:
            found.append(
                Difference(model, "block_in_one", f"only in {'A' if new is None else 'B'}")
            )
    if not wanted or Assumptions in wanted:
        found += settings.compare_settings(a, b, most)
    return Diff(found, _tree_distance(a, b))


def _is_bare_tree(document: Document) -> bool:
    return list(filter(document.has, _ANALYSIS)) == [Trees]


def _compare_taxa(a: Taxa, b: Taxa, most: int) -> Iterator[Difference]:
    for kind, these, those in (("removed", a, b), ("added", b, a)):
        if alone := [label for label in these if label not in those.indices]:
            items = [Item("", (label,), None, None) for label in alone[:most]]
            summary = f"{counted(len(alone), 'taxon', 'taxa')} {kind}"
            yield Difference(Taxa, f"taxa_{kind}", summary, len(alone), items)


def compare_values(
    a: Any, b: Any, taxa: Taxa, tolerance: Tolerance, most: int
) -> Iterator[Difference]:
    match a:
        case Characters():
            return matrices.compare_characters(_rows(a, taxa), _rows(b, taxa), tolerance, most)
        case Distances():
            return matrices.compare_distances(_rows(a, taxa), _rows(b, taxa), tolerance, most)
        case Trees():
            return splits.compare_trees(a, b, taxa, tolerance, most)
        case Cycle():
            return splits.compare_cycles(a, b, taxa)
        case Splits():
            old, new = splits.on_taxa(a, taxa), splits.on_taxa(b, taxa)
            return splits.compare_splits(old, new, tolerance, most)
        case Bootstrap():
            old, new = splits.on_taxa(a.splits, taxa), splits.on_taxa(b.splits, taxa)
            slack = max(splits.SUPPORT_DIGIT, tolerance.around(1))
            return splits.compare_support(old, new, slack, most, Bootstrap)
        case Network():
            return splits.compare_networks(a, b, taxa, tolerance, most)
    noun, facts = (
        ("set", settings.set_facts) if isinstance(a, Sets) else ("trait", settings.trait_facts)
    )
    return settings.compare_facts(type(a), noun, facts(a, taxa), facts(b, taxa), most)


def _rows(matrix: Any, taxa: Taxa) -> Any:
    if matrix.taxa == taxa:
        return matrix
    return matrix.take_taxa(np.array([matrix.taxa.indices[label] for label in taxa]))


def _tree_distance(a: Document, b: Document) -> int | None:
    if not (a.trees and a.trees.trees and b.trees and b.trees.trees):
        return None
    from nexusnet.methods.trees import prune, robinson_foulds
    from nexusnet.methods.trees.clades import held_taxa

    pair = a.trees.trees[0], b.trees.trees[0]
    in_a, in_b = (set(held_taxa(tree)) for tree in pair)
    if not (shared := sorted(in_a & in_b)):
        return None
    return robinson_foulds(*(prune(tree, Taxa(shared)) for tree in pair))
