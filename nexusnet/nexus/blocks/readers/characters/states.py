"""From the rows of a matrix to an array of states."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nexusnet.errors import InputError
from nexusnet.model.alphabets import MAX_STATES
from nexusnet.model.arrays import Floats
from nexusnet.model.characters import MISSING
from nexusnet.nexus.blocks.readers.characters.alphabet import MISSING_MARKS, Alphabet, group_members
from nexusnet.nexus.blocks.readers.characters.cells import Cells, Cutter
from nexusnet.nexus.syntax.numbers import parse_number
from nexusnet.nexus.syntax.text import unquote

_CELLS_PER_CHUNK = 1 << 16  # decoding all at once would need 8 bytes for each cell

States = NDArray[np.int16]
Cell = tuple[str, tuple[str, ...]]
"""The text of a cell, and the state labels of its character."""


def symbol_states(cutter: Cutter, rows: list[Cells]) -> tuple[States, Alphabet]:
    """The states of rows with one character a cell."""
    text = "".join(run for row in rows for run in row.runs if isinstance(run, str))
    if text.isascii():
        codes = np.frombuffer(text.encode(), np.uint8)
        found = [symbol for symbol in map(chr, range(128)) if symbol in text]
    else:
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        found = sorted(set(text))
    groups = {code: group for group, code in cutter.codes.items()}
    grouped = [member for group in groups.values() for member in group_members(group)]
    symbols = [symbol for symbol in (*found, *grouped) if symbol not in groups and len(symbol) == 1]
    alphabet = Alphabet(cutter.settings, symbols)
    if any(not group.startswith("?") for group in groups.values()):
        alphabet.quirks.append("polymorphisms")
    cells = {ord(symbol): (groups.get(symbol, symbol), ()) for symbol in found}
    return _decoded(
        cutter, rows, codes.reshape(len(rows), cutter.length), cells, alphabet
    ), alphabet


def token_states(
    cutter: Cutter, rows: list[Cells], state_labels: list[tuple[str, ...]]
) -> tuple[States, Alphabet]:
    """The states of rows of words. If a character has no state labels, its words become them."""
    table = [list(map(unquote, row.words())) for row in rows]
    alphabet = Alphabet(cutter.settings, [word for word in set().union(*table) if len(word) == 1])
    codes, numbers = np.empty((len(rows), cutter.length), np.int64), dict[Cell, int]()
    for index, words in enumerate(table if cutter.transposed else zip(*table, strict=True)):
        distinct = dict.fromkeys(words)
        plain = {word for cell in distinct for word in group_members(cell, words=True) or [cell]}
        plain -= alphabet.special.keys()
        is_unnamed = not state_labels[index] and "symbols" not in cutter.settings
        if is_unnamed and any(len(word) > 1 for word in plain):
            state_labels[index] = tuple(sorted(plain)[:MAX_STATES])
        known = {w: numbers.setdefault((w, state_labels[index]), len(numbers)) for w in distinct}
        (codes if cutter.transposed else codes.T)[index] = [known[word] for word in words]
    return _decoded(cutter, rows, codes, dict(enumerate(numbers)), alphabet), alphabet


def _decoded(
    cutter: Cutter,
    rows: list[Cells],
    codes: NDArray[Any],
    cells: Mapping[int, Cell],
    alphabet: Alphabet,
) -> States:
    """The states for a table of codes. The cell that each code stands for is decoded only once."""
    members = {}
    for code, cell in cells.items():
        try:
            members[code] = sorted(alphabet.members(*cell))
        except InputError as error:
            row, column = divmod(int(np.argmax(codes == code)), cutter.length)
            cutter.fault(rows[row], column, error)
    cutter.reader.faults.sort(key=lambda fault: (fault.line or 0, fault.column or 0))
    table = np.full(max(cells, default=0) + 1, MISSING, np.int16)
    # Sets of states are numbered in sorted order, so that the spelling of a file does not matter.
    for code in sorted(members, key=members.__getitem__):
        table[code] = alphabet.ambiguities.cell(members[code])
    states, step = np.empty(codes.shape, np.int16), _CELLS_PER_CHUNK // (cutter.length + 1) + 1
    for first in range(0, len(codes), step):
        table.take(codes[first : first + step], out=states[first : first + step], mode="clip")
    return states


def measurements(cutter: Cutter, rows: list[Cells]) -> Floats:
    """The values of rows of numbers, with NaN where one is missing."""
    absent = {"?", cutter.settings.get("missing"), cutter.settings.get("gap", "-")}
    absent.update(cutter.settings[MISSING_MARKS].split())
    values = np.full((len(rows), cutter.length), np.nan)
    for numbers, row in zip(values, rows, strict=True):
        for column, word in enumerate(row.words()):
            try:
                if word not in absent:
                    numbers[column] = parse_number(word.strip("( )"))  # Mesquite writes (1.5 )
                if abs(numbers[column]) == np.inf:
                    raise InputError(f"found {word}; expected a finite number")
            except InputError as error:
                cutter.fault(row, column, error)
    return values
