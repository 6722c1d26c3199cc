"""Whole jobs that start with a distance: from the input file to a result that `rerun` accepts."""

import os
import subprocess
import sys

import numpy as np
import pytest

import nexusnet
from nexusnet.archive.verify import verify
from nexusnet.errors import InputError
from nexusnet.model import Distances
from nexusnet.pipeline.recipe import Recipe
from tests.paths import FIXTURES, REFERENCE

FILES = FIXTURES / "distances"
VCF = FILES / "genotypes.vcf"


def table(tmp_path, heading, rows):
    path = tmp_path / "table.csv"
    path.write_text("\n".join([heading, *rows]) + "\n", "utf-8")
    return path


def reread(document, tmp_path):
    (tmp_path / "saved.nex").write_bytes(document.to_bytes())
    return nexusnet.read(tmp_path / "saved.nex")


@pytest.mark.parametrize("distance", [None, "fst"])
def test_populations_are_the_taxa_of_a_reproducible_file(tmp_path, distance):
    populations = FILES / "populations.csv"
    result = nexusnet.run(VCF, distance=distance, populations=populations, bootstrap=10)
    saved = reread(result, tmp_path)
    assert saved.taxa == ("A", "B", "C")
    assert list(saved.traits.values) == ["population", "region"]
    assert Recipe.of(saved).steps[Distances].method.name == (distance or "nei")
    assert verify(saved).status == "reproduced"


def test_a_table_with_several_columns_needs_one_named(tmp_path):
    rows = [f"s{k},{name},{k % 2}" for k, name in enumerate("AAABBCC")]
    populations = table(tmp_path, "sample,island,batch", rows)
    with pytest.raises(InputError, match="'island', 'batch'; name one with --population-column"):
        nexusnet.distances(VCF, populations=populations)
    assert (
        len(nexusnet.distances(VCF, populations=populations, population_column="batch").taxa) == 2
    )
    with pytest.raises(InputError, match="neither a file nor a trait"):
        nexusnet.distances(VCF, populations="island")


def test_popart_counts_and_places(tmp_path):
    path = tmp_path / "haplotypes.nex"
    path.write_text(
        "#nexus\nbegin data; dimensions ntax=2 nchar=2; format datatype=dna; matrix\n"
        "h1 AC\nh2 AT\n; end;\nbegin traits; dimensions ntraits=2;\n"
        "format labels=yes separator=comma; traitlatitude 0 0; traitlongitude 10 100;\n"
        "traitlabels West East; matrix\nh1 3,1\nh2 1,3\n; end;\n"
    )
    nei = nexusnet.distances(path, "nei", populations="traits").distances["West", "East"]
    assert nei == pytest.approx(-np.log((1 + 6 / 16) / (1 + 10 / 16)))
    quarter = nexusnet.distances(path, "geographic", populations="traits").distances["West", "East"]
    assert quarter == pytest.approx(6371.0088 * np.pi / 2)


def test_places_without_coordinates_are_left_out(tmp_path):
    rows = "Nashville,36.12,-86.67", "Los Angeles,33.94,-118.40", "Atlantis,,", "Pole,90,0"
    path = table(tmp_path, "place,lat,lon", rows)
    saved = reread(nexusnet.distances(path, "geographic"), tmp_path)
    assert saved.taxa == ("Nashville", "Los Angeles", "Pole")
    assert saved.distances["Nashville", "Los Angeles"] == pytest.approx(2886.448, abs=0.001)
    assert verify(saved).status == "reproduced"
    with pytest.raises(InputError, match="coordinates are no sample"):
        nexusnet.run(saved, bootstrap=10)


def test_transcriptions_are_resampled_and_reproduced(tmp_path):
    result = nexusnet.run(FILES / "transcriptions.csv", distance="levenshtein", bootstrap=5)
    assert result.distances["b", "c"] == pytest.approx((2 / 4 + 3 / 6) / 2)
    assert verify(reread(result, tmp_path)).status == "reproduced"


def test_n_is_missing_except_in_splitstree4():
    for like, expected in ((None, 0), ("splitstree4", 0.375)):
        found = nexusnet.distances(
            FILES / "heterozygotes_and_n.phy", ambiguous="average", like=like
        )
        assert found.distances["S1", "S2"] == expected


def test_a_filter_leaves_the_concepts_of_cognates_whole():
    filtered = nexusnet.filter_characters(FILES / "singleton_cognates.csv", uninformative=True)
    assert nexusnet.distances(filtered).distances["Aka", "Bise"] == 0.5
    assert nexusnet.distances(filtered, "jaccard").distances["Aka", "Bise"] == 0


def test_the_bootstrap_counts_excluded_characters_too():
    filtered = nexusnet.filter_characters(REFERENCE / "chars_k2p.nex", constant=True)
    support = nexusnet.run(filtered, distance="p", bootstrap=2).bootstrap
    assert (support.characters, support.length) == (200, 92)


@pytest.mark.parametrize("path", sorted(FILES.glob("*.nex")), ids=lambda path: path.stem)
def test_files_of_splitstree4_and_of_the_last_release_are_reproduced(path):
    verdict = verify(nexusnet.read(path))
    assert verdict.status == "reproduced", verdict.notes


def test_a_likelihood_bootstrap_is_the_same_with_other_linear_algebra():
    path = FILES / "protein_with_ties.fasta"
    command = ["run", str(path), "--distance", "protein-ml", "--bootstrap", "20"]
    elsewhere = subprocess.run(
        [sys.executable, "-m", "nexusnet", *command],
        env=os.environ | {"OPENBLAS_CORETYPE": "Nehalem"},
        capture_output=True,
        check=True,
    )
    here = nexusnet.run(path, distance="protein-ml", bootstrap=20).to_bytes()
    assert elsewhere.stdout.split(b"BEGIN Network")[0] == here.split(b"BEGIN Network")[0]
