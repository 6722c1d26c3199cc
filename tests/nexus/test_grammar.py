"""The grammar on its own, as plain lark reads it, and the texts that it generates."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.lark import from_lark
from lark import Lark, UnexpectedInput

from nexusnet import nexus
from nexusnet.errors import InputError
from nexusnet.messages import collected_notes
from nexusnet.nexus.blocks import BLOCKS
from nexusnet.nexus.syntax import grammar
from nexusnet.nexus.syntax.parser import parse
from nexusnet.nexus.syntax.text import FileText
from tests.nexus.helpers import TAXA, read
from tests.paths import REFERENCE, ROOT

RULES = [row.rule for row in BLOCKS.values()]


@cache
def plain_parser():
    return Lark.open(str(ROOT / "grammar" / "nexus.lark"), parser="lalr", start=RULES)


def example(rule):
    """The block with which the rule's file begins."""
    text = (ROOT / "grammar" / f"{rule}.lark").read_text("utf-8")
    return text[: text.index("END;") + len("END;")].replace("//", "")


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_parses_its_own_example(rule):
    tree = plain_parser().parse(example(rule).replace("[-----]", "").replace("[&R]", ""), rule)
    assert tree.data == rule
    assert not any(node.data.endswith("foreign_command") for node in tree.iter_subtrees())


def tokens(tree):
    found = tree.scan_values(lambda _: True)
    return [(token.type.rpartition("__")[2], token.end_pos - token.start_pos) for token in found]


def test_plain_lark_and_our_lexer_find_the_same_tokens_in_what_splitstree4_saves():
    for path in sorted(REFERENCE.glob("*.nex")):
        parsed = nexus.parse(path.read_bytes(), path.name, "utf-8").parsed
        for block, model in parsed.models.items():
            text, rule = parsed.file.masked[block.start : block.end], BLOCKS[model].rule
            assert tokens(plain_parser().parse(text, rule)) == tokens(block.parse(rule))


@pytest.mark.parametrize(
    ("rule", "commands"),
    [
        ("splits", "MATRIX utter ) nonsense = ;"),
        ("splits", "CYCLE fish;"),
        ("splits", "MATRIX 0.5 1 two 3,;"),
        ("cycle", "CYCLE 1 2 fish;"),
        ("taxa", "DIMENSIONS ntax=;"),
        ("taxa", "DIMENSIONS ntax=fish;"),
        ("taxa", "TAXLABELS 'a b;"),
        ("distances", "MATRIX a ) = 0;"),
        ("characters", "MATRIX a 01)0;"),
        ("characters", "CHARWEIGHTS heavy;"),
        ("network", "VERTICES 1 here there,;"),
        ("network", "EDGES 1 1,;"),
    ],
)
def test_nonsense_is_refused(rule, commands):
    with pytest.raises(UnexpectedInput):
        plain_parser().parse(f"BEGIN {rule}; {commands} END;", rule)


WORDS = {
    "KEY": "ntax nchar nsplits labels transpose interleave tokens datatype triangle weights fit",
    "VALUE": "no yes left dna continuous lower 1",
    "COUNT": "0 1 2 4",
    "LABEL": "a b c d 1 'x'",
    "ROW_LABEL": "a b c d 01",
    "NUMBER": "0 1 2 4 -1 0.5 NaN",
    "NUMBERS": "1 2 0.5",
    "NAME": "note",
}
"""Random text would fail at the first count or label, so these terminals get likely words."""


@cache
def texts_of(rule):
    parser = Lark.open(str(ROOT / "grammar" / f"{rule}.lark"), parser="lalr", start=rule)
    explicit = {}
    for terminal in parser.terminals:
        if terminal.pattern.type == "str":
            explicit[terminal.name] = st.just(f" {terminal.pattern.value}\n")
        elif words := WORDS.get(terminal.name.rpartition("__")[2]):
            explicit[terminal.name] = st.sampled_from([f" {word} " for word in words.split()])
    alphabet = st.characters(codec="ascii", exclude_characters="\0")
    return from_lark(parser, start=rule, explicit=explicit, alphabet=alphabet)


@pytest.mark.parametrize("rule", RULES)
@settings(max_examples=15)
@given(data=st.data())
def test_a_generated_block_gives_a_value_or_a_located_error(rule, data):
    block = data.draw(texts_of(rule))
    try:
        with collected_notes():
            assert read(block if rule == "taxa" else TAXA + block).validated().taxa
    except InputError as error:
        assert error.line


def test_the_cache_survives_damage_and_a_folder_that_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "a file").touch()
    folders = [tmp_path / "a file" / "cache", tmp_path / "cache"]
    monkeypatch.setattr(grammar, "cache_folders", lambda: folders)

    def parses():
        file = FileText(example("cycle"), "example")
        parser = grammar.parser.__wrapped__("cycle", "cycle")
        return parse(parser, "cycle", file, (0, len(file.text))).children

    assert parses()
    (cached,) = folders[1].iterdir()
    whole = cached.read_bytes()
    assert parses()
    assert cached.read_bytes() == whole
    for damaged in (b"", whole[: len(whole) // 2], b"nonsense"):
        cached.write_bytes(damaged)
        assert parses()
    del folders[1]
    assert parses()
