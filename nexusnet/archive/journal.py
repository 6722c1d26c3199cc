"""What earlier runs wrote into an output folder: to resume, and to tell our files from others."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from nexusnet import __version__
from nexusnet.archive.entry import Entry, Settings
from nexusnet.files import write_atomically

NAME = ".nexusnet-journal"
REPORT = ""
"""The path under which the report's files are listed. No file of an archive has it."""


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Origin(NamedTuple):
    """What a run was given."""

    archive: str
    """Its folder, relative to the output folder."""
    flags: str
    """Those that shape the results, as typed."""


class Journal:
    """One JSON line for each file of the archive: its entry, and the digest of each output.

    A line is added before its outputs are written, so that a crash leaves no file unaccounted for.
    """

    def __init__(self, folder: Path, settings: Settings) -> None:
        self._file = folder / NAME
        self._settings = settings
        self._lines: dict[str, dict[str, Any]] = {}
        self._written: dict[str, set[str]] = {}
        self._outputs: dict[str, set[str]] = {}
        self.exists = self._file.is_file()
        for text in self._file.read_bytes().splitlines() if self.exists else ():
            with suppress(ValueError, KeyError, TypeError, RecursionError):  # a damaged line
                self._take(json.loads(text))

    def _take(self, line: dict[str, Any]) -> None:
        path, files = line["entry"]["path"], dict(line["files"])
        if not all(isinstance(text, str) for text in (path, *files, *files.values())):
            raise TypeError
        self._lines[path] = line
        self._outputs.setdefault(path, set()).update(files)
        for name, output in files.items():
            # On Windows and macOS, names that differ in letter case are one file.
            self._written.setdefault(name.casefold(), set()).add(output)

    @property
    def paths(self) -> set[str]:
        """The files of the archive that have outputs."""
        return {path for path, names in self._outputs.items() if names and path != REPORT}

    def outputs(self, path: str) -> list[str]:
        """The names of all the files that any run made from `path`."""
        return sorted(self._outputs.get(path, ()))

    def latest_outputs(self, path: str) -> Mapping[str, str]:
        """The digest of each file that the last run made from `path`."""
        return dict(self._lines[path]["files"]) if path in self._lines else {}

    def digests(self, name: str) -> set[str]:
        """The digest of every content that a run gave to this output."""
        return self._written.get(name.casefold(), set())

    def _key(self, original: str, line: Mapping[str, Any]) -> str:
        """All that an outcome depends on, and the outcome itself, so that damage to it shows."""
        facts = [__version__, self._settings, original, line["entry"], line["files"]]
        return digest(json.dumps(facts).encode())

    def entry(self, path: str, original: str) -> Entry | None:
        """What this version found, with these settings, for a file with the digest `original`."""
        line = self._lines.get(path)
        current = line and line.get("key") == self._key(original, line)
        return Entry.from_json(line["entry"]) if line and current else None

    def origin(self, path: str) -> Origin | None:
        """Where the latest outputs of `path` came from, if their line says."""
        match self._lines.get(path):
            case {"origin": [str(archive), str(flags)]}:
                return Origin(archive, flags)
        return None

    def add(self, entry: Entry, files: Mapping[str, bytes], origin: Origin, original: str) -> None:
        """Note outputs that are about to be written. Without `original` they are never resumed."""
        digests = {name: digest(data) for name, data in files.items()}
        line: dict[str, Any] = {"entry": entry._asdict(), "files": digests, "origin": origin}
        line["key"] = original and self._key(original, line)
        self._take(line)
        with self._file.open("ab") as journal:
            journal.write(b"\n" + json.dumps(line).encode())

    def compact(self, paths: set[str]) -> None:
        """Keep only the last line of each of `paths`, in order."""
        lines = [json.dumps(self._lines[path]) for path in sorted(paths & self._lines.keys())]
        write_atomically(self._file, "\n".join(lines).encode())
