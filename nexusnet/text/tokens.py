"""A text as a sequence of numbered words."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np

from nexusnet.errors import InputError, check_choice, needs_extra
from nexusnet.model.arrays import Ints
from nexusnet.text.japanese import nouns

TOKENIZERS = ("auto", "words", "japanese", "spaces")

_KANA = re.compile(r"[\u3041-\u30fa\uff66-\uff9f]")
# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
_UNSPACED = re.compile(r"[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3041-\u9fff\uff66-\uff9f]")
_BLOCK = re.compile(r".{1,100000}\S*", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Tokens:
    """Word `vocabulary[ids[i]]` stands at position i. A stop word is the empty string."""

    vocabulary: tuple[str, ...]
    ids: Ints

    @cached_property
    def counts(self) -> dict[str, int]:
        """How often each word occurs, stop words aside."""
        counts = dict(zip(self.vocabulary, np.bincount(self.ids).tolist(), strict=True))
        counts.pop("", None)
        return counts

    def numbered_as(self, words: Sequence[str]) -> Ints:
        """For each position, the index of its word in `words`, or -1."""
        index = {word: number for number, word in enumerate(words)}
        return np.array([index.get(word, -1) for word in self.vocabulary], np.int64)[self.ids]


def tokenize(
    text: str,
    *,
    tokenizer: str = "auto",
    lemmas: str | None = None,
    stop_words: Collection[str] = (),
    own_words: Collection[str] = (),
) -> Tokens:
    """Cut a text into lower-case words, in time linear in its length.

    "words" parts them at spaces, punctuation other than `_`, and symbols. "spaces" takes tokens
    that are ready made. "japanese" analyses the text and treats all but nouns as stop words.
    "auto" goes by the script. `lemmas` is a language code, such as "en" or "ja". Japanese
    `own_words` stay whole.
    """
    check_choice("tokenizer", tokenizer, TOKENIZERS)
    tokenizer = _tokenizer_for(text) if tokenizer == "auto" else tokenizer
    lemma: Callable[[str], str] = str
    if tokenizer == "japanese":
        forms, ids = _numbered(nouns(text, normalized=lemmas is not None, own_words=own_words))
    elif own_words:
        raise InputError("--own-words is for Japanese text; give --tokenizer japanese, or drop it")
    else:
        forms, ids = _numbered(_split(text if tokenizer == "spaces" else _unpunctuated(text)))
        lemma = _lemmatizer(lemmas) if lemmas else str
    stopped = set(stop_words)
    vocabulary, word_of_form = _numbered(
        "" if form in stopped or (word := lemma(form)) in stopped else word for form in forms
    )
    return Tokens(vocabulary, word_of_form[ids])


def _numbered(words: Iterable[str]) -> tuple[tuple[str, ...], Ints]:
    """The distinct words in order of first use, and the number of the word at each position."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(numbers.__getitem__, words), np.int64)
    return tuple(numbers), ids


def _tokenizer_for(text: str) -> str:
    sample = text[:: len(text) // 20_000 + 1]
    unspaced = len(_UNSPACED.findall(sample))
    if unspaced <= 0.2 * sum(map(str.isalpha, sample)):
        return "words"
    if len(_KANA.findall(sample)) > 0.05 * unspaced:
        return "japanese"
    raise InputError(
        "this script does not put spaces between words; part them first and give "
        "--tokenizer spaces, or give --tokenizer japanese"
    )


def _unpunctuated(text: str) -> str:
    # The pattern `\w` is no use here: it would cut Devanagari or IPA words at combining marks.
    breaks = {ord(c): " " for c in set(text) if unicodedata.category(c)[0] not in "LMN"}
    within_words = {ord(c): c for c in "_\u200c\u200d"} | {ord("\N{SOFT HYPHEN}"): ""}
    return text.translate(breaks | within_words)


def _split(text: str) -> Iterator[str]:
    """Split the text block by block, so that millions of strings are never held at once."""
    return chain.from_iterable(block[0].lower().split() for block in _BLOCK.finditer(text))


def _lemmatizer(language: str) -> Callable[[str], str]:
    with needs_extra("lemmas", "finding lemmas"):
        from simplemma import lemmatize
    try:
        lemmatize("word", language)
    except ValueError:
        raise InputError(
            f"there are no lemmas for '{language}'; give a language code such as en, de or fr"
        ) from None
    return lambda form: lemmatize(form, language).lower()
