"""One file of a rerun: bytes in, a report entry and new files out. It touches no disk."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from pathlib import PurePosixPath

from nexusnet.archive import advice, comparison
from nexusnet.archive.changes import Changed, as_flags
from nexusnet.archive.entry import Entry, Outcome, Regenerated, Settings
from nexusnet.archive.regenerate import regenerate
from nexusnet.archive.verify import Verdict, verify
from nexusnet.errors import InputError
from nexusnet.files import packed
from nexusnet.formats.options import ReadOptions
from nexusnet.messages import collected_notes, note
from nexusnet.model import Network, Splits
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
        stored, fresh, applied = results[0] if results else (verdict.document, verdict.document, ())
        if settings.figures:
            from nexusnet.archive.side_by_side import figures

            files |= figures(path, stored, fresh)
    entry = _entry(path, verdict, stored, fresh, changes, reading_notes)._replace(applied=applied)
    if entry.regenerated == "changed":
        entry = entry._replace(why=advice.why(stored, fresh, entry, settings.like))
    return Outcome(entry._replace(keep=advice.which_to_keep(entry, verdict)), files)


def _entry(
    path: str,
    verdict: Verdict,
    stored: Document,
    fresh: Document,
    changes: list[str],
    reading_notes: list[str],
) -> Entry:
    # What people saw of a file whose drawing is wrong is that drawing, not its splits.
    moved = comparison.moved(
        stored.without(Splits) if Network in verdict.differing else stored, fresh
    )
    is_drawn_first = moved is None and fresh.has(Network) and not stored.has(Network)
    regenerated: Regenerated = "new" if verdict.status == "computed" or is_drawn_first else "same"
    if regenerated == "same" and fresh is not stored:
        differences = list(comparison.differences(stored, fresh))
        regenerated = "changed" if differences or moved or verdict.block else "same"
        changes = [*changes, *differences]
    findings = [*verdict.reasons, *verdict.notes]
    return Entry(
        path,
        verdict.status,
        verdict.block,
        _about(path, [*findings, *changes, *verdict.limits, *reading_notes]),
        taxa=len(stored.taxa),
        first_taxon=stored.taxa[0],
        encoding=verdict.document.encoding,
        regenerated=regenerated,
        moved=moved,
        changes=tuple(_about(path, changes)),
        asides=tuple(_about(path, [*verdict.limits, *reading_notes])),
        taxon_names=tuple(stored.taxa),
        smallest_edit=verdict.smallest_edit and float(f"{verdict.smallest_edit:.2g}"),
    )


def _outputs(path: str, verdict: Verdict) -> dict[str, Verdict]:
    """What to regenerate, by the name of its output: the file, or each branch of a workflow."""
    if verdict.branches is None:
        return {path: verdict}
    return {
        f"{path}.{number}.nex" if number > 1 else f"{path}.nex": branch
        for number, branch in enumerate(verdict.branches, 1)
    }


def _regenerated(verdict: Verdict, settings: Settings) -> tuple[Document, tuple[str, ...]]:
    """Today's result, and those of the requested changes that it has."""
    start = block_named(settings.start) if settings.start else None
    unchanged = partial(regenerate, verdict, settings.like, start)
    changed = Changed(verdict.basis, unchanged, settings.changes or {}, settings.like)
    return changed.document, tuple(as_flags(changed.applied))


def _about(path: str, texts: Iterable[str]) -> list[str]:
    """Each message once, and without the file's name, which stands beside it in the report."""
    bare = (text.removeprefix(f"{path}: ").removeprefix(f"{path}, ") for text in texts)
    return list(dict.fromkeys(bare))
