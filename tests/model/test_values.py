import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nexusnet import Characters, Cycle, Distances, InputError, Splits, Taxa, Tree

ABC = Taxa("abc")


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Taxa([]), "no taxa"),
        (lambda: Taxa("aba"), "duplicate taxon 'a'"),
        (lambda: Taxa.numbered(30_001), "the limit is 30,000"),
        (lambda: Distances.of([[0, 1], [2, 0]]), "'t1' to 't2' is 1 but the reverse is 2"),
        (lambda: Distances.of([[0, np.nan], [np.nan, 0]]), "finite"),
        (lambda: Distances.of([[0, -1], [-1, 0]]).non_negative(), "cannot be negative"),
        (lambda: Distances.of([[1, 0.5], [0.5, 1]]), "diagonal must be 0"),
        (lambda: Distances.of([[0, 1, 2]]), "square"),
        (lambda: Cycle(ABC, [0, 1, 1]), "lacks taxon 3"),
        (lambda: Splits.from_sides(ABC, [[1, 1, 1]], [1]), "empty side"),
        (lambda: Characters(ABC, np.zeros((2, 4))), "one row for each of the 3 taxa"),
        (lambda: Characters(ABC, np.zeros((3, 1)), weights=[-1]), "weight is negative"),
        (lambda: Tree(ABC, [2, 2, -1], np.ones(3), [0, 0, -1]), "'a' occurs more than once"),
    ],
)
def test_impossible_values_are_refused(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_distances_are_a_read_only_copy_without_rounding_noise():
    table = np.array([[1e-17, 0.3], [0.1 + 0.2, 0]])
    distances = Distances.of(table)
    table[0, 1] = 9
    assert distances["t1", "t2"] == distances["t2", "t1"] == pytest.approx(0.3)
    assert distances["t1", "t1"] == 0
    assert not distances.matrix.flags.writeable


def test_the_columns_of_a_frame_are_matched_to_its_rows_by_name():
    frame = pd.DataFrame([[0, 1, 2], [1, 0, 3], [2, 3, 0]], list("abc"), list("abc"))
    np.testing.assert_array_equal(Distances.of(frame[["c", "a", "b"]]), frame)


@given(st.permutations(range(11)), st.integers(1, 10), st.integers(1, 10))
def test_arcs_and_sides_describe_the_same_split(order, start, length):
    cycle, stop = Cycle(Taxa.numbered(11), order), min(start + length, 11)
    side = np.isin(np.arange(11), cycle.order[start:stop])
    from_arc = Splits.from_arcs(cycle, np.array([[start, stop]]), np.ones(1))
    from_other_side = Splits.from_sides(cycle.taxa, [~side], [1], cycle=cycle)
    assert from_arc.keys == from_other_side.keys
    assert from_other_side.arcs.tolist() == [[start, stop]]
    assert from_arc.sizes[0] == len(from_arc.members(0)) == min(side.sum(), 11 - side.sum())


def test_a_notebook_shows_a_value_as_it_is_plotted():
    splits = Splits.from_sides(ABC, np.eye(3), [1, 2, 3])
    assert splits._repr_svg_().startswith("<svg")
