"""One file of a rerun: bytes in, a report entry and new files out. It touches no disk."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import PurePosixPath

from nexusnet.archive import comparison
from nexusnet.archive.changes import Changed, as_flags
from nexusnet.archive.entry import Entry, Outcome, Regenerated, Settings
from nexusnet.archive.regenerate import regenerate
from nexusnet.archive.verify import Verdict, verify
from nexusnet.errors import InputError
from nexusnet.files import packed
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
            verdict = verify(read_bytes(data, path, ReadOptions(settings.encoding)))
        except InputError as error:
            return Outcome(Entry.failure(path, *_about(path, [str(error)])), {})
    files, results = {path: data}, []
    with collected_notes() as changes:
        for name, part in _outputs(path, verdict).items():
            try:
                with collected_notes() as done:
                    fresh, applied = _regenerated(part, settings)
                    files[name] = packed(name, fresh.to_bytes())
            except InputError as error:
                if verdict.status == "computed":
                    return Outcome(Entry.failure(path, *_about(path, [str(error)])), {})
                note(f"copied unchanged, as it cannot be computed again: {error.message}")
                continue
            results.append((part.document, fresh, applied))
            changes += done if part is verdict else [*part.notes, *done]
        if beside := [PurePosixPath(name).name for name in files if name != path]:
            note(f"the workflow is copied, and regenerated in {', '.join(beside)}")
        stored, fresh, applied = results[0] if results else (verdict.document, verdict.document, [])
        if settings.figures:
            from nexusnet.archive.side_by_side import figures

            files |= figures(path, stored, fresh)
    differences = [] if fresh is stored else list(comparison.differences(stored, fresh))
    moved = comparison.moved(stored, fresh)
    regenerated: Regenerated = "changed" if differences or moved else "same"
    is_drawn_first = moved is None and fresh.has(Network) and not stored.has(Network)
    findings = [*verdict.reasons, *verdict.notes]
    entry = Entry(
        path,
        verdict.status,
        verdict.block,
        _about(path, [*findings, *changes, *differences, *verdict.limits, *reading_notes]),
        taxa=len(stored.taxa),
        first_taxon=stored.taxa[0],
        encoding=verdict.document.encoding,
        regenerated="new" if verdict.status == "computed" or is_drawn_first else regenerated,
        moved=moved,
        why=_why(verdict, fresh, applied, settings) if regenerated == "changed" else None,
        changes=tuple(_about(path, [*changes, *differences])),
        applied=tuple(applied),
        taxon_names=tuple(stored.taxa),
        smallest_edit=verdict.smallest_edit and float(f"{verdict.smallest_edit:.2g}"),
    )
    return Outcome(entry, files)


def _outputs(path: str, verdict: Verdict) -> dict[str, Verdict]:
    """What to regenerate, by the name of its output: the file, or each branch of a workflow."""
    if verdict.branches is None:
        return {path: verdict}
    return {
        f"{path}.{number}.nex" if number > 1 else f"{path}.nex": branch
        for number, branch in enumerate(verdict.branches, 1)
    }


def _regenerated(verdict: Verdict, settings: Settings) -> tuple[Document, list[str]]:
    """Today's result, and those of the requested changes that it has."""
    start = block_named(settings.start) if settings.start else None
    fresh = regenerate(verdict, settings.like, start)
    if not settings.changes:
        return fresh, []
    changed = Changed(fresh, settings.changes, settings.like)
    return changed.document, as_flags(changed.applied)


def _why(verdict: Verdict, fresh: Document, applied: list[str], settings: Settings) -> str:
    if applied:
        return f"you asked for {' '.join(applied)}"
    if verdict.block:
        return f"the stored {verdict.block} did not follow from the data, and the new one does"
    if settings.like:
        return "it was computed as SplitsTree4 would, from the numbers that the file holds"
    return comparison.cause(verdict.document, fresh)


def _about(path: str, texts: Iterable[str]) -> list[str]:
    """Each message once, and without the file's name, which stands beside it in the report."""
    bare = (text.removeprefix(f"{path}: ").removeprefix(f"{path}, ") for text in texts)
    return list(dict.fromkeys(bare))
