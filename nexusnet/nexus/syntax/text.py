"""The text of a file, with its original bytes and a copy in which the comments are blanked."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from nexusnet.errors import InputError
from nexusnet.files import decode
from nexusnet.nexus.syntax.grammar import terminal

Span = tuple[int, int]
Patch = tuple[Span, str]
"""A stretch of the text, and what is to stand in its place."""

QUOTED_SEMICOLON = "\0"
"""Stands in the masked text for a semicolon in quotes, so that every ';' ends a command."""


# A file may have a comment on every node and quotes around every label. The simple ones that lie
# close together are therefore taken at once.
_SIMPLE_COMMENT = r"\[(?!(?<=\?\[)=)[^\[\]]*+\]"
_SIMPLE_QUOTE = r"(?<=[\s,=(])'[^'\[\];\r\n]++'(?=[\s,;:)])"
_SIMPLE_RUN = rf"""(?:[^\[\]'"]{{0,200}}+(?:{_SIMPLE_COMMENT}|{_SIMPLE_QUOTE})){{1,10000}}+"""


def is_nexus(data: bytes) -> bool:
    """Whether `data` starts as a NEXUS file does, in any encoding."""
    head = data[:65536].translate(None, b"\0\xef\xbb\xbf\xfe\xff")
    first_words = rb"\A(?:\s|\[[^\]]*+\])*+(?:#\s*nexus|begin\s+\w+\s*;)"
    return bool(re.match(first_words, head, re.I) or re.search(rb"(?i)[\r\n]#nexus\s", head[:4096]))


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


def as_comment(text: str) -> str:
    """SplitsTree4 does not nest comments, and phangorn finds semicolons even inside them."""
    return f"[{text.strip().translate(str.maketrans('[];', '(),'))}]"


class FileText:
    """A decoded file. The parser reads `masked`, which has the same offsets as `text`."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.text = text
        self.masked = text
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
        text = self.text.replace("\0", "\ufffd").replace("\x1a", " ")  # DOS ends a file with Ctrl-Z
        self.nested, self._nesting = [], nesting
        simple_run, comment = re.compile(_SIMPLE_RUN), re.compile(r"(\[[^\]]*+\])")
        pieces: list[str] = []
        copied = at = 0
        bracket = single = double = -1
        # str.find skips a matrix many times faster than a regular expression does.
        while True:
            bracket = bracket if bracket >= at else text.find("[", at) % (len(text) + 1)
            single = single if single >= at else text.find("'", at) % (len(text) + 1)
            double = double if double >= at else text.find('"', at) % (len(text) + 1)
            start = min(bracket, single, double)
            if start == len(text):
                break
            if run := simple_run.match(text, start):
                parts = comment.split(run[0])
                parts[1::2] = map(" ".__mul__, map(len, parts[1::2]))
                at, masked = run.end(), "".join(parts)
            elif start != bracket:
                # An apostrophe inside a word, as in Hawai'i, opens no quote.
                opens = not text[start - 1 : start].strip().strip(",=(){}]:;/*")
                token = terminal("QUOTED").match(text, start) if opens else None
                at = token.end() if token else start + 1
                masked = text[start:at].replace(";", QUOTED_SEMICOLON)
            elif text.startswith("?[=", start - 1):
                at = start + 1  # a cell that SplitsTree4 is to see as missing
                continue
            else:
                at = self._comment_end(start)
                masked = " " * (at - start)
                self.nested += [(start, at)] * (text[at - 1] == "]")
            pieces += text[copied:start], masked
            copied = at
        self.masked = "".join([*pieces, text[copied:]])

    def _comment_end(self, start: int) -> int:
        text, depth, at = self.text, 0, start
        while (close := text.find("]", at)) >= 0:
            depth, at = depth + text.count("[", at, close) - 1, close + 1
            if not (depth and self._nesting):
                return at
        if text.find(";", start) < 0:
            return len(text)  # the file was cut off here
        raise self.error("this comment is never closed; expected ']'", start)

    def comments(self, start: int, end: int) -> Iterator[Span]:
        while (start := self.text.find("[", start, end)) >= 0:
            close = self._comment_end(start) if self.masked[start] == " " else start + 1
            if self.masked[start] == " ":
                yield start, close
            start = close
