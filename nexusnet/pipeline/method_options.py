"""What an option of a method accepts, and how SplitsTree4 spells it.

A converter's docstring says what it expects, and the error for a wrong value quotes it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from nexusnet.errors import InputError, no_such


class Option(NamedTuple):
    """A keyword argument of a method. Its default is in the method's signature."""

    name: str
    accepts: Callable[[Any], Any] | Mapping[Any, str]
    """A converter that raises ValueError, or the choices with SplitsTree4's word for each."""
    help: str
    splitstree4: str | None = None
    otherwise: str | None = None
    """The choice that SplitsTree4 takes for any word that it does not know."""

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def checked(self, value: Any) -> Any:
        """The plain value for what a user typed, a caller passed or a file recorded."""
        if callable(self.accepts):
            try:
                return self.accepts(value)
            except (TypeError, ValueError):
                expected = self.accepts.__doc__
                raise InputError(f"{self.flag} is '{value}'; expected {expected}") from None
        for choice, spelling in self.accepts.items():
            if str(value).casefold() in (str(choice).casefold(), spelling.casefold()):
                return choice
        raise no_such(f"{self.flag} value", value, map(str, self.accepts))

    def read(self, text: str) -> str:
        """What SplitsTree4 means by the value in one of its files."""
        known = () if callable(self.accepts) else map(str.casefold, self.accepts.values())
        return self.otherwise if self.otherwise and text.casefold() not in known else text

    def spelled(self, value: Any) -> str | None:
        """The value as SplitsTree4 writes it, or None if it has no way to."""
        if self.splitstree4 is None or value in (None, "empirical"):
            return None
        if isinstance(value, list):
            return " ".join(map(str, [*np.shape(value), *np.ravel(value).tolist()]))
        return str(value) if callable(self.accepts) else self.accepts[value]


def amount(value: Any) -> float:
    """a number, 0 or more"""
    if not 0 <= float(value) < math.inf:
        raise ValueError(value)
    return float(value)


def share(value: Any) -> float:
    """a share from 0 to 1, such as 0.25 or 25%"""
    is_percentage = isinstance(value, str) and value.endswith("%")
    number = amount(f"{value[:-1].strip()}e-2" if is_percentage else value)
    if number > 1:
        raise ValueError(value)
    return number


def whole(value: Any) -> int:
    """a whole number, 0 or more"""
    if not amount(value).is_integer():
        raise ValueError(value)
    return int(float(value))


def words(*choices: str) -> dict[str, str]:
    """Choices that SplitsTree4 spells as given, and users type in any letter case."""
    return {choice.lower(): choice for choice in choices}


SWITCH = {True: "true", False: "false"}
