"""The Mantel and Phi tests on whole inputs."""

import numpy as np
import pandas as pd
import pytest

from nexusnet.errors import InputError
from nexusnet.messages import collected_notes
from nexusnet.model import Assumptions, Distances, Taxa
from nexusnet.nexus import Document
from nexusnet.studies.mantel import mantel
from nexusnet.studies.recombination import phi
from tests.methods.test_mantel import A, B, C
from tests.methods.test_phi import mosaic
from tests.paths import CORPUS, needs_shared

NAMES = Taxa(["Aka", "Bise", "Cho", "Dan", "Ego", "Fuu"])
FIRST = Distances(NAMES, A)
R = 0.3328886117
# On the equator, kilometres are in proportion to longitude, here across the date line.
PLACES = pd.DataFrame({"Lat": 0, "Lon": [177, 176, -178, 178, -176, -177]}, list(NAMES))


def test_taxa_are_matched_by_name_and_the_rest_are_named():
    wider = np.pad(B + np.eye(6), (0, 1), constant_values=5) * (1 - np.eye(7))
    second = Distances(Taxa([*map(str.upper, NAMES), "Goo"]), wider).take_taxa(np.arange(7)[::-1])
    with collected_notes() as notes:
        result = mantel(FIRST, second, control=Distances(NAMES, C))
    assert (result.r, result.taxa) == (pytest.approx(0.1257643905), NAMES)
    assert notes == ["left out 'Goo' of B: not every input has them"]


def test_any_table_with_coordinates_is_a_table_of_places(tmp_path):
    table = PLACES.assign(tissue=[1, 2, 3, 4, 5, "x5"], region=list("aabbcc"))
    table.rename_axis("site").to_csv(tmp_path / "sites.csv")
    for places in (tmp_path / "sites.csv", table):
        assert mantel(FIRST, places).r == pytest.approx(R)


def test_places_may_come_first_or_with_the_data(tmp_path):
    PLACES.rename_axis("name").to_csv(tmp_path / "places.csv")
    assert mantel(tmp_path / "places.csv", FIRST).r == pytest.approx(R)
    survey = PLACES.assign(cat=list("ppqqrr"), dog=list("xxxyyz")).rename_axis("name")
    survey.to_csv(tmp_path / "survey.csv")
    alone = mantel(tmp_path / "survey.csv")
    assert alone.r == mantel(tmp_path / "survey.csv", PLACES).r
    assert alone.names == ("survey.csv", "survey.csv (km)")
    with pytest.raises(InputError, match="give it as the second input"):
        mantel(tmp_path / "survey.csv", FIRST)


def test_one_place_serves_each_survey_of_a_village():
    surveys = Distances(Taxa(["Aka (1998)", "Aka (2018)", *NAMES[2:]]), A)
    result = mantel(surveys, PLACES)
    assert (result.taxa, result.pairs()[1][-1]) == (surveys.taxa, 0)


def test_inputs_that_cannot_be_compared():
    with pytest.raises(InputError, match=r"found 0: A has 'Aka'.*B has 't1'"):
        mantel(FIRST, B)
    with pytest.raises(InputError, match="found no coordinates in A"):
        mantel(FIRST)


@needs_shared
def test_the_german_dialects_against_vegan():
    folder = CORPUS / "dialects"
    result = mantel(folder / "germany-differences.txt", folder / "germany.kml")
    assert result.to_frame().loc[0, ["r", "p", "taxa"]].tolist() == pytest.approx(
        [0.5539061254, 0.001, 186]
    )


def test_excluded_sites_keep_their_places():
    data = mosaic()
    whole = phi(data, permutations=0)
    uninformative = np.setdiff1d(np.arange(1, data.count - 1), whole.positions)
    filtered = Document.of(data, Assumptions(hidden_characters=tuple(uninformative.tolist())))
    assert phi(filtered, permutations=0).to_json() == whole.to_json()
    assert phi(filtered, permutations=0).profile() == whole.profile()
