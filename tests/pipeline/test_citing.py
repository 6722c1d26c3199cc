import tomllib

import pytest

import nexusnet
from nexusnet.pipeline.registry import FILTERS, METHODS
from tests.commands import command
from tests.paths import FIXTURES, REFERENCE, ROOT

VILLAGES = FIXTURES / "tutorials/villages.csv"


def test_every_paper_of_the_registry_has_its_reference():
    known = tomllib.loads((ROOT / "nexusnet/pipeline/references.toml").read_text("utf-8"))
    assert {paper for method in METHODS + FILTERS for paper in method.cites} <= known.keys()


def test_a_paragraph_follows_the_recipe():
    result = nexusnet.run(REFERENCE / "chars_k2p.nex", gamma=0.5, method="nj", bootstrap=5, seed=7)
    paragraph, references = nexusnet.cite(result)
    wanted = ["k2p", "gamma = 0.5", "nj method", "5 bootstrap", "seed 7", "nexusnet 0."]
    assert sorted(wanted, key=paragraph.index) == wanted
    assert {"Felsenstein", "Kimura", "Saitou"} <= {text.split()[0] for text in references}


def test_a_file_from_splitstree4_credits_it():
    text = command("info", REFERENCE / "nnet_21.nex", "--cite").stdout
    assert "done in SplitsTree (Huson and Bryant 2006)." in text
    assert "Bryant D, Moulton V (2004)" in text


def test_bare_data_have_no_methods_to_cite():
    with pytest.raises(nexusnet.InputError, match="records no analysis"):
        nexusnet.cite(VILLAGES)


def test_the_figures_of_each_taxon_come_as_csv(tmp_path):
    command("info", VILLAGES, "-o", tmp_path / "scores.csv")
    heading, first, *_ = (tmp_path / "scores.csv").read_text("utf-8-sig").splitlines()
    label, figures = next(iter(nexusnet.info(VILLAGES)["per_taxon"].items()))
    assert heading == "taxon,missing,delta,q_residual"
    assert first.split(",")[0] == label
    assert list(map(float, first.split(",")[1:])) == list(figures.values())
