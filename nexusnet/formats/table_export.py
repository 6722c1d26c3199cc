"""Characters and distances as CSV, in a form that reads back the same."""

from __future__ import annotations

from contextlib import suppress
from itertools import chain

from nexusnet.errors import InputError
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.reading import load
from nexusnet.formats.table import csv_text
from nexusnet.messages import collected_notes, note
from nexusnet.model import Characters, Distances, Value
from nexusnet.model.characters import ALPHABETS


def characters_text(characters: Characters) -> str:
    """CSV with plain headings if that reads back the same, and else with declared ones."""
    if characters.weights is not None or characters.concepts is not None:
        note("a table does not hold the weights or concepts of characters; NEXUS does")
    columns = characters.text_columns()
    rows = [
        [name, *(cells if any(cells) else "?" * len(cells))]  # a name alone looks like a footnote
        for name, *cells in zip(characters.taxa, *(column.cells for column in columns), strict=True)
    ]
    plain = csv_text([["taxon", *(column.label for column in columns)], *rows])
    back = None if characters.datatype in ALPHABETS else _read_back(plain)
    if isinstance(back, Characters) and (back.taxa, back.text_columns()) == (
        characters.taxa,
        columns,
    ):
        return plain
    return csv_text([characters.declared_headings(columns), *rows])


def distances_text(distances: Distances) -> str:
    """A square table. Its corner says 'taxon [distances]' if it could be read as anything else."""
    pairs = zip(distances.taxa, distances.matrix, strict=True)
    rows = ([name, *row.tolist()] for name, row in pairs)
    plain = csv_text(chain([["taxon", *distances.taxa]], rows))
    back = _read_back(plain)
    if isinstance(back, Distances) and back.taxa == distances.taxa:
        return plain
    return plain.replace("taxon", "taxon [distances]", 1)


def _read_back(text: str) -> Value | None:
    with suppress(InputError), collected_notes():
        return load(text.encode(), "", ReadOptions(encoding="utf-8"))[-1]
    return None
