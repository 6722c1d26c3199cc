"""Rows of cells from a pandas DataFrame."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from nexusnet.errors import InputError
from nexusnet.formats.cells import Row, tidy
from nexusnet.model.columns import numeral

FRAME = "DataFrame"
"""What messages call a frame. Its line 1 is the headings."""


def frame_rows(frame: Any, headings: Mapping[Any, str]) -> list[Row]:
    """The index comes first, unless it is 0, 1, 2, ... `headings` replace the columns' names."""
    if frame.empty:
        raise InputError("the frame is empty; give it a row for each taxon")
    if frame.index.nlevels > 1:
        frame = frame.reset_index()
    columns = [[headings.get(name, str(name)), *_cells(series)] for name, series in frame.items()]
    if frame.index.name is not None or list(frame.index) != list(range(len(frame))):
        # Whole numbers with no name may be what is left of 0, 1, 2, ... after a filter or a sort.
        unnamed = "" if frame.index.dtype.kind in "iu" else "taxon"
        columns.insert(
            0, [headings.get("", str(frame.index.name or unnamed)), *_cells(frame.index)]
        )
    rows = (Row(line, list(cells)) for line, cells in enumerate(zip(*columns, strict=True), 1))
    return [row for row in rows if row.filled]


def _cells(series: Any) -> list[str]:
    pairs = zip(series.tolist(), series.isna().tolist(), strict=True)
    return ["" if missing else text_of(value) for value, missing in pairs]


def text_of(value: object) -> str:
    return numeral(value) if isinstance(value, float) else tidy(str(value))
