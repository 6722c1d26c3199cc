"""The result of a rerun: report.json for programs, report.csv for spreadsheets, and a page."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, NamedTuple, get_args
from urllib.parse import quote

from nexusnet import __version__
from nexusnet.archive.entry import Entry, Regenerated, Status, per_cent
from nexusnet.figures.page import fill_template
from nexusnet.files import json_bytes
from nexusnet.formats.tables.delimited import csv_text
from nexusnet.model.columns import pandas

if TYPE_CHECKING:
    from pandas import DataFrame

STATUSES: tuple[Status, ...] = get_args(Status)
_COLUMNS = (
    "path",
    "status",
    "block",
    "regenerated",
    "moved",
    "why",
    "keep",
    "taxa",
    "smallest_edit",
    "notes",
)
# The share of a picture that has to move before the eye sees it, and before it tells another tale.
_VISIBLE, _LARGE = 0.02, 0.1


class Report(NamedTuple):
    files: Sequence[Entry]
    not_nexus: Sequence[str]
    """The other files of the archive, which were left alone."""
    changes: Sequence[str] = ()
    """The other methods or filters that were asked for, as flags."""

    @property
    def totals(self) -> dict[str, int]:
        """How many stored results follow from their data, and how many do not."""
        counts = Counter(entry.status for entry in self.files)
        return {status: counts[status] for status in STATUSES}

    @property
    def regenerated(self) -> dict[str, int]:
        """How many regenerated files hold other results than their originals."""
        counts = Counter(entry.regenerated for entry in self.files)
        return {kind: counts[kind] for kind in get_args(Regenerated)}

    @property
    def problems(self) -> list[Entry]:
        return [entry for entry in self.files if entry.status in ("failed", "differs")]

    @property
    def ranked(self) -> list[Entry]:
        """Problems first, and then by how far the picture moved."""
        rank = {"failed": 0, "differs": 1}
        return sorted(
            self.files, key=lambda entry: (rank.get(entry.status, 2), -(entry.moved or 0))
        )

    def __str__(self) -> str:
        return ", ".join(f"{count} {status}" for status, count in self.totals.items() if count)

    def to_json(self) -> dict[str, Any]:
        return {
            "version": __version__,
            "totals": self.totals,
            "regenerated": self.regenerated,
            "changes": self.changes,
            "files": [entry._asdict() for entry in self.files],
            "not_nexus": self.not_nexus,
        }

    def to_frame(self) -> DataFrame:
        """The table of report.csv."""
        return pandas().DataFrame(self._rows(), columns=_COLUMNS).set_index("path")

    def _rows(self) -> list[list[object]]:
        facts = (entry._asdict() | {"notes": " | ".join(entry.notes)} for entry in self.ranked)
        return [[row[column] for column in _COLUMNS] for row in facts]

    def rendered(self, outputs: Callable[[str], Collection[str]]) -> dict[str, bytes]:
        """The bytes of the report's three files, by name.

        `outputs` gives the files that were made from a file of the archive, for the page's links.
        """
        by_folder: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for entry in self.files:
            by_folder[_folder_of(entry)][entry.status] += 1
        page = fill_template(
            "archive/report.html",
            report=self,
            statuses=STATUSES,
            folders=sorted(by_folder.items()),
            cards=[_card(entry, outputs(entry.path)) for entry in self.ranked],
            version=__version__,
        )
        table = csv_text([_COLUMNS, *self._rows()]).encode(errors="backslashreplace")
        return {"report.json": json_bytes(self.to_json()), "report.csv": table, "report.html": page}


def _movement(share: float | None) -> str:
    if not share:
        return "The shape is the same" if share == 0 else "The results changed"
    if share < _VISIBLE:
        return "The picture looks much the same"
    return "The picture changed in its details" if share < _LARGE else "The picture changed clearly"


def _folder_of(entry: Entry) -> str:
    return str(PurePosixPath(entry.path).parent).encode(errors="backslashreplace").decode()


def _card(entry: Entry, outputs: Collection[str]) -> dict[str, Any]:
    """What the page shows of one file."""

    def link(ending: str) -> str | None:
        name = entry.path + ending
        return "./" + quote(name, errors="surrogateescape") if name in outputs else None

    figures = {"Stored": link(".stored.svg"), "Regenerated": link(".svg")}
    return {
        "entry": entry,
        "folder": _folder_of(entry),
        "link": link(".nex") or link(""),
        "findings": [text for text in entry.notes if text not in entry.changes + entry.asides],
        "moved": entry.moved and per_cent(entry.moved),
        "movement": _movement(entry.moved),
        "figures": {caption: source for caption, source in figures.items() if source},
    }
