"""A table of texts by words."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from nexusnet.errors import InputError, check_choice, listing, located
from nexusnet.messages import progress
from nexusnet.model import Characters, Taxa
from nexusnet.text.corpus import HEADING, Corpus, cut_into_chapters, read_corpus
from nexusnet.text.tokens import tokenize
from nexusnet.text.vocabulary import WordList, chosen_words, word_list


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
    own_words: WordList | None = None,
    lemmas: str | None = None,
    tokenizer: str = "auto",
    encoding: str | None = None,
) -> Characters:
    """Relative frequencies: each word's count over the length of its text, before any selection.

    `texts` is a folder, a file or `{name: text}`. With `chapters`, or a regular expression for
    the `heading`, each chapter is a taxon. The `top` words are chosen `by` their total
    "frequency", or by the sample standard deviation across texts of their relative frequency
    ("sd") or count ("sd-counts"); `only` imposes them. `counts` gives whole numbers instead.
    In Japanese, `own_words` stay whole.
    """
    check_choice("way to choose words", by, ("frequency", "sd", "sd-counts"))
    corpus = read_corpus(texts, encoding=encoding)
    if chapters or heading:
        corpus = cut_into_chapters(corpus, heading or HEADING)
    wanted, own = word_list(only or ()), word_list(own_words or ())
    stopped = set(word_list(stop_words or ())).difference(wanted)
    counted, lengths, totals = [], [], Counter[str]()
    with progress("texts", len(corpus)) as advance:
        for name, text in corpus.items():
            with located(name):
                tokens = tokenize(
                    text, tokenizer=tokenizer, lemmas=lemmas, stop_words=stopped, own_words=own
                )
            counted.append(tokens.counts)
            lengths.append(len(tokens.ids))
            totals.update(tokens.counts)
            advance(1)
    if wordless := [name for name, length in zip(corpus, lengths, strict=True) if not length]:
        raise InputError(f"there are no words in {listing(wordless)}; remove empty documents")
    divisors = lengths if by == "sd" else [1] * len(lengths)
    scores = totals if by == "frequency" else _variances(counted, divisors)
    kept = tuple(chosen_words(totals, wanted, top, min_count, scores))
    table = np.array([[text.get(word, 0) for word in kept] for text in counted], float)
    if counts:
        return Characters.from_values(Taxa(corpus), table, kept)
    shares = Characters.from_values(Taxa(corpus), table / np.array(lengths)[:, None], kept)
    return replace(shares, totals=np.array(lengths, float))


def _variances(texts: Sequence[Mapping[str, int]], divisors: Sequence[int]) -> dict[str, float]:
    """The variance of each word's count over its text's divisor, times a common factor.

    It is summed text by text, because the table of all words would be large and mostly empty.
    """
    sums, squares = defaultdict[str, float](float), defaultdict[str, float](float)
    for text, divisor in zip(texts, divisors, strict=True):
        for word, count in text.items():
            sums[word] += count / divisor
            squares[word] += (count / divisor) ** 2
    # Rounding to ten digits lets equal variances tie, whatever the order of the additions.
    spread = {word: len(texts) * squares[word] - sums[word] ** 2 for word in sums}
    return {w: float(f"{v:.9e}") if v > 1e-12 * squares[w] else 0 for w, v in spread.items()}
