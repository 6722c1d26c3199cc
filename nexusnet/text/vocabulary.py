"""Choosing the words to study. The built-in stop lists are model-made, of function words only."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from nexusnet.errors import InputError, listing
from nexusnet.files import StrPath
from nexusnet.messages import note
from nexusnet.text.corpus import read_text

WordList = StrPath | Iterable[str]
"""The name of a built-in list, a file of words, or the words themselves."""

# An apostrophe ends a word, so the list holds both halves of contractions such as don't.
_ENGLISH = """
a about above across after again against ago all almost along already also although always am
among an and another any anybody anyone anything are aren around as at away back be because been
before behind being below beside besides between beyond both but by can cannot could couldn d did
didn do does doesn doing don done down during each either else enough even ever every everybody
everyone everything few for from further had hadn has hasn have haven having he her here hers
herself him himself his how however i if in indeed into is isn it its itself just least less like
ll m many may me might mine more most mr mrs much must mustn my myself neither never no nobody
none nor not nothing now o of off often oh on once one only onto or other others ought our ours
ourselves out over own per perhaps quite rather re s same shall shan she should shouldn since so
some somebody someone something sometimes still such t than that the their theirs them themselves
then there therefore these they this those though through thus till to too toward towards under
unless until up upon us ve very was wasn we well were weren what whatever when where whether which
while who whom whose why will with within without won would wouldn yes yet you your yours yourself
yourselves
"""
# Nouns that do the work of grammar.
_JAPANESE = """
こと 事 もの もん 物 ところ 所 とき 時 ため 為 うち 内 中 上 下 前 後 あと ほう 方 わけ 訳 はず 筈
つもり 積もり まま 通り とおり ほか 他 よう そう 様 気 今 度 間 頃 ころ
"""
BUILT_IN = {"default": _ENGLISH + _JAPANESE, "english": _ENGLISH, "japanese": _JAPANESE, "none": ""}


def word_list(words: WordList) -> list[str]:
    """Distinct lower-case words. A file has spaces or commas between them, and # comments."""
    if isinstance(words, str) and words in BUILT_IN:
        words = BUILT_IN[words].split()
    elif isinstance(words, str | os.PathLike):
        if not Path(words).exists():
            raise InputError(f"'{words}' is neither a file nor one of {', '.join(BUILT_IN)}")
        lines = (line.partition("#")[0] for line in read_text(words).splitlines())
        words = " ".join(lines).replace(",", " ").replace("、", " ").split()
    return list(dict.fromkeys(word.lower() for word in words if word))


def chosen_words(
    counts: Mapping[str, int],
    only: Sequence[str],
    top: int,
    min_count: int,
    scores: Mapping[str, float],
) -> list[str]:
    """The words of `only` that occur, or else the `top` by score; ties go alphabetically."""
    if only:
        if not (found := [word for word in only if word in counts]):
            raise InputError(f"none of the words {listing(only)} occurs; check their spelling")
        if len(found) < len(only):
            note(f"left out {listing(w for w in only if w not in counts)}, which never occur")
        return found
    if top < 1:
        raise InputError(f"cannot keep {top} words; ask for 1 or more")
    if not (frequent := [word for word, count in counts.items() if count >= min_count]):
        raise InputError("no word is left; lower --min-count, or change --stop-words")
    return sorted(frequent, key=lambda word: (-scores[word], word))[:top]
