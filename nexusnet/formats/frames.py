"""pandas DataFrames, both ways. pandas is needed only by those who call these."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from nexusnet.errors import located
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.tables.dataframe import FRAME, frame_rows, text_of
from nexusnet.formats.tables.reading import read_table
from nexusnet.model import Characters, Distances, Splits, Traits
from nexusnet.nexus import Document

if TYPE_CHECKING:
    from pandas import DataFrame


def to_frame(value: Characters | Distances | Splits | Traits) -> DataFrame:
    """A labelled table: a row for each taxon, or for each split as in CSV."""
    return value.to_frame()


def from_frame(frame: DataFrame, **options: Any) -> Characters | Distances | Splits:
    """What a DataFrame holds, read as a spreadsheet is. `options` are fields of ReadOptions.

    The index names the taxa, unless it is 0, 1, 2, ... Categorical columns are nominal, or
    ordinal if they are ordered. In messages, line 1 is the headings.
    """
    document = read_frame(frame, ReadOptions.of(options))
    value = document.characters or document.distances or document.splits
    assert value is not None
    return value


def read_frame(frame: DataFrame, options: ReadOptions) -> Document:
    with located(FRAME):
        options.refuse(["sheet"], "a DataFrame")
        declared = frame.attrs.get("headings", {})
        if not declared.keys() >= set(frame.columns):
            declared = {}  # pandas hands `attrs` on to whatever is computed from a frame
        if not (options.given or declared) and _is_plain_distances(frame):
            return Document.of(Distances.of(frame), source=FRAME)
        kinds = {name: _heading(name, t) for name, t in frame.dtypes.items() if t == "category"}
        reading = options._replace(header_line=1) if options.header_line is None else options
        return read_table(frame_rows(frame, kinds | declared), "", FRAME, reading)


def _is_plain_distances(frame: DataFrame) -> bool:
    """Spares the commonest large frame its trip through text."""
    if set(frame.index) != set(frame.columns) or any(dtype.kind != "f" for dtype in frame.dtypes):
        return False
    return not frame.empty and not frame.to_numpy().diagonal().any()


def _heading(name: object, categories: Any) -> str:
    levels = "<".join(map(text_of, categories.categories.tolist()))
    return f"{name} [ordinal: {levels}]" if categories.ordered else f"{name} [nominal]"
