"""A table of texts by words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nexusnet.errors import InputError, chosen, listing, located
from nexusnet.messages import progress
from nexusnet.model import Characters, Taxa
from nexusnet.model.arrays import Floats
from nexusnet.text.corpus import HEADING, Corpus, cut_into_chapters, read_corpus
from nexusnet.text.stop_words import WordList, word_list
from nexusnet.text.tokens import tokenize
from nexusnet.text.vocabulary import frequent, imposed, top_words


class _WordCounts(NamedTuple):
    counts: Mapping[str, int]
    length: int
    """The number of words in the text, stop words included."""


def words(
    texts: Corpus,
    *,
    top: int = 100,
    by: str = "frequency",
    min_count: int = 1,
    only: WordList | None = None,
    counts: bool = False,
    chapters: bool = False,
    heading: str | None = None,
    stop_words: WordList | None = None,
    lemmas: str | None = None,
    tokenizer: str = "auto",
    encoding: str | None = None,
) -> Characters:
    """Relative frequencies: each word's count over the length of its text, before any selection.

    `texts` is a folder, a file or `{name: text}`. With `chapters`, or a regular expression for
    the `heading`, each chapter is a taxon. The `top` words are chosen `by` their total
    "frequency", or by the sample standard deviation across texts of their relative frequency
    ("sd") or count ("sd-counts"); `only` imposes them. `counts` gives whole numbers instead.
    """
    score = chosen("way to choose words", by, _SCORES)
    corpus = read_corpus(texts, encoding=encoding)
    if chapters or heading:
        corpus = cut_into_chapters(corpus, heading or HEADING)
    wanted = word_list(only or ())
    stopped = set(word_list(stop_words or ())).difference(wanted)
    counted, totals = [], Counter[str]()
    with progress("texts", len(corpus)) as advance:
        for name, text in corpus.items():
            with located(name):
                tokens = tokenize(text, tokenizer=tokenizer, lemmas=lemmas, stop_words=stopped)
            counted.append(_WordCounts(tokens.counts, len(tokens.ids)))
            totals.update(tokens.counts)
            advance(1)
    if wordless := [name for name, text in zip(corpus, counted, strict=True) if not text.length]:
        raise InputError(f"there are no words in {listing(wordless)}; remove empty documents")
    kept = (
        imposed(wanted, totals)
        if only
        else top_words(score(counted, frequent(totals, min_count)), top)
    )
    table: Floats = np.array(
        [[text.counts.get(word, 0) for word in kept] for text in counted], float
    )
    if counts:
        return Characters.from_values(Taxa(corpus), table, tuple(kept))
    lengths = np.array([text.length for text in counted], float)
    shares = Characters.from_values(Taxa(corpus), table / lengths[:, None], tuple(kept))
    return replace(shares, totals=lengths)


def _variances(texts: Sequence[_WordCounts], totals: Mapping[str, int]) -> dict[str, float]:
    """The variance of each word's relative frequency, times a factor that all words share.

    It is summed text by text, because the table of all words would be large and mostly empty.
    """
    sums, squares = dict.fromkeys(totals, 0.0), dict.fromkeys(totals, 0.0)
    for text in texts:
        for word in text.counts.keys() & totals.keys():
            share = text.counts[word] / text.length
            sums[word] += share
            squares[word] += share**2
    # Rounding to ten digits lets equal variances tie, whatever the order of the additions.
    spread = {word: len(texts) * squares[word] - sums[word] ** 2 for word in totals}
    return {w: float(f"{v:.9e}") if v > 1e-12 * squares[w] else 0 for w, v in spread.items()}


_SCORES: dict[str, Callable[[Sequence[_WordCounts], Mapping[str, int]], Mapping[str, float]]] = {
    "frequency": lambda texts, totals: totals,
    "sd": _variances,
    "sd-counts": lambda texts, totals: _variances([t._replace(length=1) for t in texts], totals),
}
