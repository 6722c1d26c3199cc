"""Numbers in bulk. Floats are written with the fewest digits that read back to the same bits."""

from __future__ import annotations

import re
import struct
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from nexusnet.errors import InputError
from nexusnet.model.arrays import Floats
from nexusnet.nexus.syntax.grammar import terminal
from nexusnet.nexus.syntax.text import FileText, shown


def is_number(word: str) -> bool:
    return bool(terminal("ANY_NUMBER").fullmatch(word))


def parse_number(word: str) -> float:
    """One number; Java's suffixes, a decimal comma and R's NA are understood."""
    try:
        if "_" not in word:
            return float(word)
    except ValueError:
        if is_number(word):
            return np.nan if word.endswith("NA") else float(word.rstrip("fd").replace(",", "."))
    raise InputError(f"found {shown(word)}; expected a number")


def parse_integer(word: str) -> int:
    number = parse_number(word)
    if not (abs(number) < 2**53 and number.is_integer()):
        raise InputError(f"found {shown(word)}; expected a whole number")
    return int(number)


def plain_floats(text: str) -> Floats | None:
    """The numbers in `text`, quickly, or None unless all are written as in JSON."""
    data = text.encode("ascii", "replace").strip()
    if data.translate(None, b"0123456789.eE+- \t\r\n"):
        return None
    # A comma after each number makes JSON, which orjson reads four times as fast as numpy could.
    codes = np.frombuffer(bytearray(b"[%b]" % data), np.uint8)
    blank = codes <= 32
    codes[1:][blank[1:] > blank[:-1]] = ord(",")
    try:
        numbers = orjson.loads(codes.data)
    except orjson.JSONDecodeError:
        return None
    return np.frombuffer(struct.pack(f"{len(numbers)}d", *numbers))


def plain_naturals(text: str) -> NDArray[np.int32] | None:
    """The numbers in `text`, or None unless all are one to nine digits.

    The digits are added up one decimal place at a time, which is twice as fast as np.fromstring.
    """
    data = text.encode("ascii", "replace") + b" "
    if data.translate(None, b"0123456789 \t\r\n"):
        return None
    codes = np.frombuffer(data, np.uint8)
    is_digit = within = codes > 32
    digits = (codes & 15) * is_digit
    ends = np.flatnonzero(is_digit[:-1] > is_digit[1:])
    numbers = digits.take(ends).astype(np.int32)
    for place in range(1, 10):
        within = within[1:] & is_digit[:-place]
        if not within.any():
            return numbers
        shifted = np.zeros_like(digits)
        np.multiply(digits[:-place], within, out=shifted[place:])
        numbers += shifted.take(ends) * np.int32(10**place)
    return None


def floats(file: FileText, text: str, offset: int) -> Floats:
    """The numbers in `text`, which lies at `offset`."""
    if (plain := plain_floats(text)) is not None:
        return plain
    numbers = []
    for word in re.finditer(r"\S+", text):
        try:
            numbers.append(parse_number(word[0]))
        except InputError as error:
            raise file.error(error.message, offset + word.start()) from None
    return np.array(numbers, np.float64)


def _json(numbers: NDArray[Any]) -> str:
    return orjson.dumps(np.ascontiguousarray(numbers), option=orjson.OPT_SERIALIZE_NUMPY).decode()


def format_row(numbers: NDArray[Any]) -> str:
    """The numbers with spaces between them."""
    text = _json(numbers)[1:-1].replace(",", " ")
    return text.replace("null", "NaN") if "n" in text else text


def format_rows(table: NDArray[Any]) -> list[str]:
    """One text for each row of a table of finite numbers."""
    return _json(table)[2:-2].replace(",", " ").split("] [") if len(table) else []
