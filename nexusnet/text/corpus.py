"""Files and folders as named texts."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path

from nexusnet.errors import InputError, listing, located
from nexusnet.files import StrPath, as_input, decode
from nexusnet.messages import note
from nexusnet.text.markup import canonical_xml, without_aozora, xml_text

Corpus = StrPath | Mapping[str, str]
"""A folder, one file, or texts by name."""

XML_FORMS: dict[str, Callable[[str], str]] = {
    "raw": str,
    "text": xml_text,
    "canonical": canonical_xml,
}
XML_SUFFIXES = (".xml", ".tei", ".xhtml")
TEXT_SUFFIXES = (".txt", ".text", ".md", "", *XML_SUFFIXES)
HEADING = r"^(?:#+ .*|(?:CHAPTER|Chapter) \w+\b.{0,80}|\s?第\w{1,5}[章回話](?:\s.{0,40})?)$"

_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*\sencoding\s*=\s*[\"']([\w.-]+)")


def clean_text(data: bytes, source: str, encoding: str | None = None, xml: str = "text") -> str:
    """The text of one document, the same whatever its encoding, line ends and Unicode form."""
    is_xml = source.lower().endswith(XML_SUFFIXES) or data.startswith(b"<?xml")
    if encoding is None and (declared := _DECLARED_ENCODING.match(data)):
        # Windows programs declare Shift_JIS but write cp932, which has more characters.
        encoding = re.sub("(?i)shift[_-]jis|windows-31j", "cp932", declared[1].decode())
    text = decode(data, source, encoding)[0].removeprefix("\ufeff")
    if "\0" in text:
        raise InputError("this is not plain text; save it as .txt, or give --encoding", source)
    with located(source):
        return _tidied(text, XML_FORMS[xml] if is_xml else without_aozora)


def _tidied(text: str, without_markup: Callable[[str], str] = without_aozora) -> str:
    text = without_markup(text.replace("\r\n", "\n").replace("\r", "\n"))
    return unicodedata.normalize("NFC", text).strip()


def read_text(path: StrPath, encoding: str | None = None, xml: str = "text") -> str:
    return clean_text(as_input(path).read_bytes(), os.fspath(path), encoding, xml)


def read_corpus(
    corpus: Corpus, *, encoding: str | None = None, xml: str = "text"
) -> dict[str, str]:
    """Texts by name. In a folder each file is a text, and each subfolder bundles its files as one.

    Hidden files are left out, and other kinds of file with a note. Numbers in names sort by
    value, so that 2 comes before 10.
    """
    if isinstance(corpus, Mapping):
        texts = {name: _tidied(text) for name, text in corpus.items()}
    elif not isinstance(corpus, str | os.PathLike) or "\n" in os.fspath(corpus):
        raise InputError("give the path of a file or folder, or texts by name: {'story': text}")
    else:
        texts = {
            name: "\n\n".join(read_text(file, encoding, xml) for file in files).strip()
            for name, files in _bundles(Path(corpus)).items()
        }
    if empty := [name for name, text in texts.items() if not text]:
        raise InputError(f"there is no text in {listing(empty)}; remove empty documents")
    return texts


def _bundles(root: Path) -> dict[str, list[Path]]:
    """The files of each text, by its name. Two files with one stem keep their endings."""
    if not root.is_dir():
        return {_label(root.stem): [root]}
    bundles: dict[Path, list[Path]] = {}
    skipped = []
    for file in sorted(filter(Path.is_file, root.rglob("*")), key=_natural_order):
        inside = file.relative_to(root)
        if any(part.startswith((".", "~$", "__MACOSX")) for part in inside.parts):
            continue
        if file.suffix.lower() in TEXT_SUFFIXES:
            bundles.setdefault(root / inside.parts[0], []).append(file)
        else:
            skipped.append(inside)
    if skipped:
        note(f"left out {listing(skipped)}: only .txt, .md and XML files are read")
    if not bundles:
        raise InputError("the folder holds no .txt, .md or XML file", str(root))
    names = {entry: entry.name if entry.is_dir() else entry.stem for entry in bundles}
    uses = Counter(names.values())
    return {_label(name if uses[name] == 1 else e.name): bundles[e] for e, name in names.items()}


def _label(name: str) -> str:
    """A file name as clean text. macOS decomposes accents, and Linux allows any bytes."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())


def _natural_order(path: Path) -> tuple[str, str]:
    name = _label(path.as_posix())
    return re.sub(r"\d+", lambda digits: f"{int(digits[0]):020}", name.casefold()), name


def cut_into_chapters(texts: Mapping[str, str], heading: str = HEADING) -> dict[str, str]:
    """The text under each line that the regular expression `heading` matches, named by that line.

    With several texts the name starts with the text's. A repeated heading is numbered.
    """
    try:
        pattern = re.compile(heading)
    except re.error as error:
        raise InputError(f"the heading '{heading}' is not a regular expression: {error}") from None
    chapters: dict[str, str] = {}
    uses: Counter[str] = Counter()
    for name, text in texts.items():
        for title, body in _chapters(name, text, pattern):
            label = f"{name} {title}" if len(texts) > 1 else title
            uses[label] += 1
            chapters[label if uses[label] == 1 else f"{label} ({uses[label]})"] = body
    return chapters


def _chapters(name: str, text: str, heading: re.Pattern[str]) -> list[tuple[str, str]]:
    preface: list[str] = []
    chapters: list[tuple[str, list[str]]] = []
    for line in text.splitlines():
        if line.strip() and heading.match(line):
            chapters.append((line.lstrip("#").strip(), []))
        else:
            (chapters[-1][1] if chapters else preface).append(line)
    if not chapters:
        raise InputError(f"found no chapter heading in '{name}'; describe them with --heading")
    if size := len("\n".join(preface).strip()):
        note(f"left out the {size:,} characters before the first heading of '{name}'")
    return [(title, "\n".join(lines)) for title, lines in chapters if any(map(str.strip, lines))]
