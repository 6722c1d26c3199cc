import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from scipy.spatial.distance import pdist

from nexusnet.errors import InputError
from nexusnet.figures.colours import PALETTE, Gradient
from nexusnet.figures.groups import find_groups
from nexusnet.messages import collected_notes
from nexusnet.model import Sets, Taxa, Traits
from nexusnet.nexus import Document

TAXA = Taxa(["a", "b", "c", "d"])


def names(grouping):
    return [group and group.name for group in map(grouping.of, range(len(grouping.counts)))]


@pytest.fixture
def table(tmp_path):
    def written(text):
        (tmp_path / "groups.csv").write_text(text, encoding="utf-8")
        return tmp_path / "groups.csv"

    return written


def test_a_table_is_joined_by_name_and_strays_are_reported(table):
    with collected_notes() as notes:
        grouping = find_groups(TAXA, table("taxon,group\nc,south\na,north\nb,north\nz,west\n"))
    assert names(grouping) == ["north", "north", "south", None]
    assert "'z'" in notes[0]
    assert "'d'" in notes[1]


def test_chosen_colours_are_kept_and_not_used_again(table):
    path = table("taxon,group,colour\na,x,\nb,y,0072B2\nc,y,\nd,z,Dark Green\n")
    colours = [group.colour for group in find_groups(TAXA, path).groups]
    assert colours == [PALETTE[1], "#0072b2", "#006400"]


def test_colours_alone_make_no_key(table):
    grouping = find_groups(TAXA, table("taxon,color\na,red\nb,red\nc,blue\nd,blue\n"))
    assert [(group.name, group.colour) for group in grouping.groups] == [
        ("", "#0000ff"),
        ("", "#ff0000"),
    ]


@pytest.mark.parametrize(
    ("rows", "column", "message"),
    [
        ("a,x,reed\n", None, "'reed', given for 'a', is not a colour"),
        ("a,x,red\nb,x,blue\n", None, "group 'x' has the colours"),
        ("a,x,red\n", "groop", "Did you mean 'group'"),
    ],
)
def test_faults_in_a_table_are_named(table, rows, column, message):
    with pytest.raises(InputError, match=message):
        find_groups(TAXA, table("taxon,group,colour\n" + rows), column)


def test_a_series_with_blanks_and_strangers():
    with collected_notes() as notes:
        grouping = find_groups(
            TAXA, pd.Series({"a": "site 10", "b": None, "c": "site 2", "q": "x"})
        )
    assert [group.name for group in grouping.groups] == ["site 2", "site 10"]
    assert "'q'" in notes[0]


def test_traits_sets_and_partitions_of_the_file():
    traits = Traits(TAXA, {"region": ("n", "n", "s", None), "size": ("1", "2", "2", "2")})
    sets = Sets(TAXA, {"x": (0, 1), "y": (1, 2)}, taxon_partitions={"p": {"u": (0,), "v": (3,)}})

    def found(*choice):
        return names(find_groups(TAXA, *choice, document=Document.of(traits, sets)))

    assert found("traits") == found("Region") == ["n", "n", "s", None]
    assert found("traits", "size") == found(None, "size") == ["1", "2", "2", "2"]
    assert found("sets") == ["x", None, "y", None]
    assert found("p") == ["u", None, None, "v"]
    with pytest.raises(InputError, match="the input offers 'traits', 'region'"):
        found("regoin")


def test_popart_traits_are_counts_by_place():
    traits = Traits(TAXA, {"Asia": ("0", "3", "1", "0"), "Africa": ("2", "1", "0", "0")})
    grouping = find_groups(TAXA, traits)
    assert grouping.counts.tolist() == [[0, 2], [3, 1], [1, 0], [0, 0]]


@pytest.mark.parametrize(("count", "least"), [(10, 0.2), (20, 0.13), (56, 0.07)])
def test_many_groups_have_colours_that_differ(count, least):
    taxa = Taxa.numbered(count)
    groups = find_groups(taxa, {label: f"g {label}" for label in taxa}).groups
    assert pdist([to_rgb(group.colour) for group in groups]).min() > least


@pytest.mark.parametrize(
    ("cells", "gradient"),
    [
        (["1990", "2020", "NA", "2005"], Gradient("v", 1990, 2020)),
        (["-0.5", "1,5", "0", "0"], Gradient("v", -0.5, 1.5)),
        (["1", "2", "3", "4"], Gradient("v", 1, 4)),
        (["1", "2", "3", "3"], None),
        (["10", "20", "10", "20"], None),
        (["1", "5", "7", "many"], None),
    ],
)
def test_measurements_give_a_gradient_and_class_numbers_do_not(cells, gradient):
    groups = find_groups(TAXA, Traits(TAXA, {"v": tuple(cells)})).groups
    assert {group.gradient for group in groups} == {gradient}


def test_a_gradient_gets_lighter_with_the_value_and_can_be_chosen_or_refused():
    values = {"a": 3, "b": 1, "c": 2, "d": 2}
    grouping = find_groups(TAXA, values, colouring="gradient")
    assert np.argsort([sum(to_rgb(grouping.of(n).colour)) for n in range(3)]).tolist() == [1, 2, 0]
    assert not find_groups(TAXA, {"a": 0.1, "b": 7, "c": 9}, colouring="groups").groups[0].gradient
    with pytest.raises(InputError, match="needs numbers, but the groups include 'x'"):
        find_groups(TAXA, values | {"a": "x"}, colouring="gradient")


def test_the_usual_column_is_one_that_sets_taxa_apart(table):
    path = table("taxon,id,country,state\na,p,US,NY\nb,q,US,NY\nc,r,US,PA\nd,s,US,PA\n")
    assert names(find_groups(TAXA, path)) == ["NY", "NY", "PA", "PA"]


@pytest.mark.parametrize("indexed", [False, True])
def test_a_column_of_a_data_frame(indexed):
    frame = pd.DataFrame({"who": [*"dcba"], "x": [*"ppqq"], "area": ["n", "s", "s", None]})
    grouping = find_groups(TAXA, frame.set_index("who") if indexed else frame, "area")
    assert names(grouping) == [None, "s", "s", "n"]


def test_populations_take_the_groups_of_their_samples(table):
    populations = Taxa(["P", "Q"])
    path = table("sample,population,coast,sex\na,P,east,f\nb,P,east,m\nc,Q,west,m\nd,Q,west,m\n")
    assert names(find_groups(populations, path)) == ["P", "Q"]
    assert names(find_groups(populations, path, "coast")) == ["east", "west"]
    assert find_groups(populations, path, "sex").counts.tolist() == [[1, 1], [0, 2]]
    path = table("sample,population,height\na,P,10\nb,P,30\nc,Q,7.5\nd,Q,NA\n")
    assert find_groups(populations, path, "height").groups[0].gradient == ("mean height", 7.5, 20)
    assert names(find_groups(populations, {"a": "P", "b": "P", "c": "Q"})) == ["P", "Q"]


def test_groups_may_list_their_taxa():
    assert names(find_groups(TAXA, {"x": TAXA[:2], "y": {TAXA[3]}})) == ["x", "x", None, "y"]


def test_groups_without_the_names_of_their_taxa_are_refused():
    with pytest.raises(InputError, match="cannot be read from this list"):
        find_groups(TAXA, ["x", "x", "y", "y"])
