"""Simulated splits and distances, and saved files, for the tests of splits, trees and networks."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import strategies as st

from nexusnet import nexus
from nexusnet.model import Cycle, Splits, Taxa
from tests.paths import CORPUS, REFERENCE, SHARED

rngs = st.integers(0, 2**32 - 1).map(np.random.default_rng)


@cache
def read(path):
    return nexus.parse(path.read_bytes(), str(path))


def reference(name):
    return read(REFERENCE / f"{name}.nex")


def saved_references():
    unreadable = "labels_apostrophe"
    return sorted(
        p.stem for p in REFERENCE.glob("*.nex") if "." not in p.stem and p.stem != unreadable
    )


def real_files(word):
    """The files that SplitsTree4 saved with this word in their settings."""
    paths = sorted([*SHARED.glob("archive/*/*.nex"), *CORPUS.glob("saved/*")])
    return [path for path in paths if word.encode() in path.read_bytes()]


def by_members(splits, values=None):
    """A value for each split, by default its weight, under the names on its first taxon's side."""
    values = splits.weights if values is None else values
    names = np.array(splits.taxa)
    return {" ".join(names[~side]): value for side, value in zip(splits.sides, values, strict=True)}


def assert_same_splits(ours, theirs, *, in_order=True):
    assert by_members(ours) == pytest.approx(by_members(theirs), abs=1e-6 * theirs.weights.max())
    assert not in_order or ours.keys == theirs.keys


def written(taxa, weights, **fields):
    """Splits on one-letter taxa from {letters on one side: weight}."""
    sides = [[letter in side for letter in taxa] for side in weights]
    return Splits.from_sides(Taxa(taxa), sides, list(weights.values()), **fields)


def circular_splits(rng, most_taxa=9):
    size = rng.integers(1, most_taxa + 1)
    arcs = np.array(list(combinations(range(1, size + 1), 2)), np.int64).reshape(-1, 2)
    arcs = rng.permutation(arcs[rng.random(len(arcs)) < rng.uniform(0.2, 1)])
    cycle = Cycle(Taxa.numbered(size), rng.permutation(size))
    return Splits.from_arcs(cycle, arcs, rng.uniform(0.1, 1, len(arcs)))


def any_splits(rng, taxa=7, count=9):
    sides = rng.random((count, taxa)) < 0.45
    sides[:, 0] = False
    sides = rng.permutation(np.unique(sides[sides.any(axis=1)], axis=0))
    return Splits.from_sides(Taxa.numbered(taxa), sides, rng.uniform(0.1, 1, len(sides)))


def separations(splits):
    """Induced distances, the obvious way."""
    sides = splits.sides
    return np.tensordot(splits.weights, sides[:, :, None] != sides[:, None, :], 1)


def cross(first, second):
    return len(set(zip(first, second, strict=True))) == 4


def point_distances(rng, taxa):
    points = rng.random((taxa, 4))
    return np.abs(points[:, None] - points).sum(axis=2)


def tied_distances(rng, taxa):
    rows = rng.random((taxa, 7)) < 0.3
    return (rows[:, None] != rows).mean(axis=2)


def inner(splits):
    """The confidence of each split that has two taxa or more on each side."""
    splits = splits.take(np.flatnonzero(splits.sizes > 1))
    return by_members(splits, splits.confidences)
