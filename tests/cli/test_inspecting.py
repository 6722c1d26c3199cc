"""check, info and convert."""

import json

import pytest

import nexusnet
from nexusnet.nexus import parse
from tests.commands import command, pipe
from tests.paths import FIXTURES, REFERENCE


def test_info_gives_the_figures_that_splitstree4_printed():
    facts = json.loads(command("info", REFERENCE / "nnet_05.nex", "--json").stdout)
    assert facts["blocks"] == ["TAXA", "DISTANCES", "SPLITS", "NETWORK", "ST_ASSUMPTIONS"]
    assert facts["methods"] == {"SPLITS": "neighbor-net", "NETWORK": "equal-angle"}
    figures = facts["delta"], facts["q_residual"], facts["fit"]["least_squares"]
    assert figures == pytest.approx((0.2392, 0.02163, 99.94), rel=3e-4)
    assert facts["per_taxon"][facts["taxa"][0]]["delta"] == pytest.approx(0.15224, abs=1e-5)


def test_info_says_when_the_network_is_a_tree_and_which_taxa_coincide():
    assert "all splits compatible" in command("info", REFERENCE / "nj_ties.nex").stdout
    text = command("info", REFERENCE / "nnet_duplicates.nex", "--per-taxon").stdout
    assert text.count("One vertex") == 2


def test_info_gives_the_split_prime_residue():
    assert "8.59% of the distances" in command("info", REFERENCE / "splitdecomposition.nex").stdout


def test_info_reports_missing_data_and_overlap():
    data = b"""#NEXUS
    BEGIN DATA; DIMENSIONS ntax=3 nchar=4; FORMAT gap=-; MATRIX a 01?? b ?1-0 c 0110; END;"""
    characters = json.loads(command("info", "--json", stdin=data).stdout)["characters"]
    assert (characters["missing"], characters["gaps"]) == (3 / 12, 1 / 12)
    assert characters["least_overlap"] == {"taxa": ["a", "b"], "characters": 1}


def test_check_reports_every_problem_of_every_file(tmp_path):
    data = (REFERENCE / "nnet_05.nex").read_bytes()
    broken = data.replace(b"CYCLE 1", b"CYCLE 2").replace(b"nedges=15", b"nedges=16")
    (tmp_path / "broken.nex").write_bytes(broken)
    (tmp_path / "fine.nex").write_bytes(data)
    lines = command("check", tmp_path, status=1).stdout.splitlines()
    assert [("broken.nex, line" in line, line.endswith("fine.nex: ok")) for line in lines] == [
        (True, False),
        (True, False),
        (False, True),
    ]
    assert command("check", stdin=data).stdout == "-: ok\n"


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("archive/*/*.nex")), ids=lambda p: p.name)
def test_nexus_to_nexus_is_an_exact_copy(path):
    assert pipe(path, "convert") == path.read_bytes()


@pytest.mark.parametrize(
    ("to", "block"),
    [
        ("csv", "splits"),
        ("csv", "distances"),
        ("csv", "characters"),
        ("phylip", "distances"),
        ("fasta", "characters"),
        ("newick", "trees"),
    ],
)
def test_an_export_reads_back_the_same(to, block):
    saved = REFERENCE / "bootstrap_nj.nex"
    back = pipe(saved, f"convert --to {to} --block {block}", "convert")
    assert nexusnet.diff(saved, parse(back, "back"), blocks=[block]).same


def test_the_name_of_the_output_chooses_the_format(tmp_path):
    command("convert", REFERENCE / "bootstrap_nj.nex", "-o", tmp_path / "tree.NWK")
    assert (tmp_path / "tree.NWK").read_bytes().startswith(b"(")
    result = command("convert", REFERENCE / "nnet_05.nex", "--to", "newick", status=2)
    assert "they are no tree" in result.stderr


def test_output_encoding_recodes_or_names_what_it_cannot_hold():
    japanese = FIXTURES / "archive/2017/survey111.nex"
    recoded = pipe(japanese, "convert --output-encoding cp932")
    assert recoded.decode("cp932") == japanese.read_bytes().decode()
    assert "東沢" in command("run", japanese, "--output-encoding", "cp1252", status=2).stderr


def test_rounding_noise_is_not_shown_as_a_score():
    matrix = b"4\na 0 .3 .7 .8\nb .3 0 .8 .9\nc .7 .8 0 .3\nd .8 .9 .3 0\n"
    assert "e-" not in command("info", "--per-taxon", stdin=matrix).stdout
