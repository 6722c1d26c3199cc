import json
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex

import nexusnet
from nexusnet.errors import InputError
from nexusnet.figures.colours import PALETTE
from nexusnet.figures.maps.extent import Extent
from nexusnet.figures.maps.places import plot_map
from nexusnet.formats.borders import read_outlines
from nexusnet.messages import collected_notes
from nexusnet.model import Distances, Taxa, Traits
from nexusnet.nexus import Document
from tests.figures.measure import assert_legible, words

pytestmark = pytest.mark.filterwarnings("error")

NAMES = Taxa(["西", "$w$", "e<b>", "East"])
LINE = Distances(NAMES, np.abs(np.subtract.outer(*[[0, 1, 8, 10]] * 2)))
PLACES = pd.DataFrame({"latitude": [1, 3, 1, 3], "longitude": [1, 1.5, 7, 6]}, list(NAMES))
OUTER, HOLE = [[0, 0], [8, 0], [8, 4], [0, 4], [0, 0]], [[2, 1], [3, 1], [3, 2], [2, 2], [2, 1]]
KML = """<kml xmlns="http://www.opengis.net/kml/2.2"><Placemark><MultiGeometry><Polygon>
<outerBoundaryIs><LinearRing><coordinates>0,0,0 8,0,0
 8, 4, 0 0,4,0 0,0,0</coordinates></LinearRing></outerBoundaryIs>
<innerBoundaryIs><LinearRing><coordinates>2,1 3,1 3,2 2,2 2,1</coordinates></LinearRing>
</innerBoundaryIs></Polygon><LineString><coordinates>4,0 4,4</coordinates></LineString>
</MultiGeometry></Placemark></kml>"""
SHAPES = [
    {"type": "MultiPolygon", "coordinates": [[OUTER, HOLE]]},
    None,
    {
        "type": "GeometryCollection",
        "geometries": [{"type": "LineString", "coordinates": [[4, 0], [4, 4, 9]]}],
    },
    {"type": "Point", "coordinates": [1, 1]},
]
GEOJSON = json.dumps({"features": [{"geometry": shape} for shape in SHAPES]})


@pytest.fixture
def border(tmp_path):
    (tmp_path / "border.kml").write_text(KML)
    return tmp_path / "border.kml"


def colours_at(figure, *points):
    """The colours on the page at these longitudes and latitudes."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1]
    return [
        to_hex(pixels[y, x] / 255)
        for x, y in figure.axes[0].transData.transform(points).astype(int)
    ]


@pytest.mark.parametrize("text", [KML, GEOJSON])
def test_kml_and_geojson_give_the_same_outlines(tmp_path, text):
    (tmp_path / "border").write_text(text, encoding="utf-8-sig")
    outlines = [(points.tolist(), side) for points, side in read_outlines(tmp_path / "border")]
    assert outlines == [(OUTER, 1), (HOLE, -1), ([[4, 0], [4, 4]], 0)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (KML[:200], "cannot be read"),
        (KML.replace("3,1", "3;1"), "cannot be read"),
        (GEOJSON.replace("8", "512000"), "export the outlines in degrees"),
        ("name,lat,lon", "found no polygon or line"),
    ],
)
def test_a_faulty_border_is_explained(tmp_path, text, message):
    (tmp_path / "border").write_text(text)
    with pytest.raises(InputError, match=message):
        plot_map(LINE, places=PLACES, border=tmp_path / "border")


def test_each_place_has_the_colour_of_its_class_and_a_legible_name(border):
    figure = plot_map(LINE, places=PLACES[::-1], border=border, classes=2)
    assert colours_at(figure, *PLACES.to_numpy()[:, ::-1]) == [PALETTE[0]] * 2 + [PALETTE[1]] * 2
    assert set(words(figure)) == {*NAMES, "class 1", "class 2", "200 km"}
    assert_legible(figure)


def test_a_taxon_without_a_group_is_explained(border):
    figure = plot_map(LINE, places=PLACES, border=border, groups=dict.fromkeys(NAMES[:3], "a"))
    assert figure.axes[0].get_xlabel() == "Black marks have no group or value."


@pytest.mark.parametrize("count", [0, 1, 5])
def test_an_impossible_number_of_classes_is_explained(count):
    with pytest.raises(InputError, match="at least 2, and at most 4"):
        plot_map(LINE, places=PLACES, classes=count)


def test_areas_fill_the_border_but_not_its_holes(border):
    sides = nexusnet.groups(LINE, "西,$w$")
    figure = plot_map(sides, places=PLACES, border=border, areas=True, labels=False)
    found = colours_at(figure, (0.2, 0.2), (7.8, 3.8), (2.5, 1.5), (8.2, 2))
    assert found == [PALETTE[0], PALETTE[1], "#ffffff", "#ffffff"]


def test_one_axis_of_mds_runs_from_no_red_to_full_red(border):
    figure = plot_map(LINE, places=PLACES, border=border, labels=False)
    assert colours_at(figure, (1, 1), (6, 3)) == ["#148080", "#eb8080"]
    assert "MDS1 (100%)" in words(figure)


def test_the_network_beside_the_map_has_the_same_colours(border):
    ax = plot_map(LINE, places=PLACES, border=border, classes=3, network=True).axes[0]
    fills = [{to_hex(p.get_facecolor()) for p in panel.patches} for panel in (ax, *ax.child_axes)]
    assert set(PALETTE[:3]) <= fills[0] & fills[1]


def test_taxa_at_one_spot_make_a_pie_and_those_without_a_place_are_named(border):
    places = PLACES.assign(latitude=[2, 2, 2, None], longitude=5)
    with collected_notes() as notes:
        figure = plot_map(LINE, places=places, border=border, classes=2, labels=False)
    assert colours_at(figure, (4.9996, 2), (5.0004, 2.0003)) == list(PALETTE[:2])
    assert "leaves out 'East'" in notes[-1]


def test_coasts_are_drawn_across_the_date_line():
    pytest.importorskip("mpl_toolkits.basemap_data")
    places = pd.DataFrame({"lat": [-19, -14, -13, -21], "lon": [176, 179, -171, -175]}, list(NAMES))
    figure = plot_map(LINE, places=places, labels=False)
    viti_levu, savaii, ocean = colours_at(figure, (178, -17.8), (187.55, -13.62), (184, -17))
    assert viti_levu == savaii != ocean


def test_without_the_extra_a_map_has_no_coasts_and_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "mpl_toolkits.basemap_data", None)
    with collected_notes() as notes:
        assert set(NAMES) < set(words(plot_map(LINE, places=PLACES)))
    assert 'pip install ".[maps]"' in notes[-1]


@pytest.mark.parametrize(
    "points",
    [[(5, 5)], [(179, 0), (-179, 0)], [(350, 89), (10, 90)], [(x, 0) for x in range(-180, 180, 9)]],
)
def test_a_view_holds_its_points(points):
    extent = Extent.around(np.array(points, float))
    x, y = extent.within(np.array(points, float)).T
    assert ((extent.west < x) & (x < extent.east) & (extent.south <= y) & (y <= extent.north)).all()
    assert extent.east - extent.west <= (360 if len(points) > 2 else 25)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "give a table or KML file with --places"),
        ({"places": PLACES, "areas": True}, "needs a polygon"),
        ({"places": PLACES, "classes": 2, "groups": {"East": "e"}}, "not both"),
    ],
)
def test_mistakes_are_explained(options, message):
    with pytest.raises(InputError, match=message):
        plot_map(LINE, **options)


def test_populations_with_places_are_pies_of_their_haplotypes(border):
    counts = {"North": ("3", "0", "1", "0"), "South": ("0", "0", "0", "1")}
    traits = Traits(NAMES, counts, {"North": (3, 6), "South": (1, 2)})
    figure = plot_map(Document.of(LINE, traits), border=border, classes=2)
    assert colours_at(figure, (5.95, 3), (6.05, 3.05), (2, 1)) == [PALETTE[i] for i in (0, 1, 1)]
    assert {"North", "South"} <= set(words(figure)) and "East" not in words(figure)
    assert "from 1 to 4" in figure.axes[0].get_xlabel()


def test_a_border_far_wider_than_the_places_is_cropped(border):
    ax = plot_map(LINE, places=PLACES / 4, border=border, areas=True).axes[0]
    assert 0 < ax.get_xlim()[0] < ax.get_xlim()[1] < 2


def test_groups_may_be_a_column_of_the_places(border):
    places = PLACES.assign(bank=["left", "right", "left", "right"])
    figure = plot_map(LINE, places=places, border=border, group_by="bank")
    assert colours_at(figure, *PLACES.to_numpy()[:, ::-1]) == list(PALETTE[:2]) * 2


def test_a_popart_file_places_its_haplotypes_or_its_populations(tmp_path, border):
    counts = {"North": ("3", "0", "1", "0"), "South": ("0", "0", "0", "1")}
    traits = Traits(NAMES, counts, {"North": (3, 6), "South": (1, 2)})
    nexusnet.write(Document.of(LINE, traits), tmp_path / "haplotypes.nex")
    populations = Distances(Taxa(["South", "North"]), 1 - np.eye(2))
    for source, south in ((LINE, 1), (populations, 0)):
        figure = plot_map(source, places=tmp_path / "haplotypes.nex", border=border, classes=2)
        assert colours_at(figure, (2, 1), (5.98, 3)) == [PALETTE[south], PALETTE[1 - south]]
