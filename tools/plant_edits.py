"""Plant edits in files that `rerun` reproduces, and print the share that it catches.

    python -m tools.plant_edits [FOLDER_OR_FILE ...] [--tries N] [--seed N]

An edit is caught if the file then `differs`. After an edit of SPLITS the NETWORK is removed, and
after an edit of TREES the SPLITS too, since their disagreement would give every such edit away.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

from nexusnet.archive.folders import survey
from nexusnet.archive.verify import verify
from nexusnet.errors import InputError
from nexusnet.messages import collected_notes
from nexusnet.model import Bootstrap, Network, Splits, Trees
from nexusnet.nexus import Document, parse

Edit = Callable[[Document, float, Generator], Document | None]
"""Gives the edited document, or None if it has nothing of that kind to edit."""

SHARES = {"1%": 0.01, "10%": 0.1, "100%": 1.0}
CLASSES = {"Up to 20 taxa": 20, "21 to 60": 60, "More": 10**9}


def distance(document: Document, share: float, random: Generator) -> Document | None:
    if not (document.distances and document.distances.matrix.any()):
        return None
    matrix = document.distances.matrix.copy()
    i, j = random.choice(np.argwhere(matrix > 0))
    matrix[i, j] = matrix[j, i] = matrix[i, j] * (1 + share)
    return document.replace(replace(document.distances, matrix=matrix))


def computed_distance(document: Document, share: float, random: Generator) -> Document | None:
    return distance(document, share, random) if document.characters else None


def input_distance(document: Document, share: float, random: Generator) -> Document | None:
    return None if document.characters else distance(document, share, random)


def cell(document: Document, _: float, random: Generator) -> Document | None:
    if not document.characters:
        return None
    states = document.characters.states.copy()
    row, column = random.choice(np.argwhere(states >= 0))
    states[row, column] = 0 if states[row, column] else 1
    return document.replace(replace(document.characters, states=states))


def weight(document: Document, share: float, random: Generator) -> Document | None:
    if not document.splits:
        return None
    weights = document.splits.weights.copy()
    weights[random.choice(np.flatnonzero(weights > 0))] *= 1 + share
    return document.without(Network).replace(document.splits.reweighted(weights))


def split(document: Document, share: float, random: Generator) -> Document | None:
    """Delete a split that weighs between a tenth of `share` and `share` of the heaviest."""
    if not document.splits:
        return None
    shares = document.splits.weights / document.splits.weights.max()
    if not len(fitting := np.flatnonzero((shares > share / 10) & (shares <= share))):
        return None
    kept = np.delete(np.arange(len(shares)), random.choice(fitting))
    return document.without(Network, Bootstrap).replace(document.splits.take(kept))


def label(document: Document, _: float, random: Generator) -> Document | None:
    """Exchange the names that two vertices show."""
    if not document.network or len(named := list(document.network.taxa_at)) < 2:
        return None
    labels = dict(document.network.vertex_labels)
    a, b = random.choice(named, 2, replace=False).tolist()
    if a not in labels or b not in labels:
        return None
    labels[a], labels[b] = labels[b], labels[a]
    return document.replace(replace(document.network, vertex_labels=labels))


def support(document: Document, change: float, random: Generator) -> Document | None:
    if not document.splits or document.splits.confidences is None:
        return None
    values = document.splits.confidences.copy()
    which = random.integers(len(values))
    values[which] += change if values[which] < 0.5 else -change
    return document.replace(replace(document.splits, confidences=values))


def support_in_both(document: Document, change: float, random: Generator) -> Document | None:
    if not (document.bootstrap and (edited := support(document, change, random)) and edited.splits):
        return None
    counted = document.bootstrap.splits
    values = counted.support | edited.splits.support
    counted = replace(counted, confidences=np.array([values[key] for key in counted.keys]))
    return edited.replace(replace(document.bootstrap, splits=counted))


def branch(document: Document, share: float, random: Generator) -> Document | None:
    if not (document.trees and document.distances):
        return None
    tree = document.trees.trees[0]
    lengths = tree.lengths.copy()
    lengths[random.choice(np.flatnonzero(lengths > 0))] *= 1 + share
    trees = Trees(tree.taxa, (replace(tree, lengths=lengths),))
    return document.without(Network, Bootstrap, Splits).replace(trees)


POINTS = {"1 point": 0.01, "10 points": 0.1, "50 points": 0.5}
EDITS: dict[str, tuple[Edit, dict[str, float]]] = {
    "Distance, with characters": (computed_distance, SHARES),
    "Distance, without": (input_distance, SHARES),
    "Cell": (cell, {"one": 1}),
    "Weight": (weight, SHARES),
    "Split deleted": (split, {f"to {size} of the heaviest": x for size, x in SHARES.items()}),
    "Labels exchanged": (label, {"two": 1}),
    "Support in SPLITS": (support, POINTS),
    "Support in both blocks": (support_in_both, POINTS),
    "Branch": (branch, SHARES),
}


def reproduced(paths: Iterable[Path]) -> Iterator[Document]:
    """The files that `rerun` reproduces. A workflow stands as its main branch."""
    for path in paths:
        for file in [path / name for name in survey(path).nexus] if path.is_dir() else [path]:
            try:
                verdict = verify(parse(file.read_bytes(), str(file)))
            except InputError:
                continue
            if verdict.status == "reproduced":
                yield (verdict.branches or [verdict])[0].document


def plant(
    documents: Iterable[Document], tries: int, seed: int
) -> dict[tuple[str, ...], list[bool]]:
    """Whether each edit was caught, by its kind, its size and the class of its file."""
    random, caught = np.random.default_rng(seed), defaultdict(list)
    for document in documents:
        size_class = next(name for name, most in CLASSES.items() if len(document.taxa) <= most)
        for kind, (edit, sizes) in EDITS.items():
            for size, amount in list(sizes.items()) * tries:
                if edited := edit(document, amount, random):
                    status = verify(parse(edited.to_bytes(), document.source)).status
                    caught[kind, size, size_class].append(status == "differs")
    return dict(caught)


def table(caught: dict[tuple[str, ...], list[bool]]) -> str:
    rows = [["Edit", "Size", *CLASSES], ["---"] * (2 + len(CLASSES))]
    for kind, (_, sizes) in EDITS.items():
        for place, size in enumerate(sizes):
            results = (caught.get((kind, size, name)) for name in CLASSES)
            shares = (f"{np.mean(each):.0%} of {len(each)}" if each else "" for each in results)
            rows.append(["" if place else kind, size, *shares])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("paths", nargs="*", type=Path, default=[Path("fixtures/archive")])
    parser.add_argument("--tries", type=int, default=1, help="edits of each kind and size per file")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with collected_notes():
        print(table(plant(reproduced(options.paths), options.tries, options.seed)))


if __name__ == "__main__":
    main()
