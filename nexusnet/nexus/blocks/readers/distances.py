"""Reading the DISTANCES block."""

from __future__ import annotations

from itertools import islice

import numpy as np
from lark import Token

from nexusnet.errors import InputError
from nexusnet.messages import note
from nexusnet.model import Distances
from nexusnet.model.arrays import Floats
from nexusnet.model.taxa import check_taxon_count
from nexusnet.model.triangles import SHAPES, Shape, nearest_shape
from nexusnet.nexus.blocks.readers.base import BlockReader, Line, matrix_lines
from nexusnet.nexus.syntax.grammar import terminal
from nexusnet.nexus.syntax.numbers import floats, is_number
from nexusnet.nexus.syntax.settings import Settings


class DistancesReader(BlockReader):
    def distance_row(self, tokens: list[Token]) -> Line:
        offset, text = self.span(tokens)
        word = tokens[0].split(None, 1)[0] if tokens[0].type == "DECIMALS" else str(tokens[0])
        return Line(offset, word, text[len(word) :])

    distance_matrix = staticmethod(matrix_lines)

    def value(self) -> Distances | None:
        settings, lines = self.settings("format"), self.need("matrix")
        size, shapes = self.stated_taxa(), _possible_shapes(settings)
        if not lines and size != 1:
            raise self.error("the matrix is empty; expected one row for each taxon", "matrix")
        labelled = settings.flag("labels", bool(lines) and self._is_label(lines[0].first_word))
        interleaved = labelled and settings.flag("interleave")
        if size is not None and size != len(lines) and not interleaved:
            lines = self._regrouped(lines, size, shapes, labelled)
        pages: dict[str | int, list[Line]] = {}
        for number, line in enumerate(lines if labelled else map(Line.without_label, lines)):
            pages.setdefault(line.first_word if interleaved else number, []).append(line)
        check_taxon_count(len(pages))
        labels = [(first.offset, self.label(first.first_word)) for first, *_ in pages.values()]
        values = [np.concatenate([*map(self._numbers, row)]) for row in pages.values()]
        order = self.taxa_of_rows(labels if labelled else len(labels))
        if len(order) != len(self.index):
            return None
        shape = nearest_shape(lengths := list(map(len, values)), shapes)
        for row in shape.misfits(lengths):
            message = (
                f"the row of '{labels[row][1] or self.index.taxa[row]}' has {lengths[row]} "
                f"distances; expected {shape.lengths(len(order))[row]}, for {len(order)} taxa and "
                f"triangle={shape.triangle} {'diagonal' if shape.diagonal else 'nodiagonal'}"
            )
            self.fault(self.file.error(message, labels[row][0]))
        if self.faults:
            return None
        triangle = settings.get("triangle", "both").lower()
        assumed = Shape(triangle, triangle == "both" or settings.flag("diagonal", True))
        if shape != assumed or labelled != settings.flag("labels", True):
            self.quirk("a layout that FORMAT does not state")
        matrix, rank = shape.square(values), np.argsort(np.array(order))
        if order != list(range(len(order))):
            matrix = matrix[np.ix_(rank, rank)]
        return self._checked(matrix, [(lengths[row], labels[row][0]) for row in rank])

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
                words = pattern.finditer(text, *span)
                rows = [
                    Line(row[0].start(), row[0][0], text[row[0].end() : row[-1].end()])
                    if (row := list(islice(words, length)))
                    else Line(matrix.start, "", "")
                    for length in lengths
                ]
                numeric_labels = sum(is_number(row.first_word) for row in rows) * labelled
                if numeric_labels <= sum(line.first_word.isdigit() for line in lines):
                    return rows
        # No shape fits. Taking each label to begin a row lets the message name the faulty row.
        starts = [line for line in lines if labelled and not is_number(line.first_word)]
        ends = [*(line.offset for line in starts[1:]), matrix.end]
        pairs = zip(starts, ends, strict=False)
        return [line._replace(rest=text[line.rest_offset : end]) for line, end in pairs] or lines

    def _numbers(self, line: Line) -> Floats:
        try:
            return floats(self.file, line.rest, line.rest_offset)
        except InputError as error:
            label, words = line.first_word, line.rest.split()
            if "?" in words:
                error.message += "; every pair of taxa needs a distance"
            elif label and not is_number(words[0]):
                error.message += f"; if the label is '{label} {words[0]}', put it in quotes"
            self.fault(error)
            return np.zeros(len(words))

    def _checked(self, matrix: Floats, rows: list[tuple[int, int]]) -> Distances | None:
        """The distances. `rows` gives the length and the offset of each, to place the faults."""
        if self.parsed.is_saved_by_splitstree and (largest := matrix.diagonal().max()) > 0:
            np.fill_diagonal(matrix, 0)
            self.quirk("a diagonal that is not 0")
            note(
                f"{self.file.name}: ignored the diagonal of DISTANCES, as SplitsTree does; "
                f"it holds {largest:g}, so these may be similarities rather than distances"
            )
        try:
            return Distances(self.index.taxa, matrix)
        except InputError:
            with np.errstate(invalid="ignore", over="ignore"):
                misfit = np.triu(np.abs(matrix - matrix.T)) + np.diag(np.abs(matrix.diagonal()))
            # The model names only one fault, so it is asked about each of the worst pairs alone.
            worst = np.argsort(-np.nan_to_num(misfit, nan=np.inf), axis=None, kind="stable")[:20]
            for row, column in (divmod(cell, len(matrix)) for cell in sorted(worst.tolist())):
                pair = np.unique([row, column])
                part = matrix[np.ix_(pair, pair)]
                if row < column:
                    np.fill_diagonal(part, 0)
                if misfit[row, column]:
                    with self.checking(max(rows[row], rows[column])[1]):
                        Distances(self.index.taxa.take(pair), part)
            if not self.faults:
                raise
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
