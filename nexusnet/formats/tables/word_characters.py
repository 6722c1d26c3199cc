"""From the words of a word list to characters: cognate classes as 0 and 1, or the forms."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from nexusnet.errors import InputError
from nexusnet.formats.cells import (
    missing_marks,
    plain_sign,
)
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.tables.verbatim import named_characters
from nexusnet.messages import note
from nexusnet.model import Characters, Taxa
from nexusnet.model.characters import MISSING, NamedDatatype
from nexusnet.model.columns import BETWEEN_ANSWERS, Column

MAX_CELLS = 500_000_000
FORM_DATATYPES = ("transcriptions", "segments")


class Word(NamedTuple):
    """A language's word for a concept. A class with spaces lists those of the word's morphemes."""

    language: str
    concept: str
    classes: tuple[str, ...]
    form: str


def word_characters(
    words: list[Word], segmented: bool, source: str, options: ReadOptions
) -> Characters:
    """The cognate classes, or the forms if those are asked for or no word has a class."""
    if options.datatype not in (None, "cognates", *FORM_DATATYPES):
        raise InputError(f"a word list holds cognates or transcriptions, not {options.datatype}")
    wanted = options.datatype or options.implied_datatype
    marks = missing_marks(options.missing_marks)
    has_classes = any(word.classes for word in words)
    has_forms = any(plain_sign(word.form) not in marks for word in words)
    if not has_forms or wanted == "cognates" or (has_classes and wanted not in FORM_DATATYPES):
        return _cognate_characters(words, source, options)
    options.refuse(["absent", "partial_cognates"], "the forms of words")
    languages = Taxa(dict.fromkeys(word.language for word in words))
    forms: dict[str, dict[str, list[str]]] = {}
    for language, concept, _, form in words:
        if plain_sign(form) not in marks:
            found = forms.setdefault(concept, {}).setdefault(language, [])
            found.append(_sounds(form) if segmented else form)
    _check_size(len(languages), len(forms))
    columns = [
        Column(concept, [BETWEEN_ANSWERS.join(found.get(name, ())) for name in languages])
        for concept, found in forms.items()
    ]
    datatype: NamedDatatype = "segments" if segmented else "transcriptions"
    return named_characters(languages, columns, datatype, str, source)


def _sounds(segments: str) -> str:
    """Segments without the borders between morphemes. Of 'written/meant', CLDF means the second."""
    sounds = (segment.rpartition("/")[2] for segment in segments.split())
    return " ".join(sound for sound in sounds if sound not in ("", "+", "_", "#"))


def _check_size(languages: int, characters: int) -> None:
    if languages * characters > MAX_CELLS:
        raise InputError(
            f"{languages:,} languages by {characters:,} characters is over the limit "
            f"of {MAX_CELLS:,} cells; check the columns with --wordlist-columns"
        )


def _cognate_characters(words: list[Word], source: str, options: ReadOptions) -> Characters:
    """One 0/1 character for each cognate class of each concept, labelled 'concept:class'.

    A language with no classified word for a concept is missing in all its characters, or 0 if
    `options.absent`. Languages, concepts and classes keep the order in which they first appear.
    """
    languages: dict[str, int] = {}
    concepts: dict[str, dict[str, list[int]]] = {}
    unclassified = 0
    for language, concept, names, _ in words:
        taxon = languages.setdefault(language, len(languages))
        unclassified += not names
        if options.partial_cognates == "loose":
            names = tuple(part for name in names for part in name.split() if part != "0")
        for name in names:
            concepts.setdefault(concept, {}).setdefault(name, []).append(taxon)
    owners = tuple(concept for concept, classes in concepts.items() for _ in classes)
    if not owners:
        raise InputError("no word has a cognate class; fill in the column of cognate classes")
    _check_size(len(languages), len(owners))
    states = np.full((len(languages), len(owners)), 0 if options.absent else MISSING, np.int16)
    start = 0
    for classes in concepts.values():
        attested = [taxon for members in classes.values() for taxon in members]
        states[list(set(attested)), start : start + len(classes)] = 0
        for members in classes.values():
            states[members, start] = 1
            start += 1
    left_out = f"; left out {unclassified} words that have no class" if unclassified else ""
    by_morpheme = (re.search(r"\d \S", name) for word in words for name in word.classes)
    if not options.partial_cognates and any(by_morpheme):
        left_out += "; words are cognate only if all their morphemes are (see --partial-cognates)"
    note(
        f"{source}: read a word list of {len(languages)} languages, {len(concepts)} concepts "
        f"and {len(owners)} cognate classes{left_out}"
    )
    labels = tuple(f"{concept}:{name}" for concept, classes in concepts.items() for name in classes)
    return Characters(Taxa(languages), states, labels=labels, concepts=owners)
