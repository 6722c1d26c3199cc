"""The facts about taxa that a file gives beside its data, as a TRAITS block."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from nexusnet.errors import listing
from nexusnet.formats.cells import narrow
from nexusnet.messages import note
from nexusnet.model import Characters, Distances, Splits, Traits
from nexusnet.nexus import Document

Facts = Mapping[str, Sequence[str]]
"""For each heading, a cell for each taxon."""

# Not 'NA', which here is as likely to be North America.
_UNKNOWN = ("", "?", "-", "N/A", "n/a", "#N/A")


def trait_values(cells: Sequence[str]) -> tuple[str | None, ...]:
    return tuple(None if narrow(cell) in _UNKNOWN else cell for cell in cells)


def with_traits(
    value: Characters | Distances | Splits, source: str, facts: Facts | None = None
) -> Document:
    """A document of the value, and of the facts that are known for some taxon."""
    traits = {name: trait_values(cells) for name, cells in (facts or {}).items()}
    if not (traits := {name: texts for name, texts in traits.items() if any(texts)}):
        return Document.of(value, source=source)
    note(f"{source}: kept {listing(traits)} as traits of the taxa, which no distance counts")
    return Document.of(value, Traits(value.taxa, traits), source=source)
