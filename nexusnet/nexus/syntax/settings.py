"""The settings of a command such as FORMAT or DIMENSIONS."""

from __future__ import annotations

from typing import Any

from nexusnet.errors import InputError
from nexusnet.nexus.syntax.numbers import parse_number
from nexusnet.nexus.syntax.parser import at
from nexusnet.nexus.syntax.text import FileText, shown, unquote

_COMMAND_NAMES = {"dimensions", "format", "matrix", "taxlabels", "charstatelabels", "cycle"}
_ANSWERS = {"yes": True, "true": True, "left": True, "no": False, "false": False}


class Settings(dict[str, str]):
    """Values by lower-case key. A bare `x` has the value 'yes', and `no x` has 'no'."""

    def __init__(self, file: FileText, name: str, *commands: list[Any]) -> None:
        """From the children of each command of a name. One may repeat another, but not differ."""
        self._file = file
        self._offsets: dict[str, int] = {}
        for settings in commands:
            earlier = dict(self)
            for setting in settings:
                word, *value = setting.children
                key, bare = word.lower(), "no" if setting.data.endswith("negation") else "yes"
                self[key], self._offsets[key] = unquote(value[0]) if value else bare, at(word)
                if key in _COMMAND_NAMES and name != "draw":
                    raise self.error(key, f"found {word}; expected ';' before it")
                if earlier.get(key, self[key]) != self[key]:
                    raise self.error(key, f"a second {name.upper()} changes {key}; delete one")

    def error(self, key: str, message: str) -> InputError:
        return self._file.error(message, self._offsets.get(key, 0))

    def choice(self, key: str, *choices: str) -> str | None:
        value = self[key].lower().rstrip(",") if key in self else None
        if value is not None and value not in choices:
            raise self.error(key, f"found {key}={shown(value)}; expected {' or '.join(choices)}")
        return value

    def flag(self, key: str, default: bool = False) -> bool:
        answer = self.choice(key, *_ANSWERS)
        return default if answer is None else _ANSWERS[answer]

    def number(self, key: str) -> float | None:
        try:
            return parse_number(self[key]) if key in self else None
        except InputError as error:
            raise self.error(key, error.message) from None

    def count(self, key: str, limit: int = 10**9) -> int | None:
        if key not in self:
            return None
        digits = self[key].rstrip(",")
        if not (digits.isdecimal() and len(digits) < 100):
            raise self.error(key, f"found {key}={shown(digits)}; expected a whole number")
        if int(digits) > limit:
            raise self.error(key, f"found {key}={digits}; the limit is {limit:,}")
        return int(digits)
