import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nexusnet.errors import InputError
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.writing import export
from nexusnet.methods.distances import frequencies
from nexusnet.pipeline.sources import read_bytes
from nexusnet.text import japanese
from nexusnet.text.frequencies import words
from nexusnet.text.tokens import tokenize
from tests.paths import CORPUS, needs_shared

COUNTS = np.array([(10, 5, 5, 0), (8, 8, 2, 2), (12, 4, 8, 16)])
UPPER = np.triu_indices(3, 1)


def texts_of(counts):
    rows = ("".join(f"w{i} " * n for i, n in enumerate(row, 1)) for row in counts)
    return {f"text{number}": row for number, row in enumerate(rows)}


def tokens(text, **options):
    found = tokenize(text, **options)
    return [found.vocabulary[number] for number in found.ids]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't--STOP_now, “Émile”…a+b", ["don", "t", "stop_now", "émile", "a", "b"]),
        ("हिन्दी भाषा।", ["हिन्दी", "भाषा"]),
        ("hy\N{SOFT HYPHEN}phen tʰãː", ["hyphen", "tʰãː"]),
    ],
)
def test_punctuation_parts_words_and_marks_do_not(text, expected):
    assert tokens(text) == expected


def test_a_long_text_is_not_cut_inside_a_word():
    assert tokenize("abcdef " * 40_000).counts == {"abcdef": 40_000}


def test_ready_made_tokens_are_kept():
    assert tokens("Don't 猫 | 犬", tokenizer="spaces") == ["don't", "猫", "|", "犬"]


def test_stop_words_apply_to_forms_and_lemmas():
    pytest.importorskip("simplemma")
    found = tokens("The men were seeing eyes", lemmas="en", stop_words={"the", "be"})
    assert found == ["", "man", "", "see", "eye"]
    with pytest.raises(InputError, match="no lemmas for 'english'"):
        tokenize("a", lemmas="english")


def test_japanese_keeps_nouns_and_counts_every_word():
    pytest.importorskip("sudachipy")
    assert tokens("猫が学校へ行く。") == ["猫", "", "学校", "", ""]
    assert tokenize("小供と子供", lemmas="ja").counts == {"子供": 2}
    assert tokenize("猫が学校へ行く。" * 2500).counts == {"猫": 2500, "学校": 2500}


def test_own_words_stay_whole_and_the_longest_wins(tmp_path):
    pytest.importorskip("sudachipy")
    (tmp_path / "own.txt").write_text("赤シャツ、野だ\n野だいこ\n", encoding="utf-8")
    text = {"a": "赤シャツと野だいこが来た。野だは赤シャツを見た。"}
    table = words(text, own_words=tmp_path / "own.txt", counts=True)
    assert (table.labels, table.values.tolist()) == (("赤シャツ", "野だ", "野だいこ"), [[2, 1, 1]])
    assert "赤シャツ" not in words(text).labels
    with pytest.raises(InputError, match="is for Japanese text"):
        words({"a": "red shirt"}, own_words=["red"])


def test_japanese_without_the_analyser_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "sudachipy", None)
    japanese._dictionary.cache_clear()
    with pytest.raises(InputError, match=r"pip install.*japanese"):
        tokenize("猫が学校へ行く。")


@pytest.mark.parametrize("text", ["学而时习之，不亦说乎", "ภาษาไทยไม่เว้นวรรค"])
def test_other_unspaced_scripts_are_refused(text):
    with pytest.raises(InputError, match="--tokenizer spaces"):
        tokenize(text)


@pytest.mark.parametrize(
    ("by", "order"), [("frequency", "1423"), ("sd", "4213"), ("sd-counts", "4321")]
)
def test_word_order(by, order):
    assert words(texts_of(COUNTS), by=by).labels == tuple(f"w{digit}" for digit in order)


@given(st.lists(st.lists(st.integers(1, 6), min_size=5, max_size=5), min_size=2, max_size=4))
def test_words_come_in_order_of_spread_then_of_the_alphabet(counts):
    table = words(texts_of(counts), by="sd")
    spread = table.values.std(axis=0, ddof=1).round(9)
    ranked = list(zip(-spread, table.labels, strict=True))
    assert ranked == sorted(ranked)


@pytest.mark.parametrize(
    ("method", "counts", "expected"),
    [
        (frequencies.euclidean, False, [0.2550, 0.4743, 0.4472]),
        (frequencies.cosine, False, [0.0898, 0.3292, 0.3112]),
        (frequencies.burrows_delta, False, [1.1111, 1.3940, 1.4376]),
        (frequencies.chi_square, True, [0.5450, 0.9680, 0.9505]),
    ],
)
def test_distances_on_the_table(method, counts, expected):
    table = words(texts_of(COUNTS), counts=counts)
    assert method(table).matrix[UPPER] == pytest.approx(expected, abs=5e-5)


def test_frequencies_are_of_the_whole_text_even_after_a_trip_through_csv():
    table = words(texts_of(COUNTS), top=2, stop_words=["w2"])
    back = read_bytes(export(table, "csv").encode(), "<stdin>", ReadOptions()).characters
    p = np.array([(0.5, 0), (0.4, 0.1), (0.3, 0.4)])
    assert frequencies.euclidean(back).matrix == pytest.approx(
        np.linalg.norm(p[:, None] - p, axis=2)
    )


def test_lists_of_words_come_from_files(tmp_path):
    (tmp_path / "list.txt").write_text("\ufeffW3, w1 # w2\r\n", encoding="utf-8")
    assert words(texts_of(COUNTS), only=tmp_path / "list.txt").labels == ("w3", "w1")
    assert words(texts_of(COUNTS), stop_words=tmp_path / "list.txt").labels == ("w4", "w2")
    assert words(texts_of(COUNTS), min_count=18).labels == ("w1", "w4")
    with pytest.raises(InputError, match="neither a file nor one of"):
        words(texts_of(COUNTS), stop_words="klingon")


@needs_shared
def test_botchan_has_eleven_chapters_and_its_characters_lead_the_nouns():
    pytest.importorskip("sudachipy")
    table = words(CORPUS / "other" / "soseki-botchan-sjis.txt", chapters=True, top=30)
    assert list(table.taxa) == [*"一二三四五六七八九十", "十一"]
    assert {"山嵐", "シャツ", "清", "校長"} <= set(table.labels)
