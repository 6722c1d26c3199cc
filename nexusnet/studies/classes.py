"""Classes of taxa and nearest neighbours, as tables to check against outside facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nexusnet.errors import InputError
from nexusnet.files import StrPath
from nexusnet.formats.metadata import read_metadata
from nexusnet.methods.groups import NamedSplit, class_codes, rank_characters, select_splits
from nexusnet.methods.splits.fit import induced_distances
from nexusnet.model import Characters, Splits, Taxa, Traits
from nexusnet.model.arrays import Ints
from nexusnet.nexus import Document
from nexusnet.pipeline.selection import included_characters, opened
from nexusnet.pipeline.sources import DocumentLike
from nexusnet.pipeline.stages import ensure, stored_or_computed
from nexusnet.studies.inputs import as_list, split_named, with_support

HEAVIEST = 3
ResultTable = list[list[object]]
"""A table whose first row holds the headings."""


@dataclass(frozen=True, eq=False)
class Groups:
    """Taxa share a class when none of the chosen splits separates them."""

    document: Document
    chosen: Ints
    """Indices into the document's splits, heaviest first."""

    @cached_property
    def classes(self) -> dict[str, int]:
        """By taxon. Classes count from 1 in the order of their first taxa."""
        splits = stored_or_computed(self.document, Splits).take(self.chosen)
        return dict(zip(splits.taxa, class_codes(splits).tolist(), strict=True))

    def __str__(self) -> str:
        numbers = ", ".join(str(index + 1) for index in self.chosen)
        return f"{max(self.classes.values())} classes, from the splits numbered {numbers}"

    def rows(self, metadata: StrPath | Traits | None = None) -> ResultTable:
        """For a classifier: taxon, class, any metadata, then the characters from best to worst."""
        columns: list[Sequence[object]] = [
            ["taxon", *self.classes],
            ["class", *self.classes.values()],
        ]
        columns += _facts(metadata, Taxa(self.classes))
        if self.document.has(Characters):
            characters = included_characters(self.document)
            cells = characters.text_columns()
            order = rank_characters(characters, np.array(list(self.classes.values()))).columns
            columns += ([cells[place].label, *cells[place].cells] for place in order)
        return list(map(list, zip(*columns, strict=True)))

    def ranking(self) -> ResultTable:
        """The characters by their fall in Gini impurity, each with its best yes/no question.

        The classes came from these characters, so this describes them and is no significance test.
        """
        characters = included_characters(self.document)
        columns = characters.text_columns()
        ranking = rank_characters(characters, np.array(list(self.classes.values())))
        rows: ResultTable = [["character", "gain", "question"]]
        for place, gain, example in zip(*(part.tolist() for part in ranking), strict=True):
            column = columns[place]
            relation = "at most" if column.kind in ("ordinal", "numeric") else "is"
            rows.append([column.label, gain, f"{relation} {column.cells[example]}" if gain else ""])
        return rows


def groups(
    source: DocumentLike,
    splits: int | str | Sequence[NamedSplit] = (),
    *,
    heaviest: int | None = None,
    min_weight: float | None = None,
    min_support: float | None = None,
) -> Groups:
    """Classes from chosen splits; the network is computed if `source` holds none.

    Name `splits` by their numbers or by the taxa on one side, or choose the non-trivial ones by
    weight, by support in per cent, or as the `heaviest` few. By default the 3 heaviest are used.
    """
    names = as_list(splits)
    if not names and heaviest is min_weight is min_support is None:
        heaviest = HEAVIEST
    with opened(source) as document:
        document = ensure(document, Splits)
        chosen = select_splits(
            with_support(stored_or_computed(document, Splits), document),
            named=[split_named(name, document.taxa) for name in names],
            heaviest=heaviest,
            min_weight=min_weight,
            min_support=min_support,
        )
        return Groups(document, chosen)


def neighbours(
    source: DocumentLike, taxon: str, *, count: int = 5, metadata: StrPath | Traits | None = None
) -> ResultTable:
    """A taxon, then the `count` nearest to it along the edges of the network, with their metadata.

    Taxa that tie with the last are listed too.
    """
    if count < 1:
        raise InputError(f"cannot list {count} neighbours; ask for 1 or more")
    with opened(source) as document:
        splits = stored_or_computed(document, Splits)
        own = splits.taxa.find(taxon)
    # To twelve digits, so that rounding noise breaks no tie.
    distances = [float(f"{distance:.12g}") for distance in induced_distances(splits)[own]]
    order = sorted(range(len(distances)), key=lambda other: (other != own, distances[other]))
    limit = distances[order[: count + 1][-1]]
    columns = [["taxon", *splits.taxa], ["distance", *distances], *_facts(metadata, splits.taxa)]
    lines = [0, *(other + 1 for other in order if other == own or distances[other] <= limit)]
    return [[column[line] for column in columns] for line in lines]


def _facts(metadata: StrPath | Traits | None, taxa: Taxa) -> list[Sequence[object]]:
    if metadata is None:
        return []
    traits = metadata if isinstance(metadata, Traits) else read_metadata(metadata, taxa)
    by_taxon = {name: dict(zip(traits.taxa, v, strict=True)) for name, v in traits.values.items()}
    return [[name, *map(facts.get, taxa)] for name, facts in by_taxon.items()]
