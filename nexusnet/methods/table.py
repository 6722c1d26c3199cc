"""The table in which a study gives its results."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from nexusnet.model import Traits
from nexusnet.model.columns import pandas


class Table(list[list[Any]]):
    """Rows of cells, as in the CSV file. The first row holds the headings."""

    @classmethod
    def of_one(cls, figures: Mapping[str, object]) -> Table:
        return cls([[*figures], [*figures.values()]])

    def with_traits(self, traits: Traits | None) -> Table:
        """A table whose rows begin with taxa, and now end with their traits."""
        if traits is None:
            return self
        facts = [dict(zip(traits.taxa, texts, strict=True)) for texts in traits.values.values()]
        body = ([*row, *(fact.get(row[0]) for fact in facts)] for row in self[1:])
        return Table([[*self[0], *traits.values], *body])

    def to_frame(self) -> Any:
        """A pandas DataFrame. A first column of taxa, characters or words becomes its index."""
        headings, *body = self
        if headings[0] not in ("taxon", "character", "word"):
            return pandas().DataFrame(body, columns=headings)
        index = pandas().Index([row[0] for row in body], name=headings[0])
        return pandas().DataFrame([row[1:] for row in body], index, headings[1:])
