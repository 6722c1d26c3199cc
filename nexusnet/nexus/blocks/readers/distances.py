"""Reading the DISTANCES block."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

import numpy as np
from lark import Token

from nexusnet.errors import InputError, listing
from nexusnet.model import Distances
from nexusnet.model.arrays import Floats
from nexusnet.model.taxa import MAX_TAXA
from nexusnet.model.triangles import SHAPES, Shape, nearest_shape
from nexusnet.nexus.blocks.readers.base import BlockReader
from nexusnet.nexus.blocks.readers.rows import Line, MatrixRow
from nexusnet.nexus.syntax.grammar import terminal
from nexusnet.nexus.syntax.numbers import floats, is_number
from nexusnet.nexus.syntax.settings import Settings


class DistancesReader(BlockReader):
    def distance_row(self, tokens: list[Token]) -> Line:
        offset, text = self.span(tokens)
        word = tokens[0].split(None, 1)[0] if tokens[0].type == "DECIMALS" else str(tokens[0])
        return Line(offset, word, text[len(word) :])

    def value(self) -> Distances | None:
        settings, lines = self.settings("format"), self.need("matrix")
        size, shapes = self.stated_taxa(), _possible_shapes(settings)
        if not lines and size != 1:
            raise self.error("the matrix is empty; expected one row for each taxon", "matrix")
        labelled = settings.flag("labels", bool(lines) and self._is_label(lines[0].first_word))
        interleaved = labelled and settings.flag("interleave")
        if size is not None and size != len(lines) and not interleaved:
            lines = self._regrouped(lines, size, shapes, labelled)
        if len(lines) > MAX_TAXA and not interleaved:
            message = f"the matrix has {len(lines):,} rows; the limit is {MAX_TAXA:,}"
            raise self.error(message, "matrix")
        rows = [line.as_row(self, labelled) for line in lines]
        values = list(map(self._numbers, rows))
        if interleaved:
            rows, values = _joined(rows, values)
        order = self._taxa_of(rows, labelled)
        shape = self._fitting_shape(shapes, rows, list(map(len, values)))
        if self.faults:
            return None
        triangle = settings.get("triangle", "both").lower()
        assumed = Shape(triangle, triangle == "both" or settings.flag("diagonal", True))
        if shape != assumed or labelled != settings.flag("labels", True):
            self.quirk("a layout that FORMAT does not state")
        matrix = shape.square(values)
        if order != list(range(len(rows))):
            rank = np.argsort(np.array(order))
            matrix, rows = matrix[np.ix_(rank, rank)], [rows[index] for index in rank]
        return self._checked(matrix, rows)

    def _is_label(self, word: str) -> bool:
        """Whether the first word of a matrix is a label. A number must name a taxon."""
        if not is_number(word) or word == "1":
            return True
        return self.known_index is not None and self.index.lookup(word) is not None

    def _regrouped(
        self, lines: list[Line], size: int, shapes: list[Shape], labelled: bool
    ) -> list[Line]:
        """One line for each taxon, where rows wrap, share a line or are empty."""
        text, matrix = self.file.masked, self.block.need("matrix")
        pattern, span = terminal("ROW_LABEL"), (matrix.body_start, matrix.end)
        count = len(pattern.findall(text, *span) if labelled else self.block.body(matrix).split())
        for shape in shapes:
            lengths = [length + labelled for length in shape.lengths(size)]
            if sum(lengths) == count:
                words, rows = pattern.finditer(text, *span), []
                for length in lengths:
                    row = list(islice(words, length))
                    rest = text[row[0].end() : row[-1].end()] if row else ""
                    rows.append(
                        Line(row[0].start(), row[0][0], rest) if row else Line(span[0], "", "")
                    )
                numeric_labels = sum(is_number(row.first_word) for row in rows) * labelled
                if numeric_labels <= sum(line.first_word.isdigit() for line in lines):
                    return rows
        # No shape fits. Taking each label to begin a row lets the message name the faulty row.
        starts = [line for line in lines if labelled and not is_number(line.first_word)]
        ends = [*(line.offset for line in starts[1:]), matrix.end]
        return [
            Line(offset, word, text[offset + len(word) : end])
            for (offset, word, _), end in zip(starts, ends, strict=False)
        ] or lines

    def _numbers(self, row: MatrixRow) -> Floats:
        try:
            return floats(self.file, row.text, row.start)
        except InputError as error:
            words = row.text.split()
            if "?" in words:
                error.message += "; every pair of taxa needs a distance"
            elif row.label and not is_number(words[0]):
                error.message += f"; if the label is '{row.label} {words[0]}', put it in quotes"
            self.fault(error)
            return np.zeros(len(words))

    def _taxa_of(self, rows: list[MatrixRow], labelled: bool) -> list[int | None]:
        labels = [(row.offset, row.label) for row in rows]
        index = self.name_taxa(labels if labelled else len(rows))
        order = self.taxa_of_rows(labels) if labelled else list(range(len(rows)))
        self.check_count("ntax", len(rows), "rows")
        if len(rows) < len(index):
            message = f"the matrix has {len(rows)} rows for {len(index)} taxa"
            raise self.error(f"{message}; it lacks {listing(index.absent(order))}", "matrix")
        if len(rows) > len(index):
            message = f"the matrix has {len(rows)} rows, but there are {len(index)} taxa"
            raise self.error(message, "matrix")
        return list(order)

    def _fitting_shape(
        self, shapes: list[Shape], rows: list[MatrixRow], lengths: list[int]
    ) -> Shape:
        shape = nearest_shape(lengths, shapes)
        for row in shape.misfits(lengths):
            message = (
                f"the row of '{rows[row].label or self.index.taxa[row]}' has {lengths[row]} "
                f"distances; expected {shape.lengths(len(rows))[row]}, for {len(rows)} taxa and "
                f"triangle={shape.triangle} {'diagonal' if shape.diagonal else 'nodiagonal'}"
            )
            self.fault(self.file.error(message, rows[row].offset))
        return shape

    def _checked(self, matrix: Floats, rows: list[MatrixRow]) -> Distances | None:
        """The distances. If the model refuses them, its verdict on the worst pairs gives places."""
        try:
            return Distances(self.index.taxa, matrix)
        except InputError as error:
            with np.errstate(invalid="ignore", over="ignore"):
                misfit = np.triu(np.abs(matrix - matrix.T)) + np.diag(np.abs(matrix.diagonal()))
            worst = np.argsort(-np.nan_to_num(misfit, nan=np.inf), axis=None, kind="stable")[:20]
            for row, column in (divmod(cell, len(matrix)) for cell in sorted(worst.tolist())):
                pair = np.unique([row, column])
                part = matrix[np.ix_(pair, pair)]
                if row < column:
                    np.fill_diagonal(part, 0)
                longer = max(rows[row], rows[column], key=lambda found: len(found.text.split()))
                if misfit[row, column]:
                    with self.checking(longer.offset):
                        Distances(self.index.taxa.take(pair), part)
            if not self.faults:
                raise error
        return None


def _possible_shapes(settings: Settings) -> list[Shape]:
    """The default triangle is `both` in SplitsTree4 and `lower` in the standard, so any may be."""
    triangle = settings.choice("triangle", "both", "lower", "upper")
    diagonal = settings.flag("diagonal", True)
    return [
        shape
        for shape in sorted(SHAPES, key=lambda shape: shape.diagonal != diagonal)
        if triangle in (None, shape.triangle)
        # SplitsTree4 writes the diagonal of a square matrix whatever FORMAT says.
        if shape.diagonal == diagonal or "diagonal" not in settings or shape.triangle == "both"
    ]


def _joined(
    rows: list[MatrixRow], values: Iterable[Floats]
) -> tuple[list[MatrixRow], list[Floats]]:
    """The first row of each label in an interleaved matrix, and the numbers of all its rows."""
    pieces: dict[str, tuple[MatrixRow, list[Floats]]] = {}
    for row, numbers in zip(rows, values, strict=True):
        pieces.setdefault(row.label, (row, []))[1].append(numbers)
    whole = [np.concatenate(parts) for _, parts in pieces.values()]
    return [row for row, _ in pieces.values()], whole
