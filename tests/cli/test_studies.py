import csv
import json
from statistics import correlation
from xml.etree import ElementTree

import pytest

from nexusnet import nexus
from tests.commands import command
from tests.paths import FIXTURES
from tests.studies.examples import ROMANCE_COUNTS

DATA = FIXTURES / "tutorials"
TEXTS, VILLAGES, REGIONS = DATA / "texts", DATA / "villages.csv", DATA / "regions.csv"
CHECK = b"cat dog the cat dog the the bird cat the fish bird fish the fish cat"


def table(*arguments, **options):
    text = command(*arguments, **options).stdout_bytes.decode("utf-8-sig")
    return list(csv.reader(text.splitlines()))


def drawn_words(path):
    return {text.text for text in ElementTree.parse(path).iterfind(".//{*}text")}


def test_words_pipe_into_run_with_frequencies_of_the_whole_text(tmp_path):
    # Headings such as these mean something else in a spreadsheet.
    (tmp_path / "1.txt").write_text("name name notes x")
    (tmp_path / "2.txt").write_text("name notes notes notes a b c d")
    words = command("words", tmp_path, "--top", "2").stdout_bytes
    result = nexus.parse(command("run", "--distance", "euclidean", stdin=words).stdout_bytes, "")
    assert result.distances["1", "2"] == pytest.approx((0.375**2 + 0.125**2) ** 0.5)


@pytest.mark.parametrize(
    ("kind", "first_row"),
    [
        ("tree", ["cat", "0", "0.8125"]),
        ("network", ["cat", "0", "0.8125"]),
        ("observed", ["cat", "4", "3", "0.5"]),
        ("histogram", ["cat", "4", "0.25", "6.5"]),
        ("dispersion", ["cat", "0"]),
    ],
)
def test_each_kind_of_cloud_has_a_table_and_a_figure(tmp_path, kind, first_row):
    figure = tmp_path / "cloud.SVG"
    rows = table("cloud", "--window", "3", "--kind", kind, "--plot", figure, stdin=CHECK)
    assert rows[1][: len(first_row)] == first_row
    assert {"cat", "dog", "bird", "fish"} <= drawn_words(figure)
    assert "the" not in drawn_words(figure)


def test_an_ordination_is_labelled_and_the_same_each_time(tmp_path):
    figures = tmp_path / "a.svg", tmp_path / "b.svg"
    for figure in figures:
        rows = table("ordinate", VILLAGES, "--keep", "1", "--plot", figure, "--groups", REGIONS)
    assert rows[0] == ["taxon", "PC1"]
    assert {"Highlands", *(row[0] for row in rows[1:])} <= drawn_words(figures[0])
    assert figures[0].read_bytes() == figures[1].read_bytes()


def test_groups_recover_the_simulated_regions():
    rows = table("groups", VILLAGES, "--heaviest", "4", "--metadata", REGIONS)
    assert len({(row[1], row[2]) for row in rows[1:]}) == len({row[1] for row in rows[1:]}) == 4


def test_treetest_json_has_moments_and_slacks():
    report = json.loads(
        command("treetest", "--counts", "214,20,34,28,28,62,72,72", "--json").stdout
    )
    (subset,) = report["triples"]["subsets"]
    assert subset["moments"]["m1"] == pytest.approx(0.1170, abs=5e-5)
    assert subset["slacks"]["T2_1"] < 0 and not report["compatible"]


def test_treetest_writes_the_format_that_the_name_asks_for(tmp_path):
    output, figure = tmp_path / "a.CSV", tmp_path / "a.svg"
    command("treetest", DATA / "cognates.csv", "--replicates", "0", "-o", output, "--plot", figure)
    assert len(output.read_text("utf-8").splitlines()) == 1 + 56 + 70
    assert {"Brisk", "triples", "quartets"} <= drawn_words(figure)


def test_the_report_on_four_taxa_has_a_paragraph_for_each_subset():
    counts = ",".join(map(str, ROMANCE_COUNTS))
    *triples, quartet = command("treetest", "--counts", counts).stdout.split("\n\n")
    assert len(triples) == 4
    assert quartet.startswith("1 t1, 2 t2, 3 t3, 4 t4: compatible with a tree")
    verdicts = {line.split()[0]: line.split()[1] for line in quartet.splitlines()[2:]}
    assert [verdicts[f"Q2_{name}"] for name in ("12|34", "13|24", "14|23")] == ["no", "no", "yes"]


def test_neighbours_are_listed_with_their_metadata():
    rows = table("groups", VILLAGES, "--neighbours", "稲守 (2018)", "--metadata", REGIONS)
    assert [row[0] for row in rows[:3]] == ["taxon", "稲守 (2018)", "稲守 (1998)"]
    assert rows[0][2] == "group"


@pytest.mark.parametrize("earlier", [None, b"an earlier figure"])
@pytest.mark.parametrize("arguments", [["treetest", "--counts", "1,2,3,4,5,6,7,8"], ["cloud"]])
def test_a_table_that_cannot_be_written_takes_its_figure_back(tmp_path, arguments, earlier):
    figure = tmp_path / "a.svg"
    if earlier:
        figure.write_bytes(earlier)
    command(*arguments, "--plot", figure, "-o", tmp_path / "no" / "a.csv", stdin=CHECK, status=2)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == ([earlier] if earlier else [])


def test_a_figure_that_cannot_be_written_leaves_no_table(tmp_path):
    figure = tmp_path / "no" / "a.svg"
    command("cloud", "--plot", figure, "-o", tmp_path / "a.csv", stdin=CHECK, status=2)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "flags"),
    [
        (["ordinate", VILLAGES, "--groups", REGIONS, "--axes", "2,3"], "--axes, --groups"),
        (["groups", VILLAGES, "--count", "2"], "--count"),
        (["groups", VILLAGES, "--ranking", "--metadata", REGIONS], "--metadata"),
        (["cloud", "--min-degree", "2"], "--min-degree"),
        (["cloud", "--kind", "observed", "--window", "5"], "--window"),
    ],
)
def test_flags_without_effect_are_reported(arguments, flags):
    assert f"ignored {flags} " in command(*arguments, stdin=CHECK).stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("words -o words.xlsx", "end its name in .csv"),
        ("ordinate -o scores.json", "end its name in .csv"),
        ("cloud -o cloud.html", "name a figure with --plot"),
        ("cloud --kind histogram --distance euclid", "'jaccard'"),
        ("cloud --kind histogram --plot counts.html", "use svg, pdf or png"),
        ("cloud --kind observed --min-degree 4", "no word has 4 neighbours"),
        ("cloud --separator ;", "no word of the text"),
        ("cloud --top 1", "from 2 to 2000"),
        ("words --min-count 9", "no word is left"),
        ("words --heading (", "not a regular expression"),
        ("words --chapters", "no chapter heading"),
        ("ordinate --axes 1", "as in 2,3"),
        ("groups --neighbours a --ranking", "goes only with"),
        ("phi --json --profile", "not both"),
        ("mantel - -", "Only one input"),
        ("map -o map.csv", "cannot draw"),
        ("treetest --json --csv", "not both"),
        ("treetest --counts 1,x", "give numbers"),
        ("treetest --counts 1,2,3", "found 3"),
        ("treetest --counts 1,2,3,4,5,6,7,8 --size 4", "choose from a file"),
    ],
)
def test_mistakes_are_explained_and_write_nothing(tmp_path, monkeypatch, line, message):
    monkeypatch.chdir(tmp_path)
    assert message in command(*line.split(), stdin=CHECK, status=2).stderr
    assert list(tmp_path.iterdir()) == []


STUDIES = FIXTURES / "studies"
MOSAIC, PLACES, ISLAND = (STUDIES / n for n in ("mosaic.fasta", "places.csv", "island.geojson"))


def test_classes_by_ward_recover_the_simulated_regions():
    rows = table("groups", VILLAGES, "--classes", "4", "--metadata", REGIONS)
    assert len({(row[1], row[2]) for row in rows[1:]}) == len({row[1] for row in rows[1:]}) == 4


def test_ordinate_writes_metadata_or_loadings():
    rows = table("ordinate", VILLAGES, "--keep", "2", "--metadata", REGIONS)
    assert (rows[0], rows[1][-1]) == (["taxon", "PC1", "PC2", "group"], "North coast")
    assert table("ordinate", VILLAGES, "--keep", "1", "--loadings")[0] == ["character", "PC1"]


def test_phi_reads_a_pipe_and_writes_json_or_a_profile(tmp_path):
    report = json.loads(command("phi", "--json", stdin=MOSAIC.read_bytes()).stdout)
    assert (report["p"] < 1e-9, report["p_permutation"], report["k"]) == (True, 1 / 1001, 22)
    rows = table("phi", MOSAIC, "--profile", "--region", "200", "--plot", tmp_path / "a.svg")
    significant = [row for row in rows[1:] if float(row[-1]) < 1e-3]
    assert significant and all(int(start) <= 400 < int(end) for start, end, *_ in significant)
    assert "Middle of a region of 200 sites" in drawn_words(tmp_path / "a.svg")


def test_mantel_reads_a_pipe_and_writes_json_or_pairs(tmp_path):
    distances = command("distances", VILLAGES).stdout_bytes
    report = json.loads(command("mantel", "-", PLACES, "--json", stdin=distances).stdout)
    pairs = table("mantel", VILLAGES, PLACES, "--pairs", "--plot", tmp_path / "a.svg")[1:]
    r = correlation(*([float(row[column]) for row in pairs] for column in (2, 3)))
    assert (report["r"], report["p"], report["taxa"]) == (pytest.approx(r), 0.001, 21)
    assert "Distance in places.csv (km)" in drawn_words(tmp_path / "a.svg")


def test_a_map_is_the_same_each_time(tmp_path):
    figures = tmp_path / "a.svg", tmp_path / "b.svg"
    for figure in figures:
        command(
            "map", VILLAGES, "--places", PLACES, "--border", ISLAND, "--heaviest", 4, "-o", figure
        )
    assert {"class 4", "稲守 (1998)", "稲守 (2018)"} <= drawn_words(figures[0])
    assert figures[0].read_bytes() == figures[1].read_bytes()
