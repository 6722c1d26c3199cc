"""A spreadsheet of taxa by characters: which way round it is, and which cells name the taxa."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import cast

import numpy as np

from nexusnet.errors import InputError, listing
from nexusnet.formats.cells import MISSING_MARKS, Row, folded, number
from nexusnet.formats.options import Alphabet, ReadOptions
from nexusnet.formats.sequences import Sequences, looks_like_nucleotides
from nexusnet.formats.tables.coding import code_characters
from nexusnet.formats.tables.columns import column_under, declare, given_labels
from nexusnet.formats.tables.layout import REMARK, SERIAL, TAXON_HEADING, TOTAL, rectangular
from nexusnet.formats.tables.taxon_columns import take_taxa
from nexusnet.formats.tables.vocabulary import Vocabulary
from nexusnet.messages import note
from nexusnet.model import Characters
from nexusnet.model.arrays import Floats
from nexusnet.model.columns import TOTALS_HEADING, Column
from nexusnet.model.taxa import check_taxon_count

DECLARED_CORNER = re.compile(r"taxon \[(dna|rna|protein|standard)\]")
_CHARACTER_HEADING = re.compile(
    r"(character|feature|trait|item|word|concept|meaning|gloss|question|variable|parameter"
    r"|verse|lemma|passage|locus|loci|variant|variation unit)s?"
    r"( ?(name|id|no\.?|number))?|(調査)?項目(名|番号)?|特徴|形質|単語|語|意味|質問"
)
_WHOLE_SEQUENCE = re.compile(r"[01?-]{4,}|[ACGTURYKMSWBDHVN?-]{8,}", re.IGNORECASE)
_NUMBERED_CHARACTER = re.compile(r"(char|character|feat|feature|q|question|item|trait) ?\d+")
_NUMBERED_EITHER = re.compile(r"(c|ch|f) ?\d+")


def read_characters(
    rows: list[Row], separator: str, source: str, options: ReadOptions
) -> Characters:
    """Characters from the rows of a table, headings included."""
    rows = rectangular(rows)
    if declared := DECLARED_CORNER.fullmatch(rows[0].cells[0]):
        options = options._replace(datatype=options.datatype or cast(Alphabet, declared[1]))
        rows[0].cells[0] = "taxon"
    columns, lines = _columns(_with_headings(rows, source, options), source, options)
    totals = _take_totals(columns)
    rest = declare(columns, options) or ("nominal" if options.datatype == "standard" else None)
    taxa, columns = take_taxa(columns, lines, source, options)
    if not columns:
        raise InputError("no column of characters is left beside the names of the taxa; add one")
    if not rest and _counts_words(rows[0].cells[0], columns):
        rest = "numeric"
    for column in columns:
        column.kind = column.kind or rest
    if not _holds_sequences(columns, options):
        vocabulary = Vocabulary(columns, taxa, lines, separator, options)
        return replace(code_characters(columns, vocabulary, source), totals=totals)
    by_taxon = zip(*(column.cells for column in columns), strict=True)
    texts = ["".join(cell or "?" for cell in cells) for cells in by_taxon]
    labels = given_labels(columns) if len(texts[0]) == len(columns) else None
    return Sequences(list(taxa), texts, lines).characters(source, options.datatype, labels)


def _take_totals(columns: list[Column]) -> Floats | None:
    if columns[-1].label != TOTALS_HEADING:
        return None
    return np.array([number(cell) for cell in columns.pop().cells], np.float64)


def _with_headings(rows: list[Row], source: str, options: ReadOptions) -> list[Row]:
    if options.header_line == 0 or (options.header_line is None and _lacks_headings(rows)):
        note(f"{source}: line {rows[0].line} is read as data, not headings; --header-line decides")
        rows = [Row(0, [""] * len(rows[0].cells)), *rows]
    if not options.datatype:
        for row in (row for row in rows[1:] if row.cells == rows[0].cells):
            raise InputError("this row repeats the headings; delete it", line=row.line)
    if len(rows) < 2 or len(rows[0].cells) < 2:
        raise InputError(
            f"found only {listing(rows[0].cells)}; a table needs a row of headings, then a row "
            "for each taxon with its name and its characters",
            line=rows[0].line,
        )
    return rows


def _columns(
    rows: list[Row], source: str, options: ReadOptions
) -> tuple[list[Column], Sequence[int | None]]:
    """The table with the taxa running down its columns, and the line of each taxon."""
    grid = [row.cells for row in rows]
    if (options.taxa_in or _orientation(grid, source)) == "rows":
        check_taxon_count(len(rows) - 1)
        columns = [column_under(heading, cells) for heading, *cells in zip(*grid, strict=True)]
        return columns, [row.line for row in rows[1:]]
    grid = _without_asides(grid, source)
    grid[0][0] = "taxon"
    return [column_under(heading, cells) for heading, *cells in grid], [None] * len(grid[0][1:])


def _naming_columns(grid: list[list[str]]) -> int:
    """How many of the first columns name a character, as 'No., Item' or 'Verse, Lemma' do."""
    corner, *headings = map(folded, grid[0][:4])
    serial = SERIAL.fullmatch(corner) and all(row[0].isdigit() for row in grid[1:])
    if not (serial or _CHARACTER_HEADING.fullmatch(corner)):
        return 0
    more = len([*takewhile(_CHARACTER_HEADING.fullmatch, headings)])
    if all(row[more].isdigit() for row in grid[1:]):  # counts of the word 'word'
        more = 0
    return 1 + more if more or not serial else 0


def _without_asides(grid: list[list[str]], source: str) -> list[list[str]]:
    """A table of characters by taxa, with one column of names and none of remarks or totals."""
    names = _naming_columns(grid) or 1
    places = range(names, len(grid[0]))
    aside = [p for p in places if any(h.fullmatch(folded(grid[0][p])) for h in (REMARK, TOTAL))]
    if aside:
        note(f"{source}: left out {listing(grid[0][place] for place in aside)} as no taxon")
    kept = sorted({*places} - {*aside})
    return [[" ".join(row[:names]).strip(), *map(row.__getitem__, kept)] for row in grid]


def _lacks_headings(rows: list[Row]) -> bool:
    corner, *first = rows[0].cells
    known = TAXON_HEADING.fullmatch(folded(corner)) or _CHARACTER_HEADING.fullmatch(folded(corner))
    if known or not corner or len(rows) < 2:
        return False
    numbers = [number(cell) for cell in first if cell not in MISSING_MARKS]
    whole = [value for value in numbers if value is not None and value.is_integer()]
    if len(whole) == len(first) > 1 and all(a < b for a, b in pairwise(whole)):
        if len(whole) > 5 or whole[0] > 1000:  # numbered characters, or years
            return False
        raise InputError(
            f"{listing(first)} may be headings or the states of '{corner}'; "
            f"choose --header-line {rows[0].line} or --header-line 0",
            line=rows[0].line,
        )
    if len(first) == 1 and _WHOLE_SEQUENCE.fullmatch(first[0]):
        return True
    recurring = sum(
        number(cell) is not None or any(row.cells[place] == cell for row in rows[1:])
        for place, cell in enumerate(first[:50], 1)
    )
    return 2 * recurring > len(first[:50])


def _orientation(grid: list[list[str]], source: str) -> str:
    """Taxa are rows unless the first column says otherwise. Other signs only raise the question."""
    if any(TAXON_HEADING.fullmatch(folded(heading)) for heading in grid[0][:2]):
        return "rows"
    if names := _naming_columns(grid):
        corner = grid[0][names - 1]
        note(f"{source}: the taxa are the columns, as '{corner}' heads the rows; see --taxa-in")
        return "columns"
    if all(_NUMBERED_CHARACTER.fullmatch(folded(row[0])) for row in grid[1:]):
        note(f"{source}: the taxa are the columns, as '{grid[1][0]}' names a row; see --taxa-in")
        return "columns"
    sample = [row[1:100] for row in grid[1:100]]
    along, down = _repetition(sample), _repetition(zip(*sample, strict=True))
    numbered = all(_NUMBERED_EITHER.fullmatch(folded(row[0])) for row in grid[1:])
    if numbered or along > 0.15 + 4 * down:
        raise InputError(
            f"the rows {listing((row[0] for row in grid[1:]), 3)} look like characters rather "
            "than taxa; say which with --taxa-in columns or --taxa-in rows"
        )
    return "rows"


def _repetition(series: Iterable[Sequence[str]]) -> float:
    """The chance that two words from the same series are equal."""
    equal = pairs = 0
    for cells in series:
        counts = Counter(cells)
        words = [n for w, n in counts.items() if w not in MISSING_MARKS and not w[-1].isdigit()]
        equal += sum(count * (count - 1) for count in words)
        pairs += sum(words) * (sum(words) - 1)
    return equal / max(pairs, 1)


def _counts_words(corner: str, columns: list[Column]) -> bool:
    """Short texts give small counts, which would otherwise pass for codes."""
    if not re.fullmatch(r"(text|document|file|chapter)s?|作品名?", folded(corner)):
        return False
    words = {word for column in columns for word in column.words}
    beyond_codes = any(len(word) > 1 for word in words) or {"0", "2"} <= words
    return beyond_codes and all(map(str.isdecimal, words))


def _holds_sequences(columns: list[Column], options: ReadOptions) -> bool:
    if options.datatype == "standard" or any(column.kind for column in columns):
        return False
    if len(columns) == 1 and all(map(_WHOLE_SEQUENCE.fullmatch, columns[0].words)):
        return True
    long = [word for column in columns for word in column.words if len(word) > 1]
    if long and options.datatype:
        raise InputError(f"found '{long[0]}' in a table of {options.datatype}; use one letter")
    if long or options.datatype:
        return not long
    letters = Counter("".join("".join(column.cells) for column in columns[:1000]).upper())
    all_bases = len(letters.keys() & set("ACGTU")) > 3
    return all_bases and looks_like_nucleotides(letters)
