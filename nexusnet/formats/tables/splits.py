"""Splits as a table: one row for each split, and a 0/1 column for each taxon."""

from __future__ import annotations

from nexusnet.errors import InputError
from nexusnet.formats.cells import folded, number
from nexusnet.formats.tables.layout import InputTable, rectangular
from nexusnet.model import Splits, Taxa


def read_splits(table: InputTable) -> Splits | None:
    """The reverse of `Splits.rows`, or None if the table has other headings."""
    headings = list(map(folded, table.rows[0].cells[:5]))
    if headings[:2] != ["split", "weight"] or "side" not in headings:
        return None
    header, *body = rectangular(table.rows)
    headings = list(map(folded, header.cells[:5]))
    start = headings.index("side") + 1

    def numbers(place: int) -> list[float]:
        found = [number(row.cells[place], "," if table.separator == ";" else ".") for row in body]
        if None in found:
            row = body[found.index(None)]
            raise InputError(
                f"the {headings[place]} '{row.cells[place]}' must be a number", line=row.line
            )
        return [value or 0.0 for value in found]

    for row in body:
        if odd := set(row.cells[start:]) - {"0", "1"}:
            raise InputError(
                f"found '{min(odd)}' under a taxon; mark sides with 0 and 1", line=row.line
            )
    facts = headings[:start]
    splits = Splits.from_sides(
        Taxa(header.cells[start:]),
        [[cell == "1" for cell in row.cells[start:]] for row in body],
        numbers(1),
        confidences=numbers(facts.index("confidence")) if "confidence" in facts else None,
        labels=tuple(row.cells[facts.index("label")] for row in body) if "label" in facts else None,
    )
    table.note_margins()
    table.note(f"read {len(splits)} splits of {len(splits.taxa)} taxa")
    return splits
