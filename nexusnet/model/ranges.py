r"""Ranges such as `25`, `1-10` and `3-.\3`, counted from 1 in text and from 0 in values.

A full stop is the last number, and the number after a backslash or slash is the step.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from nexusnet.errors import InputError

MAX_MEMBERS = 20_000_000
"""The most numbers in a range, and in all the sets of a file together."""

RANGE = re.compile(r"(\d{1,9}|\.)(?:\s*-\s*(\d{1,9}|\.))?(?:\s*[\\/]\s*(\d{1,9}))?")


def parse_range(text: str, count: int | None) -> range:
    """The indices that one range names, among `count` things if that number is known."""
    found, shown = RANGE.fullmatch(text), repr(text[:40] + "..." * (len(text) > 40))
    if found is None or (count is None and "." in text):
        raise InputError(f"found {shown}; expected a number, or a range such as 1-10")
    limit = MAX_MEMBERS if count is None else count
    first, last = (limit if end == "." else int(end) for end in (found[1], found[2] or found[1]))
    step = int(found[3] or 1)
    if not (1 <= first <= last <= limit and step):
        raise InputError(f"found {shown}; expected rising numbers from 1 to {limit}")
    return range(first - 1, last, step)


def format_ranges(indices: Iterable[int]) -> str:
    """Indices as text in which each run is one range: 0, 1, 2, 6 gives '1-3 7'."""
    runs: list[list[int]] = []
    for index in indices:
        if runs and runs[-1][1] == index:
            runs[-1][1] += 1
        else:
            runs.append([index + 1, index + 1])
    return " ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)
