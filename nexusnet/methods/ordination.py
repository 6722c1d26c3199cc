"""Ordination: the taxa as points on a few axes.

Each axis is signed so that its largest entry is positive. Axes with equal eigenvalues are
arbitrary up to rotation.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from nexusnet.errors import InputError, listing
from nexusnet.messages import note
from nexusnet.methods.numeric_tables import (
    allele_doses,
    commonest_states,
    contingency_table,
    stated_doses,
)
from nexusnet.methods.table import Table
from nexusnet.model import Characters, Distances, Taxa, Traits
from nexusnet.model.arrays import Floats, Ints, freeze

# What counts as 0, and as a tie, as shares of the largest eigenvalue or score.
_ZERO, _TIE = 1e-10, 1e-9


@dataclass(frozen=True, eq=False)
class Variables:
    """The columns that were ordinated. Their loadings are worked out only if they are wanted."""

    profiles: Floats
    """Taxa by columns. A column's loading is its sum of products with the scores of an axis,
    divided by that axis's entry in `divisors`."""
    divisors: Floats
    name: Callable[[int], str]
    masses: Floats | None = None
    """In correspondence analysis, each column's share of all the counts."""


@dataclass(frozen=True, eq=False)
class Ordination:
    taxa: Taxa
    scores: Floats
    """Taxa by axes, one axis for each positive eigenvalue."""
    eigenvalues: Floats
    """All of them, descending."""
    axis_prefix: str
    variables: Variables | None = field(default=None, repr=False)
    traits: Traits | None = field(default=None, repr=False)
    """Metadata to write beside the scores."""

    def __post_init__(self) -> None:
        freeze(self, scores=np.float64, eigenvalues=np.float64)

    @property
    def axis_names(self) -> list[str]:
        return [f"{self.axis_prefix}{axis + 1}" for axis in range(self.scores.shape[1])]

    @property
    def shares(self) -> Floats:
        """Each axis's share of the sum of the positive eigenvalues."""
        total: float = self.eigenvalues.clip(0).sum()
        return self.eigenvalues[: self.scores.shape[1]] / total

    @property
    def negative_share(self) -> float:
        """Sum of |negative eigenvalues| over sum of |all|: how far the input is from Euclidean."""
        return float(np.abs(self.eigenvalues.clip(max=0)).sum() / np.abs(self.eigenvalues).sum())

    def first(self, axes: int) -> Ordination:
        if axes > self.scores.shape[1]:
            note(f"{axes} axes were asked for, but the data has {self.scores.shape[1]}")
        return replace(self, scores=self.scores[:, :axes])

    def rows(self) -> Table:
        """The scores as a table with headings, followed by any metadata."""
        body = ([taxon, *row] for taxon, row in zip(self.taxa, self.scores.tolist(), strict=True))
        return Table([["taxon", *self.axis_names], *body]).with_traits(self.traits)

    def to_frame(self) -> Any:
        """`rows` as a pandas DataFrame, indexed by taxon."""
        return self.rows().to_frame()

    def loadings(self) -> Table:
        """A row for each character or state: PCA's unit eigenvectors, or CA's column scores."""
        values = self._loadings(np.arange(self.scores.shape[1])).tolist()
        body = ([self._variables.name(column), *row] for column, row in enumerate(values))
        return Table([["character", *self.axis_names], *body])

    def biplot(self, axes: Ints, top: int) -> tuple[Floats, list[str]]:
        """The positions and names of the `top` characters that contribute most to these `axes`.

        CA's columns are on the scale of the taxa. PCA's loadings are stretched to nearly that.
        Characters at one position count once, or those of one odd taxon could fill the list.
        """
        if top < 1:
            raise InputError(f"a biplot cannot show {top} characters; ask for 1 or more")
        loadings, masses = self._loadings(axes), self._variables.masses
        weights = self.eigenvalues[axes] if masses is None else masses[:, None]
        parts = (weights * loadings**2).sum(axis=1)
        ranking = np.argsort(-(parts / parts.max()).round(9), kind="stable")
        positions = (loadings[ranking] / np.abs(loadings).max()).round(9)
        _, firsts, counts = np.unique(positions, axis=0, return_index=True, return_counts=True)
        shown = np.argsort(firsts)[:top]
        best, others = ranking[firsts[shown]], counts[shown] - 1
        tips = loadings[best]
        if masses is None:
            reach = np.linalg.norm(self.scores[:, axes], axis=1).max()
            tips *= 0.8 * reach / np.linalg.norm(tips, axis=1).max()
        names = zip(map(self._variables.name, best), others, strict=True)
        return tips, [f"{name} and {more:,} more" if more else name for name, more in names]

    @property
    def places_characters(self) -> bool:
        """Whether the characters have scores on the scale of the taxa, as in CA."""
        return self._variables.masses is not None

    @property
    def _variables(self) -> Variables:
        if self.variables is None:
            raise InputError("only --method pca and ca have loadings and biplots")
        return self.variables

    def _loadings(self, axes: Ints) -> Floats:
        return self._variables.profiles.T @ self.scores[:, axes] / self._variables.divisors[axes]


def principal_components(
    characters: Characters, *, scale: bool = False, genotypes: bool = False
) -> Ordination:
    """PCA of taxa by characters, in O(n K min(n, K)) for n taxa and K varying characters.

    Numbers are used as they are, and genotypes as counts of alleles. Any other character is 1 for
    its commonest state, else 0, or with `genotypes` its allele count 0, 1 or 2. Columns are centred
    and missing cells become 0, giving Z; the eigenvalues are those of Z Z'/K. `scale` divides a
    column by its standard deviation, for genotypes by sqrt(p(1 - p)) with p half the mean
    (Patterson et al. 2006).
    """
    if characters.datatype == "genotypes":
        genotypes, (table, sources, name) = True, allele_doses(characters)
    else:
        table, sources, name = (stated_doses if genotypes else commonest_states)(characters)
    weights = characters.effective_weights[sources]
    kept = np.flatnonzero((np.fmax.reduce(table) > np.fmin.reduce(table)) & (weights > 0))
    table, weights = table.take(kept, axis=1), weights[kept]
    unknown = np.isnan(table)
    known = len(table) - unknown.sum(axis=0)
    np.putmask(table, unknown, 0)
    means = table.sum(axis=0) / known
    table -= means
    np.putmask(table, unknown, 0)
    if scale:
        table /= np.sqrt(means / 2 * (1 - means / 2) if genotypes else (table**2).sum(0) / known)
    table *= np.sqrt(weights)
    scores, squares = _principal_axes(table)
    result = _ordination(characters.taxa, scores, squares / weights.sum(), "PC")
    return replace(result, variables=Variables(table, squares, lambda column: name(kept[column])))


def _principal_axes(table: Floats) -> tuple[Floats, Floats]:
    """The scores of the rows on the principal axes, and each axis's sum of squares."""
    if table.shape[1] > 2 * len(table):  # many times quicker than the singular values
        squares, vectors = _descending_eigenpairs(table @ table.T)
        return vectors * np.sqrt(squares.clip(0)), squares.clip(0)
    vectors, lengths, _ = np.linalg.svd(table, full_matrices=False)
    return vectors * lengths, lengths**2


def correspondence_analysis(characters: Characters) -> Ordination:
    """Principal row coordinates, between which the Euclidean distance is the chi-square distance.

    Numbers and 0/1 data are the table of counts. Any other character gives one 0/1 column for
    each state, as in multiple correspondence analysis. The eigenvalues are the principal inertias.
    """
    table, name = contingency_table(characters)
    if empty := [characters.taxa[row] for row in np.flatnonzero(~table.any(axis=1))]:
        raise InputError(f"{listing(empty)} has nothing but zeros; leave it out")
    kept = np.flatnonzero(table.any(axis=0))
    shares = table[:, kept] / table.sum()
    row_masses, column_masses = shares.sum(axis=1, keepdims=True), shares.sum(axis=0)
    expected = row_masses * column_masses
    scores, inertias = _principal_axes((shares - expected) / np.sqrt(expected))
    inertias[inertias < _ZERO**2] = 0
    result = _ordination(characters.taxa, scores / np.sqrt(row_masses), inertias, "CA")
    profiles = shares / column_masses
    variables = Variables(profiles, np.sqrt(inertias), lambda at: name(kept[at]), column_masses)
    return replace(result, variables=variables)


def classical_mds(distances: Distances) -> Ordination:
    """Principal coordinates: the eigenvectors of the doubly centred -D^2/2, in O(n^3)."""
    inner = distances.matrix**2 / -2
    inner -= inner.mean(axis=0)
    inner -= inner.mean(axis=1, keepdims=True)
    values, vectors = _descending_eigenpairs(inner)
    return _ordination(distances.taxa, vectors * np.sqrt(values.clip(0)), values, "MDS")


def similarity_eigenvectors(taxa: Taxa, similarities: Floats) -> Ordination:
    """Unit eigenvectors of a similarity matrix, scaled to a unit diagonal and not centred.

    For positive similarities the first mostly tracks mean similarity; look at the next two.
    """
    own = similarities.diagonal()
    if not (np.isfinite(similarities).all() and own.min() > 0):
        raise InputError("similarities must be finite, and those on the diagonal positive")
    if not np.allclose(similarities, similarities.T, atol=0):
        raise InputError("the similarities are not symmetric; make the two triangles equal")
    values, vectors = _descending_eigenpairs(similarities / np.sqrt(np.outer(own, own)))
    return _ordination(taxa, vectors, values, "EV")


def _descending_eigenpairs(matrix: Floats) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1], vectors[:, ::-1]


def _ordination(taxa: Taxa, scores: Floats, eigenvalues: Floats, prefix: str) -> Ordination:
    if not eigenvalues.any():
        raise InputError("the taxa do not differ, so there is nothing to ordinate")
    eigenvalues = np.where(abs(eigenvalues) < _ZERO * abs(eigenvalues).max(), 0, eigenvalues)
    scores = scores[:, eigenvalues > 0]
    relative = np.abs(scores) / np.abs(scores).max(axis=0)
    leading = (relative >= 1 - _TIE).argmax(axis=0)
    signed = scores * np.sign(scores[leading, np.arange(len(leading))])
    return Ordination(taxa, np.where(relative < _ZERO, 0, signed), eigenvalues, prefix)
