"""The result of a rerun: report.json for programs, and one self-contained page for people."""

from __future__ import annotations

from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, get_args
from urllib.parse import quote

from nexusnet import __version__
from nexusnet.archive.entry import Entry, Status
from nexusnet.figures.page import fill_template
from nexusnet.files import json_bytes

STATUSES: tuple[Status, ...] = get_args(Status)


class Report(NamedTuple):
    files: Sequence[Entry]
    not_nexus: Sequence[str]
    """The other files of the archive, which were left alone."""

    @property
    def totals(self) -> dict[str, int]:
        counts = Counter(entry.status for entry in self.files)
        return {status: counts[status] for status in STATUSES}

    @property
    def problems(self) -> list[Entry]:
        return [entry for entry in self.files if entry.status in ("failed", "differs")]

    def __str__(self) -> str:
        return ", ".join(f"{count} {status}" for status, count in self.totals.items() if count)

    def to_json(self) -> dict[str, Any]:
        return {
            "version": __version__,
            "totals": self.totals,
            "files": [entry._asdict() for entry in self.files],
            "not_nexus": self.not_nexus,
        }

    def rendered(self, folder: Path, outputs: Callable[[str], Collection[str]]) -> dict[str, bytes]:
        """The bytes of report.json and report.html, by name.

        `outputs` gives the files in `folder` that were made from a file of the archive. The page
        links to the regenerated file, and embeds the figures.
        """
        by_folder: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for entry in self.files:
            by_folder[str(PurePosixPath(entry.path).parent)][entry.status] += 1
        ordered = sorted(self.files, key=lambda entry: STATUSES.index(entry.status))
        page = fill_template(
            "archive/report.html",
            report=self,
            statuses=STATUSES,
            folders=sorted(by_folder.items()),
            cards=[_card(entry, folder, outputs(entry.path)) for entry in ordered],
            version=__version__,
        )
        return {"report.json": json_bytes(self.to_json()), "report.html": page}


def _card(entry: Entry, folder: Path, outputs: Collection[str]) -> dict[str, Any]:
    """What the page shows of one file."""
    figures = {"Stored": f"{entry.path}.stored.svg", "Regenerated": f"{entry.path}.svg"}
    return {
        "entry": entry,
        "link": entry.path in outputs and quote(entry.path, errors="surrogateescape"),
        "figures": {
            caption: b64encode((folder / name).read_bytes()).decode()
            for caption, name in figures.items()
            if name in outputs
        },
    }
