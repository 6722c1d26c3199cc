"""Writing a value and reading it back gives the same bits, in both dialects."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nexusnet import model, nexus
from nexusnet.model.characters import ALPHABETS, ranks
from nexusnet.model.network import taxon_labels
from nexusnet.nexus.newick import parse_newick
from tests.nexus.helpers import assert_round_trip, assert_same, reread, values_of
from tests.paths import REFERENCE

texts = st.text("ab1 _-'\"[](){};:,=\\?/*\n\t#é村\u3000", min_size=1, max_size=5)
taxon_lists = st.lists(texts, min_size=4, max_size=4, unique=True).map(model.Taxa)
generators = st.integers(0, 2**32).map(np.random.default_rng)
TAXA = model.Taxa("abcd")


def magnitudes(rng, *shape):
    return rng.random(shape) * 10.0 ** rng.integers(-12, 13)


@given(taxon_lists, generators, texts, texts)
def test_results(taxa, rng, text, other):
    upper = np.triu(magnitudes(rng, 4, 4), 1)
    cycle = model.Cycle(taxa, rng.permutation(4))
    sides = [[0, 1, 1, 0], [0, 1, 1, 1], [0, 0, 0, 1]]
    plain = model.Splits.from_sides(taxa, sides, magnitudes(rng, 3), confidences=rng.random(3))
    splits = replace(plain, cycle=cycle, intervals=rng.random((3, 2)), labels=(text, "", other))
    at = np.array([0, 0, 2, 1])
    network = model.Network(
        taxa,
        magnitudes(rng, 3, 2),
        np.array([[0, 1], [1, 2], [0, 2]]),
        magnitudes(rng, 3),
        np.array([0, 2 * 10**12, -1]),
        at,
        taxon_labels(taxa, at),
        {1: model.Label(text, "Serif-BOLD-9", (1, 2, 3), x=-4)},
        {1: model.Style(3, 4, 2, "r", (9, 9, 9))},
        {2: model.Style(line=2)},
        {0: ((0.5, 0.25),)},
        model.View(False, 0.25, True, zoom=2.0),
    )
    assert_round_trip(
        model.Distances(taxa, upper + upper.T),
        cycle,
        replace(splits, fit=99.12, least_squares=True, compatibility="cyclic"),
        network,
        model.Bootstrap(
            replace(plain, weights=plain.weights * 0, cycle=None),
            2,
            1000,
            50,
            40,
            int(rng.integers(2**33)),
        ),
    )


@given(taxon_lists, generators, texts, texts)
def test_trees_sets_traits_and_assumptions(taxa, rng, text, other):
    lengths, labels = magnitudes(rng, 5), ("", "", "", "", "x" + other)
    full = model.Tree(taxa, [2, 2, 4, 4, -1], lengths, [0, 1, 3, 2, -1], labels, text, True)
    partial = model.Tree(taxa, [2, 2, -1], [1, np.nan, np.nan], [3, 1, -1])
    assert_round_trip(
        model.Trees(taxa, (full, partial)),
        model.Sets(
            taxa, {text: (2, 0)}, {other: (0, 1, 5)}, {text: {other: (1,)}}, {other: {text: (3,)}}
        ),
        model.Traits(taxa, {text: (other, None, "?", "")}),
        model.Assumptions(
            True,
            {"chartransform": model.Transform("F81", (("BaseFreq", "4 0.1 0.2 0.3 0.4"),))},
            (text, taxa[0]),
            (0, 1, 7),
            (other,),
            post_process=model.PostProcess(True, "weight", 1e-7),
            exclusion=model.SiteExclusion(True, 0.25, codons=(3,)),
            other=("autolayoutnodelabels", "odd statement"),
            record={"distances": {"method": text, other: [1.5, [None, text]]}, text: {}},
        ),
    )


@given(taxon_lists, generators, st.lists(texts, min_size=4, max_size=4))
def test_mixed_characters(taxa, rng, names):
    values = np.full((4, 4), np.nan)
    values[:3, 3] = magnitudes(rng, 3)
    states = np.array([[0, 1, 299, 0], [-1, 0, 36, 0], [-2, -3, 35, 0], [1, -4, 0, 0]])
    states[:, 3] = ranks(values)[:, 3]
    characters = model.Characters(
        taxa,
        states,
        symbols=(),
        ambiguities=((0, 1), (1, 40)),
        weights=magnitudes(rng, 4),
        labels=tuple(names),
        state_labels=(tuple(names), (), tuple(map(str, range(300))), ()),
        kinds=("asymmetric", "ordinal", "nominal", "numeric"),
        values=values,
        concepts=tuple(names),
    )
    assert_round_trip(characters)


@pytest.mark.parametrize(
    "fields",
    [
        {"symbols": ("1", "0", "2")},
        {"symbols": ("a", "A", "B")},
        {"symbols": ("yes", "-", "村")},
        {"datatype": "dna", "symbols": tuple(ALPHABETS["dna"])},
        {"datatype": "protein", "symbols": tuple(ALPHABETS["protein"])},
    ],
)
def test_symbols(fields):
    states = np.array([[0, 1], [2, -1], [-2, -3], [1, 1]])
    assert_round_trip(model.Characters(TAXA, states, ambiguities=((0, 2),), **fields))


def test_measurements():
    values = [[1.5, 2e-9], [np.nan, -3], [0, 4], [1.5, 5]]
    assert_round_trip(model.Characters.from_values(TAXA, values, ("height", "mass")))


def test_concepts_become_character_sets():
    characters = model.Characters(TAXA, np.eye(4), concepts=("hand", "foot", "hand", "eye"))
    assert b"CHARSET 'hand' = 1 3;" in nexus.Document.of(characters).to_bytes()


def test_many_taxa():
    taxa = model.Taxa.numbered(12_000)
    sides = np.random.default_rng(0).random((20, len(taxa))) < 0.5
    splits = model.Splits.from_sides(taxa, sides, np.ones(20))
    assert_same(reread(nexus.Document.of(splits)).splits, splits)


def test_numeric_labels_in_a_tree_are_not_taken_for_positions():
    assert_round_trip(parse_newick("((3,1),(10,2));", "t.nwk"))


def test_text_is_that_of_splitstree4():
    saved = (REFERENCE / "nnet_04.nex").read_bytes()
    ours = nexus.Document.of(*values_of(nexus.parse(saved, "nnet_04.nex", "utf-8"))).to_bytes()
    assert ours.split() == saved.split()
