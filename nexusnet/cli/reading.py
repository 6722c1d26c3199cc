"""The flags that say how to read an input file."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, get_args

import click

from nexusnet.cli.sections import SharedOption
from nexusnet.formats.options import Alphabet, Content, ReadAs, ReadOptions

T = TypeVar("T")


def _one_of(*choices: str) -> dict[str, Any]:
    return {"type": click.Choice(choices, case_sensitive=False)}


def _list_of(metavar: str) -> dict[str, Any]:
    """A flag that takes a comma-separated list and may be repeated."""

    def split(_context: click.Context, _flag: click.Parameter, lists: list[str]) -> tuple[str, ...]:
        return tuple(item.strip() for items in lists for item in items.split(","))

    return {"metavar": metavar, "multiple": True, "callback": split}


_FLAGS: dict[str, tuple[str, dict[str, Any]]] = {
    "encoding": ("Encoding of the input, such as cp932.", {"metavar": "NAME"}),
    "read_as": ("What a table holds, or the layout of PHYLIP.", _one_of(*get_args(ReadAs))),
    "sheet": ("Sheet of a workbook, by name or number.", {"metavar": "NAME"}),
    "header_line": (
        "Line of the column headings; 0 for none.",
        {"metavar": "N", "type": click.IntRange(0)},
    ),
    "taxa_in": ("Which way round a table is.", _one_of("rows", "columns")),
    "name_columns": (
        "Columns that name a taxon, such as name,year; 0 for none.",
        _list_of("COLUMNS"),
    ),
    "skip_columns": ("Columns that are not characters.", _list_of("COLUMNS")),
    "nominal": ("Columns of categories: names, numbers, first:last or all.", _list_of("COLUMNS")),
    "numeric": ("Columns of amounts.", _list_of("COLUMNS")),
    "asymmetric": ("Yes/no columns where shared absence says nothing.", _list_of("COLUMNS")),
    "ordinal": (
        "A column and its levels in order, such as size=low,mid,high.",
        {"metavar": "COLUMN=LEVELS", "multiple": True},
    ),
    "missing_marks": ("What marks a missing cell, in place of ?, NA and -.", _list_of("MARKS")),
    "absent": ("Code blank cells and missing concepts as 0.", {"is_flag": True}),
    "decimal": ("The decimal mark.", _one_of("point", "comma")),
    "datatype": (
        "dna, rna, protein or standard; for a table also genotypes, alleles, transcriptions, "
        "segments, cognates or places.",
        {**_one_of(*get_args(Alphabet), *get_args(Content)), "metavar": "TYPE"},
    ),
    "similarity": (
        "The table holds similarities up to TOP, such as 100 or 1.",
        {"metavar": "TOP", "type": float},
    ),
    "log_similarity": ("Use -ln(s/TOP) instead of 1 - s/TOP.", {"is_flag": True}),
    "wordlist_columns": ("The columns of a word list.", _list_of("LANGUAGE,CONCEPT,COGNATE")),
    "long_columns": ("The columns of a long table.", _list_of("TAXON,CHARACTER,VALUE")),
    "partial_cognates": (
        "Words are cognate if all their morphemes are, or if any is.  [default: strict]",
        _one_of("strict", "loose"),
    ),
    "negative_as_zero": ("Read negative distances, such as Fst, as 0.", {"is_flag": True}),
}


def reading_options(command: Callable[..., T]) -> Callable[..., T]:
    """Add the flags of ReadOptions, and pass them to the command as `reading`."""

    @wraps(command)
    def gathered(*arguments: object, **flags: Any) -> T:
        reading = ReadOptions(**{field: flags.pop(field) for field in _FLAGS})
        return command(*arguments, reading=reading, **flags)

    for field, (text, settings) in reversed(_FLAGS.items()):
        flag, shared = f"--{field.replace('_', '-')}", {"section": "Reading the input", **settings}
        click.option(flag, cls=SharedOption, help=text, **shared)(gathered)
    return gathered
