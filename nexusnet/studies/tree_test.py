"""The tree test on any input."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from nexusnet.errors import InputError
from nexusnet.methods.treetest import testing
from nexusnet.pipeline.selection import included_characters, labels_in, opened
from nexusnet.pipeline.sources import DocumentLike


def treetest(
    source: DocumentLike | None = None,
    taxa: str | Sequence[str] = (),
    *,
    counts: ArrayLike | None = None,
    moments: ArrayLike | None = None,
    size: int | None = None,
    sample: int = 200_000,
    replicates: int | None = None,
    alpha: float = 1.0,
    seed: int = 1,
) -> testing.TreeTest:
    """Could these taxa be the leaves of a tree with hidden binary nodes (Zwiernik and Smith 2011)?

    Tests the triples and quartets of `taxa`, by default all, or only the subsets of `size` 3 or
    4. Where there are more than `sample`, so many are drawn at random. In place of `source`, give
    the pattern `counts` or the `moments` of three or four taxa.

    Bootstrap shares and posterior probabilities come from `replicates` draws each: by default
    1000, or none for more than 500 subsets. `alpha` is the Dirichlet prior's count per pattern.
    """
    resampling = testing.Resampling(replicates, alpha, seed)
    if sum(given is not None for given in (source, counts, moments)) != 1:
        raise InputError("give one of: a file of characters, counts, or moments")
    if source is None and (taxa or size):
        raise InputError("--taxa and --size choose from a file, not from counts or moments")
    if counts is not None:
        return testing.from_counts(counts, resampling)
    if moments is not None:
        return testing.from_moments(moments)
    assert source is not None
    with opened(source) as document:
        characters = included_characters(document)
        if taxa:
            rows = [characters.taxa.find(label) for label in labels_in(taxa, characters.taxa)]
            characters = characters.take_taxa(np.array(rows, np.int64))
        sizes = [size] if size else testing.SIZES
        return testing.from_characters(characters, sizes, sample, resampling)
