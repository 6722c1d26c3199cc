"""Writing the Cycle, SPLITS and st_Bootstrap blocks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from nexusnet.model import Bootstrap, Cycle, Splits
from nexusnet.nexus.notes import BOOTSTRAP, format_note
from nexusnet.nexus.spelling import Spelling
from nexusnet.nexus.syntax.numbers import format_row
from nexusnet.nexus.syntax.printer import Node, node, settings

NO_LABEL = "null"
DASHES = f"[{'-' * 50}]"
"""In st_Bootstrap, it separates the splits of the analysis from those seen only in replicates."""
CELLS_PER_CHUNK = 1 << 16
"""Splits times taxa that are converted at a time, which bounds the memory that this needs."""


def write_cycle(cycle: Cycle, spelling: Spelling) -> Iterator[Node]:
    yield settings("dimensions", ntax=len(cycle.taxa))
    yield node("cycle_command", format_row(cycle.order + 1))


def write_splits(splits: Splits, spelling: Spelling) -> Iterator[Node]:
    yield settings("dimensions", ntax=len(splits.taxa), nsplits=len(splits))
    yield settings(
        "format",
        labels="left" if splits.labels else "no",
        weights="yes",
        confidences="no" if splits.confidences is None else "yes",
        intervals="no" if splits.intervals is None else "yes",
    )
    fit = -1 if splits.fit is None or np.isnan(splits.fit) else min(max(0.0, splits.fit), 100)
    words = dict.fromkeys((splits.compatibility or "").split(), True)
    yield settings("properties", fit=f"{fit:.2f}", leastsquares=bool(splits.least_squares), **words)
    if splits.cycle:
        yield node("cycle_command", format_row(splits.cycle.order + 1))
    columns: list[Iterable[Node | str]] = [
        [f"[{row}, size={size}]" for row, size in enumerate(splits.sizes.tolist(), 1)]
    ]
    if splits.labels:
        columns.append([spelling.quote(label or NO_LABEL) for label in splits.labels])
    columns.append(format_row(splits.weights).split())
    if splits.confidences is not None:
        columns.append(format_row(splits.confidences).split())
    if splits.intervals is not None:
        columns.append([Node("interval", format_row(pair).split()) for pair in splits.intervals])
    rows = zip(*columns, _first_sides(splits), strict=True)
    yield Node("split_matrix", (Node("split", row) for row in rows))


def write_bootstrap(bootstrap: Bootstrap, spelling: Spelling) -> Iterator[Node | str]:
    splits, seed = bootstrap.splits, bootstrap.seed
    taxa, characters = len(splits.taxa), bootstrap.characters
    yield settings("dimensions", ntax=taxa, nchar=characters, nsplits=len(splits))
    yield settings("format", labels="no", splits="yes", all="yes")
    yield node("resampling", "RUNS", str(bootstrap.replicates))
    yield node("resampling", "LENGTH", str(bootstrap.length))
    # SplitsTree4 takes a 32-bit seed, and 0 for none. Any other seed goes in a note.
    is_plain = seed is not None and 0 < seed < 2**31
    if is_plain:
        yield node("resampling", "SEED", str(seed))
    yield Node("split_matrix", _supported_splits(splits, bootstrap.shown))
    if seed is not None and not is_plain:
        yield format_note(BOOTSTRAP, {"seed": seed})


def _supported_splits(splits: Splits, shown: int) -> Iterator[Node | str]:
    from decimal import Decimal

    shares = np.zeros(len(splits)) if splits.confidences is None else splits.confidences
    for row, (share, side) in enumerate(zip(shares.tolist(), _first_sides(splits), strict=True)):
        if row == shown:
            yield f"{DASHES}\n"
        percentage = f"{Decimal(repr(share)).scaleb(2):f}"
        yield node("split", f"[{row + 1}]", percentage + ".0" * ("." not in percentage), f" {side}")


def _first_sides(splits: Splits) -> Iterator[str]:
    """For each split, the side that holds the first taxon, such as ' 1 2 5'."""
    size = len(splits.taxa)
    words = [f" {number}" for number in range(1, size + 1)]
    everyone = np.frombuffer("".join(words).encode(), np.uint8)
    owners = np.repeat(np.arange(size), [len(word) for word in words])
    step = CELLS_PER_CHUNK // size
    for first in range(0, len(splits), step):
        listed = np.unpackbits(~splits.bits[first : first + step], axis=1).view(np.bool_)
        for row in listed.take(owners, axis=1):
            yield everyone[row].tobytes().decode()
