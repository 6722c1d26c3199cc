import numpy as np
import pytest

from nexusnet import nexus
from nexusnet.errors import InputError
from nexusnet.model import Assumptions, Characters, Cycle, Distances, Splits, Taxa
from tests.nexus.helpers import TAXA, data, read, reread
from tests.paths import REFERENCE

TEXT = "#NEXUS\n[髙橋]\nbegin taxa; taxlabels 表 '髙' c d; end;\nbegin mine; x ';'; end; [x]"
ORDER = np.array([0, 2, 1, 3])


@pytest.mark.parametrize("path", sorted(REFERENCE.glob("*.nex")), ids=lambda path: path.name)
def test_a_saved_file_comes_back_byte_for_byte(path):
    content = path.read_bytes()
    assert nexus.parse(content, path.name, "utf-8").to_bytes() == content


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp932"])
def test_an_edit_keeps_encoding_and_line_ends_and_can_be_undone(encoding, newline):
    content = TEXT.replace("\n", newline).encode(encoding)
    if encoding == "cp932":
        content = content.replace("髙".encode(encoding), b"\xfb\xfc")  # its second code
    document = nexus.parse(content, "x.nex", encoding)
    edited = document.replace(Distances(document.taxa, 1 - np.eye(4)))
    written = edited.to_bytes()
    assert nexus.is_nexus(content)
    assert written.startswith(content)
    assert written.decode(encoding).replace(newline, "").isprintable()
    assert reread(edited).distances["表", "髙"] == 1
    assert reread(edited).without(Distances).to_bytes() == content


def test_blocks_take_their_places_alike_in_memory_and_through_a_pipe():
    start = read(f"{TAXA}begin st_assumptions; end;\n[note]\nbegin paup; end;\n")
    taxa = start.taxa
    splits = Splits.from_sides(taxa, [[0, 1, 1, 0]], [0.5])
    steps = [
        lambda document: document.replace(Cycle(taxa, ORDER), Assumptions()),
        lambda document: document.replace(splits),
        lambda document: document.replace(Distances(taxa, 1 - np.eye(4)), Assumptions(True)),
    ]
    in_memory = piped = start
    for step in steps:
        in_memory, piped = step(in_memory), reread(step(piped))
    assert piped.block_names == ("taxa", "Distances", "Cycle", "Splits", "st_Assumptions", "paup")
    assert in_memory.splits is splits
    assert in_memory.without(Cycle).to_bytes() == piped.without(Cycle).to_bytes()


def test_taxa_outlive_the_matrix_that_named_them():
    document = read(data("", "x 0101\ny 1100")).without(Characters)
    assert reread(document).taxa == ("x", "y")


def test_replacing_the_taxa_drops_their_old_stand_ins():
    first = nexus.Document.of(Taxa(["a (1)", "b"]))
    kept = Taxa(["b"])
    assert reread(first).replace(kept).to_bytes() == nexus.Document.of(kept).to_bytes()


def test_a_value_on_other_taxa_is_refused():
    with pytest.raises(InputError, match="other taxa"):
        read(TAXA).replace(Cycle(Taxa("wxyz"), ORDER))


def test_blocks_are_decoded_only_when_asked_for():
    document = read(f"{TAXA}\nbegin splits; matrix nonsense; end;")
    assert (document.has(Splits), document.line_of(Splits), document.cycle) == (True, 4, None)
    assert document.taxa == tuple("abcd")
    with pytest.raises(InputError, match="line 4"):
        document.validated()


@pytest.mark.parametrize("comment", ["[a [b] c]", "[! a [b ]", "[it's]", "[a;\nend;]"])
def test_comments_of_either_dialect(comment):
    assert read(f"{comment}\nbegin taxa; taxlabels [1] 'a]' [2] b; end;").taxa == ("a]", "b")


@pytest.mark.parametrize("count", [1, 500])
def test_a_matrix_that_runs_into_end(count):
    text = f"begin data; dimensions nchar={count}; matrix a {'0' * count}\nb {'1' * count}\nend;"
    assert read(text).characters.states.sum(axis=1).tolist() == [0, count]


@pytest.mark.parametrize(("label", "encoding"), [("山の村", "cp1252"), ("5¢ coin", "cp932")])
def test_a_label_that_the_encoding_cannot_hold(label, encoding):
    with pytest.raises(InputError, match=f"{encoding} cannot hold .*{label}.*--output-encoding"):
        nexus.Document.of(Taxa([label])).to_bytes(encoding)


def test_another_encoding():
    assert nexus.parse(TEXT.encode(), "x.nex", "utf-8").to_bytes("cp932") == TEXT.encode("cp932")


def test_the_frame_of_a_document_is_that_of_its_splits():
    document = nexus.parse((REFERENCE / "nnet_05.nex").read_bytes(), "saved")
    assert document.to_frame().equals(document.splits.to_frame())
