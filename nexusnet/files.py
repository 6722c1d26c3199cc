"""Bytes to text, and writing a file whole or not at all."""

from __future__ import annotations

import codecs
import os
import re
from pathlib import Path

from nexusnet.errors import InputError
from nexusnet.messages import note

StrPath = str | os.PathLike[str]

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp932", "euc-jp", "cp1252", "cp1251")
PARTIAL_SUFFIX = ".nexusnet-partial"


def decode(data: bytes, source: str, encoding: str | None = None) -> tuple[str, str]:
    """The text of `data` and the name of its encoding, which is guessed unless given."""
    if encoding is None:
        encoding = _guess_encoding(data, source)
    try:
        return data.decode(encoding), codecs.lookup(encoding).name
    except LookupError:
        raise _unknown(encoding) from None
    except UnicodeDecodeError as error:
        raise InputError(
            f"byte 0x{data[error.start]:02x} is not {encoding} text; "
            "name the file's encoding with --encoding",
            source,
            data.count(b"\n", 0, error.start) + 1,
        ) from None


def _guess_encoding(data: bytes, source: str) -> str:
    if data.isascii():
        return "utf-8"
    import chardet

    # A whole matrix is nearly all digits, which drown the evidence.
    lines = (line for line in data.splitlines() if not line.isascii())
    pieces = (word for line in lines for word in re.split(rb"[\t -?]+", line))
    words = dict.fromkeys(word for word in pieces if not word.isascii())
    guess = chardet.detect(b" ".join(words), include_encodings=ENCODINGS)["encoding"]
    if guess is None:
        raise InputError("this is not text in a known encoding; name one with --encoding", source)
    if not guess.lower().startswith("utf-8"):
        note(f"{source}: read as {guess}; if labels look wrong, use --encoding")
    return guess


def encode(text: str, encoding: str) -> bytes:
    try:
        return text.encode(encoding)
    except LookupError:
        raise _unknown(encoding) from None
    except UnicodeEncodeError as error:
        line = text[text.rfind("\n", 0, error.start) + 1 :].partition("\n")[0]
        raise InputError(
            f"{encoding} cannot hold '{text[error.start]}' in '{line[:60]}'; "
            "use --output-encoding utf-8"
        ) from None


def _unknown(encoding: str) -> InputError:
    return InputError(f"unknown encoding '{encoding}'; try utf-8, cp932 or cp1252")


def json_bytes(value: object) -> bytes:
    """Indented UTF-8 JSON in which labels stay readable."""
    import json

    text = json.dumps(value, ensure_ascii=False, indent=2) + "\n"
    return text.encode(errors="backslashreplace")  # file names may hold lone surrogates


def suffix_of(path: StrPath) -> str:
    """The ending that tells a file's format, in lower case: '.nex' for 'A.NEX.gz'."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def as_input(path: StrPath) -> Path:
    """The path of a user's file that is about to be read. The command will not write over it."""
    return Path(path)


def write_atomically(path: StrPath, data: bytes) -> None:
    """Write `data` so that `path` holds either all of it or what it held before."""
    target = Path(path)
    if target.exists() and not target.is_file():
        target.write_bytes(data)  # a device or pipe cannot be replaced
        return
    target = target.resolve()
    partial = target.with_name(f".{os.urandom(6).hex()}{PARTIAL_SUFFIX}")
    try:
        partial.write_bytes(data)
        if target.exists():
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        partial.unlink(missing_ok=True)
