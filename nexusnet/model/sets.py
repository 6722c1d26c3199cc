"""What a file says about its taxa and characters, besides their states."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from nexusnet.model.columns import taxon_frame
from nexusnet.model.taxa import Taxa

NamedSets = Mapping[str, tuple[int, ...]]


@dataclass(frozen=True)
class Sets:
    """Named sets of taxa and of characters, as indices from 0."""

    taxa: Taxa
    taxon_sets: NamedSets = field(default_factory=dict)
    character_sets: NamedSets = field(default_factory=dict)
    taxon_partitions: Mapping[str, NamedSets] = field(default_factory=dict)
    character_partitions: Mapping[str, NamedSets] = field(default_factory=dict)


@dataclass(frozen=True)
class Traits:
    """Facts about the taxa: for each trait, one text per taxon, None where it is missing."""

    taxa: Taxa
    values: Mapping[str, tuple[str | None, ...]]

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each taxon."""
        return taxon_frame(self.taxa, dict(self.values), list(self.values))
