"""Japanese nouns, found by the Sudachi morphological analyser."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import zip_longest
from typing import Any

from nexusnet.errors import needs_extra

# Sudachi takes at most 49,149 bytes at once. Cut after a sentence or a line where there is one.
_PIECE = re.compile(r".{1,2000}(?:[。！？\n]|\Z)|.{1,2000}", re.DOTALL)


def nouns(text: str, *, normalized: bool, own_words: Collection[str] = ()) -> Iterator[str]:
    """One item per word: a noun's dictionary form, or '' for a numeral or another part of speech.

    With `normalized`, the spellings of one word are merged. Each of `own_words` is a noun wherever
    it occurs, and the longest wins.
    """
    with needs_extra("japanese", "Japanese text"):
        dictionary, is_word, is_noun = _dictionary()
    tokenizer = dictionary.tokenizer()
    longest_first = "|".join(map(re.escape, sorted(own_words, key=len, reverse=True)))
    parts = re.split(f"(?i)({longest_first})", text) if own_words else [text]
    for between, own in zip_longest(parts[::2], parts[1::2]):
        for piece in _PIECE.finditer(between):
            for word in filter(is_word, tokenizer.tokenize(piece[0])):
                if not is_noun(word):
                    yield ""
                else:
                    yield (word.normalized_form() if normalized else word.dictionary_form()).lower()
        if own:
            yield own.lower()


@cache
def _dictionary() -> tuple[Any, Callable[[Any], bool], Callable[[Any], bool]]:
    """Sudachi's dictionary, with its tests for a word and for a noun."""
    import sudachipy

    dictionary = sudachipy.Dictionary()
    is_word = dictionary.pos_matcher(lambda part: part[0] not in ("補助記号", "空白"))
    is_noun = dictionary.pos_matcher(lambda part: part[0] == "名詞" and part[1] != "数詞")
    return dictionary, is_word, is_noun
