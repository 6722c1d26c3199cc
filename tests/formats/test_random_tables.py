"""Random tables in every shape give their own values or a question, never other values."""

import itertools
import re

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from nexusnet.model import Characters, Distances
from tests.formats.helpers import SHAPES, cells, readings


def saved(rows, separator, title):
    text = "".join(separator.join(row) + "\n" for row in rows)
    text = text.replace(".", ",") if separator == ";" else text
    return f"Table one\n\n{text}\nSource: us\n" if title else text


WORDS = ["Aka", "Bise", "伊江", "Old Town", "B", "d4", "Esu"]
NUMBERS = ["1", "2", "3", "4", "101", "17", "0"]
names = st.sampled_from([WORDS, NUMBERS]).flatmap(
    lambda pool: st.lists(st.sampled_from(pool), min_size=4, max_size=6, unique=True)
)
separators = st.sampled_from(",;\t")


@st.composite
def distance_tables(draw):
    taxa = draw(names)
    size, scale = len(taxa), draw(st.sampled_from([1, 1, 7, 50, 0.0625]))
    values = np.zeros((size, size))
    for i, j in itertools.combinations(range(size), 2):
        values[i, j] = values[j, i] = scale * draw(st.integers(2, 9))
    text = [[f"{value:g}" for value in row] for row in values]
    shape = draw(st.sampled_from([*SHAPES, "pairs", "pairs", "phylip"]))
    given = SHAPES.get(shape) or SHAPES[draw(st.sampled_from(["square", *[*SHAPES][2:]]))]
    if shape == "phylip":
        rows = [
            [taxa[i].replace(" ", "%20"), *(text[i][j] for j in range(size) if given(i, j))]
            for i in range(size)
        ]
        return saved([[str(size)], *rows], "  ", False), taxa, values
    if shape == "pairs":
        places = [(i, j) for i in range(size) for j in range(size) if given(i, j)]
        rows = [[taxa[i], taxa[j], text[i][j]] for i, j in draw(st.permutations(places))]
        if draw(st.booleans()):
            rows.insert(0, ["first", "second", "d"])
            if draw(st.booleans()):
                rows = [[str(number or ""), *row] for number, row in enumerate(rows)]
    else:
        header, labels, padded = (draw(st.booleans()) for _ in range(3))
        rows = [[draw(st.sampled_from(["", "taxon"]))] * labels + taxa] if header else []
        for i, name in enumerate(taxa):
            row = [text[i][j] if given(i, j) else "" for j in range(size)]
            keep = padded or shape == "blank diagonal"
            rows.append([name] * labels + (row if keep else list(filter(None, row))))
        taxa = taxa if header or labels else [f"t{n}" for n in range(1, size + 1)]
        first = " ".join(next(filter(any, rows))).strip()
        assume(not re.fullmatch(r"[1-9]\d*( +\d+)?", first))  # that is how PHYLIP starts
    return saved(rows, draw(separators), draw(st.booleans())), taxa, values


@settings(max_examples=200)
@given(distance_tables())
def test_distances_in_any_shape_give_their_values_or_a_question(case):
    text, taxa, values = case

    def is_right(found):
        if not isinstance(found, Distances) or set(found.taxa) != set(taxa):
            return False
        order = list(map(found.taxa.find, taxa))
        return (found.matrix[np.ix_(order, order)] == values).all()

    assert any(map(is_right, readings(text)))


@st.composite
def character_tables(draw):
    taxa = draw(names.filter(lambda found: found[0] in WORDS))
    labels = ["snail", "frog", "owl", "mole", "ant", "heel"][: draw(st.integers(2, 6))]
    pools = [["0", "1"], ["1", "2", "3"], ["ka", "mu", "pe"], ["3", "12", "40"], ["0.5", "2.25"]]
    pools = draw(st.lists(st.sampled_from(pools), min_size=1, max_size=3))
    columns = {}
    for label in labels:
        pool = st.sampled_from(draw(st.sampled_from(pools)))
        columns[label] = [draw(pool), *(draw(pool | pool | st.just("?")) for _ in taxa[1:])]
    shape = draw(st.sampled_from(["wide", "numbered", "turned", "long", "long with more"]))
    corner = draw(st.sampled_from(["village", "Ort", ""]))
    rows = [[corner, *labels], *map(list, zip(taxa, *columns.values(), strict=True))]
    if shape == "numbered":
        rows = [[str(number or ""), *row] for number, row in enumerate(rows)]
        rows[0][1] = corner or "Ort"
    elif shape == "turned":
        rows = [["item", *taxa], *([label, *column] for label, column in columns.items())]
    elif shape != "wide":
        places = draw(st.permutations(list(itertools.product(range(len(taxa)), labels))))
        rows = [[taxa[row], label, columns[label][row]] for row, label in places]
        rows.insert(0, [corner or "site", "Frage", "Antwort"])
        if shape == "long with more":
            rows[0] = ["site", "feature", "value"]
            rows = [[str(n or "ID"), b, a, c, "Book"] for n, (a, b, c) in enumerate(rows)]
    return saved(rows, draw(separators), draw(st.booleans())), taxa, columns


@settings(max_examples=200)
@given(character_tables())
def test_characters_in_any_shape_give_their_values_or_a_question(case):
    text, taxa, columns = case

    def is_right(found):
        if not isinstance(found, Characters) or set(found.taxa) != set(taxa):
            return False
        texts = {
            label: [f"{v:g}" if isinstance(v, float) else v or "?" for v in values]
            for label, (_, values) in cells(found).items()
        }
        order = list(map(found.taxa.find, taxa))
        return {label: [each[i] for i in order] for label, each in texts.items()} == columns

    assert any(map(is_right, readings(text)))
