"""What kind of character a spreadsheet column holds: by the user's word, or else by its cells."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import cast

from nexusnet.errors import InputError
from nexusnet.formats.cells import narrow
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.tables.layout import find_columns
from nexusnet.model.columns import DECLARATION, Column, Kind


def column_under(heading: str, cells: Sequence[str]) -> Column:
    """A column with the kind that its heading declares, if any."""
    if declared := DECLARATION.fullmatch(heading):
        return Column(declared[1], cells, cast(Kind, declared[2]), _levels(declared[3] or ""))
    return Column(heading, cells)


def given_labels(columns: list[Column]) -> tuple[str, ...] | None:
    """The labels, unless they only number the columns."""
    labels = tuple(column.label for column in columns)
    return None if all(text in ("", str(place)) for place, text in enumerate(labels, 1)) else labels


def _levels(text: str) -> tuple[str, ...]:
    levels = tuple(narrow(level.strip()) for level in text.split("<" if "<" in text else ","))
    if len(set(levels)) < len(levels):
        raise InputError(f"the levels '{text}' repeat; name each once, lowest first")
    return levels if text else ()


def declare(columns: list[Column], options: ReadOptions) -> Kind | None:
    """Give columns the kinds that the options name, and return the kind asked for 'all'."""
    headings = [column.label for column in columns]
    wishes: list[tuple[Kind, str, str]] = [
        *(("nominal", name, "") for name in options.nominal),
        *(("numeric", name, "") for name in options.numeric),
        *(("asymmetric", name, "") for name in options.asymmetric),
        *(("ordinal", *wish.partition("=")[::2]) for wish in options.ordinal),
    ]
    declared: dict[int, Kind] = {}
    for kind, name, levels in wishes:
        for place in [] if name == "all" else find_columns(headings, name):
            if declared.setdefault(place, kind) != kind:
                raise InputError(
                    f"column '{headings[place]}' is declared both {declared[place]} and {kind}; "
                    "choose one"
                )
            columns[place].kind, columns[place].levels = kind, _levels(levels)
    return next((kind for kind, name, _ in wishes if name == "all"), None)


def guess_kinds(numbers: Sequence[Collection[float] | None]) -> list[Kind]:
    """The kind of each column, from its distinct numbers, or None for a column of words.

    Small whole numbers are category codes, as in a questionnaire, unless the table as a whole
    looks like counts or measurements. Other numbers are amounts.
    """
    amounts = [found for found in numbers if found and not _could_be_codes(found)]
    only_numbers = [found for found in numbers if found is not None]
    if amounts and len(only_numbers) == len(numbers) and _all_amounts(only_numbers, amounts):
        return ["numeric"] * len(numbers)
    return ["nominal" if not found or _could_be_codes(found) else "numeric" for found in numbers]


def _could_be_codes(found: Collection[float]) -> bool:
    """Digits, or a longer run from 0 or 1 with few holes."""
    if not all(value >= 0 and value.is_integer() for value in found):
        return False
    return max(found) <= 9 or (min(found) <= 1 and len(found) >= 0.75 * max(found))


def _all_amounts(table: list[Collection[float]], amounts: list[Collection[float]]) -> bool:
    """Codes run 1, 2, 3 in many columns. Counts seldom do, and shade from large into small."""
    runs = sum(
        len(found) > 1 and min(found) == 1 and len(found) >= 0.75 * max(found) for found in table
    )
    if 4 * runs >= len(table):
        return False
    if not all(value.is_integer() for found in amounts for value in found):
        return not runs and 2 * len(amounts) > len(table)
    modest = sum(max(found) <= 50 for found in amounts)
    return 3 * len(amounts) >= len(table) or 2 * modest > max(len(amounts), 2)
