"""A table of taxa by characters: where its headings are, and which way round it is."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import cast

import numpy as np

from nexusnet.errors import InputError, listing
from nexusnet.formats.cells import MISSING_MARKS, Row, folded, narrow, number, plain_sign
from nexusnet.formats.options import Content, ReadOptions
from nexusnet.formats.sequences import Sequences, are_nucleotides
from nexusnet.formats.tables import layout
from nexusnet.formats.tables.coding import code_characters, given_labels
from nexusnet.formats.tables.genotypes import genotype_columns
from nexusnet.formats.tables.layout import CHARACTER_HEADING, Table, is_heading
from nexusnet.formats.tables.long import widened
from nexusnet.formats.tables.taxon_columns import take_taxa
from nexusnet.formats.tables.verbatim import transcriptions
from nexusnet.formats.tables.vocabulary import Vocabulary
from nexusnet.formats.traits import with_traits
from nexusnet.model import Characters, Taxa
from nexusnet.model.columns import DECLARATION, TOTALS_HEADING, Column, Kind
from nexusnet.model.taxa import check_taxon_count
from nexusnet.nexus import Document

_WHOLE_SEQUENCE = re.compile(r"[01?-]{4,}|[ACGTURYKMSWBDHVN?-]{8,}", re.IGNORECASE)
_NUMBERED_CHARACTER = re.compile(r"(char|character|feat|feature|q|question|item|trait) ?\d+")
_NUMBERED_EITHER = re.compile(r"(c|ch|f|u|unit|locus|marker|snp|rs|項目) ?\d+|[\w. ]*\d:\d.*")
_FOR_NAMED_STATES = {*ReadOptions._fields} - {
    "absent",
    "decimal",
    "numeric",
    "ordinal",
    "asymmetric",
}
_TYPED_FOR = {**dict.fromkeys("OoＯｏ", "○"), **dict.fromkeys("XxＸｘ", "×")}
# A letter of the IPA, or X-SAMPA's schwa or backslash.
_PHONETIC = re.compile(r"[\u0250-\u02afŋː]|^[^.]*[A-Za-z][\\@][^.]*$")
_TEXT_HEADING = re.compile(r"(text|document|chapter)s?|作品名?")


def read_characters(table: Table) -> Document:
    options = table.options
    if table.separator == " " and len({row.filled for row in table.rows[1:]} - {1}) != 1:
        raise InputError(
            f"the text '{' '.join(table.rows[0].cells)[:40]}' is in no known format; give NEXUS, "
            "a table with commas, semicolons or tabs in it, xlsx, PHYLIP, FASTA or Newick",
            line=table.rows[0].line,
        )
    table.note_margins()
    rows = widened(table) or _with_headings(layout.rectangular(table.rows), table)
    grid, naming = [row.cells for row in rows], options.name_columns
    lines: Sequence[int | None] = [row.line for row in rows[1:]]
    if (options.taxa_in or _orientation(grid, table)) == "columns":
        grid, naming = _turned(grid, table), ()
        lines = [None] * (len(grid) - 1)
    check_taxon_count(len(lines))
    columns = [_column(heading, cells) for heading, *cells in zip(*grid, strict=True)]
    totals = None
    if columns[-1].label == TOTALS_HEADING:
        totals = np.array([number(cell) for cell in columns.pop().cells], np.float64)
    rest = _declare(columns, options) or ("nominal" if options.datatype == "standard" else None)
    taxa, columns, facts = take_taxa(columns, lines, naming, table)
    if not columns:
        raise InputError("no column of characters is left beside the names of the taxa; add one")
    if genotypes := genotype_columns(taxa, columns, table):
        options.check_use(_FOR_NAMED_STATES, "genotypes")
        return with_traits(genotypes[0], table.source, {**facts, **genotypes[1]})
    datatype = options.datatype or _phonetic(grid[0][0], columns, table)
    if datatype in ("transcriptions", "segments"):
        options.check_use(_FOR_NAMED_STATES, "transcriptions")
        characters = transcriptions(taxa, columns, datatype, table.source, options)
        return with_traits(characters, table.source, facts)
    if not rest and (totals is not None or _counts_words(grid[0][0], columns)):
        rest = "numeric"
    for column in columns:
        column.kind = column.kind or rest
    characters = replace(_coded(taxa, columns, lines, table), totals=totals)
    return with_traits(characters, table.source, facts)


def _phonetic(corner: str, columns: list[Column], table: Table) -> Content | None:
    """Gabmap's transcriptions have tabs and an empty corner. Elsewhere, a form may name a type."""
    if table.options.declares_columns or table.options.distance_named:
        return None
    if not any(_PHONETIC.search(word) for column in columns for word in column.words):
        return None
    if table.separator == "\t" and not corner:
        return "transcriptions"
    table.note("forms count as the same or different; the distance levenshtein compares sounds")
    return None


def _coded(
    taxa: Taxa, columns: list[Column], lines: Sequence[int | None], table: Table
) -> Characters:
    options, concepts = table.options, None
    if options.datatype == "cognates":
        options = options._replace(datatype=None)
        concepts = tuple(column.label.rpartition(":")[0] for column in columns)
    words = {word for column in columns for word in column.words}
    usual = {word: plain_sign(word) for word in words}
    if words - MISSING_MARKS <= {*"YNyn"} and not options.declares_columns:  # case is no state here
        usual |= {"y": "Y", "n": "N"}
    signs = {*usual.values()} - MISSING_MARKS
    if signs & {"○", "×"} and signs <= {*"○×△◎●", *_TYPED_FOR} and not options.declares_columns:
        usual |= _TYPED_FOR
    for column in columns:
        if any(usual[word] != word for word in column.words):
            column.cells = list(map(usual.__getitem__, column.cells))
            column.words = list(dict.fromkeys(column.cells))
    if not _holds_sequences(columns, options):
        vocabulary = Vocabulary(columns, taxa, lines, table.separator, options)
        characters = code_characters(columns, vocabulary, table.source)
        return replace(characters, concepts=concepts) if concepts and all(concepts) else characters
    by_taxon = zip(*(column.cells for column in columns), strict=True)
    texts = ["".join(cell or "?" for cell in cells) for cells in by_taxon]
    labels = given_labels(columns) if len(texts[0]) == len(columns) else None
    return Sequences(list(taxa), texts, lines).characters(table.source, options, labels)


def _with_headings(rows: list[Row], table: Table) -> list[Row]:
    line = table.options.header_line
    if line == 0 or (line is None and _lacks_headings(rows)):
        table.note(f"line {rows[0].line} is read as data, not headings; --header-line decides")
        rows = [Row(0, [""] * len(rows[0].cells)), *rows]
    if not table.options.datatype:
        for row in (row for row in rows[1:] if row.cells == rows[0].cells):
            raise InputError("this row repeats the headings; delete it", line=row.line)
    if len(rows) < 2 or len(rows[0].cells) < 2:
        raise InputError(
            f"found only {listing(rows[0].cells)}; a table needs a row of headings, then a row "
            "for each taxon with its name and its characters",
            line=rows[0].line,
        )
    return rows


def _lacks_headings(rows: list[Row]) -> bool:
    """Whether the first row is data: each of its cells is a number, or recurs in its column."""
    corner, *first = rows[0].cells
    if layout.is_known_corner(corner) or len(rows) < 2:
        return False
    if len(first) == 1 and _WHOLE_SEQUENCE.fullmatch(first[0]):
        return True
    recurring, words = [], []
    for place, cell in enumerate(first, 1):
        below = {row.cells[place] for row in rows[1:]} - MISSING_MARKS
        if cell in below or (cell and cell in MISSING_MARKS):
            recurring.append(cell)
        elif cell and number(cell) is None:
            if below and None not in map(number, below):
                return False  # a word heads a column of numbers
            words.append(cell)
    given = list(filter(None, first))
    if len(words) == len(given) or (
        len(first) > 9 and first == [*map(str, range(1, len(first) + 1))]
    ):
        return False
    could_head = all(map(str.isdigit, given)) and len({*given}) == len(given) > len(recurring)
    if words or could_head:
        raise InputError(
            f"{listing(given)} may be headings or the states of '{corner}'; "
            f"choose --header-line {rows[0].line} or --header-line 0",
            line=rows[0].line,
        )
    return True


def _naming_columns(grid: list[list[str]]) -> int:
    """How many of the first columns name a character, as 'No., Item' or 'Verse, Lemma' do."""
    corner, *headings = map(folded, grid[0][:4])
    is_numbered = all(row[0].isdigit() for row in grid[1:])
    has_labels = bool(corner) and len({row[1] for row in grid}) == len(grid)
    serial = layout.SERIAL.fullmatch(corner) and (is_numbered or has_labels)
    if not (serial or CHARACTER_HEADING.fullmatch(corner)):
        return 0
    more = len([*takewhile(CHARACTER_HEADING.fullmatch, headings)])
    if all(row[more].isdigit() for row in grid[1:]):  # counts of the word 'word'
        more = 0
    return 1 + more if more or not serial else 0


def _orientation(grid: list[list[str]], table: Table) -> str:
    """Taxa are rows unless the first column says otherwise. The cells can only raise a question."""
    if any(is_heading(layout.TAXON_HEADING, heading) for heading in grid[0][:2]):
        return "rows"
    is_named_last = is_heading(layout.TAXON_HEADING, grid[0][-1]) and not _naming_columns(grid)
    if table.options.name_columns or is_named_last:
        return "rows"
    names = [row[0] for row in grid[1:]]
    if _naming_columns(grid) or all(is_heading(_NUMBERED_CHARACTER, name) for name in names):
        example = next((h for h in grid[0][::-1] if not _is_no_taxon(h)), "")
        table.note(f"the taxa are the columns, such as '{example}'; see --taxa-in")
        return "columns"
    if _is_like_a_collation(grid[1:]) or all(is_heading(_NUMBERED_EITHER, n) for n in names):
        raise InputError(
            f"the rows {listing(names, 3)} look like characters rather than taxa; "
            "choose --taxa-in columns or --taxa-in rows"
        )
    table.note(f"the taxa are the rows, such as '{names[-1]}'; see --taxa-in")
    return "rows"


def _is_like_a_collation(rows: list[list[str]]) -> bool:
    """Whether the words keep to rows, as readings do, or each name is a word of its own row."""
    cells = [row[1:] for row in rows]
    if owned := _own_words(cells):
        fills_a_row = max(owned) >= max(len(cells[0]) - 1, 3)
        return fills_a_row or not _own_words(zip(*cells, strict=True))
    names, *columns = zip(*rows, strict=True)
    return names not in columns and all(
        row[0] in row[1:] and number(row[0]) is None for row in rows
    )


def _own_words(series: Iterable[Sequence[str]]) -> list[int]:
    """The count of each word that recurs within one series and occurs in no other."""
    counts = [Counter(cells) for cells in series]
    spread = Counter(word for each in counts for word in each)
    owned = ((w, n) for each in counts for w, n in each.items() if n > 1 and spread[w] == 1)
    return [n for word, n in owned if word not in MISSING_MARKS and number(word) is None]


def _turned(grid: list[list[str]], table: Table) -> list[list[str]]:
    """A table whose taxa are columns, with the taxa in rows and without remarks or totals."""
    wanted, corner = table.options.name_columns, grid[0][0]
    naming = [*range(_naming_columns(grid) or 1)]
    if wanted:
        naming = [] if wanted == ("0",) else layout.find_columns(grid[0], wanted)
    elif not layout.is_known_corner(corner) and any(row[0] in row[1:] for row in grid[1:]):
        # The first witness of a collation shares its words with the others, but so may a gloss.
        if not any(plain_sign(row[0]) in MISSING_MARKS for row in grid[1:]):
            raise InputError(
                f"the column '{corner}' may be a taxon, or may name the characters; "
                f"choose --name-columns 0 if it is a taxon, or --name-columns {corner!r}"
            )
        naming = []
    elif not layout.is_known_corner(corner):
        table.note(f"the column '{corner}' names the characters; for a taxon, --name-columns 0")
    others = [place for place in range(len(grid[0])) if place not in naming]
    if aside := [place for place in others if _is_no_taxon(grid[0][place])]:
        table.note(f"left out {listing(grid[0][place] for place in aside)} as no taxon")
    labels = [" ".join(row[place] for place in naming).strip() for row in grid[1:]]
    return [["taxon", *labels], *([row[p] for row in grid] for p in others if p not in aside)]


def _is_no_taxon(heading: str) -> bool:
    return is_heading(layout.REMARK, heading) or is_heading(layout.TOTAL, heading)


def _column(heading: str, cells: Sequence[str]) -> Column:
    if declared := DECLARATION.fullmatch(heading):
        return Column(declared[1], cells, cast(Kind, declared[2]), _levels(declared[3] or ""))
    return Column(heading, cells)


def _levels(text: str) -> tuple[str, ...]:
    parts = text.split("<" if "<" in text else ",")
    levels = tuple(plain_sign(narrow(level.strip())) for level in parts)
    if len(set(levels)) < len(levels):
        raise InputError(f"the levels '{text}' repeat; name each once, lowest first")
    return levels if text else ()


def _declare(columns: list[Column], options: ReadOptions) -> Kind | None:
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
        for place in [] if name == "all" else layout.find_columns(headings, [name]):
            if declared.setdefault(place, kind) != kind:
                raise InputError(
                    f"column '{headings[place]}' is declared both {declared[place]} and {kind}; "
                    "choose one"
                )
            columns[place].kind, columns[place].levels = kind, _levels(levels)
    return next((kind for kind, name, _ in wishes if name == "all"), None)


def _counts_words(corner: str, columns: list[Column]) -> bool:
    """Whether the taxa are texts and the cells are counts, however small."""
    words = {word for column in columns for word in column.words}
    beyond_codes = any(len(word) > 1 for word in words) or {"0", "2"} <= words
    return is_heading(_TEXT_HEADING, corner) and beyond_codes and all(map(str.isdecimal, words))


def _holds_sequences(columns: list[Column], options: ReadOptions) -> bool:
    if options.datatype == "standard" or any(column.kind for column in columns):
        return False
    if len(columns) == 1 and all(map(_WHOLE_SEQUENCE.fullmatch, columns[0].words)):
        return True
    words = {word for column in columns for word in column.words}
    long = [word for word in words if len(word) > 1]
    if long and options.datatype:
        raise InputError(f"found '{min(long)}' in a table of {options.datatype}; use one letter")
    return not long and (bool(options.datatype) or are_nucleotides(words))
