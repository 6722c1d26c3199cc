"""The parsers of the files in grammar/.

Building a parser takes longer than reading a small file, so each is built when it is first needed
and kept in lark's cache. That cache is a pickle, so it lives only where the user's own code does.
"""

from __future__ import annotations

import os
import re
import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lark import Lark

_INSTALLED = Path(__file__).parents[2] / "grammar"
FOLDER = _INSTALLED if _INSTALLED.is_dir() else Path(__file__).parents[3] / "grammar"

OUTLINE = ("file", "file", "relation", "piece")
"""The arguments of `parser` for the outline of a file: its grammar and its start rules."""


@cache
def parser(grammar: str, *rules: str) -> Lark:
    """The parser for some start rules of one file of the grammar."""
    from lark import Lark

    # lark checks its cache against the grammar and its own version, and rebuilds a damaged one.
    installation = zlib.crc32(os.fsencode(FOLDER))
    name = f"{grammar}.{rules[0]}.{installation:08x}.{sys.implementation.cache_tag}"
    folder = next(filter(_is_writable, cache_folders()), None)
    return Lark.open(
        str(FOLDER / f"{grammar}.lark"),
        parser="lalr",
        lexer="basic",  # the cheapest to load; lexer.py takes its place
        start=list(rules),
        cache=str(folder / name) if folder else False,
        maybe_placeholders=False,
    )


def cache_folders() -> list[Path]:
    """Beside the grammar or, if the installation is read-only, in the user's home."""
    folders = [FOLDER / "__pycache__"]
    with suppress(RuntimeError):  # a service account may have no home
        folders.append(Path.home() / ".cache" / "nexusnet")
    return folders


@cache
def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return os.access(folder, os.W_OK)


@cache
def terminal(name: str) -> re.Pattern[str]:
    """The pattern of one of the terminals that the rule `piece` lists."""
    return re.compile(parser(*OUTLINE).get_terminal(name).pattern.to_regexp())
