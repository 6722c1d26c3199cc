"""Classes of taxa and nearest neighbours, as tables to check against outside facts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from nexusnet.errors import InputError
from nexusnet.formats.metadata import FactSource
from nexusnet.methods.groups import (
    NamedSplit,
    class_codes,
    rank_characters,
    select_splits,
    ward_classes,
)
from nexusnet.methods.table import Table
from nexusnet.model import Characters, Splits, Taxa
from nexusnet.model.arrays import Ints
from nexusnet.nexus import Document
from nexusnet.pipeline.selection import included_characters, opened
from nexusnet.pipeline.sources import DocumentLike
from nexusnet.pipeline.stages import ensure, stored_or_computed
from nexusnet.studies.inputs import (
    as_list,
    distances_of,
    fitted_distances,
    split_named,
    traits_of,
    with_support,
)

HEAVIEST = 3


@dataclass(frozen=True, eq=False)
class Groups:
    """The class of each taxon."""

    document: Document
    classes: dict[str, int]
    """By taxon. Classes count from 1 in the order of their first taxa."""
    chosen: Ints
    """The splits between the classes, as indices, heaviest first. Ward's method uses none."""

    @property
    def names(self) -> dict[str, str]:
        """Each taxon's class as a figure's key names it."""
        return {taxon: f"class {code}" for taxon, code in self.classes.items()}

    def __str__(self) -> str:
        sizes = Counter(self.classes.values()).values()
        numbers = ", ".join(str(index + 1) for index in self.chosen)
        origin = f"from the splits numbered {numbers}" if numbers else "by Ward's method"
        return f"{len(sizes)} classes, {origin}; their sizes are {', '.join(map(str, sizes))}"

    def rows(self, metadata: FactSource | None = None) -> Table:
        """For a classifier: taxon, class, any metadata, then the characters from best to worst."""
        table = Table([["taxon", "class"], *map(list, self.classes.items())])
        table = table.with_traits(traits_of(metadata, Taxa(self.classes)))
        if not self.document.has(Characters):
            return table
        characters = included_characters(self.document)
        cells = characters.text_columns()
        order = rank_characters(characters, np.array(list(self.classes.values()))).columns
        columns = ([cells[place].label, *cells[place].cells] for place in order)
        return Table([*row, *states] for row, *states in zip(table, *columns, strict=True))

    def to_frame(self, metadata: FactSource | None = None) -> Any:
        """`rows` as a pandas DataFrame, indexed by taxon."""
        return self.rows(metadata).to_frame()

    def ranking(self) -> Table:
        """The characters by their fall in Gini impurity, each with its best yes/no question.

        The classes came from these characters, so this describes them and is no significance test.
        """
        characters = included_characters(self.document)
        columns = characters.text_columns()
        ranking = rank_characters(characters, np.array(list(self.classes.values())))
        rows = Table([["character", "gain", "question"]])
        for place, gain, example in zip(*(part.tolist() for part in ranking), strict=True):
            column = columns[place]
            relation = "at most" if column.kind in ("ordinal", "numeric") else "is"
            rows.append([column.label, gain, f"{relation} {column.cells[example]}" if gain else ""])
        return rows


def groups(
    source: DocumentLike,
    splits: int | str | Sequence[NamedSplit] = (),
    *,
    classes: int | None = None,
    heaviest: int | None = None,
    min_weight: float | None = None,
    min_support: float | None = None,
) -> Groups:
    """So many `classes` by Ward's clustering of the distances, or else classes from chosen splits.

    Name `splits` by their numbers or by the taxa on one side, or choose the non-trivial ones by
    weight, by support in per cent, or as the `heaviest` few. By default the 3 heaviest are used.
    Taxa share a class when none of them separates the two. What `source` lacks is computed.
    """
    names = as_list(splits)
    chooses_splits = names or not (heaviest is min_weight is min_support is None)
    if classes is not None and chooses_splits:
        raise InputError("--classes clusters the distances, so it goes with no choice of splits")
    with opened(source) as document:
        if classes is not None:
            distances = distances_of(document)
            taxa, codes = distances.taxa, ward_classes(distances, classes)
            chosen = np.empty(0, np.int64)
        else:
            document = ensure(document, Splits)
            network = with_support(stored_or_computed(document, Splits), document)
            chosen = select_splits(
                network,
                named=[split_named(name, document.taxa) for name in names],
                heaviest=heaviest if chooses_splits else HEAVIEST,
                min_weight=min_weight,
                min_support=min_support,
            )
            taxa, codes = network.taxa, class_codes(network.take(chosen))
        return Groups(document, dict(zip(taxa, codes.tolist(), strict=True)), chosen)


def neighbours(
    source: DocumentLike, taxon: str, *, count: int = 5, metadata: FactSource | None = None
) -> Table:
    """A taxon, then the `count` nearest to it along the edges of the network, with their metadata.

    Taxa that tie with the last are listed too.
    """
    if count < 1:
        raise InputError(f"cannot list {count} neighbours; ask for 1 or more")
    with opened(source) as document:
        fitted = fitted_distances(document)
        own = fitted.taxa.find(taxon)
    # To twelve digits, so that rounding noise breaks no tie.
    distances = [float(f"{distance:.12g}") for distance in fitted.matrix[own]]
    order = sorted(range(len(distances)), key=lambda other: (other != own, distances[other]))
    limit = distances[order[: count + 1][-1]]
    near = ([fitted.taxa[at], distances[at]] for at in order if at == own or distances[at] <= limit)
    return Table([["taxon", "distance"], *near]).with_traits(traits_of(metadata, fitted.taxa))
