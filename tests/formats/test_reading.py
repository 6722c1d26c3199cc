import csv
import gzip
from collections import defaultdict

import click
import dendropy
import numpy as np
import openpyxl
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import nexusnet
from nexusnet.cli.reading import reading_options
from nexusnet.errors import InputError
from nexusnet.formats import inputs
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.sequences import sequence_texts
from tests.formats.helpers import read, refusal, workbook
from tests.paths import CORPUS, FIXTURES, needs_shared

SAMPLES = [path.read_bytes() for path in sorted((FIXTURES / "formats").glob("*.*"))]


@pytest.mark.parametrize(
    "data,message",
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (b",,\n,,\n", "no cells"),
        (bytes(range(128)) * 9, "binary"),
        ("a,b\nc,d\n".encode("utf-16-le"), "--encoding utf-16-le"),
        (gzip.compress(b"a,b\n" * 99)[:-9], "cut short"),
        (workbook(a=[["a", "b"]])[:-99], "not a readable workbook"),
        (b"It was a dark night.\nThe rain fell in torrents on the town.\nAnd so on\n", "no known"),
        (b'{"a": 1}', "not CLDF"),
    ],
    ids=range(9),
)
def test_refusals(data, message):
    assert message in refusal(data)


def test_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(inputs, "MAX_UNPACKED", 2**20)
    assert "more than 1 MiB" in refusal(gzip.compress(b"0" * 2**21))


@pytest.mark.parametrize("cell", ["XFD1048576", "T1048576"])
def test_a_far_cell_in_a_workbook_is_refused(tmp_path, cell):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[cell] = "x"
    book.save(tmp_path / "far.xlsx")
    assert "stray cells" in refusal((tmp_path / "far.xlsx").read_bytes())


def test_content_decides_over_the_extension():
    assert read("[&U] ((a:1,b:2):1,c:3);", "TREE.CSV").taxa == ("a", "b", "c")
    assert read("(name),a,b\nA,0,1\nB,1,1\n", "DATA.CSV.GZ").taxa == ("A", "B")


@given(st.sampled_from(SAMPLES), st.integers(0, 200), st.integers(0, 20), st.binary(max_size=3))
def test_damage_gives_a_result_or_an_input_error(data, start, length, patch):
    try:
        assert read(data[:start] + patch + data[start + length :], encoding="latin-1").taxa
    except InputError as error:
        assert error.source == "<stdin>"


def test_flags_become_read_options():
    seen = []
    command = click.command()(reading_options(lambda reading: seen.append(reading)))
    flags = ["--numeric", "a, b", "--numeric", "c", "--ordinal", "s=x,y", "--similarity", "100"]
    for arguments in [[], flags]:
        CliRunner().invoke(command, arguments, catch_exceptions=False)
    declared = ReadOptions(numeric=("a", "b", "c"), ordinal=("s=x,y",), similarity=100)
    assert seen == [ReadOptions(), declared]


@needs_shared
@pytest.mark.parametrize(
    "name,how",
    [
        ("large/ecoli-1377-distances.tsv.gz", {}),
        ("other/distances-128.csv", {"skiprows": 1, "delimiter": ","}),
        ("other/lingpy-phylip-basic.dst", {"skiprows": 1, "usecols": range(1, 5)}),
        ("other/syntax-jaccard-phylip.txt", {"skiprows": 1, "usecols": range(1, 59)}),
    ],
)
def test_real_distances(name, how):
    assert (read((CORPUS / name).read_bytes()).matrix == np.loadtxt(CORPUS / name, **how)).all()


@needs_shared
def test_real_alignment_agrees_with_dendropy():
    path = CORPUS / "large/dna-346x897.phy"
    theirs = dendropy.DnaCharacterMatrix.get(path=path, schema="phylip", interleaved=True)
    ours = read(path.read_bytes())
    found = dict(zip(ours.taxa, sequence_texts(ours), strict=True))
    assert found == {taxon.label: str(sequence) for taxon, sequence in theirs.items()}


def present(characters):
    return {
        (characters.taxa[t], characters.labels[c]) for t, c in np.argwhere(characters.states == 1)
    }


@needs_shared
def test_real_word_lists():
    path = CORPUS / "other/lingpy-kessler-wordlist.qlc"
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines() if line[0].isdigit()]
    assert present(read(path.read_bytes())) == {(row[1], f"{row[2]}:{row[7]}") for row in rows}

    folder = CORPUS / "other/cldf-hattorijaponic"
    tables = defaultdict(dict)
    for path in folder.glob("*.csv"):
        for row in csv.DictReader(path.read_text("utf-8").splitlines()):
            tables[path.stem][row["ID"]] = row
    expected = set()
    for cognate in tables["cognates"].values():
        form = tables["forms"][cognate["Form_ID"]]
        language = tables["languages"][form["Language_ID"]]["Name"]
        concept = tables["parameters"][form["Parameter_ID"]]["Name"]
        expected.add((language, f"{concept}:{cognate['Cognateset_ID']}"))
    assert present(nexusnet.read(folder).characters) == expected


def test_a_small_file_cannot_unpack_to_fill_the_memory():
    assert "more than 16 MiB" in refusal(gzip.compress(b"0" * 2**20) * 17)


@pytest.mark.parametrize("separator", ["\n", ","])
def test_too_many_lines_or_cells(separator):
    assert "the limit is 2,000,000" in refusal("a,b" + separator * 2_000_001)
