"""Circular orderings and weighted splits."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from nexusnet.errors import InputError
from nexusnet.model.arrays import Bools, Bytes, Floats, Ints, freeze, frozen
from nexusnet.model.columns import pandas
from nexusnet.model.taxa import Taxa
from nexusnet.notebook import Drawable

if TYPE_CHECKING:
    from networkx import Graph

Compatibility = Literal["compatible", "cyclic", "weakly compatible", "non compatible"]


@dataclass(frozen=True, eq=False)
class Cycle:
    """A circular ordering of the taxa, as indices. It is turned to start at the first taxon."""

    taxa: Taxa
    order: Ints

    def __post_init__(self) -> None:
        order = np.asarray(self.order).tolist()
        if sorted(order) != list(range(len(self.taxa))):
            absent = sorted(set(range(len(self.taxa))) - set(order))
            found = f"lacks taxon {absent[0] + 1}" if absent else f"has {len(order)} entries"
            raise InputError(
                f"the cycle {found}; it must be a permutation of 1 to {len(self.taxa)}, "
                "naming each taxon once"
            )
        start = order.index(0)
        vars(self)["order"] = frozen(order[start:] + order[:start], np.int64)

    @property
    def steps(self) -> set[tuple[int, int]]:
        """Each taxon with the next one round."""
        order = self.order.tolist()
        return set(zip(order, order[1:] + order[:1], strict=True))

    def facing(self, other: Cycle) -> Cycle:
        """This cycle or its mirror image, whichever runs more like `other`."""
        mirrored = Cycle(self.taxa, self.order[::-1])
        return max(self, mirrored, key=lambda cycle: len(cycle.steps & other.steps))

    @property
    def labels(self) -> list[str]:
        return [self.taxa[index] for index in self.order]

    def to_frame(self) -> Any:
        """A pandas DataFrame of the taxon at each position, counted from 1."""
        index = pandas().RangeIndex(1, len(self.taxa) + 1, name="position")
        return pandas().DataFrame({"taxon": self.labels}, index)


@dataclass(frozen=True, eq=False)
class Splits(Drawable):
    """Bipartitions of the taxa, each with a weight.

    Row i of `bits` is `np.packbits` of the side of split i that lacks the first taxon, so equal
    splits have equal rows. Build values with `from_sides` or `from_arcs`.
    """

    taxa: Taxa
    bits: Bytes
    weights: Floats
    cycle: Cycle | None = None
    confidences: Floats | None = None
    """Support for each split, from 0 to 1 when it comes from a bootstrap."""
    intervals: Floats | None = None
    labels: tuple[str, ...] | None = None
    fit: float | None = None
    """Per cent of the distances explained: by squares if `least_squares`, else by sums."""
    least_squares: bool = False
    compatibility: Compatibility | None = None

    def __post_init__(self) -> None:
        freeze(
            self, bits=np.uint8, weights=np.float64, confidences=np.float64, intervals=np.float64
        )
        for name in ("bits", "confidences", "intervals", "labels"):
            per_split = getattr(self, name)
            if per_split is not None and len(per_split) != len(self):
                raise InputError(f"found {len(per_split)} {name} for {len(self)} split weights")
        if not np.isfinite(self.weights).all():
            raise InputError("a split weight is not a finite number")

    @classmethod
    def from_sides(cls, taxa: Taxa, sides: ArrayLike, weights: ArrayLike, **fields: Any) -> Splits:
        """Splits from a boolean matrix, splits by taxa, that marks either side of each."""
        marked = np.asarray(sides, dtype=np.bool_).reshape(-1, len(taxa))
        bits = np.packbits(marked ^ marked[:, :1], axis=1)
        for index in np.flatnonzero(~bits.any(axis=1))[:1]:
            raise InputError(f"split {index + 1} has an empty side; both sides need a taxon")
        return cls(taxa, bits, np.array(weights, dtype=np.float64), **fields)

    @classmethod
    def from_arcs(cls, cycle: Cycle, arcs: Ints, weights: Floats, **fields: Any) -> Splits:
        """Splits from rows (start, stop): the taxa `cycle.order[start:stop]`, with start >= 1."""
        order, size = cycle.order, len(cycle.taxa)
        prefixes = np.zeros((size + 1, (size + 7) // 8), np.uint8)
        prefixes[np.arange(1, size + 1), order >> 3] = 128 >> (order & 7)
        np.bitwise_or.accumulate(prefixes, axis=0, out=prefixes)
        bits = prefixes[arcs[:, 1]] ^ prefixes[arcs[:, 0]]
        splits = cls(cycle.taxa, bits, weights, cycle, **fields)
        vars(splits)["arcs"] = frozen(arcs, np.int64)
        return splits

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def sides(self) -> Bools:
        """A new boolean matrix, splits by taxa, marking the side without the first taxon."""
        return np.unpackbits(self.bits, axis=1, count=len(self.taxa)).view(np.bool_)

    @cached_property
    def keys(self) -> list[bytes]:
        """A hashable identity for each split, comparable between splits on the same Taxa."""
        return list(self.bits.view(f"V{self.bits.shape[1]}").ravel().tolist())

    @cached_property
    def sizes(self) -> Ints:
        """The number of taxa on the smaller side of each split."""
        counts = np.bitwise_count(self.bits).sum(axis=1, dtype=np.int64)
        return frozen(np.minimum(counts, len(self.taxa) - counts), np.int64)

    @cached_property
    def arcs(self) -> Ints:
        """Rows (start, stop) as in `from_arcs`; (-1, -1) for a split that is no arc of `cycle`."""
        arcs = np.full((len(self), 2), -1)
        if self.cycle is not None and len(self):
            around = self.sides[:, self.cycle.order]
            start = around.argmax(axis=1)
            stop = len(self.taxa) - around[:, ::-1].argmax(axis=1)
            unbroken = stop - start == np.count_nonzero(around, axis=1)
            arcs[unbroken] = np.column_stack([start, stop])[unbroken]
        return frozen(arcs, np.int64)

    @property
    def is_circular(self) -> bool:
        """Whether there is a cycle and every split is an arc of it."""
        return self.cycle is not None and bool((self.arcs >= 0).all())

    def members(self, index: int) -> list[str]:
        """The labels on the smaller side of one split."""
        side = np.unpackbits(self.bits[index], count=len(self.taxa)).view(np.bool_)
        smaller = side if 2 * side.sum() <= len(side) else ~side
        return [self.taxa[taxon] for taxon in np.flatnonzero(smaller)]

    @property
    def support(self) -> dict[bytes, float]:
        """The confidence of each split, by key; empty if there are none."""
        known = [] if self.confidences is None else self.confidences.tolist()
        return dict(zip(self.keys, known, strict=False))

    def support_from(self, other: Splits) -> Floats:
        """The confidence that `other` gives each of these splits; 0 for those that it lacks."""
        known = other.support
        return np.array([known.get(key, 0.0) for key in self.keys])

    def reweighted(self, weights: Floats) -> Splits:
        """The same splits with other weights, keeping what is already known about their sides."""
        twin = replace(self, weights=weights)
        vars(twin).update(vars(self) | vars(twin))  # copies the cached properties
        return twin

    def take(self, indices: Ints) -> Splits:
        """Some of the splits. Fit and compatibility described the whole set, so they are unset."""
        return replace(
            self,
            bits=self.bits[indices],
            weights=self.weights[indices],
            confidences=None if self.confidences is None else self.confidences[indices],
            intervals=None if self.intervals is None else self.intervals[indices],
            labels=None if self.labels is None else tuple(self.labels[i] for i in indices),
            fit=None,
            compatibility=None,
        )

    def rows(self) -> Iterator[list[object]]:
        """Headings, then each split. `side` lists its smaller side, whose taxa are marked 1."""
        facts: dict[str, list[object]] = {"weight": self.weights.tolist()}
        if self.confidences is not None:
            facts["confidence"] = self.confidences.tolist()
        if self.labels is not None:
            facts["label"] = list(self.labels)
        yield ["split", *facts, "side", *self.taxa]
        sides = self.sides
        sides ^= 2 * sides.sum(axis=1, keepdims=True) > len(self.taxa)
        for index, side in enumerate(sides.view(np.uint8)):
            marks = side.tolist()
            members = ", ".join(compress(self.taxa, marks))
            yield [index + 1, *(column[index] for column in facts.values()), members, *marks]

    def to_frame(self) -> Any:
        """A pandas DataFrame of `rows`."""
        headings, *rows = self.rows()
        index = pandas().RangeIndex(1, len(self) + 1, name="split")
        return pandas().DataFrame([row[1:] for row in rows], index, headings[1:])

    def to_networkx(self) -> Graph:
        """A graph that joins every two splits that cannot be in one tree.

        Each node has the `weight` of its split and the `taxa` of the smaller side.
        """
        from networkx import Graph

        graph = Graph()
        for index, (side, weight) in enumerate(zip(self.bits, self.weights.tolist(), strict=True)):
            graph.add_node(index, taxa=tuple(self.members(index)), weight=weight)
            others = self.bits[:index]
            parts = [part.any(axis=1) for part in (side & others, side & ~others, ~side & others)]
            crossing = np.flatnonzero(np.all(parts, axis=0))
            graph.add_edges_from((other, index) for other in crossing.tolist())
        return graph


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """Splits met in bootstrap replicates; `splits.confidences` is the share that held each.

    The first `shown` splits are those of the analysis itself, in its order. All weights are 0.
    """

    splits: Splits
    shown: int
    replicates: int
    characters: int
    """The number of columns in the data."""
    length: int
    """The number of columns in a replicate."""
    seed: int | None = None

    @property
    def taxa(self) -> Taxa:
        return self.splits.taxa

    def to_frame(self) -> Any:
        """The frame of the splits, without their weights."""
        return self.splits.to_frame().drop(columns="weight")
