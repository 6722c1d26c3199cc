from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nexusnet.errors import InputError
from nexusnet.methods.distances.levenshtein import levenshtein
from nexusnet.methods.distances.segments import segments
from nexusnet.model import Characters, Taxa
from tests.methods.distances.helpers import dna, upper


def survey(*rows, datatype="transcriptions"):
    labels = tuple(tuple(filter(None, dict.fromkeys(item))) for item in zip(*rows, strict=True))
    states = [
        [forms.index(cell) if cell else -1 for cell, forms in zip(row, labels, strict=True)]
        for row in rows
    ]
    return Characters(Taxa.numbered(len(rows)), states, (), datatype, state_labels=labels)


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("ˈtʰɔx.tɐ", "tʰ ɔ x t ɐ"),
        ("t͡saːn", "t͡s aː n"),
        ("ma³⁵ ma˥˩", "m a ³⁵ m a ˥˩"),
        ("nu˂·n", "n u˂· n"),
        ("ラーメン", "ラ ー メ ン"),
        ("a^]\\", "a^ ] \\"),
    ],
)
def test_a_segment_is_a_letter_with_its_diacritics(form, expected):
    assert segments(form) == expected.split()


def test_composed_and_decomposed_letters_are_one():
    assert upper(levenshtein(survey(["m\u00e3"], ["ma\u0303"], ["ma"]))) == [0, 0.5, 0.5]


def test_equals_edit_dist_of_lingpy():
    first, second = ["tʰ ɔ x t ɐ", "h a n t", "v a s ɐ"], ["d ɔː t ə", "h æ n d", "w ɔː t ə r"]
    expected = pytest.approx([np.mean([0.8, 0.5, 1.0])])
    assert upper(levenshtein(survey(first, second, datatype="segments"))) == expected
    joined = ([form.replace(" ", "") for form in forms] for forms in (first, second))
    assert upper(levenshtein(survey(*joined))) == expected


@cache
def edits(x, y, vowels_apart):
    if not (x and y):
        return len(x + y)
    cost = 2 if vowels_apart and {x[0], y[0]} in ({"a", "k"}, {"i", "k"}) else x[0] != y[0]
    return min(
        edits(x[1:], y[1:], vowels_apart) + cost,
        edits(x[1:], y, vowels_apart) + 1,
        edits(x, y[1:], vowels_apart) + 1,
    )


def between_cells(first, second, answers, vowels_apart):
    table = np.array(
        [[edits(x, y, vowels_apart) / max(len(x), len(y)) for y in second] for x in first]
    )
    return table.min() if answers == "closest" else np.mean([*table.min(0), *table.min(1)])


FORMS = st.lists(st.text("aikj", min_size=1, max_size=5), max_size=3, unique=True)
PLACES = st.lists(st.tuples(FORMS.filter(len), FORMS, FORMS), min_size=2, max_size=4)


@pytest.mark.usefixtures("either_form")
def test_against_a_plain_recursion():
    @settings(max_examples=25, deadline=None)
    @given(PLACES, st.sampled_from(["mean", "closest"]), st.booleans())
    def check(places, answers, vowels_apart):
        weights, expected = [1, 2, 0.5], []
        for first, second in combinations(places, 2):
            both = [each for each in zip(first, second, weights, strict=True) if all(each)]
            items = [between_cells(x, y, answers, vowels_apart) for x, y, _ in both]
            expected.append(np.average(items, weights=[weight for *_, weight in both]))
        table = replace(survey(*(list(map(" / ".join, row)) for row in places)), weights=weights)
        found = levenshtein(table, answers=answers, vowels_apart=vowels_apart)
        assert upper(found) == pytest.approx(expected)

    check()


def test_refusals():
    with pytest.raises(InputError, match="needs the forms themselves"):
        levenshtein(dna("acgt", "acgt"))
    with pytest.raises(InputError, match="no character known in both"):
        levenshtein(survey(["a", ""], ["", "b"]))
    with pytest.raises(InputError, match="the limit is 1,000"):
        levenshtein(survey(["a" * 1001], ["b"]))
