from dataclasses import replace

import numpy as np
import pytest

import nexusnet
from nexusnet.errors import InputError
from nexusnet.figures.charts.significance import plot_mantel, plot_phi
from nexusnet.model import Characters, Sets, Taxa, Traits
from nexusnet.nexus import Document
from nexusnet.studies.mantel import mantel
from nexusnet.studies.recombination import phi
from tests.figures.measure import assert_legible, outlines, words
from tests.methods.test_mantel import A, B, C
from tests.methods.test_phi import mosaic
from tests.studies.examples import ROMANCE, M

pytestmark = pytest.mark.filterwarnings("error")

NAMES = ["$a$", "_猫<b>", "=1+1", "long" * 40]
ODD = replace(M, taxa=Taxa(NAMES))


@pytest.mark.parametrize("kind", ["observed", "histogram", "dispersion"])
def test_the_page_of_a_text_fits_any_words(kind):
    cloud = nexusnet.cloud({"a": " ".join(NAMES)}, tokenizer="spaces")
    figure = nexusnet.plot_cloud(cloud, kind=kind)
    assert set(NAMES) <= set(words(figure))
    assert_legible(figure)


def test_the_page_of_a_tree_test_fits_any_names():
    figure = nexusnet.plot_treetest(nexusnet.treetest(ODD, replicates=0))
    assert set(words(figure)) > {*NAMES, "triples", "quartets"}
    assert_legible(figure)


def test_the_page_of_an_ordination_fits_any_names_and_groups():
    groups = {name: f"{name} group" for name in NAMES}
    figure = nexusnet.plot_ordination(nexusnet.ordinate(ODD), groups=groups)
    assert set(words(figure)) == {*groups, *groups.values()}
    assert_legible(figure)
    assert "_猫&lt;b&gt; group" in figure._repr_svg_()


@pytest.mark.parametrize("axes", [(1, 2), (3, 1)])
def test_both_axes_of_an_ordination_have_one_scale(axes):
    scores = nexusnet.ordinate(M)
    ax = nexusnet.plot_ordination(scores, axes=axes, labels=False).axes[0]
    assert ax.get_xlabel().startswith(f"PC{axes[0]} (")
    assert np.allclose(ax.collections[0].get_offsets(), scores.scores[:, np.subtract(axes, 1)])
    across, up = np.diff(ax.transData.transform([(0, 0), (1, 1)]), axis=0)[0]
    assert across == pytest.approx(up)


def test_a_single_axis_is_a_line_and_groups_may_be_the_files_sets():
    document = Document.of(ROMANCE, Sets(ROMANCE.taxa, {"Iberian": (0, 1)}))
    figure = nexusnet.plot_ordination(nexusnet.ordinate(document), groups="sets", document=document)
    assert not figure.axes[0].yaxis.get_visible()
    assert "Iberian" in words(figure)


@pytest.mark.parametrize("axes", [(1, 1), (0, 1), (1, 4)])
def test_axes_that_make_no_plane_are_refused(axes):
    with pytest.raises(InputError, match="choose two of the data's 3"):
        nexusnet.plot_ordination(nexusnet.ordinate(M), axes=axes)


def test_classes_colour_their_network():
    assert words(nexusnet.plot_groups(nexusnet.groups(ROMANCE)))[-2:] == ["class 1", "class 2"]


def test_the_words_of_a_large_cloud_are_horizontal():
    text = " ".join(f"w{number}" for number in np.random.default_rng(1).integers(80, size=800))
    figure = nexusnet.plot_cloud(nexusnet.cloud({"a": text}, top=80, window=5))
    assert [text.get_rotation() for text in figure.axes[0].texts] == [0] * 82  # with the key
    assert_legible(figure)


def test_too_large_an_observed_network_is_refused():
    cloud = nexusnet.cloud({"a": " the ".join(f"w{number}" for number in range(501))}, top=501)
    with pytest.raises(InputError, match="up to 500 words"):
        nexusnet.plot_cloud(cloud, kind="observed", gap=1)


def test_a_biplot_names_the_strongest_characters_even_without_the_taxa():
    figure = nexusnet.plot_ordination(nexusnet.ordinate(M), biplot=True, top=2, labels=False)
    assert len(words(figure)) == 2 and all(" = " in word for word in words(figure))
    assert_legible(figure)


@pytest.mark.parametrize("method", ["pca", "ca"])
def test_characters_on_one_point_take_one_place_in_a_biplot(method):
    copied = M.take_columns(np.repeat(np.arange(M.count), 3))
    tips, names = nexusnet.ordinate(copied, method).biplot(np.arange(2), 2)
    assert not np.allclose(*tips) and all(name.endswith(" more") for name in names)


def test_an_ordination_may_be_coloured_by_its_metadata():
    scores = nexusnet.ordinate(M, "ca", metadata=Traits(M.taxa, {"side": tuple("WEEW")}))
    assert words(nexusnet.plot_ordination(scores, group_by="side", biplot=True))[-2:] == ["E", "W"]


@pytest.mark.parametrize("min_weight", [None, 1, 8])
def test_the_observed_network_shows_only_its_strong_links(min_weight):
    text = " ".join(f"w{number}" for number in np.random.default_rng(1).integers(20, size=900))
    cloud = nexusnet.cloud({"a": text}, stop_words="none")
    figure = nexusnet.plot_cloud(cloud, kind="observed", min_weight=min_weight)
    links = figure.axes[0].collections[0].get_segments()
    weights = [weight for *_, weight in cloud.graph().edges(data="weight")]
    if min_weight:
        assert len(links) == sum(weight >= min_weight for weight in weights)
    else:
        assert len(links) <= 50 and len(np.unique(np.vstack(links), axis=0)) == 20
    assert "late" in words(figure)


def test_a_crowd_of_names_stays_legible_and_inside_the_axes():
    points = np.random.default_rng(0).normal(size=(210, 2)) ** 3
    points[:30] = 0
    figure = nexusnet.plot_ordination(
        nexusnet.ordinate(Characters.from_values(Taxa.numbered(210), points))
    )
    ax = figure.axes[0]
    assert sorted(words(figure)) == sorted(Taxa.numbered(210))
    assert_legible(figure)
    assert all(ax.bbox.contains(*corner) for _, box in outlines(figure) for corner in box.vertices)
    across, up = np.diff(ax.transData.transform([(0, 0), (1, 1)]), axis=0)[0]
    assert across == pytest.approx(up)


def test_the_scatter_of_a_partial_mantel_test_has_its_correlation():
    result = mantel(A, B, control=C)
    x, y = plot_mantel(result).axes[0].lines[0].get_data()
    assert (len(x), np.corrcoef(x, y)[0, 1]) == (15, pytest.approx(result.r))


def test_the_phi_plot_shows_the_profile():
    result = phi(mosaic(), permutations=0)
    profile = result.profile().to_frame()
    x, y = plot_phi(result).axes[0].lines[0].get_data()
    assert x.tolist() == profile["middle"].tolist()
    assert y == pytest.approx(-np.log10(profile["p"]))
