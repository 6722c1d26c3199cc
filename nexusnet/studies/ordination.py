"""Ordination of any input."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from nexusnet.errors import InputError, chosen
from nexusnet.methods import ordination
from nexusnet.methods.ordination import Ordination
from nexusnet.methods.splits.fit import induced_distances
from nexusnet.model import Characters, Distances, Splits, Taxa
from nexusnet.nexus import Document
from nexusnet.pipeline.selection import included_characters, opened
from nexusnet.pipeline.sources import DocumentLike
from nexusnet.pipeline.stages import stored_or_computed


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
        method = method or _default_method(document)
        if method != "pca" and (scale or genotypes):
            raise InputError(f"--scale and --genotypes are options of pca, not of {method}")
        methods: dict[str, Callable[[], Ordination]] = {
            "pca": lambda: ordination.principal_components(
                included_characters(document), scale=scale, genotypes=genotypes
            ),
            "ca": lambda: ordination.correspondence_analysis(included_characters(document)),
            "mds": lambda: ordination.classical_mds(stored_or_computed(document, Distances)),
            "fitted-mds": lambda: ordination.classical_mds(_fitted(document)),
            "similarity": lambda: _of_complement(stored_or_computed(document, Distances)),
        }
        return chosen("ordination", method, methods)()


def _default_method(document: Document) -> str:
    if document.has(Characters):
        return "pca"
    return "mds" if document.has(Distances) else "fitted-mds"


def _fitted(document: Document) -> Distances:
    splits = stored_or_computed(document, Splits)
    return Distances(splits.taxa, induced_distances(splits))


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
