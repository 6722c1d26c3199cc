"""Removing what is not the author's text: XML tags and Aozora Bunko annotations."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pyexpat import ErrorString
from xml.etree import ElementTree

from nexusnet.errors import InputError

# These elements hold a TEI catalogue entry and the readings of ruby text.
_NOT_TEXT = {"teiHeader", "rt", "rp"}

_AOZORA_LEGEND = re.compile(
    r"\A(?:.*\n){0,12}?-{20,}\n【テキスト中に現れる記号について】\n(?s:.*?)\n-{20,}"
)
_AOZORA_COLOPHON = re.compile(r"^底本：(?s:.*)", re.MULTILINE)
_AOZORA_HEADING = re.compile(r"^(?=.*［＃(?:「[^［\n]*」は)?[大中小]見出し］)", re.MULTILINE)
# Other languages use 《》 as quotation marks, so without ｜ only kana between them is ruby.
_AOZORA_RUBY = re.compile(r"｜([^｜《\n]+)《[^《》\n]*》|《[\u3040-\u30ff／″＼]+》")
_AOZORA_NOTE = re.compile(r"※?［＃(?:[^［］\n]|［[^［］\n]*］)*］")  # notes may nest once


def without_aozora(text: str) -> str:
    """The text without ruby, editors' notes, legend and colophon. Headings gain a leading '# '."""
    if "［＃" not in text and "《" not in text:
        return text
    text = _AOZORA_COLOPHON.sub("", _AOZORA_LEGEND.sub("", text))
    text = _AOZORA_HEADING.sub("# ", text)
    return _AOZORA_RUBY.sub(r"\1", _AOZORA_NOTE.sub("", text))


def xml_text(document: str) -> str:
    """The character data. A tag ends a word, except within running text, as in `<b>T</b>he`."""
    with _well_formed():
        root = ElementTree.fromstring(document)
    for element in root.iter():
        own_text = [element.text, *(child.tail for child in element)]
        is_running_text = any(piece and not piece.isspace() for piece in own_text)
        for child in element:
            tail, name = child.tail or "", child.tag.rpartition("}")[2]
            if name in _NOT_TEXT:
                child.clear()
            elif not is_running_text and not element.tag.endswith("ruby"):
                tail = "\n"
            elif not (child.text or len(child) or child.get("break") == "no"):
                tail = " " + tail
            child.tail = tail
    return "".join(root.itertext())


def canonical_xml(document: str) -> str:
    """Canonical XML 2.0 without layout, so that equal documents are equal strings."""
    with _well_formed():
        return ElementTree.canonicalize(document, strip_text=True)


@contextmanager
def _well_formed() -> Iterator[None]:
    """Report bad XML. Expat also refuses external entities and runaway expansion this way."""
    try:
        yield
    except ElementTree.ParseError as error:
        line, column = error.position
        raise InputError(
            f"the XML cannot be read ({ErrorString(error.code)}); "
            "mend it, or save the document as plain text",
            line=line,
            column=column + 1,
        ) from None
