"""pandas DataFrames, both ways. pandas is needed only by those who call these."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from nexusnet.errors import InputError, located
from nexusnet.formats.cells import Row, tidy
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.tables.reading import read_table
from nexusnet.model import Characters, Distances, Splits, Traits
from nexusnet.model.columns import numeral

if TYPE_CHECKING:
    from pandas import DataFrame

_SOURCE = "DataFrame"


def to_frame(value: Characters | Distances | Splits | Traits) -> DataFrame:
    """A labelled table: a row for each taxon, or for each split as in CSV."""
    return value.to_frame()


def from_frame(frame: DataFrame, **options: Any) -> Characters | Distances | Splits:
    """What a DataFrame holds, read as a spreadsheet is. `options` are fields of ReadOptions.

    The index names the taxa, unless it is 0, 1, 2, ... Categorical columns are nominal, or
    ordinal if they are ordered. In messages, line 1 is the headings.
    """
    return read_frame(frame, ReadOptions.of(options))


def read_frame(frame: DataFrame, options: ReadOptions) -> Characters | Distances | Splits:
    with located(_SOURCE):
        if frame.empty:
            raise InputError("the frame is empty; give it a row for each taxon")
        declared = frame.attrs.get("headings", {})
        if not declared.keys() >= set(frame.columns):
            declared = {}  # pandas hands `attrs` on to whatever is computed from a frame
        if not (options.given or declared) and _is_plain_distances(frame):
            return Distances.of(frame)
        columns = [_column(str(name), series, declared) for name, series in frame.items()]
        if list(frame.index) != list(range(len(frame))):
            corner = declared.get("") or frame.index.name or "taxon"
            columns.insert(0, [str(corner), *map(str, frame.index)])
        rows = [Row(line, list(cells)) for line, cells in enumerate(zip(*columns, strict=True), 1)]
        reading = options._replace(header_line=1) if options.header_line is None else options
        return read_table([row for row in rows if row.filled], "", _SOURCE, reading)


def _is_plain_distances(frame: DataFrame) -> bool:
    """Spares the commonest large frame its trip through text."""
    if set(frame.index) != set(frame.columns) or any(dtype.kind != "f" for dtype in frame.dtypes):
        return False
    return not frame.to_numpy().diagonal().any()


def _column(name: str, series: Any, declared: dict[str, str]) -> list[str]:
    """The heading and the cells."""
    cells = [
        "" if missing else _text(value)
        for value, missing in zip(series.tolist(), series.isna().tolist(), strict=True)
    ]
    if name in declared or series.dtype != "category":
        return [declared.get(name, name), *cells]
    levels = "<".join(map(_text, series.cat.categories.tolist()))
    return [f"{name} [ordinal: {levels}]" if series.cat.ordered else f"{name} [nominal]", *cells]


def _text(value: object) -> str:
    return numeral(value) if isinstance(value, float) else tidy(str(value))
