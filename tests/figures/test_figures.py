from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import nexusnet
from nexusnet.errors import InputError
from nexusnet.figures import plot
from nexusnet.figures.legend import round_length
from nexusnet.figures.network.paint import HIGHLIGHTS
from nexusnet.figures.scene import Layer
from nexusnet.messages import collected_notes
from nexusnet.methods.networks.haplotypes import minimum_spanning_network
from nexusnet.model import Distances, Label, Splits, Style, Taxa, View
from nexusnet.nexus import Document
from nexusnet.nexus.newick import parse_newick
from tests.figures.measure import assert_legible, by_id, edge_patches, on_edges, words
from tests.paths import CORPUS, REFERENCE, needs_shared

TAXA = Taxa("abcde")
SIDES = [*np.eye(5), [1, 1, 0, 0, 0], [0, 1, 1, 0, 0], [0, 0, 0, 1, 1]]
SPLITS = Splits.from_sides(TAXA, SIDES, [1, 2, 1, 2, 1, 3, 1, 2])
SUPPORTED = replace(SPLITS, confidences=np.array([1] * 5 + [0.7, 0.699, 0.956], np.float32))


def edges_by_colour(figure):
    patches = edge_patches(figure)
    return {to_hex(p.get_edgecolor()): len(p.get_path()) // 2 for p in patches}


def places(figure):
    return {t.get_text(): complex(*t.get_position()) for t in by_id(figure, "taxon-").values()}


@needs_shared
@pytest.mark.parametrize("path", sorted((CORPUS / "saved").glob("*")), ids=lambda path: path.stem)
def test_real_files_are_legible(path):
    document = nexusnet.read(path)
    if document.network is None and document.splits is None:
        pytest.skip("it holds nothing to draw")
    figure = plot(document)
    assert_legible(figure)
    assert len(figure.axes[0].texts) >= len(document.taxa)


@pytest.mark.parametrize("name", ["nnet_21", "nnet_40", "nnet_duplicates", "nj_110"])
def test_every_taxon_is_named_once_and_off_the_edges(name):
    document = nexusnet.read(REFERENCE / f"{name}.nex")
    figure = plot(document)
    assert sorted(places(figure)) == sorted(document.taxa)
    assert_legible(figure)
    assert on_edges(figure) == []


@pytest.mark.parametrize("labels", ["auto", "radial"])
def test_hundreds_of_identical_taxa_are_all_shown(labels):
    taxa = Taxa.numbered(203)
    figure = plot(Splits.from_sides(taxa, np.eye(203)[:3], [1, 1, 1]), labels=labels)
    assert sorted(places(figure)) == sorted(taxa)
    assert_legible(figure)
    assert max(figure.get_size_inches()) < 14


@pytest.mark.parametrize("mode", ["network", "outline", "phylogram", "dendrogram"])
@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("distance", [0, 1e-12, 1e12])
def test_the_smallest_networks(mode, count, distance):
    figure = plot(nexusnet.neighbor_net(distance * (1 - np.eye(count))), mode=mode)
    assert len(places(figure)) == count
    assert_legible(figure)


def test_support_is_shown_once_per_split_from_the_threshold_in_its_own_size():
    def shown(**options):
        return by_id(plot(SUPPORTED, **options), "support-")

    assert {split: text.get_text() for split, text in shown().items()} == {"6": "70", "8": "96"}
    assert sorted(shown(support=0)) == ["6", "7", "8"]
    assert [text.get_fontsize() for text in shown(support=90, support_size=14).values()] == [14]
    assert shown(show_support=False) == {}


def test_support_has_the_decimals_asked_for_and_is_100_only_if_it_is_full():
    splits = replace(SPLITS, confidences=np.array([1] * 5 + [1, 0.9996, 0.8765]))
    for decimals, shown in enumerate([["100", ">99", "88"], ["100.0", ">99.9", "87.7"]]):
        texts = by_id(plot(splits, support_decimals=decimals), "support-").values()
        assert sorted(text.get_text() for text in texts) == sorted(shown)


def test_numbers_as_names_look_unlike_support():
    figure = plot(replace(SUPPORTED, taxa=Taxa(["70", "96", "3", "4", "x"])))
    name, support = by_id(figure, "taxon-")["1"], by_id(figure, "support-")["6"]
    assert (name.get_text(), name.get_fontweight(), name.get_fontstyle()) == (
        "70",
        "bold",
        "normal",
    )
    assert (support.get_text(), support.get_fontstyle()) == ("70%", "italic")
    assert "Bold numbers are taxa" in words(figure)[-1]


def test_names_to_write_come_from_a_table_a_column_or_a_dict(tmp_path):
    splits = replace(SPLITS, taxa=Taxa(["a_1", "b_2", "c", "d", "e"]))
    frame = pd.DataFrame({"id": ["c", "a_1"], "area": ["n", "s"], "label": ["宮古", "Å_x"]})
    frame.to_csv(path := tmp_path / "names.csv", index=False)
    for options in (
        {"names": path},
        {"names": {"a_1": "Å_x", "c": "宮古", "d": None}},
        {"groups": frame, "group_by": "area", "name_by": "label"},
    ):
        assert places(plot(splits, **options)).keys() == {"Å_x", "b_2", "宮古", "d", "e"}
    assert {"Å x", "b 2"} < places(plot(splits, names=path, spaces=True)).keys()
    with pytest.raises(InputError, match="--name-by, from 'area', 'x'"):
        plot(splits, names=frame.rename(columns={"label": "x"}))


def test_leaders_are_dotted_and_grey_and_edges_are_solid():
    source = nexusnet.read(REFERENCE / "nnet_40.nex")
    groups = {name: "ab"[at % 2] for at, name in enumerate(source.taxa)}
    figure = plot(source, labels="radial", groups=groups)
    leaders = [p for p in figure.axes[0].patches if p.get_zorder() == Layer.LEADERS]
    assert leaders
    assert all(p.get_linestyle() != "solid" and len({*p.get_edgecolor()[:3]}) == 1 for p in leaders)
    assert {p.get_linestyle() for p in edge_patches(figure)} == {"solid"}


def test_a_numeric_trait_has_a_colour_bar():
    figure = plot(SPLITS, groups=pd.Series([1900, 1925, 1950, 1990, 2000], [*TAXA], name="year"))
    assert words(figure)[6:] == ["year", "1900", "1920", "1940", "1960", "1980", "2000"]
    assert_legible(figure)


def test_splitstree4s_support_is_shown_with_or_without_confidences_in_splits():
    document = nexusnet.read(REFERENCE / "bootstrap_nnet.nex")
    splits = document.splits
    expected = np.flatnonzero((splits.confidences >= 0.5) & (splits.sizes > 1)) + 1
    bare = Document.of(replace(splits, confidences=None), document.bootstrap)
    for subject in (document, bare):
        assert sorted(map(int, by_id(plot(subject, support=50), "support-"))) == expected.tolist()


def test_asking_for_absent_support_is_noted():
    with collected_notes() as notes:
        plot(SPLITS, support=80)
    assert "no support values" in notes[0]


def test_the_scale_bar_is_as_long_as_an_edge_of_its_weight():
    figure = plot(Splits.from_sides(Taxa("ab"), [[1, 0]], [0.37]))
    lengths = [
        np.hypot(*np.diff(p.get_path().vertices[:2], axis=0)[0]) for p in edge_patches(figure)
    ]
    assert by_id(figure, "scale")[""].get_text() == "0.05"
    assert min(lengths) / max(lengths) == pytest.approx(0.05 / 0.37)


@pytest.mark.parametrize(("most", "round"), [(1, 1), (0.99, 0.5), (0.003, 0.002), (700, 500)])
def test_round_lengths(most, round):
    assert round_length(most) == round


def test_no_scale_bar_where_lengths_mean_nothing():
    network = nexusnet.layout(SPLITS)
    squashed = replace(network, coordinates=network.coordinates * [1, 0.3])
    assert by_id(plot(network), "scale")
    assert not by_id(plot(network, unit_edges=True), "scale")
    assert not by_id(plot(squashed), "scale")
    assert not by_id(plot(parse_newick("((a,b),c,d); ((a,c),b,d);", "trees")), "scale")


def test_groups_colour_names_and_their_own_splits_and_have_a_key():
    figure = plot(SPLITS, groups={"a": "west", "b": "west", "d": "east", "e": "east"})
    assert to_hex(by_id(figure, "taxon-")["4"].get_color()) == "#0072b2"
    assert words(figure)[-2:] == ["east", "west"]
    colours = edges_by_colour(figure)
    assert (colours["#0072b2"], colours["#d55e00"]) == (3, 4)


@pytest.mark.parametrize(("groups", "key"), [("region", ["n", "s"]), ("sets", ["north"])])
def test_groups_come_from_the_files_traits_or_sets(groups, key):
    assert words(plot(REFERENCE / "sets_traits.nex", groups=groups))[-len(key) :] == key


def test_a_vertex_that_groups_share_is_a_pie():
    splits = Splits.from_sides(Taxa("abc"), [[0, 0, 1]], [1])
    patches = plot(splits, groups={"a": "x", "b": "y"}).axes[0].patches
    assert sum(p.get_zorder() == Layer.MARKERS for p in patches) == 5  # wedges, key and a dot


@pytest.mark.parametrize("choice", [6, "6", "a, b", ["c", "d", "e"], "west"])
def test_a_split_is_highlighted_by_number_side_or_group(choice):
    figure = plot(SPLITS, groups={"a": "west", "b": "west"}, highlight=[choice])
    assert edges_by_colour(figure)[HIGHLIGHTS[0]] == 2


def test_stored_styles_and_edited_texts_are_kept():
    network = nexusnet.layout(SPLITS)
    styled = replace(
        network,
        vertex_labels={network.taxon_vertices[0]: Label("A, B", "Serif-BOLD-20", (0, 153, 51))},
        edge_styles={0: Style(line=3, foreground=(255, 0, 0))},
        edge_labels={0: Label("loan"), 1: Label("A caption", y=300)},
    )
    figure = plot(styled)
    first = by_id(figure, "taxon-")["1"]
    assert (first.get_text(), first.get_color(), first.get_fontsize()) == ("A, B", "#009933", 15)
    assert (first.get_fontfamily(), first.get_fontweight()) == (["DejaVu Serif"], "bold")
    assert edges_by_colour(figure)["#ff0000"] == 1
    assert {"b", "loan", "A caption"} <= set(words(figure))


@pytest.mark.parametrize(
    ("flips", "quadrant"),
    [((False, False), 1 + 1j), ((True, False), -1 + 1j), ((False, True), 1 - 1j)],
)
def test_rotation_and_flips_are_as_in_splitstree4s_own_export(flips, quadrant):
    network = nexusnet.read(REFERENCE / "nnet_05.nex").network
    at = places(plot(replace(network, view=View(True, 0.6, *flips))))
    across = at["Haharu"] - at["Varo minor"]
    assert complex(np.sign(across.real), np.sign(across.imag)) == quadrant
    assert abs(across.imag / across.real) == pytest.approx(0.82, abs=0.08)


def test_support_is_not_pinned_on_a_network_of_other_splits():
    other = nexusnet.layout(SPLITS.take(np.array([7, 6, 5, 4, 3, 2, 1, 0])))
    with collected_notes() as notes:
        assert by_id(plot(Document.of(SUPPORTED, other)), "support-") == {}
    assert "does not show the stored SPLITS" in notes[0]


def test_an_outline_keeps_only_the_rim():
    document = nexusnet.read(REFERENCE / "nnet_40.nex")
    full, rim = (edges_by_colour(plot(document, mode=mode)) for mode in ("network", "outline"))
    assert rim["#4d4d4d"] <= 2 * len(document.splits) < full["#4d4d4d"]


def test_width_sets_the_page_and_hardly_changes_the_type():
    figure = plot(REFERENCE / "nnet_21.nex", width=120, font_size=8)
    assert figure.get_figwidth() * 25.4 == pytest.approx(120)
    assert figure.axes[0].texts[0].get_fontsize() == pytest.approx(8, rel=0.05)


def test_a_page_too_narrow_to_read_is_refused():
    with pytest.raises(InputError, match="smaller than 1 point"):
        plot(replace(SPLITS, taxa=Taxa(["a" * 200, *"bcde"])), width=20)


@pytest.mark.parametrize("options", [{}, {"mode": "phylogram"}, {"outgroup": "b"}])
def test_a_taxon_that_the_network_does_not_place_is_reported(options):
    network = nexusnet.layout(SPLITS.take(np.arange(6)))
    vertices = np.array([-1, *network.taxon_vertices[1:]])
    with collected_notes() as notes:
        figure = plot(replace(network, taxon_vertices=vertices, vertex_labels={}), **options)
    assert sorted(places(figure)) == list("bcde")
    assert "does not say where 'a'" in notes[-1]


def test_it_draws_onto_the_axes_given():
    figure = Figure(figsize=(8, 4))
    ax = figure.subplots(1, 2)[0]
    assert plot(REFERENCE / "nnet_21.nex", ax=ax) is ax
    ax.apply_aspect()
    assert len(places(figure)) == 21
    assert_legible(figure)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mode": "circle"}, "there is no mode 'circle'"),
        ({"mode": "phylogram"}, "not a tree"),
        ({"support": 0.7}, "write 70, not 0.7"),
        ({"font_size": float("nan")}, "must be from 1 to 200"),
        ({"font": "DejaVu Sons"}, "Did you mean 'DejaVu Sans'"),
        ({"shorten": "lots"}, "auto, none, leaves or a length"),
        ({"shorten": -1}, "a length above 0"),
        ({"inset": "a"}, "a single point"),
        ({"names": "nick"}, "neither a file nor a trait"),
        ({"highlight": 9}, "1 to 8"),
        ({"highlight": "a,b,d"}, "the nearest is split 3: 'c'"),
        ({"highlight": "a,q"}, "no taxon 'q'"),
    ],
)
def test_wrong_options_are_explained(options, message):
    with pytest.raises(InputError, match=message):
        plot(SPLITS, **options)


def test_a_haplotype_network_is_drawn_but_has_no_outline():
    network = minimum_spanning_network(Distances.of(1 - np.eye(3)))
    assert len(places(plot(network))) == 3
    with pytest.raises(InputError, match="need a split network"):
        plot(network, mode="outline")
