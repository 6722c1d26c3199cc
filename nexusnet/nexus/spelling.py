"""How labels are written in each dialect, and how the originals are restored."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Literal

from nexusnet.model import Taxa
from nexusnet.nexus.notes import LABELS, STAND_INS, format_note

Dialect = Literal["splitstree4", "standard"]

LABELS_NOTE = r"(\[)?nexusnet labels (\{[^\[\]\r\n]*)(?(1)\])(?:\r\n|\r|\n)?"
"""The note stands before the first block. SplitsTree4 saves it as a line of a larger comment."""

_CONTROL = r"\x00-\x1f\x7f\x85\u2028\u2029"
_SUBSTITUTES = {"'": "`", "(": "{", ")": "}"}


@cache
def _unsafe(dialect: Dialect, *, taxon: bool) -> re.Pattern[str]:
    refused = "" if dialect == "standard" else r"'\\;():" if taxon else r"'\\"
    return re.compile(f"[{_CONTROL}{refused}]")


def _stand_in(text: str, unsafe: re.Pattern[str], taken: set[str]) -> str:
    stand_in = base = unsafe.sub(lambda found: _SUBSTITUTES.get(found[0], "_"), text) or "_"
    while stand_in in taken:
        stand_in = f"{base}_{len(taken)}" if stand_in == base else f"{stand_in}_"
    taken.add(stand_in)
    return stand_in


def written_labels(labels: Sequence[str], dialect: Dialect) -> tuple[str, ...]:
    """Distinct labels that the dialect accepts, such as `Ieura {1998}` for `Ieura (1998)`."""
    unsafe, taken = _unsafe(dialect, taxon=True), set(labels)
    return tuple(
        label if label and not unsafe.search(label) else _stand_in(label, unsafe, taken)
        for label in labels
    )


def quote(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


class Spelling:
    """The labels of one block that is being written."""

    def __init__(self, dialect: Dialect, taxa: Taxa, written: Sequence[str]) -> None:
        self.for_splitstree4 = dialect == "splitstree4"
        self.written = written
        """The taxon labels as the Taxa block has them."""
        self.quoted_taxa = [quote(label) for label in written]
        self._dialect = dialect
        self._taxa = dict(zip(taxa, written, strict=True))
        self._others: dict[str, str] = {}
        self._taken = set(written)

    def text(self, text: str, *, like_taxon: bool = False) -> str:
        """The form in which a taxon label or any other text is written."""
        if text in self._taxa:
            return self._taxa[text]
        if text not in self._others:
            unsafe = _unsafe(self._dialect, taxon=like_taxon)
            self._others[text] = text and _stand_in(text, unsafe, self._taken)
        return self._others[text]

    def quote(self, text: str) -> str:
        return quote(self.text(text))

    def quote_caption(self, text: str) -> str:
        """The text at a vertex, which often lists the taxa on it."""
        labels = text.split(", ")
        if text not in self._taxa and all(label in self._taxa for label in labels):
            return quote(", ".join(self._taxa[label] for label in labels))
        return self.quote(text)

    def labels_note(self) -> str:
        return _changes_note(LABELS, self._taxa)

    def stand_ins_note(self) -> str:
        return _changes_note(STAND_INS, self._others)


def _changes_note(key: str, forms: Mapping[str, str]) -> str:
    changed = {written: text for text, written in forms.items() if written != text}
    return format_note(key, changed) if changed else ""
