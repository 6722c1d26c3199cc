"""Checks on the files that a command will write, made before its work begins."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click

from nexusnet import files

_NAMES_AN_INPUT = ("[IN]", "TABLE", "FILE")


@contextmanager
def sparing_inputs(context: click.Context) -> Iterator[None]:
    """Refuse an output that cannot be written, or that the command reads, now or later."""
    given = context.params
    outputs = [path for path in map(given.get, ("output", "plot")) if path and path != "-"]
    for path in outputs:
        if not Path(path).parent.is_dir():
            raise click.UsageError(f"There is no folder '{Path(path).parent}'.")
        files.check_writable(path)
    replaced = [path for path in outputs if _is_source(given, path)]
    for path in replaced:
        if not _stays_nexus(given, path):
            raise click.UsageError(f"The output would overwrite the input '{path}'; rename it.")
    with files.bound_for(path for path in outputs if path not in replaced):
        # A table that the user names is spared even if the other flags leave it unread.
        for flag in context.command.params:
            if flag.metavar in _NAMES_AN_INPUT and (path := given.get(flag.name or "")):
                files.as_input(path)
        yield


def _is_source(given: Mapping[str, Any], output: str) -> bool:
    source = given.get("source")
    if source == "-":  # as in `-o a.csv < a.csv`
        with suppress(io.UnsupportedOperation):
            return files.is_same_file(sys.stdin.fileno(), output)
    return isinstance(source, str) and files.is_same_file(source, output)


def _stays_nexus(given: Mapping[str, Any], path: str) -> bool:
    """NEXUS may replace itself, as it keeps its content. Any other output would destroy it."""
    from nexusnet.formats.inputs import InputFile
    from nexusnet.formats.registry import names_nexus
    from nexusnet.nexus import is_nexus

    if "dialect" not in given or path != given["output"]:
        return False
    writes_nexus = given["to"] == "nexus" if given.get("to") else names_nexus(path)
    return writes_nexus and is_nexus(InputFile(path).head)
