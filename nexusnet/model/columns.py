"""A character as a column of text, which is how spreadsheets and DataFrames hold it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, Literal

import numpy as np

from nexusnet.errors import needs_extra

Kind = Literal["nominal", "ordinal", "numeric", "asymmetric"]

TOTALS_HEADING = "[share of]"
"""Heads a last column that is no character, but says what the numbers in a row are shares of."""

BETWEEN_ANSWERS = " / "
"""Parts the transcriptions in one cell, which may hold commas and slashes themselves."""

DECLARATION = re.compile(r"(.*?) ?\[(nominal|numeric|asymmetric|ordinal)(?:: ?(.*))?\]")
"""A heading that declares its kind: 'houses [numeric]', 'size [ordinal: low<mid<high]'."""


@dataclass
class Column:
    """The cells of one character, and its kind if that is known."""

    label: str
    cells: Sequence[str]
    kind: Kind | None = None
    levels: tuple[str, ...] = ()
    words: list[str] = field(init=False)
    """The distinct cells."""

    def __post_init__(self) -> None:
        self.words = list(dict.fromkeys(self.cells))

    @property
    def heading(self) -> str:
        """The label with the kind, for a table whose undeclared columns are nominal."""
        if self.kind in (None, "nominal") and not DECLARATION.fullmatch(self.label):
            return self.label
        levels = f": {'<'.join(self.levels)}" if self.levels else ""
        return f"{self.label} [{self.kind or 'nominal'}{levels}]"

    def to_array(self) -> Any:
        """Floats if the column is numeric, nullable integers if it is 0/1, and else categories."""
        if self.kind == "numeric":
            return np.array([cell or "nan" for cell in self.cells], float)
        if self.kind != "ordinal" and set(self.words) <= {"0", "1", ""}:
            return pandas().array([int(cell) if cell else None for cell in self.cells], "Int8")
        cells, levels = [cell or None for cell in self.cells], sorted(filter(None, self.words))
        return pandas().Categorical(cells, self.levels or levels, bool(self.levels))


def listed_answers(cell: str) -> list[str]:
    """The answers that a cell of a spreadsheet lists, as in 'maimai / dedemusi'."""
    marks = BETWEEN_ANSWERS if BETWEEN_ANSWERS in cell else "[/,;、／，；]"
    answers = [answer.strip() for answer in re.split(marks, cell)]
    return list(filter(None, answers)) or [cell]


def numeral(value: float) -> str:
    """The shortest text that reads back as exactly this number; 12.0 is '12'."""
    return repr(float(value) + 0.0).removesuffix(".0")


def pandas() -> ModuleType:
    """pandas, which only those who ask for a DataFrame need to install."""
    with needs_extra("frames", "making a DataFrame"):
        import pandas
    module: ModuleType = pandas
    return module


def taxon_frame(taxa: Sequence[str], data: Any, columns: Sequence[str]) -> Any:
    """A DataFrame with a row for each taxon."""
    frame = pandas().DataFrame(data, pandas().Index(list(taxa), name="taxon"))
    return frame.set_axis(list(columns), axis="columns")
