"""Workflows of SplitsTree 5 and 6. SplitsTree6 saved those in fixtures/workflows."""

import re

import numpy as np
import pytest

import nexusnet
from nexusnet.archive.entry import Settings
from nexusnet.archive.job import rerun_file
from nexusnet.nexus import parse
from nexusnet.pipeline.recipe import Recipe
from tests.paths import CORPUS, FIXTURES, needs_shared

BRANCHES, SOLVERS, BOOTSTRAP = (
    (FIXTURES / "workflows" / f"{name}.stree6").read_text("utf-8")
    for name in ("branches", "solvers", "bootstrap")
)


def rerun(text):
    return rerun_file("w.stree6", text.encode(), Settings())[:2]


def edited(title, pattern, replacement, text=BRANCHES):
    """The workflow with the first match after a block's title replaced."""
    before, heading, rest = text.partition(f"TITLE '{title}';")
    changed = re.sub(pattern, replacement, rest, count=1)
    assert changed != rest
    return before + heading + changed


@pytest.mark.parametrize(
    ("name", "status", "block"),
    [
        ("untouched/six_decimals", "reproduced", None),
        ("untouched/jukes_cantor", "reproduced", None),
        ("edited/wrong_tree", "differs", "TREES"),
        ("edited/edited_distance", "differs", "DISTANCES"),
    ],
)
def test_typed_workflows(name, status, block):
    entry, _ = rerun((FIXTURES / "verdicts" / f"{name}.stree6").read_text("utf-8"))
    assert (entry.status, entry.block) == (status, block), entry.notes


@pytest.mark.parametrize(("text", "branches"), [(BRANCHES, 4), (SOLVERS, 4)], ids=["all", "nnet"])
def test_a_workflow_is_reproduced_copied_and_regenerated_branch_by_branch(text, branches):
    entry, files = rerun(text)
    assert entry.status == "reproduced", entry.notes
    assert files.pop("w.stree6") == text.encode()
    assert len(files) == branches
    assert "w.stree6.nex" in files
    for name, data in files.items():
        again, outputs, _ = rerun_file(name, data, Settings())
        assert (again.status, outputs) == ("reproduced", {name: data})


@pytest.mark.parametrize(
    ("title", "pattern", "replacement", "block"),
    [
        ("Taxa Filter", "'t2'", "'t3'", "TAXA"),
        ("Input Characters", r"(t1'?\s+\S{9})\S", r"\1-", "CHARACTERS"),
        ("Input Data Filter", " 50", " 51", "CHARACTERS"),
        ("K2P Distance", "PropInvariableSites = 0", "PropInvariableSites = 0.1", "DISTANCES"),
        ("Trees", r":0\.(\d{3})\d", r":0.\1", "TREES"),
        ("UPGMA", "NAME 'UPGMA'", "NAME 'Neighbor Joining'", "TREES"),
        ("Splits", r"\t 0\.", "\t 1.", "SPLITS"),
        ("Splits-2", r"\t 0\.", "\t 1.", "SPLITS"),
        ("Splits Filter", "0.01", "0.02", "SPLITS"),
    ],
)
def test_an_edit_on_any_branch_is_found(title, pattern, replacement, block):
    entry, _ = rerun(edited(title, pattern, replacement))
    assert (entry.status, entry.block) == ("differs", block), entry.notes


def test_the_solvers_rule_does_not_excuse_a_lost_split():
    splits = parse(SOLVERS.encode(), "w").splits
    row = rf"\[{np.argsort(splits.weights)[len(splits) // 2] + 1}, size.*\n"
    shorter = edited("Splits-4", f"nsplits={len(splits)}", f"nsplits={len(splits) - 1}", SOLVERS)
    entry, _ = rerun(edited("Splits-4", row, "", shorter))
    assert entry.block == "SPLITS"
    assert entry.notes[0].startswith("'Splits-4'")


@pytest.mark.parametrize(
    ("title", "pattern", "replacement", "words"),
    [
        ("UPGMA", "NAME 'UPGMA'", "NAME 'Unheard'", "lacks the method 'Unheard'"),
        ("K2P Distance", "Gamma", "Unheard", "Unheard=-1"),
        ("Trees", r"\](?= \()[^;]*", "] ((1,(2)#H1),(#H1,3))", "rooted network"),
    ],
)
def test_what_we_cannot_check_is_unverified_and_the_rest_is_regenerated(
    title, pattern, replacement, words
):
    entry, files = rerun(edited(title, pattern, replacement))
    assert entry.status == "unverified"
    assert words in entry.notes[0]
    assert parse(files["w.stree6.nex"], "out").splits.weights.min() >= 0.01


def test_run_follows_the_main_branch():
    workflow = parse(BRANCHES.encode(), "w.stree6")
    result = nexusnet.run(workflow)
    recipe = Recipe.of(result)
    assert [step.method.name for step in recipe.steps.values()] == [
        "k2p",
        "neighbor-net",
        "equal-angle",
    ]
    assert ("t2" in result.taxa, result.characters.count) == (False, 117)
    assert result.splits.weights.min() >= 0.01
    for document in (result, nexusnet.network(parse(SOLVERS.encode(), "w.stree6"))):
        assert rerun(document.to_bytes().decode())[0].status == "reproduced"


def test_a_bootstrap_is_unverified_and_measured_again_on_the_filtered_characters():
    entry, files = rerun(BOOTSTRAP)
    fresh = parse(files["w.stree6.nex"], "out")
    assert (entry.status, len(entry.notes) - len(entry.changes)) == ("unverified", 1)
    assert fresh.bootstrap.replicates == 10
    assert fresh.characters.count == parse(BOOTSTRAP.encode(), "w").characters.count < 120


@needs_shared
def test_the_published_workflows():
    paths = CORPUS.glob("*/*.stree[56]")
    entries = {path.stem: rerun_file(path.name, path.read_bytes(), Settings())[0] for path in paths}
    assert {name: e.status for name, e in entries.items() if e.status != "reproduced"} == {
        "danthonioideae": "computed",
        "domestic-mtdna": "unverified",
        "new-world-monkey": "unverified",
        "streptococcus": "differs",
        "ten-taxa": "differs",
    }
    assert all("block-pivot" in entries[name].notes[1] for name in ("streptococcus", "ten-taxa"))


@pytest.mark.parametrize(
    ("name", "defect"), [("three_taxa", "their NJ tree"), ("dimension_filter", "saves no splits")]
)
def test_a_known_defect_of_splitstree6_is_named_and_mended(name, defect):
    entry, files = rerun((FIXTURES / f"verdicts/defects/{name}.stree6").read_text("utf-8"))
    assert entry.status == "reproduced", entry.notes
    assert defect in entry.notes[0]
    assert parse(files["w.stree6.nex"], "regenerated").splits.weights.min() > 0


def test_an_edit_of_three_taxa_is_not_taken_for_the_defect():
    text = (FIXTURES / "verdicts/defects/three_taxa.stree6").read_text("utf-8")
    assert rerun(edited("Splits", r"2\.5", "2.6", text))[0].status == "differs"


def test_the_missing_symbol_may_have_been_read_as_any_base():
    """As the first SplitsTree5 did: N differs from a known base in three of its four readings."""
    text = (FIXTURES / "verdicts/untouched/jukes_cantor.stree6").read_text("utf-8")
    text = text.replace("Jukes Cantor", "P").replace("missing=?", "missing=N")
    text = text.replace("Ash GGAT", "Ash NGAT")
    rows = np.array([list(row) for row in re.findall(r"^\w+ ([ACGTN]{70})$", text, re.M)[:5]])
    counts = np.where((rows[:, None] == "N") ^ (rows == "N"), 0.75, rows[:, None] != rows)
    names = ("Ash", "Birch", "Cedar", "Elm", "Fir")
    for name, row in zip(names, counts.mean(axis=2), strict=True):
        text = re.sub(f"'{name}' 0.*", f"'{name}' " + " ".join(f"{d:.8f}" for d in row), text)
    entry, _ = rerun(text)
    assert entry.status == "reproduced", entry.notes
    assert "reads N as any base" in entry.notes[0]
