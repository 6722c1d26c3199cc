"""What a file says about its taxa and characters, besides their states."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nexusnet.model.arrays import Ints
from nexusnet.model.columns import taxon_frame
from nexusnet.model.taxa import Taxa

NamedSets = Mapping[str, tuple[int, ...]]
Place = tuple[float, float]
"""Latitude and longitude, in degrees."""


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
    """Facts about the taxa: for each trait, one text per taxon, None where it is missing.

    In PopART's files each trait is a population, and its texts count each taxon's samples there.
    """

    taxa: Taxa
    values: Mapping[str, tuple[str | None, ...]]
    places: Mapping[str, Place] = field(default_factory=dict)
    """Where each population is, if the file says so."""

    @property
    def counts(self) -> Ints | None:
        """A table of taxa by traits, with 0 where missing, or None unless all are whole numbers."""
        table = [[text or "0" for text in texts] for texts in self.values.values()]
        is_counts = all(text.isdecimal() and len(text) < 19 for texts in table for text in texts)
        return np.array([[*map(int, texts)] for texts in table]).T if table and is_counts else None

    def take(self, rows: Sequence[int]) -> Traits:
        values = {name: tuple(texts[row] for row in rows) for name, texts in self.values.items()}
        return Traits(self.taxa.take(rows), values, self.places)

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each taxon."""
        return taxon_frame(self.taxa, dict(self.values), list(self.values))
