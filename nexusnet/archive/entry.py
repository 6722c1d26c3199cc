"""The plain values that pass between a rerun and its workers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

Status = Literal["failed", "differs", "unverified", "computed", "reproduced"]
"""In the order that the report shows them: problems first."""
Regenerated = Literal["changed", "new", "same"]
"""How the results in the regenerated file stand to the stored ones."""


class Settings(NamedTuple):
    """The options that decide what a file's output is."""

    like: str | None = None
    start: str | None = None
    figures: bool = False
    encoding: str | None = None
    changes: Mapping[str, Any] | None = None


class Entry(NamedTuple):
    """One file in report.json."""

    path: str
    status: Status
    block: str | None
    notes: list[str]
    taxa: int | None = None
    first_taxon: str | None = None
    encoding: str | None = None
    regenerated: Regenerated | None = None
    moved: float | None = None
    """How far the picture moved, from 0 to 1."""
    why: str | None = None
    """Why the results changed."""
    keep: str = "Keep the original. Mend it, and run again."
    """Which copy to keep."""
    asides: tuple[str, ...] = ()
    """Those of the notes that are about how the file was read, and how closely it was checked."""
    changes: tuple[str, ...] = ()
    """Those of the notes that are about the regenerated file."""
    applied: tuple[str, ...] = ()
    """Those of the requested changes that fit this file, as flags."""
    taxon_names: tuple[str, ...] = ()
    smallest_edit: float | None = None
    """The smallest edit of one distance that the checks would have caught."""

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Entry:
        """JSON turns tuples into lists, and a resumed entry must equal a fresh one."""
        tuples = {name: tuple(value) for name, value in fields.items() if isinstance(value, list)}
        return cls(**{**fields, **tuples, "notes": fields["notes"]})

    @classmethod
    def failure(cls, path: str, cause: str) -> Entry:
        return cls(path, "failed", None, [cause])


class Outcome(NamedTuple):
    entry: Entry
    files: dict[str, bytes]
    """What to write, by path within the output folder."""
    settled: bool = True
    """False if another try might end differently, as after a crash or a time-out."""

    @classmethod
    def unsettled(cls, path: str, cause: str) -> Outcome:
        return cls(Entry.failure(path, cause), {}, settled=False)


def per_cent(share: float) -> str:
    return f"{100 * share:.2g}%" if share < 0.1 else f"{share:.0%}"
