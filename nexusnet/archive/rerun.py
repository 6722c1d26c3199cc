"""Check and regenerate every NEXUS file in a folder."""

from __future__ import annotations

import errno
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from nexusnet.archive import workers
from nexusnet.archive.changes import as_flags, checked
from nexusnet.archive.destination import Destination
from nexusnet.archive.entry import Entry, Outcome, Settings
from nexusnet.archive.folders import refuse_overlap, survey
from nexusnet.archive.journal import digest
from nexusnet.archive.report import Report
from nexusnet.errors import InputError
from nexusnet.files import StrPath
from nexusnet.messages import note, progress
from nexusnet.nexus.blocks import name_of
from nexusnet.pipeline.registry import CHAIN

TIME_LIMIT = 1800.0
STARTS = tuple(map(name_of, CHAIN[:-1]))
"""The blocks that a rerun can keep as stored."""
_STOPS_THE_BATCH = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EFBIG)


def rerun(
    folder: StrPath,
    output: StrPath,
    *,
    jobs: int | None = None,
    like: str | None = None,
    start: str | None = None,
    figures: bool = False,
    encoding: str | None = None,
    time_limit: float = TIME_LIMIT,
    scheduler: str | None = None,
    **changes: Any,
) -> Report:
    """Check each stored result against its stored data, and write today's result under `output`.

    `changes` are flags of `run` and `filter`, such as `distance="jaccard"` or `min_weight=0.01`.
    Each is applied to every file that it fits.

    `start` names a block to keep as stored, so "splits" only redraws. Files that are unchanged
    since an earlier run into `output` are skipped. A file there that rerun did not write, or that
    was edited since, is never replaced: InputError names it, and nothing is written. Workers
    start by spawn, so a script must call this under `if __name__ == "__main__":`.
    """
    folder, output = Path(folder), Path(output)
    changes = checked(changes)
    settings = Settings(like, start and start.upper(), figures, encoding, changes)
    if start and changes:
        raise InputError(f"--from keeps stored results; leave it out to use {as_flags(changes)[0]}")
    if settings.start not in (None, *STARTS):
        raise InputError(f"cannot start from '{start}'; choose from {', '.join(STARTS)}")
    found = survey(folder)
    refuse_overlap(folder, found, output)
    if not found.nexus:
        raise InputError(f"there are no NEXUS files in '{folder}' or below it")
    flags = as_flags({**changes, "like": like, "from": start})
    destination = Destination(output, folder, settings, " ".join(flags))
    entries = _finished(folder, found.nexus, destination)
    unfinished = [path for path in found.nexus if path not in entries]
    resources = workers.Resources(jobs, time_limit, scheduler)
    work = partial(_outcomes, folder, set(found.nexus), settings, resources)

    doubtful = destination.check(set(found.nexus), unfinished)
    with closing(work(doubtful)) as trials:
        for outcome, _ in trials:
            if taken := destination.in_the_way(outcome.files):
                raise destination.refusal(taken)

    destination.note_other_flags(unfinished)
    destination.prepare(found.nexus)
    if entries:
        note(f"{len(entries)} of {len(found.nexus)} files needed no new work")
    with progress("files", len(unfinished)) as advance, closing(work(unfinished)) as outcomes:
        for outcome, original in outcomes:
            entries[outcome.entry.path] = _saved(destination, outcome, original)
            advance(1)
    report = Report([entries[path] for path in found.nexus], found.other, as_flags(changes))
    destination.close(found.nexus, report.rendered(destination.outputs))
    return report


def _finished(folder: Path, paths: Sequence[str], destination: Destination) -> dict[str, Entry]:
    """The entries of the files that need no new work."""
    entries = {}
    for path in paths if destination.journal.exists else ():
        with suppress(OSError):  # it is reported when its turn comes
            if entry := destination.finished(path, digest((folder / path).read_bytes())):
                entries[path] = entry
    return entries


def _outcomes(
    folder: Path,
    archive: set[str],
    settings: Settings,
    resources: workers.Resources,
    paths: Sequence[str],
) -> Generator[tuple[Outcome, str]]:
    """The outcome for each path, as they come, with the digest of its original."""
    originals: dict[str, str] = {}
    unreadable: list[Outcome] = []

    def readable() -> Iterator[tuple[str, bytes]]:
        for path in paths:
            try:
                data = (folder / path).read_bytes()
            except OSError as error:
                unreadable.append(Outcome.unsettled(path, f"cannot be read: {error.strerror}"))
            else:
                originals[path] = digest(data)
                yield path, data

    if paths:
        with workers.started(settings, resources, len(paths)) as pool:
            for outcome in workers.outcomes(readable(), pool, resources.seconds):
                # An extra output gives way to the file of the archive that has its name.
                path, files = outcome.entry.path, outcome.files
                files = {name: files[name] for name in files if name == path or name not in archive}
                yield outcome._replace(files=files), originals[path]
    yield from ((outcome, "") for outcome in unreadable)


def _saved(destination: Destination, outcome: Outcome, original: str) -> Entry:
    try:
        destination.save(outcome, original)
    except OSError as error:
        if error.errno in _STOPS_THE_BATCH:
            raise
        return Entry.failure(outcome.entry.path, f"cannot write its output: {error.strerror}")
    return outcome.entry
