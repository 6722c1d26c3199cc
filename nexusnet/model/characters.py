"""A matrix of taxa by characters."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nexusnet.errors import InputError
from nexusnet.model.alphabets import ALPHABETS as ALPHABETS
from nexusnet.model.alphabets import FIRST_AMBIGUITY as FIRST_AMBIGUITY
from nexusnet.model.alphabets import GAP as GAP
from nexusnet.model.alphabets import MISSING as MISSING
from nexusnet.model.alphabets import code_for
from nexusnet.model.arrays import Floats, Ints, freeze
from nexusnet.model.columns import (
    BETWEEN_ANSWERS,
    TOTALS_HEADING,
    Column,
    listed_answers,
    numeral,
    taxon_frame,
)
from nexusnet.model.columns import Kind as Kind
from nexusnet.model.taxa import Taxa

MAX_CHARACTERS = 20_000_000

NamedDatatype = Literal["genotypes", "alleles", "transcriptions", "segments"]
Datatype = Literal["standard", "dna", "rna", "protein", "continuous", NamedDatatype]

NAMED_DATATYPES: tuple[NamedDatatype, ...] = get_args(NamedDatatype)
"""Data whose states are names, and which other programs see as standard characters."""

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Characters:
    """The state of each character in each taxon.

    A cell of `states` is a state number from 0 up, MISSING, GAP, or `FIRST_AMBIGUITY - i` for
    the set of states `ambiguities[i]`. State s is written `symbols[s]`, unless its column has
    `state_labels`; word-valued data may have those alone. Ordinal states are numbered in level
    order. A numeric column holds its numbers in `values` (NaN elsewhere and where missing) and
    the rank of each distinct number in `states`.

    For the datatype "genotypes" each symbol is a genotype, such as '0/1' or '120/124'. The state
    labels of "alleles" name alleles. Those of "transcriptions" are forms as written, and those of
    "segments" are forms with a space between their sounds.
    """

    taxa: Taxa
    states: NDArray[np.int16]
    symbols: tuple[str, ...] = ("0", "1")
    datatype: Datatype = "standard"
    ambiguities: tuple[tuple[int, ...], ...] = ()
    weights: Floats | None = None
    labels: tuple[str, ...] | None = None
    state_labels: tuple[tuple[str, ...], ...] | None = None
    kinds: tuple[Kind, ...] | None = None
    """The kind of each column; None means all nominal."""
    values: Floats | None = None
    concepts: tuple[str, ...] | None = None
    """For a word list, the concept that each cognate class belongs to."""
    totals: Floats | None = None
    """For a table of shares, what each row's values are shares of, such as a text's length."""

    def __post_init__(self) -> None:
        freeze(self, states=np.int16, weights=np.float64, values=np.float64, totals=np.float64)
        if self.states.ndim != 2 or len(self.states) != len(self.taxa):
            raise InputError(
                f"the matrix has shape {self.states.shape}; "
                f"it needs one row for each of the {len(self.taxa)} taxa"
            )
        if self.count > MAX_CHARACTERS:
            raise InputError(
                f"there are {self.count:,} characters; the limit is {MAX_CHARACTERS:,}"
            )
        for name in ("weights", "labels", "state_labels", "kinds", "concepts"):
            per_column = getattr(self, name)
            if per_column is not None and len(per_column) != self.count:
                raise InputError(f"found {len(per_column)} {name} for {self.count} characters")
        if self.totals is not None:
            usable = np.isfinite(self.totals) & (self.totals > 0)
            if usable.shape != (len(self.taxa),) or not usable.all():
                raise InputError("each taxon needs a total, and it must be a positive number")
        if self.weights is not None and not (np.isfinite(self.weights) & (self.weights >= 0)).all():
            raise InputError("a character weight is negative or not a number; use 0 or more")

    @classmethod
    def from_values(
        cls, taxa: Taxa, values: ArrayLike, labels: tuple[str, ...] | None = None
    ) -> Characters:
        """Numeric characters, such as measurements or word counts. NaN is missing."""
        numbers = np.array(values, dtype=np.float64)
        kinds: tuple[Kind, ...] = ("numeric",) * numbers.shape[1]
        return cls(
            taxa, ranks(numbers), (), "continuous", labels=labels, kinds=kinds, values=numbers
        )

    @property
    def count(self) -> int:
        return int(self.states.shape[1])

    def label(self, column: int) -> str:
        """The name of a character, or its number if it has none."""
        return (self.labels and self.labels[column]) or str(column + 1)

    @property
    def genotypes(self) -> tuple[tuple[str, ...], ...]:
        """The alleles of each state, if the datatype is "genotypes"."""
        return tuple(tuple(symbol.split("/")) for symbol in self.symbols)

    def answers(self, column: int) -> list[list[str]]:
        """The forms that each state of a character stands for, as a cell may list several."""
        cells = (self.state_labels and self.state_labels[column]) or self.symbols
        if self.datatype == "standard":
            return list(map(listed_answers, cells))
        return [cell.split(BETWEEN_ANSWERS) for cell in cells]

    def take_taxa(self, rows: Ints) -> Characters:
        return replace(
            self,
            taxa=self.taxa.take(rows),
            states=self.states[rows],
            values=None if self.values is None else self.values[rows],
            totals=None if self.totals is None else self.totals[rows],
        )

    @property
    def effective_weights(self) -> Floats:
        """The weight of each character, which is 1 where the file gives none."""
        return np.ones(self.count) if self.weights is None else self.weights

    @property
    def is_weighted(self) -> bool:
        return bool((self.effective_weights != 1).any())

    def as_counts(self, table: Floats) -> Floats:
        """A table of this matrix's numbers, with shares turned back into what was counted."""
        return table if self.totals is None else table * self.totals[:, None]

    def take_columns(self, columns: Ints) -> Characters:
        def pick(per_column: tuple[T, ...] | None) -> tuple[T, ...] | None:
            return None if per_column is None else tuple(per_column[c] for c in columns.tolist())

        return replace(
            self,
            states=self.states[:, columns],
            weights=None if self.weights is None else self.weights[columns],
            values=None if self.values is None else self.values[:, columns],
            labels=pick(self.labels),
            state_labels=pick(self.state_labels),
            kinds=pick(self.kinds),
            concepts=pick(self.concepts),
        )

    def text_columns(self) -> list[Column]:
        """Each character as text, followed by the totals if there are any."""
        columns = list(map(self._column, range(self.count)))
        if self.totals is not None:
            columns.append(Column(TOTALS_HEADING, [*map(numeral, self.totals.tolist())], "numeric"))
        return columns

    def _column(self, place: int) -> Column:
        kind: Kind = self.kinds[place] if self.kinds else "nominal"
        if kind == "numeric" and self.values is not None:
            numbers = self.values[:, place].tolist()
            cells = ["" if math.isnan(value) else numeral(value) for value in numbers]
            return Column(self.label(place), cells, kind)
        states = self.states[:, place].tolist()
        texts = {state: self.cell(place, state) for state in set(states)}
        column = Column(self.label(place), list(map(texts.__getitem__, states)), kind)
        if kind == "ordinal":
            count = max(len(self.state_labels[place] if self.state_labels else ()), max(texts) + 1)
            column.levels = tuple(self.cell(place, state) for state in range(count))
        return column

    def cell(self, place: int, state: int) -> str:
        """A blank is missing, '-' a gap, and {a|b} a set of states. Sequences use their codes."""
        molecular = self.datatype in ALPHABETS
        if state in (MISSING, GAP):
            return "?" * molecular if state == MISSING else "-"
        if state < 0:
            members = [self.cell(place, one) for one in self.ambiguities[FIRST_AMBIGUITY - state]]
            return code_for(self.datatype, members) or f"{{{'|'.join(members)}}}"
        if molecular:
            return self.symbols[state].upper()
        names = self.state_labels[place] if self.state_labels else ()
        if state < len(names) and names[state] not in ("", "?") and names.count(names[state]) == 1:
            return names[state]
        return self.symbols[state] if state < len(self.symbols) else str(state)

    @property
    def declared_datatype(self) -> str:
        """The --datatype with which a table of these characters reads back."""
        named = [label.rpartition(":")[0] for label in self.labels or ()] if self.concepts else []
        if self.concepts and self.datatype == "standard" and tuple(named) == self.concepts:
            return "cognates"
        return "standard" if self.datatype == "continuous" else self.datatype

    def declared_headings(self, columns: list[Column]) -> list[str]:
        """Headings that leave no room for doubt: 'taxon [standard]', 'roof', 'houses [numeric]'."""
        return [f"taxon [{self.declared_datatype}]", *(column.heading for column in columns)]

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each taxon.

        Numeric characters are floats, 0/1 characters nullable integers, and the others categories,
        which are ordered if the character is ordinal.
        """
        columns = self.text_columns()
        labels = [column.label for column in columns]
        frame = taxon_frame(self.taxa, dict(enumerate(map(Column.to_array, columns))), labels)
        headings = self.declared_headings(columns)
        frame.attrs["headings"] = dict(zip(["", *labels], headings, strict=True))
        return frame


def ranks(values: Floats) -> NDArray[np.int16]:
    """The states of numeric columns: the rank of each distinct number, MISSING for NaN."""
    order = np.argsort(values, axis=0)
    ascending = np.take_along_axis(values, order, axis=0)
    rank = np.cumsum(np.diff(ascending, axis=0, prepend=ascending[:1]) > 0, axis=0)
    states = np.empty(values.shape, np.int16)
    np.put_along_axis(states, order, rank, axis=0)
    states[np.isnan(values)] = MISSING
    return states
