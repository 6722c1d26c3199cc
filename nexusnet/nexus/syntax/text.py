"""The text of a file, with its original bytes and a copy in which the comments are blanked."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable
from functools import cached_property

from nexusnet.errors import InputError
from nexusnet.files import decode
from nexusnet.nexus.syntax.grammar import terminal

Span = tuple[int, int]

QUOTED_SEMICOLON = "\0"
"""Stands in the masked text for a semicolon in quotes, so that every ';' ends a command."""


def is_nexus(data: bytes) -> bool:
    """Whether `data` starts as a NEXUS file does, in any encoding."""
    head = data[:65536].translate(None, b"\0\xef\xbb\xbf\xfe\xff")
    return bool(re.match(rb"(?i)(?:\s|\[[^\]]*+\])*+(?:#nexus|begin\s+\w+\s*;)", head))


def unmarked(encoding: str) -> str:
    """The codec that writes an encoding without its byte-order mark."""
    return encoding.removesuffix("-sig") + ("-le" if encoding in ("utf-16", "utf-32") else "")


def unquote(token: str) -> str:
    """The text that a token of the masked text stands for."""
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return str(token)
    text = token[1:-1].replace(QUOTED_SEMICOLON, ";")
    if token[0] == "'" and "'" in text:
        return text.replace("''" if "''" in text else "\\'", "'")
    return text


def shown(text: str) -> str:
    """A piece of the input, short and quoted, for a message."""
    return repr(text[:40] + "..." * (len(text) > 40))


class FileText:
    """A decoded file. The parser reads `masked`, which has the same offsets as `text`."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.text = text
        self.masked = text
        self.comments: list[Span] = []
        self.nested: list[Span] = []
        """The comments that hold other comments."""
        self.data = b""
        self.byte_order_mark = b""
        self.encoding = "utf-8"
        self.codec = "utf-8"
        """The encoding of a piece of the file, which has no byte-order mark of its own."""

    @classmethod
    def of_bytes(cls, data: bytes, name: str, encoding: str | None) -> FileText:
        text, encoding = decode(data, name, encoding)
        file = cls(text.removeprefix("\ufeff"), name)
        file.data = data
        file.encoding = file.codec = unmarked(encoding)
        # Edits must keep the byte order, which Python's utf-16 and utf-32 do not tell.
        for codec in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"):
            if encoding.startswith("utf") and data.startswith(mark := "\ufeff".encode(codec)):
                file.byte_order_mark, file.codec = mark, codec
                file.encoding = "utf-8-sig" if codec == "utf-8" else codec[:-3]
        return file

    @cached_property
    def newline(self) -> str:
        first = re.search("\r\n|\r|\n", self.text)
        return first[0] if first else "\n"

    def place(self, offset: int) -> tuple[int, int]:
        """The line and the column of an offset, counted from 1."""
        count, rfind = self.text.count, self.text.rfind
        ends = count("\n", 0, offset) + count("\r", 0, offset) - count("\r\n", 0, offset + 1)
        return ends + 1, offset - max(rfind("\n", 0, offset), rfind("\r", 0, offset))

    def error(self, message: str, offset: int) -> InputError:
        return InputError(message, self.name, *self.place(offset))

    def byte_offsets(self, offsets: Iterable[int]) -> dict[int, int]:
        """Where characters lie in `data`. cp932 has two codes for some, so we must decode."""
        decoder = codecs.getincrementaldecoder(self.codec)()
        found = {len(self.text): len(self.data)}
        byte, character = len(self.byte_order_mark), 0
        for offset in sorted(set(offsets) - found.keys()):
            while character < offset:
                step = offset - character
                character += len(decoder.decode(self.data[byte : byte + step]))
                byte += step
            found[offset] = byte
        return found

    def mask(self, *, nesting: bool) -> None:
        """Blank out the comments. They nest in the standard, but not in SplitsTree4."""
        text = self.text
        if "\0" in text:
            raise self.error("found a NUL byte; this is not a text file", text.index("\0"))
        self.comments, self.nested = [], []
        # An apostrophe inside a word, as in Hawai'i, opens no quote.
        quoted = re.compile(rf"(?<![^\s,=(){{}}\]:;/*])(?:{terminal('QUOTED').pattern})")
        pieces: list[str] = []
        copied = at = 0
        bracket = single = double = -1
        end_of_text = len(text)
        while True:
            # str.find skips a matrix many times faster than a regular expression does.
            if bracket < at:
                bracket = text.find("[", at) % (end_of_text + 1)
            if single < at:
                single = text.find("'", at) % (end_of_text + 1)
            if double < at:
                double = text.find('"', at) % (end_of_text + 1)
            start = min(bracket, single, double)
            if start == end_of_text:
                break
            if start == bracket:
                at = self._comment_end(start, nesting)
                if text.startswith("?[=", start - 1) and ";" not in text[start:at]:
                    continue  # a cell that SplitsTree4 is to see as missing
                self.comments.append((start, at))
                pieces += text[copied:start], " " * (at - start)
                copied = at
            elif token := quoted.match(text, start):
                at = token.end()
                if ";" in token[0]:
                    pieces += text[copied:start], token[0].replace(";", QUOTED_SEMICOLON)
                    copied = at
            else:
                at = start + 1
        pieces.append(text[copied:])
        self.masked = "".join(pieces).replace("\x1a", " ")  # DOS editors end a file with Ctrl-Z

    def _comment_end(self, start: int, nesting: bool) -> int:
        text = self.text
        depth, at = 0, start
        while (close := text.find("]", at)) >= 0:
            depth += text.count("[", at, close) - 1
            if depth and at == start:
                self.nested.append((start, close + 1))
            at = close + 1
            if not (depth and nesting):
                if self.nested and self.nested[-1][0] == start:
                    self.nested[-1] = (start, at)
                return at
        raise self.error("this comment is never closed; expected ']'", start)
