"""The lexicostatistical distance between word lists."""

from __future__ import annotations

from typing import Literal, get_args

import numpy as np

from nexusnet.errors import InputError, check_choice
from nexusnet.methods.distances.pairs import pair_count, pairwise, quotient
from nexusnet.methods.distances.states import presence
from nexusnet.methods.sites import concept_numbers
from nexusnet.model import Characters, Distances
from nexusnet.model.arrays import Bools, Floats, Ints
from nexusnet.runtime.jit import kernel

Synonyms = Literal["any", "overlap"]


def cognates(characters: Characters, *, synonyms: Synonyms = "any") -> Distances:
    """The share of concepts without a common cognate, among those attested in both languages.

    Where the languages have the sets of cognate classes A and B for a concept, "any" counts it
    as shared if they meet, and "overlap" as shared by |A∩B|/|A∪B|. A concept weighs the mean of
    its columns' weights. Time O(languages² x words per language).
    """
    check_choice("synonym rule", synonyms, get_args(Synonyms))
    if characters.concepts is None:
        raise InputError(
            "cognates needs a word list, where each cognate class belongs to a concept; use the "
            "method jaccard for a 0/1 matrix, or uncorrected-p if each column is a concept"
        )
    concepts = concept_numbers(characters)
    order = np.argsort(concepts, kind="stable")
    classes = np.bincount(concepts)
    ends = np.cumsum(classes)
    weights = np.bincount(concepts, characters.effective_weights) / classes
    present = presence(characters, "cognates")[1].T[order]

    def measure(rows: range) -> Floats:
        sums = np.zeros((2, pair_count(rows, len(characters.taxa))))
        compare = _compare.sized(3 * sums.size * len(weights))
        compare(present, ends, weights, synonyms == "any", rows.start, rows.stop, sums)
        return quotient(sums)

    return pairwise(characters, measure, width=4)


@kernel
def _compare(
    present: Bools,
    ends: Ints,
    weights: Floats,
    any_synonym: bool,
    start: int,
    stop: int,
    out: Floats,
) -> None:
    """Add up, for each pair, the weight of the concepts not shared and of those compared."""
    size = present.shape[1]
    words, common = np.zeros(size), np.zeros(size)
    for concept in range(len(ends)):
        weight, begin = weights[concept], ends[concept - 1] if concept else 0
        for i in range(size):
            words[i] = 0
            for column in range(begin, ends[concept]):
                words[i] += present[column, i]
        first = 0
        for i in range(start, stop):
            own, later = words[i], size - i - 1
            if own > 0 and weight > 0:
                for column in range(begin, ends[concept]):
                    if present[column, i]:
                        cognate = present[column, i + 1 :]
                        for j in range(later):
                            common[j] += cognate[j]
                others, unshared, compared = words[i + 1 :], out[0, first:], out[1, first:]
                for j in range(later):
                    both = common[j]
                    shared = min(both, 1.0) if any_synonym else both / (own + others[j] - both)
                    attested = weight if others[j] > 0 else 0.0
                    unshared[j] += attested * (1 - shared)
                    compared[j] += attested
                    common[j] = 0.0
            first += later
