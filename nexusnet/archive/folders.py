"""Finding the NEXUS files of a folder, and keeping output away from them."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from nexusnet.errors import InputError
from nexusnet.files import suffix_of

_SUFFIXES = {".nex", ".nexus", ".nxs", ".stree4", ".stree5", ".stree6"}
_SIGNATURE = b"#nexus"


class Survey(NamedTuple):
    """Paths relative to the folder, with forward slashes, sorted."""

    nexus: list[str]
    other: list[str]
    links: list[Path]
    """Where the symbolic links among its files and folders lead."""


def survey(folder: Path) -> Survey:
    """Walk `folder`, through links too. Hidden files and folders are passed over."""
    found = Survey([], [], [])
    pending = [(folder, frozenset([folder.resolve()]))]
    while pending:
        here, above = pending.pop()
        try:
            entries = [path for path in here.iterdir() if not path.name.startswith(".")]
        except OSError:
            if here == folder:
                raise
            found.nexus.append(here.relative_to(folder).as_posix())  # to be reported as unreadable
            continue
        for path in entries:
            if path.is_symlink():
                found.links.append(Path(os.path.realpath(path)))
            if not path.is_dir():
                kind = found.nexus if _is_nexus(path) else found.other
                kind.append(path.relative_to(folder).as_posix())
            elif (real := path.resolve()) not in above:
                pending.append((path, above | {real}))
    found.nexus.sort()
    found.other.sort()
    return found


def nexus_files(path: str) -> list[str]:
    """The NEXUS files of a folder; anything else, a CLDF folder included, stands for itself."""
    inside = survey(Path(path)).nexus if Path(path).is_dir() else []
    return [str(Path(path, name)) for name in inside] or [path]


def _is_nexus(path: Path) -> bool:
    """By name, or else by content: SplitsTree4 saves under whatever name it is given."""
    if path.exists() and not path.is_file():
        return False
    if suffix_of(path) in _SUFFIXES:
        return True
    try:
        with path.open("rb") as file:
            return _SIGNATURE in file.read(16).lower()
    except OSError:
        return False


def _is_within(path: Path, folder: Path) -> bool:
    # `samefile` also sees through letter case on Windows and macOS.
    real = Path(os.path.realpath(path))
    if not folder.exists():
        return real.is_relative_to(os.path.realpath(folder))
    return any(part.exists() and part.samefile(folder) for part in (real, *real.parents))


def refuse_overlap(source: Path, found: Survey, output: Path) -> None:
    """Refuse an output folder through which any write could reach an original."""
    written = [output, *(_links_within(output) if output.is_dir() else ())]
    for original in (source, *found.links):
        for target in written:
            if _is_within(target, original) or _is_within(original, target):
                raise InputError(
                    f"the output '{target}' overlaps the archive '{original}'; "
                    "choose an output folder outside the archive, with no links into it"
                )


def _links_within(folder: Path) -> list[Path]:
    links, pending, seen = [], [folder], set()
    while pending:
        here = pending.pop()
        if here.is_dir() and (real := here.resolve()) not in seen:
            seen.add(real)
            pending += (entries := list(here.iterdir()))
            links += [
                path for path in entries if path.is_symlink() or path.resolve().parent != real
            ]
    return links
