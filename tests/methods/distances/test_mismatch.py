from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from scipy.spatial.distance import pdist

from nexusnet.errors import InputError
from nexusnet.messages import collected_notes
from nexusnet.methods.distances import pairs
from nexusnet.methods.distances.gower import gower
from nexusnet.methods.distances.mismatch import gap_distance, uncorrected_p
from nexusnet.model import Characters, Taxa
from tests.methods.distances.helpers import dna, matrix, random_characters, upper


def in_splitstree4_order(characters):
    """Weights added site by site, the table row by row, and its diagonal taken from 1 in turn."""
    weights = np.ones(characters.count) if characters.weights is None else characters.weights
    for first, second in combinations(characters.states.tolist(), 2):
        table = {}
        for a, b, weight in zip(first, second, weights.tolist(), strict=True):
            if a >= 0 and b >= 0 and weight:
                table[a, b] = table.get((a, b), 0) + weight
        compared, share = np.cumsum([table[cell] for cell in sorted(table)])[-1], 1.0
        for a, b in sorted(table):
            share -= table[a, b] / compared if a == b else 0
        yield share if any(a != b for a, b in table) else 0.0


@pytest.mark.usefixtures("either_form")
@given(characters=random_characters(states=(2, 3, 5)))
def test_follows_splitstree4_to_the_last_bit(characters):
    assert upper(uncorrected_p(characters)) == list(in_splitstree4_order(characters))


@given(random_characters(states=(70, 300)))
def test_many_states(characters):
    expected = list(in_splitstree4_order(characters))
    assert upper(uncorrected_p(characters)) == pytest.approx(expected)


@given(characters=random_characters())
def test_the_size_of_blocks_changes_nothing(monkeypatch, characters):
    whole = upper(uncorrected_p(characters))
    with monkeypatch.context() as patch:
        patch.setattr(pairs, "_BLOCK", 1)
        assert upper(uncorrected_p(characters)) == whole


def test_identical_taxa_are_at_exactly_zero():
    assert upper(uncorrected_p(matrix("0111111111", "0111111111"))) == [0]
    assert upper(uncorrected_p(matrix("011", "011"))) == [0]


@pytest.mark.parametrize(
    ("ambiguous", "expected"),
    [
        ("ignore", 1 / 2),
        ("average", (1 + 1 / 2) / 4),
        ("match", (1 + 1 / 3) / 4),
        ("overlap", 1 / 4),
    ],
)
def test_ambiguity_codes_count_but_n_is_missing(ambiguous, expected):
    characters = dna("acrrr?", "agarna")
    assert upper(uncorrected_p(characters, ambiguous=ambiguous)) == pytest.approx([expected])


def test_ignored_codes_are_counted():
    with collected_notes() as notes:
        uncorrected_p(dna("acrrr?", "agarna"))
        uncorrected_p(dna("acrrr?", "agarna"), ambiguous="average")
        uncorrected_p(dna("acn", "agn"))
    assert [note[:25] for note in notes] == ["ignored 4 ambiguity codes"]


def test_every_fragment_is_named_with_a_filter_that_drops_it():
    rows = "0101010100", "011111110?", "11000110??", "????????01", "0????????1", "1?????????"
    advice = r"leave out 't6' \(10% complete\), 't4' \(20% complete\), as .*-missing-taxon 0.7` "
    with pytest.raises(InputError, match=advice + "does along with 1 more"):
        uncorrected_p(matrix(*rows))


def test_without_normalizing_it_is_the_weight_of_the_differences():
    assert upper(uncorrected_p(matrix("0011?", "01100"), normalize=False)) == [2]
    weighted = matrix("0011", "0110", weights=[9, 2, 9, 0.5])
    assert upper(uncorrected_p(weighted, normalize=False)) == [2.5]


def test_missing_is_not_a_gap():
    assert upper(gap_distance(dna("a--?c", "aa--c", weights=[1, 2, 1, 3, 1]))) == [5 / 8]


@pytest.mark.parametrize("normalize", [True, False])
def test_a_pair_with_nothing_to_compare_is_named(normalize):
    with pytest.raises(InputError, match=r"'t1' and 't3' have no character.*leave out 't3'"):
        uncorrected_p(matrix("01?", "11?", "??1"), normalize=normalize)


def test_no_characters_is_nothing_to_compare():
    with pytest.raises(InputError, match="no character known in both"):
        uncorrected_p(Characters(Taxa.numbered(2), np.zeros((2, 0))))


def test_a_misspelt_option_is_named():
    with pytest.raises(InputError, match="Did you mean 'average'"):
        uncorrected_p(dna("a", "a"), ambiguous="averge")


@pytest.fixture
def mixed():
    values = np.full((4, 4), np.nan)
    values[:, 1] = 1, 3, np.nan, 9
    return Characters(
        Taxa.numbered(4),
        np.array([[0, 0, 0, 1], [1, 1, 1, 0], [0, -1, 3, 0], [2, 2, 0, 0]]),
        symbols=(),
        labels=("form", "size", "pitch", "loan"),
        state_labels=(("a", "b", "c"), (), ("low", "mid", "high", "top"), ("無", "有")),
        kinds=("nominal", "numeric", "ordinal", "asymmetric"),
        values=values,
    )


def test_gower_equals_daisy(mixed):
    expected = [0.6458, 0.6667, 0.7500, 0.8333, 0.6944, 1.0000]
    assert upper(gower(mixed)) == pytest.approx(expected, abs=5e-5)


def test_gower_weights_are_copies_of_columns(mixed):
    copies = mixed.take_columns(np.array([0, 1, 1, 1, 3, 3]))
    assert upper(gower(replace(mixed, weights=[1, 3, 0, 2]))) == pytest.approx(upper(gower(copies)))


def test_gower_with_constant_and_empty_numeric_columns():
    table = Characters.from_values(Taxa.numbered(2), [[5, 1, np.nan], [5, 2, np.nan]])
    assert upper(gower(table)) == [0.5]


def test_gower_on_binary_data_is_the_share_of_differences():
    assert upper(gower(matrix("0" * 19, "1" * 6 + "0" * 13))) == pytest.approx([6 / 19])


def test_numeric_columns_are_sent_to_gower(mixed):
    with pytest.raises(InputError, match="'size' is numeric; use the method gower"):
        uncorrected_p(mixed)


@pytest.mark.parametrize("weights", [None, np.arange(9000) % 5 / 4])
@pytest.mark.usefixtures("either_form")
def test_long_rows(weights):
    states = np.random.default_rng(1).integers(0, 3, (4, 9000))
    found = uncorrected_p(Characters(Taxa.numbered(4), states, weights=weights))
    assert upper(found) == pytest.approx(pdist(states, "hamming", w=weights))
