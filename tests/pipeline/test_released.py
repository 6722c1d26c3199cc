"""Files that release 0.1.0 wrote stay readable, and their results still follow."""

import re

import pytest

import nexusnet
from nexusnet.archive.entry import Settings
from nexusnet.archive.job import rerun_file
from nexusnet.nexus import problems
from nexusnet.nexus.blocks import block_named
from nexusnet.pipeline.recipe import Recipe, stored_outgroup
from tests.paths import FIXTURES

RELEASED = FIXTURES / "released"
each_file = pytest.mark.parametrize("path", sorted(RELEASED.glob("*.nex")), ids=lambda p: p.stem)


@each_file
def test_it_reads_whole(path):
    document, data = nexusnet.read(path), path.read_bytes()
    assert problems(document) == []
    assert document.to_bytes() == data
    for name in re.findall(rb"BEGIN (\w+);", data):
        assert document.get(block_named(name.decode())) is not None
    steps = Recipe.of(document).steps.values()
    assert all(step.is_known for step in steps)
    assert any(step.ours for step in steps)


@each_file
def test_rerun_calls_it_reproduced(path):
    entry = rerun_file(path.name, path.read_bytes(), Settings()).entry
    assert entry.status == "reproduced", entry.notes


def test_what_only_the_comments_hold_comes_back():
    assert sorted(stored_outgroup(nexusnet.read(RELEASED / "nj_outgroup.nex"))) == [
        "Gahane",
        "Nonofu",
    ]
    recipe = Recipe.of(nexusnet.read(RELEASED / "filters.nex"))
    filters = ["weight (minimum=0.005)", "refit", "confidence (minimum=0.5)"]
    assert list(map(str, recipe.all_filters[1:])) == filters
    assert nexusnet.read(RELEASED / "word_list.nex").characters.concepts
    japanese = nexusnet.read(RELEASED / "japanese_cp932.nex")
    assert japanese.encoding == "cp932"
    assert japanese.taxa == nexusnet.read(FIXTURES / "archive/2010/survey004.nex").taxa
