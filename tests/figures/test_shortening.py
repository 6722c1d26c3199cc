from dataclasses import replace

import numpy as np
import pytest

import nexusnet
from nexusnet.figures import FigureOptions, plot
from nexusnet.figures.geometry import as_points
from nexusnet.figures.network.compose import NetworkScene
from nexusnet.figures.network.subject import content_of
from nexusnet.figures.scene import Layer
from nexusnet.messages import collected_notes
from nexusnet.nexus.newick import parse_newick
from tests.figures.measure import assert_legible, by_id, words
from tests.paths import REFERENCE

SPLITS = nexusnet.read(REFERENCE / "nnet_21.nex").splits


def with_long(split, splits=SPLITS):
    weights = splits.weights.copy()
    weights[split] = 20
    return replace(splits, weights=weights)


def scene_of(subject, **options):
    return NetworkScene(content_of(subject, FigureOptions(**options)), FigureOptions(**options))


def drawn_weights(scene):
    """For each edge its split, and its length as the scale bar tells it."""
    network = scene.content.network
    return network.edge_splits, np.abs(scene.projection.spans) / scene.projection.points_per_unit(
        network
    )


def marks(scene):
    return len(scene.shapes.get(next((p for p in scene.shapes if p.layer == Layer.BREAKS), 0), []))


@pytest.mark.parametrize("mode", ["network", "outline"])
@pytest.mark.parametrize("size", [1, 2])
def test_an_outgroup_is_cut_and_marked_and_all_else_keeps_its_length(mode, size):
    split = np.flatnonzero(SPLITS.sizes == size)[0]
    with collected_notes() as notes:
        scene = scene_of(with_long(split), mode=mode)
    splits, lengths = drawn_weights(scene)
    assert lengths[splits != split] == pytest.approx(SPLITS.weights[splits[splits != split]])
    assert lengths[splits != split].max() <= lengths[splits == split].min() + 1e-9 < 1
    assert marks(scene) == 1
    assert "length 20" in [line.text.text for line in scene.texts]
    assert "--shorten none" in notes[0]


def test_nothing_is_shortened_without_need_or_against_the_option():
    assert marks(scene_of(REFERENCE / "nj_110.nex", mode="phylogram")) == 0
    assert marks(scene_of(SPLITS)) == marks(scene_of(with_long(0), shorten="none")) == 0


def test_a_length_cuts_every_edge_beyond_it():
    longest = np.sort(SPLITS.weights)[-10]
    splits, lengths = drawn_weights(scene := scene_of(SPLITS, shorten=str(longest)))
    assert lengths == pytest.approx(SPLITS.weights[splits].clip(0, longest))
    assert marks(scene) == 9


def test_leaves_that_swamp_the_core_are_all_divided_by_the_number_in_the_caption():
    splits = nexusnet.read(REFERENCE / "nj_110.nex").splits
    splits = replace(splits, weights=splits.weights + (splits.sizes == 1))
    numbers, lengths = drawn_weights(scene := scene_of(splits))
    divisor = float(scene.texts[-1].text.text.split("1/")[1].split()[0])
    expected = splits.weights / np.where(splits.sizes == 1, divisor, 1)
    assert divisor > 2
    assert lengths == pytest.approx(expected[numbers])
    assert marks(scene) == np.count_nonzero(splits.sizes == 1)


def test_a_phylogram_keeps_square_corners_and_a_dated_tree_its_tips_in_line():
    ingroup = "((a:1,b:{0}):1,((c:1,d:1):.5,(e:1,f:{0}):.5):.5,(g:1,(h:.5,i:.5):.5):1)"
    scene = scene_of(parse_newick(f"({ingroup.format(2)}:1,out:90);", "t"))
    along = np.diff(scene.projection.segments)
    assert marks(scene) == 1
    assert np.abs(along.real * along.imag).max() < 1e-6
    assert marks(scene_of(parse_newick(f"({ingroup.format(1)}:88,out:90);", "t"))) == 0


@pytest.mark.parametrize("inset", ["core", "west"])
def test_an_inset_enlarges_as_it_says_and_each_name_stands_once(inset):
    source = nexusnet.read(REFERENCE / "nnet_40.nex")
    points = as_points(source.network.coordinates)[source.network.taxon_vertices]
    west = source.taxa.take(np.argsort(np.abs(points - points[0]))[:4])
    figure = plot(source, inset=inset, groups={"west": list(west)})
    assert sorted(word for word in words(figure) if word in source.taxa) == sorted(source.taxa)
    assert_legible(figure)
    rims = next(p for p in figure.axes[0].patches if p.get_zorder() == Layer.HIGHLIGHTS)
    small, large = (np.ptp(rim[:, 0]) for rim in np.split(rims.get_path().vertices, 2))
    assert (
        by_id(figure, "inset")[""].get_text() == f"The circle, enlarged {large / small:.3g} times"
    )
