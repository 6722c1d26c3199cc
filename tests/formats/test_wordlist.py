import json

import pytest
from pycldf import Wordlist

import nexusnet
from nexusnet.errors import InputError
from tests.formats.helpers import notes_of, read, refusal, sample

LONG = sample("cognates.csv")
WORDS = [line.split(",") for line in LONG.splitlines()[1:]]
PUBLISHED = [[1, 0, 1, 0, 0], [1, 1, 0, 1, 0], [1, 1, 0, 1, 1], [1, 1, 0, 0, 1]]
WITH_MISSING = [[1, -1, 1, 0, 0], *PUBLISHED[1:]]
LINGPY = "# Romance\n@author: us\nID\tDOCULECT\tCONCEPT\tIPA\tCOGID\n#\n" + "".join(
    f'{n}\t{language}\t{concept}\t"a\t{cognate}\n#\n'
    for n, (language, concept, cognate) in enumerate([*WORDS, ["Portuguese", "to sit", "0"]], 1)
)


@pytest.mark.parametrize(
    "text",
    [
        LONG,
        LINGPY,
        "Romance words\n" + LONG.replace(",", ";").replace("cognate", "Cognate_Class"),
        LONG.replace("4\nItalian,to burn,5", "4\nItalian,to burn,5.0"),
        LONG.replace("4\nItalian,to burn,5", "4;5"),
        LONG + "Portuguese,to sit,\n",
    ],
    ids=range(6),
)
def test_the_romance_example(text):
    characters = read(text)
    assert characters.taxa == ("Portuguese", "French", "Italian", "Spanish")
    assert characters.states.tolist() == WITH_MISSING
    assert characters.concepts == ("all", "to sit", "to burn", "to burn", "to burn")
    assert read(text, absent=True).states.tolist() == PUBLISHED


def test_classes_are_local_to_a_concept():
    characters = read("language,concept,cognate\nA,x,1\nB,x,2\nA,y,2\nB,y,2\n")
    assert characters.labels == ("x:1", "x:2", "y:2")


def test_words_without_a_class_are_counted():
    assert "left out 1 words" in notes_of(LINGPY)


def test_other_headings():
    text = LONG.replace("language,concept,cognate", "Sprache,Begriff,Klasse")
    named = read(text, wordlist_columns=("sprache", "begriff", "klasse"))
    bare = read(text.partition("\n")[2], wordlist_columns=("1", "2", "3"), header_line=0)
    assert named.states.tolist() == bare.states.tolist() == WITH_MISSING


@pytest.mark.parametrize(
    "text,message",
    [
        (
            LONG.replace("cognate", "form"),
            "line 1: this looks like a word list, but has no cognate",
        ),
        (LONG.replace("French,to sit", "french,to sit"), "line 6: the language 'french' is nearly"),
        (LONG.replace("French,to sit", ",to sit"), "line 6: this row names no language"),
        (LONG.replace("French,to sit", "French,sit, to"), "line 6: this row has 4 cells"),
        (LONG.replace("3", "#REF!"), "line 9: found '#REF!'"),
    ],
    ids=range(5),
)
def test_refusals(text, message):
    assert message in refusal(text)


@pytest.fixture
def cldf(tmp_path):
    dataset = Wordlist.in_dir(tmp_path / "cldf")
    dataset.add_component("CognateTable")
    dataset.add_component("LanguageTable")
    dataset.write(
        LanguageTable=[{"ID": name[:2], "Name": name} for name, _, _ in WORDS[:4]],
        FormTable=[
            {"ID": f"f{n}", "Language_ID": name[:2], "Parameter_ID": concept, "Form": "a"}
            for n, (name, concept, _) in enumerate(WORDS)
        ],
        CognateTable=[
            {"ID": f"c{n}", "Form_ID": f"f{n}", "Cognateset_ID": word[2]}
            for n, word in enumerate(WORDS)
        ],
    )
    return tmp_path / "cldf" / "Wordlist-metadata.json"


def test_cldf_by_folder_or_metadata(cldf):
    by_folder = nexusnet.read(cldf.parents[1]).characters
    assert by_folder.taxa == ("Portuguese", "French", "Italian", "Spanish")
    by_file = nexusnet.read(cldf).characters
    assert by_folder.states.tolist() == by_file.states.tolist() == WITH_MISSING


def test_cldf_refusals(cldf, tmp_path):
    assert "give its path" in refusal(cldf.read_bytes())
    (cldf.parent / "forms.csv").unlink()
    with pytest.raises(InputError, match=r"forms\.csv"):
        nexusnet.read(tmp_path)
    metadata = json.loads(cldf.read_bytes())
    metadata["tables"][0]["url"] = (tmp_path / "forms.csv").as_uri()
    cldf.write_text(json.dumps(metadata))
    with pytest.raises(InputError, match="download it"):
        nexusnet.read(tmp_path)
    cldf.unlink()
    with pytest.raises(InputError, match="no CLDF metadata"):
        nexusnet.read(tmp_path)


def test_lingpy_may_put_other_data_before_the_words():
    scorer = "<scorer id='x'>\n" + "A.V,5.0,-10.0\n" * 300 + "</scorer>\n"
    assert read(f"# Wordlist\n{scorer}{LONG}").states.tolist() == WITH_MISSING
