"""Checks on the files that a command will write, made before its work begins."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import combinations
from pathlib import Path
from typing import IO, Any

import click

from nexusnet import files

_NAMES_AN_OUTPUT = ("output", "plot", "haplotypes")
_NAMES_AN_INPUT = ("TABLE", "FILE")


@contextmanager
def sparing_inputs(context: click.Context) -> Iterator[None]:
    """Refuse an output that cannot be written, or that the command reads, now or later."""
    given = context.params
    outputs = [path for path in map(given.get, _NAMES_AN_OUTPUT) if path and path != "-"]
    for path in outputs:
        if not Path(path).parent.is_dir():
            raise click.UsageError(f"There is no folder '{Path(path).parent}'.")
        files.check_writable(path)
    _refuse_twins(outputs, also_stdout=given.get("output") == "-")
    replaced = [path for path in outputs if _is_source(given, path)]
    for path in replaced:
        if not _keeps_its_content(given, path):
            raise click.UsageError(f"The output would overwrite the input '{path}'; rename it.")
    with files.bound_for(path for path in outputs if path not in replaced):
        # A table that the user names is spared even if the other flags leave it unread.
        for flag in context.command.params:
            if flag.metavar in _NAMES_AN_INPUT and (path := given.get(flag.name or "")):
                files.as_input(path)
        yield


def _refuse_twins(outputs: list[str], *, also_stdout: bool) -> None:
    # On Windows and macOS, names that differ in letter case are one file.
    twins = [
        one
        for one, other in combinations(outputs, 2)
        if os.path.realpath(one).casefold() == os.path.realpath(other).casefold()
    ]
    twins += [path for path in outputs if also_stdout and _is_behind(sys.stdout, path)]
    if twins:
        raise click.UsageError(f"Two outputs would go to '{twins[0]}'; give each its own name.")


def _is_behind(stream: IO[str], path: str) -> bool:
    """Whether the shell has redirected a stream to this file, as in `-o a.csv < a.csv`."""
    with suppress(io.UnsupportedOperation):
        return files.is_same_file(stream.fileno(), path)
    return False


def _is_source(given: Mapping[str, Any], output: str) -> bool:
    source = given.get("source")
    reads_stdin = any(value == "-" for name, value in given.items() if name != "output")
    if reads_stdin and _is_behind(sys.stdin, output):
        return True
    return isinstance(source, str) and files.is_same_file(source, output)


def _keeps_its_content(given: Mapping[str, Any], path: str) -> bool:
    """NEXUS may replace itself, unless it would lose its data or cease to be a workflow."""
    from nexusnet.formats.inputs import InputFile
    from nexusnet.formats.registry import names_nexus
    from nexusnet.nexus import is_nexus

    if "dialect" not in given or path != given["output"] or _replaces_the_data(given):
        return False
    writes_nexus = given["to"] == "nexus" if given.get("to") else names_nexus(path)
    is_workflow = files.suffix_of(path) in (".stree5", ".stree6")
    return writes_nexus and not is_workflow and is_nexus(InputFile(path).head)


def _replaces_the_data(given: Mapping[str, Any]) -> bool:
    """Whether the result holds other data than the input: pooled samples, or only coordinates."""
    from nexusnet.pipeline.registry import METHODS

    named = given.get("distance"), given.get("method")
    prepares = any(method.prepare and method.name in named for method in METHODS)
    return prepares or bool(given.get("populations"))
