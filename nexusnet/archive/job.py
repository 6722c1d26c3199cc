"""One file of a rerun: bytes in, a report entry and new files out. It touches no disk."""

from __future__ import annotations

import gzip

from nexusnet.archive.entry import Entry, Outcome, Settings
from nexusnet.archive.regenerate import regenerate
from nexusnet.archive.verify import verify
from nexusnet.errors import InputError
from nexusnet.formats.options import ReadOptions
from nexusnet.messages import collected_notes, note
from nexusnet.model import Network
from nexusnet.nexus import Document
from nexusnet.nexus.blocks import block_named
from nexusnet.pipeline.sources import read_bytes


def rerun_file(path: str, data: bytes, settings: Settings) -> Outcome:
    """Check and regenerate the file whose path within the archive is `path`."""
    with collected_notes() as reading_notes:
        try:
            stored = read_bytes(data, path, ReadOptions(settings.encoding)).validated()
            verdict = verify(stored)
        except InputError as error:
            return Outcome(Entry.failure(path, _about(path, str(error))), {})
    start = block_named(settings.start) if settings.start else None
    with collected_notes() as changes:
        try:
            fresh = regenerate(verdict, settings.like, start)
            output = fresh.to_bytes()
        except InputError as error:
            if verdict.status == "computed":
                return Outcome(Entry.failure(path, _about(path, str(error))), {})
            changes[:] = [f"copied unchanged, as it cannot be computed again: {error.message}"]
            fresh, output = stored, stored.to_bytes()
        files = {path: gzip.compress(output, mtime=0) if path.lower().endswith(".gz") else output}
        if settings.figures:
            files |= _figure(f"{path}.stored.svg", stored) | _figure(f"{path}.svg", fresh)
    notes = list(
        dict.fromkeys(_about(path, text) for text in (*verdict.notes, *changes, *reading_notes))
    )
    taxa = stored.taxa
    entry = Entry(path, verdict.status, verdict.block, notes, len(taxa), taxa[0], stored.encoding)
    return Outcome(entry, files)


def _about(path: str, text: str) -> str:
    """A message without the file's name, which stands beside it in the report."""
    return text.removeprefix(f"{path}: ").removeprefix(f"{path}, ")


def _figure(name: str, document: Document) -> dict[str, bytes]:
    from nexusnet.figures import svg_preview

    if not document.has(Network):
        return {}
    try:
        with collected_notes():
            return {name: svg_preview(document).encode()}
    except InputError as error:
        note(f"no figure: {error.message}")
        return {}
