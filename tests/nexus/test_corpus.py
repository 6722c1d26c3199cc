"""Real files, checked against two other readers wherever those can read them."""

import csv
import warnings
from dataclasses import replace

import numpy as np
import pytest

from nexusnet import nexus
from nexusnet.messages import collected_notes
from nexusnet.model import Characters, Distances, Trees
from nexusnet.model.characters import FIRST_AMBIGUITY, GAP, MISSING
from tests.nexus.helpers import assert_round_trip, assert_same, reread, values_of
from tests.paths import CORPUS, needs_shared

pytestmark = needs_shared

FAULTY = {"foreign/commonnexus-encoding.nex": "nchar=292"}
LARGEST_FOR_PEERS = 40_000
"""In bytes; the other readers are slow."""


def listed():
    if not CORPUS.is_dir():
        return {}
    with (CORPUS / "SOURCES.tsv").open(encoding="utf-8") as table:
        rows = csv.DictReader(table, delimiter="\t")
        return {row["file"]: int(row["ntax"]) for row in rows if row["blocks"]}


TAXON_COUNTS = listed()


def load(name):
    with collected_notes():
        return nexus.parse((CORPUS / name).read_bytes(), name)


def small_files_with(kind):
    small = [name for name in TAXON_COUNTS if (CORPUS / name).stat().st_size < LARGEST_FOR_PEERS]
    # DendroPy never returns from the LINK commands of SplitsTree5 and 6.
    small = [name for name in small if kind is Distances or ".stree" not in name]
    return [name for name in small if name not in FAULTY and load(name).has(kind)]


@pytest.mark.parametrize("name", TAXON_COUNTS)
def test_reading_and_rewriting(name):
    document = load(name)
    assert document.to_bytes() == (CORPUS / name).read_bytes()
    if name in FAULTY:
        assert FAULTY[name] in nexus.problems(document)[0].message
        return
    assert len(document.validated().taxa) == TAXON_COUNTS[name]
    with collected_notes():
        rewritten = nexus.in_dialect(document, "splitstree4")
    if rewritten.to_bytes() != document.to_bytes():
        again = reread(rewritten)
        assert again.taxa == document.taxa
        assert_same(values_of(again)[1:], values_of(document)[1:])


@pytest.mark.parametrize("name", [name for name in TAXON_COUNTS if name not in FAULTY])
def test_values_come_back_from_their_text(name):
    with collected_notes():
        document = load(name)
        if (splits := document.splits) and splits.fit is not None:
            document = document.replace(replace(splits, fit=round(min(splits.fit, 100), 2)))
        assert_round_trip(*values_of(document))


def by_peer(read, document):
    """What another library reads. Our own code runs first, so that its faults are never skipped."""
    text = document.validated().to_bytes("utf-8").decode()
    try:
        with warnings.catch_warnings(action="ignore"):
            return read(text)
    except Exception as error:
        pytest.skip(f"the other reader fails: {error!r:.80}")


def cells(characters):
    """Each cell as the set of its lower-case symbols."""
    symbols = [symbol.lower() for symbol in characters.symbols]
    meanings = {MISSING: {"?"}, GAP: {"-"}} | {state: {s} for state, s in enumerate(symbols)}
    for index, members in enumerate(characters.ambiguities):
        meanings[FIRST_AMBIGUITY - index] = {symbols[state] for state in members}
    return [[meanings[state] for state in row] for row in characters.states.tolist()]


@pytest.mark.parametrize("name", small_files_with(Characters))
def test_characters_agree_with_dendropy(name):
    dendropy = pytest.importorskip("dendropy")
    document = load(name)

    def read(text):
        found = dendropy.DataSet.get(data=text, schema="nexus", exclude_trees=True).char_matrices
        return next(m for m in found if len(m.taxon_namespace) == len(document.taxa))

    n_is_missing = b"missing=n" in document.to_bytes()

    def meaning(state):
        if state.symbol == "N" and n_is_missing:
            return {"?"}  # DendroPy overlooks this
        if state.symbol in ("?", "-", "Z"):
            return {state.symbol.lower()}
        return {symbol.lower() for symbol in state.fundamental_symbols} - {"*"} or {"*"}

    theirs = [list(map(meaning, row)) for row in by_peer(read, document).values()]
    assert cells(document.characters)[: len(theirs)] == theirs


@pytest.mark.parametrize("name", small_files_with(Distances))
def test_distances_agree_with_commonnexus(name):
    commonnexus = pytest.importorskip("commonnexus")
    document = load(name)
    rows = by_peer(lambda text: commonnexus.Nexus(text).DISTANCES.get_matrix(), document)
    if not rows:
        pytest.skip("the other reader finds no rows")
    theirs = [[float(cell or 0) for cell in row.values()] for row in rows.values()]
    np.testing.assert_array_equal(document.distances.matrix, theirs)


@pytest.mark.parametrize("name", small_files_with(Trees))
def test_trees_agree_with_dendropy(name):
    dendropy = pytest.importorskip("dendropy")
    document = load(name)

    def read(text):
        options = {"preserve_underscores": True, "exclude_chars": True}
        found = dendropy.DataSet.get(data=text, schema="nexus", **options).tree_lists
        return next(trees for trees in found if len(trees.taxon_namespace) == len(document.taxa))

    for ours, theirs in zip(document.trees.trees, by_peer(read, document), strict=True):
        nodes = list(theirs.postorder_node_iter())
        labels = [ours.taxa[taxon] if taxon >= 0 else None for taxon in ours.node_taxa]
        assert labels == [node.taxon and node.taxon.label for node in nodes]
        assert ours.parents[:-1].tolist() == [nodes.index(n.parent_node) for n in nodes[:-1]]
        np.testing.assert_array_equal(ours.lengths, np.array([n.edge_length for n in nodes], float))
