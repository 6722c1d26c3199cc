"""Forms that real files have: blemishes that stop no job, and the dialects of other programs."""

import numpy as np
import pytest

from nexusnet import nexus
from nexusnet.errors import InputError
from nexusnet.messages import collected_notes
from nexusnet.model import Characters, Distances, Sets, Trees
from tests.nexus.helpers import TAXA, assert_round_trip, data, read, reread, spelt

DATA = data("", "a 0101\nb 1100")
OPEN = DATA.removesuffix("end;\n")


@pytest.mark.parametrize("dialect", ["splitstree4", "standard"])
@pytest.mark.parametrize(
    ("text", "line", "blemish"),
    [
        (f"#NEXUS from a paper [1] of 2009; p. 12\n{DATA}", 1, "outside any block"),
        (f"#NEXUS\n{DATA}# taxset x = a b;\nbegin paup; end;", 8, "outside any block"),
        (f"#NEXUS\n{DATA}hsearch;\nend;\0", 8, "'hsearch;' is outside"),
        (f"Supplement 1\n#NEXUS\n{DATA}", 1, "outside any block"),
        (DATA, 1, "does not begin with #NEXUS"),
        (f"#NEXUS\n{OPEN}begin paup; end;", 2, "no END;"),
        (f"#NEXUS\n{OPEN}", 2, "no END;"),
        (f"#NEXUS\n{OPEN}END\n", 2, "no END;"),
        (f"#NEXUS\n{OPEN[:-2]}", 2, "no END;"),
        (f"#NEXUS\n{DATA}begin paup [a] begin sets; end;", 8, "no END;"),
        (f"#NEXUS\n{DATA}begin mrbayes;\nmcmc ngen=10", 9, "cut off"),
    ],
)
def test_a_blemish_is_named_and_mended_and_changes_no_value(text, line, blemish, dialect):
    assert nexus.is_nexus(text.encode())
    with collected_notes() as notes:
        document = nexus.parse(text.encode(), "x.nex").validated()
        (problem,) = nexus.problems(document)
        assert (problem.line, notes) == (line, [str(problem)])
        assert blemish in problem.message
        assert document.to_bytes() == text.encode()
        edited = document.replace(Distances(document.taxa, 1 - np.eye(2)))
        for written in map(reread, (edited, nexus.in_dialect(document, dialect))):
            assert nexus.problems(written) == []
            assert spelt(written.characters) == ["0101", "1100"]


@pytest.mark.parametrize(
    "tail", ["", "tr", "tree c = ((a,b", "tree c = ((a[&rate=0.", "tree c = (a,b)"]
)
def test_the_whole_trees_of_an_unfinished_run_are_read(tail):
    with collected_notes():
        document = read(f"begin trees;\ntree a = ((a,b),c,d);\ntree b = ((a,c),b,d);\n{tail}")
        written = reread(nexus.in_dialect(document, "splitstree4"))
    assert [tree.name for tree in written.trees.trees] == ["a", "b"]
    assert nexus.problems(written) == []


def test_a_matrix_that_is_cut_off_between_rows_is_refused():
    with pytest.raises(InputError, match="ntax=2, but found 1 rows"), collected_notes():
        read(OPEN.partition("b 1100")[0]).validated()


def test_a_faulty_block_is_set_aside_for_a_job_that_can_do_without():
    document = read(f"{DATA}begin trees; tree t=(a,x); end; begin sets; taxset s=1; end;")
    with collected_notes() as notes:
        usable = document.without_faulty(Trees, Sets)
    assert usable.validated().block_names == ("data", "unused_trees", "sets")
    assert "line 8" in notes[0]
    with pytest.raises(InputError, match="has 3 states"):
        read(data("", "a 0101\nb 110")).without_faulty(Characters)


def test_a_stale_set_does_not_keep_the_default_weights_from_applying():
    sets = "begin assumptions; charset old=1-9; charset last=4; exset * x = last; end;"
    with collected_notes():
        assert read(DATA + sets).characters.weights.tolist() == [1, 1, 1, 0]


@pytest.mark.parametrize(
    ("block", "rows"),
    [
        (data('symbols="012" equate="x={01} X=2"', "a x10X\nb 0100"), ["{01}102", "0100"]),
        (data('symbols=" 0 1\n2"', "a 0121\nb 1100"), ["0121", "1100"]),
        (data('labels="012"', "a 0121\nb 1100"), ["0121", "1100"]),
        (data("", "a 01{0\n1}1\nb 1100"), ["01{01}1", "1100"]),
        (data("interleave", "'a 1' 01\nb 11\nA_1 01\nb 00"), ["0101", "1100"]),
        (
            data("statesformat=frequency", "a (0:1.0 1:0.0) (0:0.5 1:.5)\nb (0:0 1:1) (0:0)", 2, 2),
            ["0{01}", "1?"],
        ),
        (data("statesformat=count", "a (0:10 1:0)\nb (0:3,1:20)", 2, 1), ["0", "{01}"]),
    ],
)
def test_cells_as_other_programs_write_them(block, rows):
    with collected_notes():
        assert spelt(read(block).characters) == rows


def test_the_exclusions_of_another_matrix_do_not_apply_after_rewriting():
    blocks = [data("", "a 0101\nb 1100", commands=f"title {title};") for title in ("one", "two")]
    sets = "begin assumptions; link characters=two; exset * x = 1; end;"
    with collected_notes():
        written = reread(nexus.in_dialect(read("".join(blocks) + sets), "splitstree4"))
        assert written.characters.weights is None


def test_one_item_in_a_cell_is_read_and_several_are_refused():
    def block(items):
        return data(f"datatype=continuous items=( {items} )", "a (1.5 )\nb 2", 2, 1)

    assert read(block("average")).characters.values.tolist() == [[1.5], [2]]
    with pytest.raises(InputError, match="several ITEMS"):
        read(block("x y")).validated()


def test_numbered_character_labels():
    block = data("", "a 0101\nb 1100", commands="charlabels 1 'a b', 4 last;")
    assert read(block).characters.labels == ("a b", "", "", "last")


@pytest.mark.parametrize("datatype", ["dna", "standard symbols=acgt"])
def test_gaps_as_a_state(datatype):
    options = "begin assumptions; options gapmode=newstate; end;"
    with collected_notes():
        characters = read(data(f"datatype={datatype}", "a AC-?\nb ACGT") + options).characters
    assert (characters.states[0, 2:].tolist(), characters.symbols[4]) == ([4, -1], "-")
    assert_round_trip(characters)


@pytest.mark.parametrize("settings", ["datatype=SNP", 'datatype=integerdata symbols="012"'])
def test_snapp_genotypes(settings):
    characters = read(data(settings, "a 0012\nb 2-?0")).characters
    assert (characters.datatype, characters.symbols) == ("genotypes", ("0/0", "0/1", "1/1"))
    assert characters.states.tolist() == [[0, 0, 1, 2], [2, -1, -1, 0]]
    assert_round_trip(characters)


def test_larger_integers_are_not_genotypes():
    assert read(data("datatype=integerdata", "a 0013\nb 2000")).characters.datatype == "standard"


def test_the_user_corrects_the_format():
    text = f"#NEXUS\n{data('datatype=dna', 'a 1432 b 24*1')}".encode()
    with pytest.raises(InputError, match="--datatype standard"):
        nexus.parse(text, "x.nex").validated()
    document = nexus.parse(text, "x.nex", datatype="standard", missing_marks=["*"])
    assert spelt(reread(document).characters) == ["1432", "24?1"]


def test_the_standard_dialect_has_none_of_splitstree4s_settings():
    saved = reread(nexus.Document.of(read(DATA).characters))
    with collected_notes():
        assert b"transpose" not in nexus.in_dialect(saved, "standard").to_bytes()


def test_popart_counts_and_places():
    traits = read(
        f"{TAXA}begin traits; dimensions ntraits=2; format labels=yes separator=Comma;"
        "TraitLatitude 53 -25.6; TraitLongitude 16.75 -0; TraitLabels North South;"
        "matrix\nb 10,5\na 0,?\nd 1,0\n; end;"
    ).traits
    assert traits.counts.tolist() == [[0, 0], [10, 5], [0, 0], [1, 0]]
    assert traits.take([1]).places == {"North": (53, 16.75), "South": (-25.6, 0)}
    assert_round_trip(traits)


@pytest.mark.parametrize(
    ("clusters", "names", "counts"),
    [
        (
            "ClustLatitude 50 -20; ClustLongitude 10 179; ClustLabels Europe Fiji;",
            ["Europe", "Fiji"],
            [[4, 1], [2, 0], [0, 0], [0, 0]],
        ),
        ("", ["48 11", "-17 -178"], [[4, 1], [0, 2], [0, 0], [0, 0]]),
    ],
)
def test_geotags_count_samples_by_cluster_or_by_location(clusters, names, counts):
    rows = "a 48 11 4\na 17S 178W\nb -17,-178,2,1\n"
    traits = read(f"{TAXA}begin GeoTags; {clusters} matrix\n{rows}; end;").traits
    assert (list(traits.places), traits.counts.tolist()) == (names, counts)


def test_splitstree_ignores_the_diagonal():
    block = f"{TAXA}begin distances; matrix a 1 b 2 1 c 2 2 1 d 2 2 2 1; end;"
    with pytest.raises(InputError, match="diagonal must be 0"):
        read(block).validated()
    with collected_notes() as notes:
        distances = read(f"{block} begin st_assumptions; uptodate; end;").distances
    assert (distances.matrix == 2 - 2 * np.eye(4)).all()
    assert "similarities" in notes[0]


@pytest.mark.parametrize(("other", "members"), [("3-15", (0, 1)), ("1-11", (11,))])
def test_a_range_that_splitstree4_ran_together(other, members):
    matrix = data("", f"a {'0' * 15}", 1, 15)
    document = read(f"{matrix}begin sets; charset x=12; charset y={other}; end; [Sets]")
    assert document.sets.character_sets["x"] == members


def test_the_empty_splits_block_of_splitstree4():
    assert len(read(f"{TAXA}begin splits; dimensions ntax=0 nsplits=0; matrix; end;").splits) == 0


@pytest.mark.parametrize("label", ["s1", "'s 1'", "'s(1), |'"])
@pytest.mark.parametrize("other_side", ["", " | 3 4"])
def test_a_split_with_every_field(label, other_side):
    rows = f"{label} 0.5 0.9 (0.1,0.7) 1 2{other_side},\nlast 1e-3 1 (0,1) 1,"
    splits = read(
        f"{TAXA}begin splits; format labels confidences intervals; matrix {rows}; end;"
    ).splits
    assert splits.labels == (label.strip("'"), "last")
    assert splits.weights.tolist() == [0.5, 0.001]
    assert splits.intervals.tolist() == [[0.1, 0.7], [0, 1]]
    assert splits.sizes.tolist() == [2, 1]
