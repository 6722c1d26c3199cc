"""From the numbers of a distance or similarity matrix, in any shape, to Distances."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from nexusnet.errors import InputError, located
from nexusnet.formats.options import ReadOptions
from nexusnet.messages import note
from nexusnet.model import Distances, Taxa
from nexusnet.model.arrays import Bools, Floats
from nexusnet.model.triangles import Shape

# What a diagonal holds in a table of distances, of similarities and of percentages.
_SELF_VALUES = (0, 1, 100)


def is_diagonal(values: Floats, top: float | None) -> bool:
    """Whether the values are mostly one that a diagonal holds. A slip is refused later."""
    counts = [np.isnan(values).sum(), *((values == own).sum() for own in (*_SELF_VALUES, top))]
    return bool(3 * max(counts) > 2 * len(values))


def mirrored(rows: Sequence[Floats], *, diagonal: bool) -> Floats:
    """The square matrix of a lower or upper triangle. Without `diagonal`, that is NaN."""
    upper, empty = len(rows[0]) > len(rows[-1]), [np.empty(0)] * (not diagonal)
    filled = [row for row in rows if len(row)]
    every = filled + empty if upper else empty + filled
    return Shape("upper" if upper else "lower", diagonal).square(every, np.nan)


def to_distances(
    taxa: Taxa, matrix: Floats, lines: Sequence[int | None], source: str, options: ReadOptions
) -> Distances:
    """Distances from a square matrix, which is changed in place. Its diagonal may be NaN."""
    if len(taxa) > 2 and not (matrix[0, 1:].any() and matrix[1:, 0].any()):
        _mirror_over_zeros(matrix, source)
    top = options.similarity
    if top is None and options.read_as != "distances":
        top = _top_on_diagonal(matrix)
    if top is None and options.log_similarity:
        raise InputError("--log-similarity needs the top of the scale; add --similarity 100 or 1")
    blank = np.flatnonzero(np.isnan(matrix.diagonal()))
    matrix[blank, blank] = top or 0
    with located(source, _suspect_line(matrix, lines, top)):
        if top is None:
            distances, what = Distances(taxa, matrix), "distances"
            if options.read_as != "distances":
                _refuse_negative(distances)
        else:
            distances = _from_similarities(taxa, matrix, top, options.log_similarity)
            formula = f"-ln(s/{top:g})" if options.log_similarity else f"1 - s/{top:g}"
            what = f"similarities s, as distances {formula},"
    note(f"{source}: read {what} between {len(taxa)} taxa")
    return distances


def _refuse_negative(distances: Distances) -> None:
    for i, j in np.argwhere(distances.matrix < 0)[:1]:
        raise InputError(
            f"the distance from '{distances.taxa[i]}' to '{distances.taxa[j]}' is "
            f"{distances.matrix[i, j]:g}; a distance cannot be negative, so correct it "
            "(--read-as distances keeps estimates such as Fst)"
        )


def _mirror_over_zeros(matrix: Floats, source: str) -> None:
    """Many scripts fill one triangle of a matrix of zeros."""
    below, above = np.tril(matrix, -1), np.triu(matrix, 1)
    if below.any() != above.any() and 2 * np.count_nonzero(below + above) > len(matrix) + 1:
        matrix += (below + above).T
        note(f"{source}: one triangle holds only zeros, so the other was mirrored")


def _top_on_diagonal(matrix: Floats) -> float | None:
    top = float(matrix[0, 0])
    return top if top and top in _SELF_VALUES and (matrix.diagonal() == top).all() else None


def _suspect_line(matrix: Floats, lines: Sequence[int | None], top: float | None) -> int | None:
    """The line of the first row that holds an impossible number, else of one not mirrored."""
    wrong = ~((matrix >= 0) & (matrix <= (top or np.finfo(float).max))).all(axis=1)
    wrong |= matrix.diagonal() != (top or 0)
    if not wrong.any():
        wrong = (matrix != matrix.T).any(axis=1)
    return lines[int(wrong.argmax())] if wrong.any() else None


def _from_similarities(taxa: Taxa, matrix: Floats, top: float, logarithmic: bool) -> Distances:
    """1 - s/top, or -ln(s/top)."""
    if not 0 < top < np.inf:
        raise InputError(f"--similarity is {top:g}; give the top of the scale, such as 100 or 1")

    def refuse(wrong: Bools, rule: str) -> None:
        for i, j in np.argwhere(wrong)[:1]:
            pair = f"'{taxa[i]}' to '{taxa[j]}'"
            raise InputError(f"the similarity of {pair} is {matrix[i, j]:g}; {rule}")

    refuse(~((matrix >= 0) & (matrix <= top)), f"it must be from 0 to {top:g} (see --similarity)")
    refuse(np.diag(matrix.diagonal() != top), f"it must be {top:g} or blank (see --similarity)")
    refuse(np.abs(matrix - matrix.T) > 1e-6 * top, "the reverse differs, so make them equal")
    if top == 100 and len(taxa) > 2 and 0 < np.triu(matrix, 1).max() < 1:
        raise InputError("every percentage is below 1; if 0.6 means 60%, use --similarity 1")
    if logarithmic:
        refuse(matrix == 0, "that has no logarithm, so leave out --log-similarity")
        return Distances(taxa, np.log(top) - np.log(matrix))
    return Distances(taxa, (top - matrix) / top)


def may_be_similarities(matrix: Floats) -> bool:
    """Whether, of the three numbers between any three taxa, the largest tends to stand apart.

    Two near taxa are about equally far from a third, so among distances the smallest does.
    """
    sample = matrix[:60, :60]
    i, j, k = np.array([*combinations(range(len(sample)), 3)], int).reshape(-1, 3).T
    triples = np.sort([sample[j, i], sample[k, i], sample[k, j]], axis=0)
    top = triples.max(initial=0)
    if triples.min(initial=0) < 0 or not (top <= 1 or 20 <= top <= 100):
        return False
    low, middle, high = triples.sum(axis=1)
    return bool(high - middle > 1.25 * (middle - low))
