"""PHYLIP sequences and distances.

Nothing in a file says where its names end or whether it is interleaved. So each reading is tried,
and the counts on the first line tell which is right.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import cycle

import numpy as np

from nexusnet.errors import InputError, located
from nexusnet.formats.cells import narrow, number, tidy
from nexusnet.formats.inputs import InputFile
from nexusnet.formats.matrices import is_symmetric, row_texts, to_distances
from nexusnet.formats.names import distinct_taxa, escaped, unescaped
from nexusnet.formats.options import DISTANCE_OPTIONS, SEQUENCE_OPTIONS, ReadOptions
from nexusnet.formats.sequences import Sequences, sequence_texts
from nexusnet.model import Characters, Distances, Taxa
from nexusnet.model.arrays import Floats
from nexusnet.model.taxa import check_taxon_count
from nexusnet.model.triangles import SHAPES, nearest_shape
from nexusnet.nexus import Document

_HEADER = re.compile(
    r"\s*(0*[1-9]\d{0,17})(?:[ \t]+(\d{1,18})((?:[ \t]+[IS])?))?[ \t]*(?:\n|$)", re.ASCII
)

_Line = tuple[int, str]
_Cut = Callable[[str], tuple[str, str]]


def _cut_at(gap: str) -> _Cut:
    def cut(line: str) -> tuple[str, str]:
        name, rest, *_ = *re.split(gap, line.strip(), maxsplit=1), ""
        return name, rest

    return cut


def _cut_strictly(line: str) -> tuple[str, str]:
    return line[:10].strip(), line[10:]


# A name ends at a space, or after ten characters, or at a gap too wide to be part of it.
_CUTS = (_cut_at(r"[ \t]+"), _cut_strictly, _cut_at(r"\t\s*|\s{2,}"))


def read(file: InputFile, options: ReadOptions) -> Document:
    header = _HEADER.match(file.text(options.encoding))
    if header is None:
        raise InputError("expected the counts of PHYLIP, and nothing else, on the first line")
    return Document.of(_value(header, file.name, options), source=file.name)


def _value(header: re.Match[str], source: str, options: ReadOptions) -> Characters | Distances:
    """Sequences if the first line has two counts, and else distances."""
    count = int(header[1])
    with located(source, 1):
        check_taxon_count(count)
    first = header[0].count("\n") + 1
    body = enumerate(header.string[header.end() :].split("\n"), first)
    lines = [(place, line) for place, line in body if line.strip() and line[0] != "#"]
    if len(lines) < count:
        raise InputError(
            f"the first line declares {count:,} taxa but only {len(lines)} lines follow; "
            "correct the count, or check that the file is complete",
            line=max(first - 1, 1),
        )
    for place, line in lines[count:]:
        if line.split() == header[0].split() and header[2]:
            raise InputError("a second data set starts here; give each its own file", line=place)
    if header[2] is None or options.read_as == "distances" or _is_matrix(header, lines, options):
        options.check_use(("read_as", *DISTANCE_OPTIONS), "PHYLIP distances")
        if options.read_as not in (None, "distances"):
            raise InputError(f"--read-as {options.read_as} does not apply to PHYLIP distances")
        return _distances(lines, count, source, options)
    options.check_use(("read_as", *SEQUENCE_OPTIONS), "PHYLIP sequences")
    declared = {"I": "interleaved", "S": "sequential"}.get(header[3].strip())
    sequences = _sequences(lines, count, int(header[2]), options.read_as or declared)
    return sequences.characters(source, options)


def _is_matrix(header: re.Match[str], lines: list[_Line], options: ReadOptions) -> bool:
    """Some programs give the size of a matrix twice, as if it were an alignment."""
    size = int(header[1])
    if int(header[2]) != size or options.read_as or options.datatype:
        return False
    if re.search(r"\s(\d+[.,]\d+|\d[\d.]*[eE]-\d+)(\s|$)", lines[-1][1]):
        return True
    rows = [line.split()[1:] for _, line in lines]
    if len(rows) != size or any(len(row) != size or not "".join(row).isdecimal() for row in rows):
        return False
    if any(len(cell) > 1 for row in rows for cell in row):
        return True
    matrix = np.array(rows, float)
    if size > 1 and is_symmetric(matrix) and not matrix.trace():
        raise InputError("choose --read-as distances or --read-as sequential; both fit")
    return False


def _sequences(lines: list[_Line], count: int, length: int, layout: str | None) -> Sequences:
    """The first reading that fits the counts. If none does, the nearest one words the error."""

    def faults(found: Sequences) -> int:
        misfits = sum(len(text) != length for text in found.texts) + found.names.count("")
        return abs(len(found.names) - count) + misfits

    if not lines[0][1][0].isspace() and lines[1:count] and lines[1][1].startswith(" " * 10):
        layout = layout or "sequential"  # the second line has no name, so it continues the first
    tried: list[Sequences] = []
    for cut in _CUTS:
        readings = [] if layout == "interleaved" else [_sequential(lines, length, cut)]
        readings += [] if layout == "sequential" else [_interleaved(lines, count, cut)]
        sound = [found for found in readings if not faults(found)]
        if len(sound) == 2 and sound[0] != sound[1]:
            raise InputError("choose --read-as interleaved or --read-as sequential; both fit")
        if sound:
            return sound[0]
        tried += readings
    nearest = min(tried, key=faults)
    if len(nearest.names) > count:
        raise InputError(
            f"'{nearest.names[count]}' comes after the {count} taxa that the first line declares; "
            "correct the count",
            line=nearest.lines[count],
        )
    nearest.check_lengths(length)
    raise InputError(f"found {len(nearest.names)} taxa, not {count}; correct the first line")


def _interleaved(lines: list[_Line], count: int, cut: _Cut) -> Sequences:
    starts = [cut(line) for _, line in lines[:count]]
    parts = [rest.split() for _, rest in starts]
    later = [line for _, line in lines[count:]]
    names = [name for name, _ in starts]
    if [cut(line)[0] for line in later[:count]] == names:
        later = [cut(line)[1] for line in later]
    for pieces, line in zip(cycle(parts), later):
        pieces += line.split()
    places = [place for place, _ in lines[:count]]
    return Sequences(list(map(_name, names)), list(map("".join, parts)), places)


def _sequential(lines: list[_Line], length: int, cut: _Cut) -> Sequences:
    names: list[str] = []
    parts: list[list[str]] = []
    places: list[int] = []
    needed = 0
    for place, line in lines:
        # A line that is far too long for what is needed starts the next taxon.
        if needed <= 0 or len("".join(line.split())) > needed + length / 2:
            name, line = cut(line)
            names.append(_name(name))
            parts.append([])
            places.append(place)
            needed = length
        parts[-1].append("".join(line.split()))
        needed -= len(parts[-1][-1])
    return Sequences(names, list(map("".join, parts)), places)


def _name(text: str) -> str:
    return unescaped(tidy(text))


def _distances(lines: list[_Line], count: int, source: str, options: ReadOptions) -> Distances:
    records = lines if len(lines) == count else _unwrapped(lines)
    if len(records) != count:
        raise InputError(
            f"found {len(records)} rows but the first line declares {count}; correct the count",
            line=records[min(count, len(records) - 1)][0],
        )
    errors = []
    for cut in _CUTS:
        try:
            names, matrix = _matrix(records, cut)
        except InputError as error:
            errors.append(error)
            continue
        places = [place for place, _ in records]
        return to_distances(distinct_taxa(names, places), matrix, places, source, options)
    raise max(errors, key=lambda error: error.line or 0)


def _unwrapped(lines: list[_Line]) -> list[_Line]:
    """Rows that run over several lines, joined. A name may be a whole number."""
    decimals = any("." in line for _, line in lines[:3])
    numbered = decimals or lines[0][1].split()[0].isdigit()
    records: list[tuple[int, list[str]]] = []
    for place, line in lines:
        first = line.split(None, 1)[0]
        is_name = number(first) is None or (numbered and first.isdigit() and line[0] != " ")
        if records and not is_name:
            records[-1][1].append(line)
        else:
            records.append((place, [line]))
    return [(place, "\t".join([parts[0].ljust(10), *parts[1:]])) for place, parts in records]


def _matrix(records: list[_Line], cut: _Cut) -> tuple[list[str], Floats]:
    names, rows = [], []
    for place, line in records:
        name, rest = cut(line)
        names.append(_name(name))
        rows.append(_numbers(name, rest, place))
    counts = [len(row) for row in rows]
    shape = nearest_shape(counts, (shape for shape in SHAPES if shape != ("both", False)))
    for row in shape.misfits(counts):
        raise InputError(
            f"'{names[row]}' has {counts[row]} distances, not {shape.lengths(len(rows))[row]}; "
            "complete the row, and put two spaces or a tab after a name that holds a space",
            line=records[row][0],
        )
    return names, shape.square(rows, np.nan)


def _numbers(name: str, text: str, line: int) -> Floats:
    try:
        return np.array(narrow(text).replace(",", ".").split(), float)
    except ValueError as error:
        word = str(error).partition(": ")[2]
        raise InputError(
            f"found {word} among the distances of '{name}'; write a number", line=line
        ) from None


def write(value: Characters | Distances) -> str:
    """Relaxed, sequential PHYLIP. If no name is over ten characters, it is strict PHYLIP too."""
    if isinstance(value, Distances):
        return _named_rows(f"{len(value.taxa)}", value.taxa, row_texts(value))
    return _named_rows(f"{len(value.taxa)} {value.count}", value.taxa, sequence_texts(value))


def _named_rows(header: str, taxa: Taxa, rows: list[str]) -> str:
    names = escaped(taxa, r"\s|^#")
    body = (f"{name:10} {row}\n" for name, row in zip(names, rows, strict=True))
    return f"{header}\n{''.join(body)}"
