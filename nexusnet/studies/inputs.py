"""What studies and figures take from their input: distances, metadata, support and splits."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from nexusnet.formats.metadata import FactSource, read_metadata
from nexusnet.methods.groups import NamedSplit
from nexusnet.methods.splits.fit import induced_distances
from nexusnet.model import Characters, Distances, Splits, Taxa, Traits
from nexusnet.nexus import Document
from nexusnet.pipeline.selection import labels_in
from nexusnet.pipeline.stages import stored_or_computed


def distances_of(document: Document) -> Distances:
    """The stored or default distances. A file with no data gives those along its network."""
    if document.has(Distances) or document.has(Characters):
        return stored_or_computed(document, Distances)
    return fitted_distances(document)


def fitted_distances(document: Document) -> Distances:
    splits = stored_or_computed(document, Splits)
    return Distances(splits.taxa, induced_distances(splits))


def traits_of(metadata: FactSource | None, taxa: Taxa) -> Traits | None:
    return None if metadata is None else read_metadata(metadata, taxa)


def with_support(splits: Splits, document: Document) -> Splits:
    """`splits` with confidences from 0 to 1, or with none if the file holds only placeholders."""
    shares = splits.confidences
    if shares is None and (bootstrap := document.bootstrap) and bootstrap.taxa == splits.taxa:
        shares = splits.support_from(bootstrap.splits)
    if shares is None or not (shares > 0).any():
        return replace(splits, confidences=None)
    return replace(splits, confidences=shares / 100 if shares.max() > 1 + 1e-6 else shares)


def as_list(splits: int | str | Iterable[NamedSplit]) -> list[NamedSplit]:
    """One split may be named without a list round it."""
    return [splits] if isinstance(splits, str | int | np.integer) else list(splits)


def split_named(name: NamedSplit, taxa: Taxa) -> NamedSplit:
    """A split as the user typed it. Digits are its number, unless they are a taxon's label."""
    if not isinstance(name, Iterable):
        return int(name)
    if isinstance(name, str) and name.isdecimal() and name not in taxa.indices:
        return int(name)
    return labels_in(name, taxa)
