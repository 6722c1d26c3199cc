"""From the rows of a matrix to an array of states."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nexusnet.errors import InputError
from nexusnet.model.alphabets import MAX_STATES
from nexusnet.model.arrays import Floats
from nexusnet.model.characters import FIRST_AMBIGUITY, MISSING
from nexusnet.nexus.blocks.readers.characters.alphabet import MATCH, Alphabet, group_members
from nexusnet.nexus.blocks.readers.characters.cells import Cells, Cutter
from nexusnet.nexus.syntax.numbers import parse_number
from nexusnet.nexus.syntax.text import unquote

States = NDArray[np.int16]


def symbol_states(cutter: Cutter, rows: list[Cells]) -> tuple[States, Alphabet]:
    """The states of rows with one character a cell. Each distinct character is decoded once."""
    text = "".join(run for row in rows for run in row.runs if isinstance(run, str))
    if text.isascii():
        codes = np.frombuffer(text.encode(), np.uint8)
        found = [symbol for symbol in map(chr, range(128)) if symbol in text]
    else:
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        found = sorted(set(text))
    groups = {code: group for group, code in cutter.codes.items()}
    grouped = [member for group in groups.values() for member in group_members(group)]
    alphabet = Alphabet(
        cutter.settings, [s for s in (*found, *grouped) if s not in groups and len(s) == 1]
    )
    if any(not group.startswith("?") for group in groups.values()):
        alphabet.quirks.append("polymorphisms")
    table = np.full(ord(max(found, default="\0")) + 1, MISSING, np.int16)
    for symbol in found:
        try:
            table[ord(symbol)] = alphabet.state(groups.get(symbol, symbol))
        except InputError as error:
            row, column = divmod(text.index(symbol), cutter.length)
            cutter.fault(rows[row], column, error)
    cutter.reader.faults.sort(key=lambda fault: (fault.line or 0, fault.column or 0))
    states = np.empty((len(rows), cutter.length), np.int16)
    step = max((1 << 20) // max(cutter.length, 1), 1)
    for first in range(0, len(rows), step):
        chunk = codes[first * cutter.length : (first + step) * cutter.length]
        table.take(chunk, out=states[first : first + step].ravel(), mode="clip")
    return states, alphabet


def token_states(
    cutter: Cutter, rows: list[Cells], state_labels: list[tuple[str, ...]]
) -> tuple[States, Alphabet]:
    """The states of rows of words. If a character has no state labels, its words become them."""
    settings, transposed = cutter.settings, cutter.transposed
    table = [list(map(unquote, row.words())) for row in rows]
    distinct = {word for words in table for word in words}
    alphabet = Alphabet(settings, [word for word in distinct if len(word) == 1])
    columns = table if transposed else [list(column) for column in zip(*table, strict=True)]
    states = np.empty((len(columns), len(columns[0]) if columns else 0), np.int16)
    for index, words in enumerate(columns):
        plain = [
            w for cell in dict.fromkeys(words) for w in group_members(cell, words=True) or [cell]
        ]
        plain = [word for word in dict.fromkeys(plain) if word not in alphabet.special]
        if not state_labels[index] and "symbols" not in settings and any(len(w) > 1 for w in plain):
            state_labels[index] = tuple(sorted(plain)[:MAX_STATES])
        known = dict.fromkeys(words, MISSING)
        for word in known:
            try:
                known[word] = alphabet.state(word, state_labels[index])
            except InputError as error:
                place = (index, words.index(word)) if transposed else (words.index(word), index)
                cutter.fault(rows[place[0]], place[1], error)
        states[index] = [known[word] for word in words]
    return states if transposed else states.T, alphabet


def measurements(cutter: Cutter, rows: list[Cells]) -> Floats:
    """The values of rows of numbers, with NaN where one is missing."""
    absent = {"?", cutter.settings.get("missing"), cutter.settings.get("gap", "-")}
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


def resolve_matches(states: States) -> None:
    if states.min(initial=0) == MATCH:
        if (states[0] == MATCH).any():
            raise InputError(
                "the first row holds the match character; it must spell out every state"
            )
        np.copyto(states, states[0].copy(), where=states == MATCH)


def sort_ambiguities(
    states: States, sets: Sequence[tuple[int, ...]]
) -> tuple[tuple[int, ...], ...]:
    """Number the sets of states in sorted order, so that the spelling of a file does not matter."""
    ordered = sorted(sets)
    if ordered != list(sets):
        ranks = {members: rank for rank, members in enumerate(ordered)}
        codes = np.array([FIRST_AMBIGUITY - ranks[members] for members in sets], np.int16)
        ambiguous = states <= FIRST_AMBIGUITY
        states[ambiguous] = codes[FIRST_AMBIGUITY - states[ambiguous]]
    return tuple(ordered)
