"""The notation that all formats share: triangles, ranges and sets of states."""

import numpy as np
import pytest

from nexusnet.errors import InputError
from nexusnet.model.alphabets import Ambiguities
from nexusnet.model.characters import FIRST_AMBIGUITY, GAP, MISSING
from nexusnet.model.ranges import format_ranges, parse_range
from nexusnet.model.triangles import SHAPES, nearest_shape


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_is_recognised_and_gives_the_square(shape):
    matrix = np.abs(np.subtract.outer([0.0, 1, 3, 7], [0.0, 1, 3, 7]))
    i, j = np.indices(matrix.shape)
    given = {"both": i != j, "lower": i > j, "upper": i < j}[shape.triangle]
    given |= (i == j) & shape.diagonal
    rows = [row[kept] for row, kept in zip(matrix, given, strict=True)]
    assert nearest_shape([len(row) for row in rows]) == shape
    assert (shape.square(rows) == matrix).all()


def test_the_nearest_shape_names_the_faulty_row():
    lengths = [0, 1, 3, 3, 4]
    assert nearest_shape(lengths).misfits(lengths) == [2]


def test_ranges():
    assert list(parse_range(r"3-.\3", 10)) == list(parse_range("3 - 9/3", None)) == [2, 5, 8]
    assert format_ranges([0, 1, 2, 6]) == "1-3 7"
    for text in ("0", "5-2", "11", r"1-5\0", "x"):
        with pytest.raises(InputError, match="expected"):
            parse_range(text, 10)


def test_sets_of_states_are_numbered_as_they_are_met():
    sets = Ambiguities()
    cells = [sets.cell(states) for states in ([2, 1], [3], [0, 1], [1, 2], [0, GAP], [GAP])]
    assert cells == [FIRST_AMBIGUITY, 3, FIRST_AMBIGUITY - 1, FIRST_AMBIGUITY, MISSING, GAP]
    assert tuple(sets) == ((1, 2), (0, 1))
