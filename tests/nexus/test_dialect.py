import pytest

from nexusnet import nexus
from nexusnet.messages import collected_notes
from tests.nexus.helpers import TAXA, assert_same, data, read, reread, values_of
from tests.paths import REFERENCE

MATRIX = "a 0101\nb 1100"
AWKWARD = "begin taxa; dimensions ntax=3; taxlabels 'Ieura (1998)' 'O''Brien' 'O`Brien'; end;\n"


def converted(document, dialect="splitstree4"):
    with collected_notes() as notes:
        return reread(nexus.in_dialect(document, dialect)), notes


def test_files_of_splitstree4_pass_untouched():
    for path in sorted(REFERENCE.glob("[besu]*.nex")):
        document = nexus.parse(path.read_bytes(), path.name, "utf-8")
        if not nexus.problems(document):
            result, notes = converted(document)
            assert (result.to_bytes(), notes) == (document.to_bytes(), [])


@pytest.mark.parametrize(
    ("blocks", "gone", "present"),
    [
        (data("", "a 01[sic]01\nb 1100"), "data", "a 01[sic]01"),
        (data("datatype=restriction", "a 01[sic]01\nb 1100"), "restriction", "[sic]"),
        (data("", "a 0{01}01\nb 1100"), "{01}", "0?[=0 1]01"),
        (data("interleave", "a 0\nb 11\na 101\nb 00"), "b 11", "'b' 1100"),
        (data("", "a 0121\nb 1100"), "data;", 'symbols="012"'),
        (data("", "Café 0101\nb 1100"), "\nCafé", "'Café' 0101"),
        (data("", MATRIX, commands="charlabels w x y z;"), "charlabels", '"labels": ("w"'),
        (data("", MATRIX, commands="title 'My data';"), "data';", "[title 'My data']"),
        (data("", MATRIX) + "[a [b] c]", "[b]", "[a (b) c]"),
        (data("", MATRIX) + data("", "a 1111\nb 0000"), "begin data", "begin unused_data"),
        (data("", MATRIX) + "begin sets; charset x=1-4\\2; end;", "\\", "'x' = 1 3;"),
        (TAXA + "begin distances; matrix a 0\nb 1 0\nc 1 1 0\nd 1 1 1 0;end;", "a 0\n", "both"),
        (TAXA + "begin splits; dimensions nsplits=1; matrix 1 2;end;", "1 2;", "1 3 4,"),
        (TAXA + "begin splits; dimensions nsplits=0; properties fit=NaN;end;", "NaN", "fit=-1.00"),
        (TAXA + "begin st_assumptions; exclude constant 5; end;", "constant 5", "constant;"),
        ("begin trees; tree t=('a,b',c);end;", "('a,b'", "1 'a,b',"),
        ("begin trees; tree t=((a,b)95/80,c);end;", ")95/80", '"95/80"'),
        ("begin notes; end;\n" + TAXA, "#NEXUS\nbegin notes", "#NEXUS\nbegin taxa"),
    ],
)
def test_what_splitstree4_rejects_is_rewritten_once_with_its_content(blocks, gone, present):
    original = read(blocks)
    result, notes = converted(original)
    text = result.to_bytes().decode()
    assert notes
    assert gone not in text
    assert present in text
    assert result.taxa == original.taxa
    assert_same(values_of(result)[1:], values_of(original)[1:])
    again, notes = converted(result)
    assert (again.to_bytes().decode(), notes) == (text, [])


def test_an_apostrophe_in_another_block_cannot_hide_its_end():
    result, _ = converted(read(TAXA + "begin notes; text=it's; end;"))
    assert result.to_bytes().endswith(b"it's\n; end;")


def test_sets_move_behind_their_characters():
    block = "begin characters; dimensions nchar=1; matrix a 0\nb 0\nc 1\nd 1; end;"
    result, _ = converted(read(f"{TAXA}begin sets; charset x=1; end;\n{block}"))
    assert result.block_names == ("taxa", "characters", "sets")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_the_file_starts_with_nexus_and_no_byte_order_mark(encoding):
    document = nexus.parse(f"\ufeff[first]#NEXUS\n{TAXA}".encode(encoding), "x.nex", encoding)
    assert converted(document)[0].to_bytes() == f"#nexus\n[first]\n{TAXA}".encode()


def test_labels_get_stand_ins_and_come_back():
    result, _ = converted(read(AWKWARD))
    assert b"'Ieura {1998}'" in result.to_bytes()
    assert result.taxa == ("Ieura (1998)", "O'Brien", "O`Brien")
    plain = converted(result, "standard")[0].to_bytes()
    assert b"'O''Brien'" in plain
    assert b"nexusnet" not in plain


def test_labels_come_back_after_splitstree4_has_saved_the_file():
    document = read(
        '[!My survey\nnexusnet labels {"O`Brien": "O\'Brien"}\nProcessed by SplitsTree4]\n'
        "begin taxa; taxlabels 'O`Brien' 'b'; end;"
        "begin network; translate 1 'O`Brien' 'b',; vertices 1 0 0,;"
        "vlabels 1 'O`Brien, b',; edges; end;"
    )
    assert document.taxa == ("O'Brien", "b")
    assert document.network.vertex_labels[0].text == "O'Brien, b"
    assert (
        b"[!My survey\nProcessed by SplitsTree4]" in converted(document, "standard")[0].to_bytes()
    )


def test_the_apostrophe_that_splitstree4_cannot_read_back():
    path = REFERENCE / "labels_apostrophe.nex"
    assert nexus.parse(path.read_bytes(), path.name, "utf-8").validated().taxa[0] == "O'Keva"


@pytest.mark.parametrize(
    ("name", "commands"),
    [
        ("Traits", "dimensions ntraits=5; traitlabels p q r s t; matrix\na 1 2 3 4 5\n;"),
        ("Sets", "charset first = 1-3;"),
    ],
)
def test_a_block_that_splitstree4_refuses_in_any_form_is_named_so_that_it_skips_it(name, commands):
    original = read(f"{TAXA}begin {name}; {commands} end;")
    hidden = nexus.parse(nexus.in_dialect(original, "splitstree4").to_bytes(), "out")
    assert hidden.block_names[1:] == (f"nexusnet_{name}",)
    assert (hidden.traits, hidden.sets) == (original.traits, original.sets)
    assert nexus.in_dialect(hidden, "standard").block_names[1:] == (name,)


def test_a_trait_label_follows_splitstree4s_rules_for_taxa():
    original = read(f"{TAXA}begin traits; traitlabels 'age (years)'; matrix\na 1\n; end;")
    written = nexus.in_dialect(original, "splitstree4").to_bytes()
    assert b"TRAITLABELS 'age {years}';" in written
    assert nexus.parse(written, "out").traits == original.traits


def test_the_unaligned_block_of_another_program_is_set_aside():
    original = read(f"{TAXA}begin unaligned; matrix b AC, a ACG; end;")
    assert nexus.in_dialect(original, "splitstree4").block_names[1] == "unused_unaligned"
