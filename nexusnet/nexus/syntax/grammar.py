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
    from lark import Lark, __version__

    def opened(cache_file: Path | None) -> Lark:
        path, cached = str(FOLDER / f"{grammar}.lark"), str(cache_file) if cache_file else False
        return Lark.open(
            path, parser="lalr", start=list(rules), cache=cached, maybe_placeholders=False
        )

    # The name holds all that the parser depends on, so that no cache is ever rewritten in place.
    name = f"{grammar}.{rules[0]}.{_checksum():08x}.{__version__}.{sys.implementation.cache_tag}"
    for folder in cache_folders():
        with suppress(OSError):
            if (folder / name).is_file():
                return opened(folder / name)  # lark builds the parser afresh if this is damaged
            folder.mkdir(parents=True, exist_ok=True)
            # lark does not write atomically, and other processes may be building the same parser.
            draft = folder / f"{name}.{os.urandom(6).hex()}"
            draft.touch()
            try:
                built = opened(draft)
                draft.replace(folder / name)
                return built
            finally:
                draft.unlink(missing_ok=True)
    return opened(None)


def cache_folders() -> list[Path]:
    """Beside the grammar or, if the installation is read-only, in the user's home."""
    folders = [FOLDER / "__pycache__"]
    with suppress(RuntimeError):  # a service account may have no home
        folders.append(Path.home() / ".cache" / "nexusnet")
    return folders


@cache
def _checksum() -> int:
    texts = [path.read_bytes() for path in sorted(FOLDER.glob("*.lark"))]
    return zlib.crc32(b"".join([os.fsencode(FOLDER), *texts]))


@cache
def terminal(name: str) -> re.Pattern[str]:
    """The pattern of one of the terminals that the rule `piece` lists."""
    return re.compile(parser(*OUTLINE).get_terminal(name).pattern.to_regexp())
