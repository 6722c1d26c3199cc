"""Tables with one row for each value: pairs of taxa, and 'taxon, character, value'."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache, partial

import numpy as np

from nexusnet.errors import InputError, listing
from nexusnet.formats.cells import MISSING_MARKS, Row, decimal_mark, number
from nexusnet.formats.matrices import to_distances, value_of
from nexusnet.formats.names import distinct_taxa
from nexusnet.formats.tables import layout
from nexusnet.formats.tables.layout import Table, find_columns, is_heading
from nexusnet.model import Distances
from nexusnet.model.columns import BETWEEN_ANSWERS

MAX_CELLS = 50_000_000

CLDF_VALUES = ("Language_ID", "Parameter_ID", "Value", "Code_ID")

_MASH = re.compile(r"[^\t]+\t[^\t]+\t[\d.,eE+-]+\t[\d.,eE+-]+\t\d+/\d+")
_FASTANI = re.compile(r"([^\t]*[^\t\d][^\t]*\t){2}(100|[6-9]\d(\.\d+)?)\t\d+\t\d+")
_LONG_HEADINGS = (layout.TAXON_HEADING, layout.CHARACTER_HEADING, layout.VALUE_HEADING)


def read_pairs(table: Table) -> Distances | None:
    """Distances, if two columns name the same taxa again and again and another holds numbers."""
    rows, options = layout.without_empty_columns(table.rows), table.options
    headings = rows[0].cells
    if len(rows) < 3 or len(headings) < 3 or any(len(row.cells) != len(headings) for row in rows):
        return None
    if genomes := _read_genome_pairs(table._replace(rows=rows)):
        return genomes
    start = int(len(headings) > 3 and _is_keyed(rows))
    headed = all(number(cell) is None for cell in headings[start + 2 :])
    entries = rows[headed if options.header_line is None else options.header_line > 0 :]
    left, right = ([row.cells[start + side] for row in entries] for side in (0, 1))
    if options.name_columns or _long_columns(table) or not _are_pairs(left, right):
        return None
    if len({*zip(left, right, strict=True)}) < len({(*r.cells[start:],) for r in entries}):
        return None  # the two columns hold states, since a pair of taxa has only one row
    others = [*range(start + 2, len(headings))]
    measures = [p for p in others if any(number(row.cells[p]) is not None for row in entries)]
    if not measures:
        return None
    if entries[0] is rows[0]:
        headings = [str(place) for place in range(1, len(headings) + 1)]
    skipped = find_columns(headings, options.skip_columns)
    if len(kept := [place for place in measures if place not in skipped]) != 1:
        flags = (",".join(headings[p] for p in measures if p != one) for one in measures)
        raise InputError(
            f"the columns {listing(headings[p] for p in measures)} each measure the pairs; keep "
            f"one, with {' or '.join(f'--skip-columns {flag!r}' for flag in flags)}"
        )
    table.note_margins()
    if unused := [p for p in [0] * start + others if p not in {*skipped, *kept}]:
        names = listing(headings[place] or place + 1 for place in unused)
        table.note(f"left out the columns {names}, which hold no distances")
    cells = [row.cells[kept[0]] for row in entries]
    title = [cell for row in table.above for cell in row.cells] + [headings[kept[0]], cells[-1]]
    return _distances(table, entries, list(zip(left, right, strict=True)), cells, " ".join(title))


def _read_genome_pairs(table: Table) -> Distances | None:
    """Mash and fastANI write five columns with no headings, and the third is the measure."""
    rows, options = table.rows, table.options
    if len(rows[0].cells) != 5:
        return None
    cells = [row.cells[2] for row in rows]
    pairs = [(row.cells[0], row.cells[1]) for row in rows]
    if all(_MASH.fullmatch("\t".join(row.cells)) for row in rows):
        table.note("read Mash's distances, and left out its p-values and counts of hashes")
        return _distances(table, rows, pairs, cells, "distance")
    is_each_new = len({a for a, _ in pairs}) == len(pairs)
    if is_each_new or not all(_FASTANI.fullmatch("\t".join(row.cells)) for row in rows):
        return None
    table.note("read fastANI's identities as the mean of both directions, without its counts")
    one_way = dict(zip(pairs, map(float, cells), strict=True))
    means = [
        100.0 if a == b else (one_way[a, b] + one_way.get((b, a), one_way[a, b])) / 2
        for a, b in pairs
    ]
    table = table._replace(options=options._replace(similarity=100))
    return _distances(table, rows, pairs, list(map(repr, means)), "")


def _is_keyed(rows: list[Row]) -> bool:
    """Whether the pairs follow a first column of something else, such as row numbers."""
    header, *body = rows
    keys = {row.cells[0] for row in body} - MISSING_MARKS
    if is_heading(layout.SERIAL, header.cells[0]) and all(map(str.isdigit, keys)):
        return True
    left, right = ([row.cells[side] for row in body] for side in (1, 2))
    return number(left[0]) is None and _make_every_pair(left, right, 3)


def _are_pairs(left: list[str], right: list[str]) -> bool:
    if len({*left}) == len(left) or len({*right}) == len(right):
        return False
    shared = {*left} & {*right} - MISSING_MARKS
    # Numbers may be states, unless they pair up as only names do.
    return any(number(name) is None for name in shared) or _make_every_pair(left, right, 4)


def _make_every_pair(left: list[str], right: list[str], least: int) -> bool:
    pairs, size = set(zip(left, right, strict=True)), len({*left, *right})
    between = {frozenset(pair) for pair in pairs if pair[0] != pair[1]}
    return len(pairs) == len(left) and size >= least and len(between) == size * (size - 1) / 2


def _distances(
    table: Table, rows: list[Row], pairs: list[tuple[str, str]], cells: list[str], title: str
) -> Distances:
    first_lines: dict[str, int] = {}
    for side in (0, 1):
        for row, pair in zip(rows, pairs, strict=True):
            first_lines.setdefault(pair[side], row.line)
    lines = list(first_lines.values())
    taxa = distinct_taxa(list(first_lines), lines)
    if len(pairs) < (needed := len(taxa) * (len(taxa) - 1) // 2):
        raise InputError(
            f"{len(taxa):,} taxa make {needed:,} pairs, but there are {len(pairs):,} rows; list "
            "every pair, or, if these are no pairs, use --long-columns TAXON,CHARACTER,VALUE"
        )
    read = cache(
        partial(value_of, mark=decimal_mark(cells, table.separator, table.options.decimal))
    )
    matrix = np.full((len(taxa), len(taxa)), np.nan)
    for (a, b), cell in _once_each(rows, pairs, cells).items():
        matrix[taxa.indices[a], taxa.indices[b]] = read(cell)
    matrix = np.where(np.isnan(matrix), matrix.T, matrix)
    return to_distances(taxa, matrix, lines, table.source, table.options, title)


def _once_each(
    rows: list[Row], keys: list[tuple[str, str]], values: list[str]
) -> dict[tuple[str, str], str]:
    cells: dict[tuple[str, str], str] = {}
    for row, key, value in zip(rows, keys, values, strict=True):
        if cells.setdefault(key, value) != value:
            message = f"a second value for '{key[0]}' and '{key[1]}'; keep one"
            raise InputError(message, line=row.line)
    return cells


def _long_columns(table: Table) -> list[int]:
    """The columns of the taxon, the character and the value, by the option or by their headings."""
    headings = table.rows[0].cells
    if wanted := table.options.long_columns:
        if len(places := find_columns(headings, wanted)) != 3:
            raise InputError("name three columns, as in --long-columns TAXON,CHARACTER,VALUE")
        return places
    found = [[p for p, h in enumerate(headings[:40]) if is_heading(k, h)] for k in _LONG_HEADINGS]
    return [places[0] for places in found] if all(found) else []


def widened(table: Table) -> list[Row] | None:
    """A long table with a row for each taxon instead. None if the table is not long."""
    options, rows = table.options, layout.rectangular(table.rows)
    places = _long_columns(table._replace(rows=rows))
    headed = options.header_line != 0
    if not options.long_columns:
        if options.name_columns or options.taxa_in:
            return None
        if not places and len(rows[0].cells) != 3:
            if not options.datatype:
                _ask_if_long(rows)
            return None
        taxa, characters = (Counter(row.cells[p] for row in rows) for p in places[:2] or (0, 1))
        if len(taxa) == len(rows) or len(characters) == len(rows):
            return None
        if not places:
            # With no headings to go by, every taxon must recur and the characters must be words.
            if any(taxa[row.cells[0]] < 2 or number(row.cells[1]) is not None for row in rows[1:]):
                return None
            headed = characters[rows[0].cells[1]] == 1 if options.header_line is None else headed
            places = (
                [1, 0, 2] if is_heading(layout.CHARACTER_HEADING, rows[0].cells[0]) else [0, 1, 2]
            )
    entries = layout.with_columns(rows[headed:], places)
    keys = [(row.cells[0], row.cells[1]) for row in entries]
    values = [row.cells[2] for row in entries]
    is_cldf = set(CLDF_VALUES[:3]) <= set(rows[0].cells)
    several = is_cldf or options.datatype in ("transcriptions", "segments")
    cells = _all_answers(keys, values, is_cldf) if several else _once_each(entries, keys, values)
    down, across = dict.fromkeys(a for a, _ in keys), dict.fromkeys(b for _, b in keys)
    if len(down) * len(across) > MAX_CELLS:
        raise InputError(f"{len(down):,} taxa by {len(across):,} is over {MAX_CELLS:,} cells")
    others = (name or p + 1 for p, name in enumerate(rows[0].cells) if p not in places)
    unused = listing(name for name in others if name != CLDF_VALUES[3])
    left_out = f"; left out the columns {unused}" if unused else ""
    table.note(f"read each row as one cell of a table of {len(down)} by {len(across)}{left_out}")
    lines = {row.cells[0]: row.line for row in reversed(entries)}
    wide = (Row(lines[a], [a, *(cells.get((a, b), "") for b in across)]) for a in down)
    coded = _coded_features(rows, places[1]) if not options.declares_columns else set()
    headings = [f"{name} [nominal]" if name in coded else name for name in across]
    return [Row(rows[0].line, ["taxon", *headings]), *wide]


def _ask_if_long(rows: list[Row]) -> None:
    """After a column of IDs, two columns of recurring words may be the taxon and the character."""
    header, *body = rows
    if len(header.cells) < 4 or len({(*row.cells[1:3],) for row in body}) < max(len(body), 6):
        return
    uses = Counter((place, row.cells[place]) for row in body for place in (1, 2))
    if all(count > 1 and number(word) is None for (_, word), count in uses.items()):
        raise InputError(
            f"each row may be a taxon, or one value for {listing(header.cells[1:3])}; "
            "choose --long-columns 2,3,4 or --name-columns 1"
        )


def _all_answers(
    keys: list[tuple[str, str]], values: list[str], as_set: bool
) -> dict[tuple[str, str], str]:
    cells: dict[tuple[str, str], str] = {}
    for key, value in zip(keys, values, strict=True):
        if cells.setdefault(key, value) != value:
            answers = dict.fromkeys([*cells[key].split(BETWEEN_ANSWERS), value])
            known = [answer for answer in answers if answer not in MISSING_MARKS]
            cells[key] = BETWEEN_ANSWERS.join(sorted(known) if as_set else known)
    return cells


def _coded_features(rows: list[Row], feature: int) -> set[str]:
    """In CLDF, a value that has a code is a category, even if it is a number."""
    if CLDF_VALUES[3] not in rows[0].cells:
        return set()
    code = rows[0].cells.index(CLDF_VALUES[3])
    return {row.cells[feature] for row in rows[1:] if row.cells[code]}
