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
    wanted = [
        "DNA sites",
        "Kimura two",
        "shape 0.5",
        "neighbor-joining",
        "5 bootstrap",
        "seed 7",
        "nexusnet 0.",
    ]
    assert sorted(wanted, key=paragraph.index) == wanted
    assert {"Felsenstein", "Kimura", "Saitou"} <= {text.split()[0] for text in references}


def test_a_file_from_splitstree4_credits_it():
    text = command("info", REFERENCE / "nnet_21.nex", "--cite").stdout
    assert "done in SplitsTree4 (Huson and Bryant 2006)." in text
    assert "Bryant D, Moulton V (2004)" in text


def test_every_method_has_a_name_for_papers():
    assert [method.name for method in METHODS + FILTERS if not method.title] == []


@pytest.mark.parametrize(
    ("file", "said", "unsaid"),
    [
        ("reference/chars_jaccard.nex", "is really the Dice distance.", "nexusnet"),
        ("reference/chars_hky85.nex", "the HKY85 model", "Note that"),
        ("reference/consensus_network.nex", "with a threshold of 0.", "Distances"),
        ("reference/exclude_taxa.nex", "left out.", "filtered"),
        ("workflows/bootstrap.stree6", "SplitsTree6 (Huson and Bryant 2024).", "nexusnet"),
        ("released/nj_outgroup.nex", "The root was placed at Nonofu and Gahane.", "SplitsTree"),
        ("released/word_list.nex", "5 cognate classes of 3 concepts for 4 taxa", "characters"),
    ],
)
def test_a_paragraph_says_what_was_really_done(file, said, unsaid):
    paragraph = nexusnet.cite(FIXTURES / file).paragraph
    assert (said in paragraph, unsaid in paragraph) == (True, False), paragraph


def test_populations_are_described_by_their_loci():
    folder = FIXTURES / "distances"
    result = nexusnet.distances(folder / "genotypes.vcf", populations=folder / "populations.csv")
    assert "genotypes at 30 loci in 3 populations" in nexusnet.cite(result).paragraph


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
