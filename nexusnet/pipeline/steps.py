"""A method with its options, as our comments and SplitsTree4's statements spell them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from nexusnet.errors import InputError, check_choice
from nexusnet.model import Transform
from nexusnet.pipeline.method import Method, Trait
from nexusnet.pipeline.registry import METHODS, find
from nexusnet.splitstree4 import SPLITSTREE4
from nexusnet.splitstree4.defects import UNSTATED_OPTIONS, changes_result

RESAVED = "SplitsTree4"
"""What a record says under `by` once that program has saved the file."""


@dataclass(frozen=True)
class Step:
    method: Method
    options: Mapping[str, Any]
    """Every option of the method, defaults included."""
    like: str | None = None
    """The program whose numbers the step gives in place of the correct ones."""
    ours: bool = False
    """Whether a file records that nexusnet took this step, and not `by` another program."""
    resaved: bool = False
    """Whether nexusnet took this step, and SplitsTree4 has saved the file since."""
    by_first_release: bool = False
    """Whether that was release 0.1.0, some of whose methods gave other numbers."""
    on_given_cycle: bool = False
    """Whether its cycle came with the file, and is not the one that the recipe's ordering gives."""
    whole: bool = False
    """Whether the user asked for this method's result however large it is."""
    instead_of: Method | None = None
    """The method that was planned, if its result would have been too large."""

    @classmethod
    def of(cls, method: Method, given: Mapping[str, Any] | None = None) -> Step:
        """The step with those of the `given` options that the method has."""
        chosen = {
            option.name: option.checked(given[option.name])
            for option in method.options
            if given and given.get(option.name) is not None
        }
        return cls(method, method.defaults | chosen)

    @classmethod
    def lacking(cls, name: str, reads: type, output: type, splitstree4: str | None = None) -> Step:
        """A step that a file names and nexusnet cannot take."""
        return cls(Method((reads,), output, name, splitstree4, "", ""), {})

    @classmethod
    def from_record(cls, record: Mapping[str, Any], methods: Sequence[Method]) -> Step:
        planned = record.get("instead_of")
        return replace(
            cls.of(find(str(record.get("method")), methods), record),
            like=record.get("like"),
            ours="by" not in record,
            resaved=record.get("by") == RESAVED,
            by_first_release=record.get("version") == "0.1.0",
            on_given_cycle=record.get("ordering") == "given",
            whole=bool(record.get("whole")),
            instead_of=find(str(planned), methods) if planned else None,
        )

    def to_record(self, **details: str) -> dict[str, Any]:
        planned = self.instead_of and self.instead_of.name
        rare = {"like": self.like, "whole": self.whole, "instead_of": planned}
        stated = {name: value for name, value in rare.items() if value}
        return {"method": self.method.name, **self.options, **details, **stated}

    @classmethod
    @lru_cache(maxsize=256)  # every stage reads the recipe several times
    def from_transform(cls, transform: Transform, reads: type) -> Step | None:
        """The step that SplitsTree4 means, or None if we lack its method or an option of it."""
        written = UNSTATED_OPTIONS | dict(transform.options)
        try:
            named = [
                method for method in METHODS if method.main_input is reads and method.splitstree4
            ]
            method = find(transform.name, named)
            given = {
                option.name: option.read(written.pop(option.splitstree4))
                for option in method.options
                if option.splitstree4 in written
            }
            step = cls.of(method, given)
        except InputError:
            return None
        return None if changes_result(written) else step

    def to_transform(self) -> Transform | None:
        if self.method.splitstree4 is None:
            return None
        chosen = self.chosen_options
        spelled = [
            (option.splitstree4, option.spelled(chosen[option.name]))
            for option in self.method.options
            if option.name in chosen
        ]
        options = tuple((name, text) for name, text in spelled if name and text)
        return Transform(self.method.splitstree4, options)

    def imitating(self, like: str | None) -> Step:
        if like is not None:
            check_choice("program to imitate", like, [SPLITSTREE4])
        return replace(self, like=like)

    def has(self, trait: Trait) -> bool:
        return trait in self.method.traits

    @property
    def is_known(self) -> bool:
        return bool(self.method.function)

    @property
    def chosen_options(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        defaults = self.method.defaults
        return {name: value for name, value in self.options.items() if value != defaults[name]}

    def __str__(self) -> str:
        chosen = ", ".join(f"{name}={value}" for name, value in self.chosen_options.items())
        return f"{self.method.name} ({chosen})" if chosen else self.method.name
