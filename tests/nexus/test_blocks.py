import numpy as np
import pytest

from nexusnet import nexus
from nexusnet.model import Label, PostProcess, SiteExclusion, Style, Transform
from tests.nexus.helpers import TAXA, assert_same, data, read, reread, spelt, values_of
from tests.paths import REFERENCE

SQUARE = [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]
SPLITS = "begin splits; dimensions nsplits=2; matrix 0.5 1 2, 0.25 4,; end;"


def reference(name):
    return nexus.parse((REFERENCE / name).read_bytes(), name, "utf-8")


@pytest.mark.parametrize(
    ("settings", "matrix"),
    [
        ("", "a 0 1 2 3\nb 1 0 4 5\nc 2 4 0 6\nd 3 5 6 0"),
        ("", "a 0\nb 1 0\nc 2 4 0\nd 3 5 6 0"),
        ("", "0 1 2 3\n1 0 4 5\n2 4 0 6\n3 5 6 0"),
        ("nodiagonal", "a\nb 1\nc 2 4\nd 3 5 6"),
        ("nodiagonal", "a b 1 c 2 4 d 3 5 6"),
        ("triangle=both nodiagonal", "a 1 2 3\nb 1 4 5\nc 2 4 6\nd 3 5 6"),
        ("triangle=both nodiagonal", "a 0 1 2 3\nb 1 0 4 5\nc 2 4 0 6\nd 3 5 6 0"),
        ("triangle=upper", "a 0 1\n 2 3\nb 0 4\n 5\nc 0 6\nd 0"),
        ("triangle=upper labels=no no diagonal", "1 2 3\n4 5\n6"),
        ("triangle=lower nolabels", "0 1 0 2 4 0 3 5 6 0"),
        ("interleave", "a 0\nb 1 0\nc 2 4\nd 3 5\n\nc 0\nd 6 0"),
        ("triangle=lower", "D 0\nc 6 0\n2 5 4 0\na 3 2 1 0"),
        ("triangle=lower", "a 0,0\nb 1. 0\nc +2 4e+0 .0\nd 3.0f 5d 0,6E1 00"),
    ],
)
def test_every_layout_of_distances(settings, matrix):
    block = f"begin distances; format {settings}; matrix\n{matrix}\n; end;"
    assert read(TAXA + block).distances.matrix.tolist() == SQUARE


@pytest.mark.parametrize("path", sorted(REFERENCE.glob("form_*.in.nex")), ids=lambda p: p.name)
def test_distances_are_read_as_splitstree4_read_them(path):
    typed, saved = reference(path.name), reference(path.name.replace(".in", ""))
    assert typed.taxa == saved.taxa
    np.testing.assert_allclose(typed.distances.matrix, saved.distances.matrix, rtol=1e-6)


def test_distances_can_name_the_taxa():
    assert read("begin distances; matrix x 0\ny 1 0; end;").distances["x", "y"] == 1


def test_every_field_of_a_split():
    splits = read(
        TAXA + "begin st_splits; dimensions ntax=4 nsplits=2;"
        "format labels weights=yes confidences intervals=true;"
        "properties fit=79,48 leastsquares weakly compatible; cycle 3 1 2 4;"
        "matrix 'x, y' 1.5E-4 0.9 (0.1, 0.2) 2 1, 'null' -2 1 () 4 | 1 2 3; end;"
    ).splits
    assert splits.sides.tolist() == [[0, 0, 1, 1], [0, 0, 0, 1]]
    assert (splits.labels, splits.weights.tolist()) == (("x, y", ""), [1.5e-4, -2])
    assert (splits.confidences.tolist(), splits.intervals[0].tolist()) == ([0.9, 1], [0.1, 0.2])
    assert (splits.fit, splits.least_squares) == (79.48, True)
    assert (splits.compatibility, splits.cycle.labels) == ("weakly compatible", list("abdc"))


def test_both_forms_of_a_cycle():
    alone = read(TAXA + "begin Cycle; dimensions ntax=4; cycle 1 3 2 4; end;")
    inside = read(TAXA + "begin splits; dimensions nsplits=0; cycle 1 3 2 4; end;")
    assert alone.cycle.labels == inside.splits.cycle.labels == list("acbd")
    assert inside.cycle is None


def test_every_attribute_of_a_network():
    network = read(
        TAXA + "begin network; dimensions ntax=4 nvertices=3 nedges=2;"
        "draw equal_edges hflip=1 rotateAbout=0.5 zoom=2; layout circular;"
        "translate 1 a 'b', 3 c,; vertices 1 0 0 w=2 h=2 s=n, 2 1 -1.5 width=5 s=r c=1 2 3, 3 2 0,;"
        "vlabels 1 'a, b' l=9 x=-3 y=4 a=0.5 f='MS Gothic-BOLD-12' lc=0 153 51 lk=9 9 9, 3 'c',;"
        "edges 1 1 2 eclass=2 weight=0.5 l=3 fg=255 0 0, 2 2 3,; elabels 2 '95' ll=11,;"
        "internal 1 0.5 0.25,; end;"
    ).network
    assert network.coordinates.tolist() == [[0, 0], [1, -1.5], [2, 0]]
    assert network.taxon_vertices.tolist() == [0, 0, 2, -1]
    assert (network.edge_weights.tolist(), network.edge_splits.tolist()) == ([0.5, 1], [1, -1])
    assert network.vertex_styles == {1: Style(5, shape="r", foreground=(1, 2, 3)), 2: Style()}
    assert network.edge_styles == {0: Style(line=3, foreground=(255, 0, 0))}
    assert network.vertex_labels == {
        0: Label("a, b", "MS Gothic-BOLD-12", (0, 153, 51), (9, 9, 9), 9, -3, 4, 0.5),
        2: Label("c", "MS Gothic-BOLD-12"),
    }
    assert (network.edge_labels, network.bends) == (
        {1: Label("95", placement=11)},
        {0: ((0.5, 0.25),)},
    )
    assert network.view == (False, 0.5, True, False, 2, None, None, "circular")


@pytest.mark.parametrize(
    ("head", "edges"),
    [
        (";", "1 1 2 s=1, 2 2 3 s=2,"),
        ("; nodelabeloffsets;", "1 0.5 (1,2), 2 0.25 (2,3),"),
        ("plotDim=1,2; Format Font=Lucida Grande,13,-1;", "1 0 1 0.5, 2 1 2 0.25,"),
    ],
    ids=["phangorn", "early SplitsTree4", "PopART"],
)
def test_edges_as_other_programs_write_them(head, edges):
    block = (
        f"begin network; dimensions nedges=2 {head} vertices 1 0 0, 2 1 0, 3 2 0,; edges {edges}"
    )
    network = read(f"{TAXA}{SPLITS}{block};end;").network
    assert network.edges.tolist() == [[0, 1], [1, 2]]
    assert network.edge_weights.tolist() == [0.5, 0.25]


def test_sets():
    sets = read(
        data("", "a 010101\nb-c 110011", nchar=6) + "begin sets; taxset 'both' = 1 b-c;"
        "charset odd = 1-.\\2; charset more=odd 2 - 3; charset v (vector) = 0011 00;"
        "charpartition * p = one: 1-2, 't w o' : 3-.; taxpartition q = x: a, y: 2; end;"
        "begin assumptions; calibrate a = fixed(1); charset late = 6; end;"
    ).sets
    assert sets.taxon_sets == {"both": (0, 1)}
    assert sets.character_sets == {
        "odd": (0, 2, 4),
        "more": (0, 2, 4, 1),
        "v": (2, 3),
        "late": (5,),
    }
    assert sets.character_partitions == {"p": {"one": (0, 1), "t w o": (2, 3, 4, 5)}}
    assert sets.taxon_partitions == {"q": {"x": (0,), "y": (1,)}}


def test_a_pair_of_columns_that_splitstree4_ran_together():
    text = data("", "a 0101\nb 1100") + "BEGIN Sets; CHARSET 'x' = 1 34;\nEND; [Sets]"
    assert read(text).sets.character_sets == {"x": (0, 2, 3)}


@pytest.mark.parametrize(
    ("separator", "labels", "rows"),
    [
        ("comma", "'home town' n", "a 'New York',1\nb ?, 2"),
        ("tab", "\nhome town\nn\n", "'a'\tNew York\t1\n'b'\t?\t2"),
        ("spaces", "'home town' n", "b ? 2\na 'New York' 1"),
    ],
)
def test_traits(separator, labels, rows):
    block = (
        f"begin traits; dimensions ntraits=2; format separator={separator}; traitlatitude 1 2;"
        f"traitlabels {labels}; matrix\n{rows}\n; end;"
    )
    assert read(TAXA + block).traits.values == {
        "home town": ("New York", None, None, None),
        "n": ("1", "2", None, None),
    }


def test_assumptions():
    found = read(
        TAXA + "begin st_assumptions; uptodate; extaxa= 'gone' 2; exchar= 1-2 25;"
        "chartransform=.F81 BaseFreq = 4 0.3 0.2 0.2 0.3 Gamma=0.8 ;"
        "SplitsPostProcess leastSquares filter=greedyWC; exclude gaps missing=0.5 "
        "constant 5 codon3;"
        "disttransform=; frobnicate 3; no autolayoutnodelabels; end;"
    ).assumptions
    assert (found.up_to_date, found.hidden_taxa) == (True, ("gone", "b"))
    assert found.hidden_characters == (0, 1, 24)
    options = (("BaseFreq", "4 0.3 0.2 0.2 0.3"), ("Gamma", "0.8"))
    assert found.transforms == {"chartransform": Transform("F81", options)}
    assert found.post_process == PostProcess(True, "greedywc")
    assert found.exclusion == SiteExclusion(True, 0.5, True, False, (3,))
    assert found.other == ("disttransform=", "frobnicate 3", "no autolayoutnodelabels")


def test_bootstrap_agrees_with_the_splits_beside_it():
    document = reference("bootstrap_nj.nex")
    bootstrap = document.bootstrap
    assert (bootstrap.shown, len(bootstrap.splits), bootstrap.replicates) == (13, 25, 100)
    assert (bootstrap.characters, bootstrap.length, bootstrap.seed) == (150, 150, 11)
    assert bootstrap.splits.keys[:13] == document.splits.keys
    assert bootstrap.splits.confidences[:13].tolist() == document.splits.confidences.tolist()


def test_trees_with_and_without_translation():
    trees = read(
        "begin trees; translate 1 'x y', 2 b, 3 c; tree * one = [&R] ((1:1,2:2)95:3,3);"
        "utree 't 2'=(c[&rate=1]:1e-3,b,'x y'); end;"
    ).trees
    first, second = trees.trees
    assert trees.taxa == ("x y", "b", "c")
    assert (first.name, first.rooted, second.name, second.rooted) == ("one", True, "t 2", False)
    assert (first.parents.tolist(), first.node_labels[2]) == ([2, 2, 4, 4, -1], "95")
    assert second.node_taxa.tolist() == [2, 1, 0, -1]


def test_linked_blocks_follow_the_first_taxa():
    document = read(
        "begin taxa; title One; dimensions ntax=2; taxlabels a b; end;"
        "begin taxa; title Two; dimensions ntax=2; taxlabels x y; end;"
        "begin distances; link taxa=Two; matrix x 0 y 9 0; end;"
        "begin distances; link taxa=one; matrix a 0 b 1 0; end;"
    )
    assert document.distances["a", "b"] == 1


def test_popart_lists_one_taxon_for_each_haplotype():
    sequences = data("datatype=dna", "a ACGT\nb ACGA\nc RCGT\nd TTTT", ntax=4)
    network = read(
        f"{sequences}begin network; dimensions ntax=2 plotDim=1,1; translate 1 a, 2 b,;"
        "vertices 1 0 0, 2 1 0,; edges 1 0 1 1,; end;"
    ).network
    assert network.taxon_vertices.tolist() == [0, 1, 0, -1]


def test_sets_of_another_matrix_are_not_applied_but_kept():
    document = read(
        data("", "a 0101\nb 0011", commands="title one;")
        + data("", "a 010111\nb 001100", nchar=6, commands="title 'no two';")
        + "begin assumptions; exset * x (characters = 'no two') = 1 2; end;"
        "begin sets; charset x (characters=no_two) = 2-6; charset y (characters=ONE) = 1; end;"
        "begin sets; link taxa=t; link characters=no_two; charset z = 3; end;"
    )
    assert document.characters.weights is None
    assert document.sets.character_sets == {"y": (0,)}
    assert b"[charset z = 3]" in nexus.in_dialect(document, "splitstree4").to_bytes()


def test_ranges_between_names():
    document = read(
        data("", "a 0101\nb 0011", commands="charlabels p q r s;")
        + "begin assumptions; charset odd = p - .\\2; taxset both = a-b; exset * x = q - r; end;"
    )
    assert document.sets.character_sets == {"odd": (0, 2)}
    assert document.sets.taxon_sets == {"both": (0, 1)}
    assert document.characters.weights.tolist() == [1, 0, 0, 1]


def test_measurements_in_mesquites_brackets():
    characters = read(data("datatype=continuous", "a (1.5 ) (2 )\nb ? 4", nchar=2)).characters
    np.testing.assert_array_equal(characters.values, [[1.5, 2], [np.nan, 4]])


def test_a_base_or_a_gap_is_unknown():
    assert spelt(read(data("datatype=dna", "a A{AC-}-T\nb ACGT")).characters)[0] == "a?-t"


@pytest.mark.parametrize(
    ("block", "rejected"),
    [
        ("begin trees; tree t = (a,b,(c,d)90)100; end;", b")100"),
        ("begin trees; tree t = (a,b,(c,d):1:90); end;", b":90"),
        ("begin trees; translate 1 a, 2 b, 3 c; tree t = (1,2,(3,d)); end;", b"3,d"),
        ("begin distances; format no labels; format no diagonal; matrix 1 2 3 4 5 6; end;", b"no"),
    ],
)
def test_forms_that_splitstree4_rejects_are_rewritten(block, rejected):
    document = read(TAXA + block)
    written = nexus.in_dialect(document, "splitstree4")
    assert rejected not in written.to_bytes().replace(b"node-labels", b"")
    assert_same(values_of(reread(written))[-1], values_of(document)[-1])


@pytest.mark.parametrize("label", ["A/Tokyo/09", "*kuma", "A+B", "<x>"])
def test_splitstree4_needs_quotes_around_punctuation(label):
    written = nexus.in_dialect(read(data("", f"{label} 0101\nb 0011")), "splitstree4").to_bytes()
    assert written.count(label.encode()) == written.count(f"'{label}'".encode()) == 2
