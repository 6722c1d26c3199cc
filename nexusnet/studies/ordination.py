"""Ordination of any input."""

import numpy as np

from nexusnet.errors import InputError, check_choice
from nexusnet.methods import ordination
from nexusnet.methods.ordination import Ordination
from nexusnet.methods.splits.fit import induced_distances
from nexusnet.model import Characters, Distances, Splits, Taxa
from nexusnet.pipeline.selection import included_characters, opened
from nexusnet.pipeline.sources import DocumentLike
from nexusnet.pipeline.stages import stored_or_computed

_DEFAULTS = {Characters: "pca", Distances: "mds"}


def ordinate(
    source: DocumentLike, method: str | None = None, *, scale: bool = False, genotypes: bool = False
) -> Ordination:
    """Place the taxa on axes. Missing distances or splits are computed by the default methods.

    `method` is "pca" or "ca" (correspondence analysis) of the characters, "mds" of the distances,
    "fitted-mds" of the distances through the network, or "similarity": the eigenvectors of one
    minus the distances, or of an array or DataFrame with a positive diagonal. By default it is
    "pca" for characters and otherwise "mds". `scale` and `genotypes` are options of "pca".
    """
    if method == "similarity" and hasattr(source, "shape") and np.trace(np.asarray(source)) > 0:
        return _of_similarities(source)
    with opened(source) as document:
        held = [name for model, name in _DEFAULTS.items() if document.has(model)]
        method = method or next(iter(held), "fitted-mds")
        check_choice("ordination", method, ("pca", "ca", "mds", "fitted-mds", "similarity"))
        if method == "pca":
            characters = included_characters(document)
            return ordination.principal_components(characters, scale=scale, genotypes=genotypes)
        if scale or genotypes:
            raise InputError(f"--scale and --genotypes are options of pca, not of {method}")
        if method == "ca":
            return ordination.correspondence_analysis(included_characters(document))
        if method == "fitted-mds":
            splits = stored_or_computed(document, Splits)
            return ordination.classical_mds(Distances(splits.taxa, induced_distances(splits)))
        distances = stored_or_computed(document, Distances)
        return ordination.classical_mds(distances) if method == "mds" else _of_complement(distances)


def _of_complement(distances: Distances) -> Ordination:
    if distances.matrix.max() > 1:
        raise InputError(
            f"distances up to {distances.matrix.max():g} are not one minus a similarity; use mds"
        )
    return ordination.similarity_eigenvectors(distances.taxa, 1 - distances.matrix)


def _of_similarities(table: DocumentLike) -> Ordination:
    matrix = np.asarray(table, np.float64)
    if matrix.shape != (len(matrix), len(matrix)):
        raise InputError(f"expected a square table of similarities, found shape {matrix.shape}")
    labels = getattr(table, "columns", Taxa.numbered(len(matrix)))
    return ordination.similarity_eigenvectors(Taxa(map(str, labels)), matrix)
