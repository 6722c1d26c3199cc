"""The sounds of a phonetic transcription."""

from __future__ import annotations

import re
import unicodedata

VOWEL, EITHER, CONSONANT = 1, 0, -1

_TIES = "\u035c\u0361"
_TONES = "˥˦˧˨˩⁰¹²³⁴⁵⁶⁷⁸⁹"
_UNSOUNDED = re.compile(r"[ˈˌ.‿]|[^\S\n]")  # stress, syllable breaks, links and spaces
_VOWELS = frozenset("aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɩɪɯɵɶɷʉʊʌʏɿʅʮʯǝᴀᴇᵻᵿıαεηιουωаеиоуыэюяіє")
_SEMIVOWELS = frozenset("jwɥɰ")
_SYLLABIC = frozenset("\u0329\u030d")


def segments(text: str) -> list[str]:
    """The letters of a text, each with its diacritics, and the line ends between its forms.

    Letters under a tie bar are one segment, and so are neighbouring tone marks.
    """
    text = _UNSOUNDED.sub("", unicodedata.normalize("NFD", text))
    marks = re.escape("".join(sorted(filter(_is_diacritic, set(text)))))
    return re.findall(rf"\n|[{_TONES}]+|.(?:[{_TIES}].|[{_TIES}{marks}])*", text)


def _is_diacritic(sign: str) -> bool:
    # A raised dot marks length. The long-vowel mark of kana stands for a mora of its own.
    modifies = unicodedata.category(sign) in ("Mn", "Mc", "Me", "Lm", "Sk") or sign == "·"
    return modifies and sign not in f"{_TONES}ー"


def sound_of(segment: str) -> int:
    """Semivowels and syllabic consonants may stand for a vowel as well as for a consonant."""
    signs = unicodedata.normalize("NFD", segment.lower())
    letter = next((sign for sign in signs if unicodedata.category(sign) == "Ll"), "")
    if letter in _VOWELS:
        return VOWEL
    return EITHER if letter in _SEMIVOWELS or not _SYLLABIC.isdisjoint(signs) else CONSONANT
