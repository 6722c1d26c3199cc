"""Recognise, ask or refuse: a table gives its own values or a question, and the advice works."""

import itertools
import re
import shlex

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from nexusnet.errors import InputError
from nexusnet.model import Characters, Distances
from tests.formats.helpers import cells, notes_of, read, refusal, sample


def choices(message):
    """The keywords for each reading that a message offers."""
    offered = []
    for advice in re.split(r",? or (?=--)", message[message.index("--") :]):
        pairs = re.findall(r"--([a-z-]+)(?: ('[^']*'|[\w.]+(?:,\w+)*))?", advice)
        keywords = {}
        for flag, word in pairs:
            value = shlex.split(word)[0] if word else True
            convert = {"similarity": float, "header-line": int}.get(flag, lambda text: text)
            listed = flag.endswith("columns")
            keywords[flag.replace("-", "_")] = value.split(",") if listed else convert(value)
        offered.append(keywords)
    return offered


def readings(text, depth=0, **options):
    """What a text gives; after a question, what each of the offered answers gives."""
    try:
        return [read(text, **options)]
    except InputError as error:
        if "choose --" not in error.message:
            assert depth, error  # only a wrong answer may lead to a refusal
            return []
        assert depth < 4, error
        offered = choices(error.message[error.message.index("choose --") :])
        return [value for more in offered for value in readings(text, depth + 1, **options | more)]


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
CELLS = {
    "square": lambda i, j: True,
    "blank diagonal": lambda i, j: i != j,
    "lower": lambda i, j: j <= i,
    "upper": lambda i, j: j >= i,
    "strictly lower": lambda i, j: j < i,
    "strictly upper": lambda i, j: j > i,
}


@st.composite
def distance_tables(draw):
    taxa = draw(names)
    size, scale = len(taxa), draw(st.sampled_from([1, 1, 7, 50, 0.0625]))
    values = np.zeros((size, size))
    for i, j in itertools.combinations(range(size), 2):
        values[i, j] = values[j, i] = scale * draw(st.integers(2, 9))
    text = [[f"{value:g}" for value in row] for row in values]
    shape = draw(st.sampled_from([*CELLS, "pairs", "pairs", "phylip"]))
    given = CELLS.get(shape) or CELLS[draw(st.sampled_from(["square", *[*CELLS][2:]]))]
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


def differences(characters):
    """The share of characters in which the first taxon differs from each."""
    assert characters.states.min() >= 0
    return (characters.states != characters.states[0]).mean(axis=1).tolist()


@pytest.mark.parametrize("dash", "-–—−－")
def test_any_dash_is_absence_beside_a_plus(dash):
    text = "dialect,a,b,c,d,e\nA,+,+,-,-,+\nB,+,+,-,+,-\nC,+,-,+,+,-\nD,+,-,+,-,+\n"
    assert differences(read(text.replace("-", dash))) == [0, 0.4, 0.8, 0.4]


@pytest.mark.parametrize("cross", ["×", "✕", "x", "-"])
def test_circles_that_look_alike_are_one_state(cross):
    text = f"地点,一,二,三,四,五\n甲,○,○,{cross},{cross},〇\n乙,◯,○,{cross},○,{cross}\n"
    assert read(text).states.tolist() == [[1, 1, 0, 0, 1], [1, 1, 0, 1, 0]]


def test_the_order_of_several_answers_does_not_matter():
    text = 'village,a,b,c\nA,de / mai,"to, ak",ka;ib\nB,mai / de,"ak, to",ib;ka\nC,mai,ak,ib\n'
    assert differences(read(text)) == [0, 0, 1]
    assert "lists several answers" in notes_of(text)
    assert differences(read(text, nominal="all")) == [0, 1, 1]


def test_a_collation_keeps_its_first_witness():
    text = "A,B,C,D\nIn,In,In,At\nthe,the,-,-\nword,word,word,worde\n"
    assert "--taxa-in columns" in refusal(text)
    found = [value.taxa for value in readings(text, taxa_in="columns")]
    assert found == [("A", "B", "C", "D"), ("B", "C", "D")]
    assert read(f"{text}-,the,the,a\n", taxa_in="columns").taxa == ("A", "B", "C", "D")


def test_each_measure_of_a_pair_list_can_be_chosen():
    text = "one\ttwo\tkm\tDNA\nA\tB\t3.5\t0.1\nA\tC\t7\t0.2\nB\tC\t14\t0.3\n"
    assert [read(text, **more)["B", "C"] for more in choices(refusal(text))] == [14, 0.3]


def test_a_long_table_names_the_columns_that_it_leaves_out():
    text = "ID,Language_ID,Parameter_ID,Value,Source\n1,A,p,0,x\n2,A,q,1,x\n3,B,p,1,x\n4,B,q,1,x\n"
    assert read(text).states.tolist() == [[0, 1], [1, 1]]
    assert "left out the columns 'ID', 'Source'" in notes_of(text)
    other = text.replace("Language_ID,Parameter_ID,Value", "a,b,c")
    assert read(other, long_columns=["a", "b", "c"]).states.tolist() == [[0, 1], [1, 1]]


def test_whole_numbers_above_nine_are_a_question_unless_a_distance_is_named():
    text = "strain,a,b\nA,1,250\nB,14,31\nC,3,31\n"
    assert [found.kinds for found in readings(text)] == [("numeric", "numeric"), None]
    assert read(text, distance_named=True).kinds == ("numeric", "numeric")


@pytest.mark.parametrize("text", [",A,B,C\nA,,,\nB,99,,\nC,95,94,\n", "3\nA\nB\t99\nC\t95\t94\n"])
def test_percentages_with_no_diagonal_are_a_question(text):
    assert [found["A", "B"] for found in readings(text)] == [0.01, 99]


def test_the_advice_on_negative_estimates_works():
    text = '"","P1","P2","P3"\n"P1",NA,NA,NA\n"P2",-0.002,NA,NA\n"P3",0.12,0.11,NA\n'
    (advice,) = choices(refusal(text))
    assert read(text, **advice).non_negative().matrix[0].tolist() == [0, 0, 0.12]


def test_phylip_may_give_its_size_twice():
    assert read("2 2\na 0.0 0.5\nb 0.5 0.0\n")["a", "b"] == 0.5
    assert read("2 2\na 0 12\nb 12 0\n")["a", "b"] == 12
    assert list(map(type, readings("2 2\na 0 1\nb 1 0\n"))) == [Distances, Characters]


def test_marks_for_missing_bases():
    assert read("2 4\na AC*T\nb ACG!\n", missing_marks="!").states[:, 2:].tolist() == [
        [-1, 1],
        [2, -1],
    ]


@pytest.mark.parametrize(
    "name,options",
    [
        ("alignment.fasta", {"similarity": 100}),
        ("alignment.phy", {"log_similarity": True}),
        ("distances.dst", {"datatype": "dna"}),
        ("distances.csv", {"nominal": "all"}),
        ("villages.csv", {"sheet": "1"}),
        ("villages.csv", {"negative_as_zero": True}),
        ("cognates.csv", {"numeric": "all"}),
        ("genotypes.vcf", {"nominal": "all"}),
        ("microsatellites.csv", {"absent": True}),
        ("profiles.tsv", {"decimal": "comma"}),
    ],
)
def test_a_flag_that_does_not_apply_is_an_error(name, options):
    (flag,) = options
    assert f"--{flag.replace('_', '-')} does not apply" in refusal(sample(name), **options)
    assert read(sample(name), **options, shared=True).taxa == read(sample(name)).taxa


def test_pairs_may_follow_a_key():
    assert read("pair,x,y,d\na-b,a,b,0.1\na-c,a,c,0.2\nb-c,b,c,0.3\n")["b", "c"] == 0.3


def test_a_long_table_with_an_id_and_unknown_headings_is_a_question():
    rows = (f"k{a}{q},{a},{q},ka\n" for a in "ABC" for q in ("q1", "q2"))
    text = "key,Ort,Frage,Antwort\n" + "".join(rows)
    assert [len(found.taxa) for found in readings(text)] == [3, 6]


@pytest.mark.parametrize(
    "text",
    [
        "id,pop,L1_1,L1_2,L2_1,L2_2\na,N,120,124,88,90\nb,S,124,120,0,0\n",
        "id,s1,s2,s3\na,0,1,2\nb,2,-1,0\n",
    ],
)
def test_numbers_laid_out_as_genotypes_are_a_question(text):
    genotypes, amounts = readings(text)
    assert (genotypes.datatype, amounts.kinds[-1]) == ("genotypes", "numeric")
    assert (genotypes.states == -1).sum() == 1


@pytest.mark.parametrize("text", ["id,a,b\nA,AG,CC\nB,GA,CC\n", "id,a,b\nA,Y,n\nB,y,N\n"])
def test_spellings_that_mean_the_same(text):
    assert differences(read(text)) == [0, 0]
