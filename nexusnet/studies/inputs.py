"""How studies and figures read the splits that a user names, and the support that a file holds."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from nexusnet.methods.groups import NamedSplit
from nexusnet.model import Splits, Taxa
from nexusnet.nexus import Document
from nexusnet.pipeline.selection import labels_in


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
