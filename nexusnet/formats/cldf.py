"""CLDF Wordlists (Forkel et al. 2018), through pycldf."""

from __future__ import annotations

import json
import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from nexusnet.errors import InputError, listing, located, needs_extra
from nexusnet.files import as_input
from nexusnet.formats.cells import tidy
from nexusnet.formats.inputs import InputFile
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.tables.wordlist import Word, cognate_characters
from nexusnet.nexus import Document


def read(file: InputFile, options: ReadOptions) -> Document:
    """The cognate classes of a dataset, given as its folder or as its metadata file."""
    if file.path and file.is_folder:
        file = InputFile(_find_metadata(file.path))
    with located(file.name):
        characters = cognate_characters(_read_words(file), file.name, absent=options.absent)
    return Document.of(characters, source=file.name)


def _find_metadata(folder: Path) -> Path:
    """The metadata file of the one CLDF dataset in a folder, or in its 'cldf' subfolder."""
    paths = sorted([*folder.glob("*metadata.json"), *folder.glob("cldf/*metadata.json")])
    found = [path for path in paths if b"cldf.clld.org" in InputFile(path).content]
    if len(found) != 1:
        what = listing(path.name for path in found) or "no CLDF metadata (*metadata.json)"
        raise InputError(f"this folder holds {what}; name the file to read")
    return found[0]


def _read_words(metadata: InputFile) -> list[Word]:
    if b"cldf.clld.org" not in metadata.content:
        raise InputError("this is JSON but not CLDF metadata; give a table, or the CLDF folder")
    if metadata.path is None:
        raise InputError("CLDF metadata refers to the files beside it; give its path, not a pipe")
    with needs_extra("cldf", "reading CLDF"):
        from pycldf import Dataset
    try:
        json.loads(metadata.content, object_hook=partial(_check_references, metadata.path.parent))
        with warnings.catch_warnings(action="ignore"):
            return list(_words(Dataset.from_metadata(metadata.path.resolve())))
    except InputError:
        raise
    except Exception as error:  # pycldf and csvw have no error class of their own
        raise InputError(
            f"cannot read this CLDF dataset ({error}); 'cldf validate' lists its faults"
        ) from None


def _check_references(folder: Path, entry: dict[str, object]) -> dict[str, object]:
    """pycldf opens the files that the metadata names, and would download an address."""
    for key in ("url", "tableSchema", "dialect", "dc:source", "@base"):
        if isinstance(value := entry.get(key), str):
            if "://" in value:
                raise InputError(
                    f"'{key}' is the address {value}; download it and name the local file"
                )
            for path in filter(os.path.isfile, (folder / value, folder / f"{value}.zip")):
                as_input(path)
    return entry


def _words(dataset: Any) -> Iterator[Word]:
    if "FormTable" not in dataset:
        raise InputError(f"this is a CLDF {dataset.module} with no forms; give a Wordlist")
    languages, concepts = _names(dataset, "LanguageTable"), _names(dataset, "ParameterTable")
    classes: dict[str, list[str]] = defaultdict(list)
    if "CognateTable" in dataset:
        for row in dataset.iter_rows("CognateTable", "formReference", "cognatesetReference"):
            classes[row["formReference"]].append(row["cognatesetReference"])
    own = dataset.get(("FormTable", "cognatesetReference")) or dataset.get(("FormTable", "Cognacy"))
    for form in dataset.iter_rows("FormTable", "id", "languageReference", "parameterReference"):
        language = languages.get(form["languageReference"], str(form["languageReference"]))
        found = classes.get(form["id"]) if classes else own and form[own.name]
        for concept in _each(form["parameterReference"]):
            for cognate in _each(found):
                yield Word(language, concepts.get(concept, concept), cognate)


def _each(value: object) -> list[str]:
    """CLDF lets a cell hold a list."""
    values = value if isinstance(value, list) and value else [value or ""]
    return [str(item or "") for item in values]


def _names(dataset: Any, table: str) -> dict[str, str]:
    """The name for each ID. A name that several share gets the ID too."""
    if (table, "name") not in dataset:
        return {}
    rows = dataset.iter_rows(table, "id", "name")
    names = {str(row["id"]): tidy(str(row["name"] or row["id"])) for row in rows}
    uses = Counter(names.values())
    return {key: name if uses[name] == 1 else f"{name} ({key})" for key, name in names.items()}
