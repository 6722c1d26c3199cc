"""Values as CSV or TSV, in a form that reads back the same."""

from __future__ import annotations

from contextlib import suppress
from itertools import chain

from nexusnet.errors import InputError
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.tables.delimited import csv_text
from nexusnet.formats.tables.reading import read_text
from nexusnet.messages import collected_notes
from nexusnet.model import Characters, Distances, Splits, Value
from nexusnet.model.characters import ALPHABETS


def write_csv(value: Splits | Distances | Characters, separator: str = ",") -> str:
    if isinstance(value, Splits):
        return csv_text(value.rows(), separator)
    if isinstance(value, Distances):
        return _distances_text(value, separator)
    return _characters_text(value, separator)


def write_tsv(value: Splits | Distances | Characters) -> str:
    return write_csv(value, "\t")


def _characters_text(characters: Characters, separator: str) -> str:
    """A table with plain headings if that reads back the same, and else with declared ones."""
    columns = characters.text_columns()
    rows = [
        [name, *(cells if any(cells) else "?" * len(cells))]  # a name alone looks like a footnote
        for name, *cells in zip(characters.taxa, *(column.cells for column in columns), strict=True)
    ]
    plain = csv_text([["taxon", *(column.label for column in columns)], *rows], separator)
    back = None if characters.datatype in ALPHABETS else _read_back(plain)
    if isinstance(back, Characters) and (back.taxa, back.text_columns()) == (
        characters.taxa,
        columns,
    ):
        return plain
    return csv_text([characters.declared_headings(columns), *rows], separator)


def _distances_text(distances: Distances, separator: str) -> str:
    """A square table. Its corner says 'taxon [distances]' if it could be read as anything else."""
    pairs = zip(distances.taxa, distances.matrix, strict=True)
    rows = ([name, *row.tolist()] for name, row in pairs)
    plain = csv_text(chain([["taxon", *distances.taxa]], rows), separator)
    back = _read_back(plain)
    if isinstance(back, Distances) and back.taxa == distances.taxa:
        return plain
    return plain.replace("taxon", "taxon [distances]", 1)


def _read_back(text: str) -> Value | None:
    with suppress(InputError), collected_notes():
        return read_text(text.removeprefix("\ufeff"), "", ReadOptions())
    return None
