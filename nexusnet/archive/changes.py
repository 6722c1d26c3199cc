"""Re-running with a change: other methods or filters, for every file that they fit."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from nexusnet.errors import InputError, no_such
from nexusnet.messages import collected_notes, note
from nexusnet.methods.networks.restyle import carry_styles
from nexusnet.model import Cycle, Distances, Network, Splits
from nexusnet.nexus import Document
from nexusnet.pipeline import filtering, stages
from nexusnet.pipeline.filtering import CHARACTER_FLAGS, SPLIT_FLAGS, TAXON_FLAGS, arguments_for
from nexusnet.pipeline.method import Method
from nexusnet.pipeline.method_options import Option, amount, share, whole
from nexusnet.pipeline.recipe import Recipe
from nexusnet.pipeline.registry import ANALYSES, METHODS, emitting, find

Changes = Mapping[str, Any]
"""Flags of `run` and `filter`, by their names in Python, with their values."""

_CHOOSE_METHODS = {"distance": (Distances,), "cycle": (Cycle,), "method": ANALYSES}
_NUMBERS: dict[str, Callable[[Any], Any]] = {
    "bootstrap": whole,
    "seed": whole,
    "max_missing_taxon": share,
    "max_missing": share,
    "min_weight": amount,
    "min_confidence": share,
    "max_dimension": whole,
}


def checked(given: Changes) -> dict[str, Any]:
    """The changes that were asked for. A mistake in them stops the batch before it starts."""
    flags = (*_CHOOSE_METHODS, *_NUMBERS, *TAXON_FLAGS, *CHARACTER_FLAGS, *SPLIT_FLAGS)
    options = {option.name: option for method in METHODS for option in method.options}
    changes = {}
    for name, value in sorted(given.items()):
        if name not in flags and name not in options:
            raise no_such("option", name, flags)
        if not (filtering.is_given(value) if name in flags else value is not None):
            continue
        if name in _CHOOSE_METHODS:
            value = find(value, emitting(*_CHOOSE_METHODS[name])).name
        elif name in _NUMBERS:
            value = Option(name, _NUMBERS[name], "").checked(value)
        elif name in ("keep_taxon", "drop_taxon"):
            value = [value] if isinstance(value, str) else list(value)
        elif name not in flags:
            value = options[name].checked(value)
        changes[name] = value
    if not changes.get("bootstrap"):
        changes.pop("bootstrap", None)
        changes.pop("seed", None)
    return changes


def as_flags(changes: Changes) -> list[str]:
    """Each change as it is typed on the command line."""
    words = []
    for name, value in changes.items():
        flag = name.replace("_", "-")
        for each in value if isinstance(value, list | tuple) else [value] * (value is not None):
            switch = f"--{flag}" if each else f"--no-{flag}"
            words.append(switch if isinstance(each, bool) else f"--{flag} {each}")
    return words


class Changed:
    """A regenerated document, after each of the changes that fits it."""

    def __init__(self, document: Document, changes: Changes, like: str | None) -> None:
        self.document, self._changes, self._like = document, changes, like
        self.applied: dict[str, Any] = {}
        self._analyse()
        self._attempt(SPLIT_FLAGS, self._filter_splits)
        old, new = document, self.document
        if self.applied and old.network and new.network and old.taxa == new.taxa:
            styled = carry_styles(old.network, new.network, old.splits, new.splits)
            self.document = new.replace(styled)

    def _analyse(self) -> None:
        """Each change is tried on top of those that have fitted, in the order of an analysis."""
        start, support = self.document, Recipe.of(self.document).bootstrap
        named = {option.name for name in _CHOOSE_METHODS for option in self._options_of(name)}
        loose = {option.name for row in METHODS for option in row.options} - named - {*SPLIT_FLAGS}
        groups = [
            TAXON_FLAGS,
            CHARACTER_FLAGS,
            *([name, *(each.name for each in self._options_of(name))] for name in _CHOOSE_METHODS),
            *([name] for name in sorted(loose)),
        ]
        for flags in groups:
            self._attempt(flags, partial(self._run, start))
        if "bootstrap" in self._changes:
            self._attempt(("bootstrap", "seed"), self._bootstrap)
        elif self.applied and start.bootstrap:
            seed = support.seed if support else start.bootstrap.seed or 1
            try:
                self.document = self._bootstrap(
                    {"bootstrap": start.bootstrap.replicates, "seed": seed}
                )
            except InputError as error:
                note(f"the support could not be measured again: {error.message}")

    def _options_of(self, flag: str) -> tuple[Option, ...]:
        method = self._method(flag, self._changes)
        return tuple(o for o in method.options if o.name not in SPLIT_FLAGS) if method else ()

    @staticmethod
    def _method(flag: str, changes: Changes) -> Method | None:
        return find(changes[flag], emitting(*_CHOOSE_METHODS[flag])) if flag in changes else None

    def _attempt(self, flags: Iterable[str], work: Callable[[Changes], Document]) -> None:
        asked = {name: self._changes[name] for name in flags if name in self._changes}
        if not asked:
            return
        try:
            with collected_notes() as notes:
                self.document = work(self.applied | asked)
        except InputError as error:
            note(f"{' '.join(as_flags(asked))} does not fit this file: {error.message}")
        else:
            self.applied |= asked
            for text in notes:
                if not text.startswith(_ABOUT_PASSING_STATES):
                    note(text)

    def _run(self, document: Document, changes: Changes) -> Document:
        if taxa := arguments_for(TAXON_FLAGS, changes):
            document = _with_fewer_taxa(document, taxa)
        if characters := arguments_for(CHARACTER_FLAGS, changes):
            document = filtering.filter_characters(document, **characters)
        settings = {k: v for k, v in changes.items() if k not in TAXON_FLAGS | CHARACTER_FLAGS}
        return stages.run(document, like=self._like, jobs=1, **settings)

    def _bootstrap(self, changes: Changes) -> Document:
        replicates, seed = changes["bootstrap"], changes.get("seed", 1)
        supported = stages.bootstrap(self.document, replicates, seed=seed, jobs=1, like=self._like)
        return self._drawn(supported)

    def _filter_splits(self, changes: Changes) -> Document:
        if not self.document.has(Splits):
            raise InputError("it has no splits")
        arguments = arguments_for(SPLIT_FLAGS, changes)
        return self._drawn(filtering.filter_splits(self.document, **arguments, like=self._like))

    def _drawn(self, document: Document) -> Document:
        return document if document.has(Network) else stages.network(document, like=self._like)


# The stages say what they drop, but here the next stage puts it back.
_ABOUT_PASSING_STATES = ("dropped ", "the stored support values", "the new network lacks")


def _with_fewer_taxa(document: Document, arguments: dict[str, Any]) -> Document:
    """Each file holds only some of the taxa that are named for a whole archive."""
    for key in arguments.keys() & {"keep", "drop"}:
        arguments[key] = [name for name in arguments[key] if filtering.names_taxa(document, name)]
        if not arguments[key] and (key == "keep" or len(arguments) == 1):
            raise InputError("it holds no such taxon")
    return filtering.filter_taxa(document, **arguments)
