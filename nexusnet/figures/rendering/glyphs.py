"""Finding the glyphs that a figure uses, and embedding them in an SVG file."""

from __future__ import annotations

import base64
import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from nexusnet.errors import listing
from nexusnet.figures.fonts import Face, face_holding, font_file
from nexusnet.messages import note

if TYPE_CHECKING:
    from matplotlib.artist import Artist

# Tone letters, combining marks and scripts whose letters join need a font's layout tables.
_NEEDS_SHAPING = re.compile(r"[\u02e5-\u036f\u0483-\u1dff\u20d0-\u20ff\u3099\u309a]")


def glyphs_used(texts: Iterable[tuple[str, Face]]) -> dict[Face | None, set[str]]:
    """The characters that each face supplies. Under None are those that no installed font has."""
    wanted: dict[Face, set[str]] = defaultdict(set)
    for text, preferred in texts:
        wanted[preferred].update(text)
    glyphs: dict[Face | None, set[str]] = defaultdict(set)
    for preferred, characters in wanted.items():
        for character in characters - {"\n"}:
            glyphs[face_holding(character, preferred)].add(character)
    return glyphs


def texts_in(artist: Artist) -> Iterator[tuple[str, Face]]:
    """Each text with its face. Matplotlib's `findobj` is slower, as it builds hidden ticks."""
    from matplotlib.axis import Axis
    from matplotlib.text import Text

    for child in artist.get_children():
        if isinstance(child, Text):
            bold, italic = child.get_fontweight() == "bold", child.get_fontstyle() == "italic"
            yield child.get_text(), Face(child.get_fontfamily()[0], bold, italic)
        elif not isinstance(child, Axis) or child.axes.axison:
            yield from texts_in(child)


def note_missing(glyphs: dict[Face | None, set[str]]) -> None:
    if missing := glyphs.get(None):
        note(f"no installed font has {listing(sorted(missing))}; install a TrueType font that does")


def missing_glyphs_ignored(artist: Artist) -> AbstractContextManager[object]:
    """Silence matplotlib's warning for each glyph that no font has; one note names them all.

    All threads share the warning filters, so they are left alone unless a glyph is missing.
    """
    if None in glyphs_used(texts_in(artist)):
        return warnings.catch_warnings(action="ignore", category=UserWarning)
    return nullcontext()


def font_rules(glyphs: dict[Face | None, set[str]]) -> str:
    """CSS that embeds the glyphs. Labels were placed by their widths, so no others will do."""
    faces = sorted(filter(None, glyphs))
    rules = "".join(_font_rule(face, "".join(sorted(glyphs[face]))) for face in faces)
    return "svg text{white-space:pre}" + rules


def _font_rule(face: Face, characters: str) -> str:
    """A CSS rule that holds the font, cut down to `characters`."""
    from fontTools import subset, ttLib  # type: ignore[import-untyped]

    path = font_file(face)
    # A .ttc file holds several faces. Matplotlib 3.10 has no index, and always uses the first.
    number = getattr(path, "face_index", 0)
    options = subset.Options(hinting=False, name_IDs=[0, 1, 2], notdef_outline=True)
    options.drop_tables += ["FFTM", "MATH", "meta"]
    if not _NEEDS_SHAPING.search(characters):
        options.drop_tables += ["GDEF", "GPOS", "GSUB", "kern"]  # these are the slowest to read
    subsetter, buffer = subset.Subsetter(options), io.BytesIO()
    subsetter.populate(text=characters)
    with ttLib.TTFont(path, fontNumber=number, recalcTimestamp=False, lazy=True) as font:
        for table in set(font.keys()).intersection(options.drop_tables):
            del font[table]  # the subsetter would read it first
        subsetter.subset(font)
        font.save(buffer)
    # Without unicode-range, this rule would replace that of another figure on the same web page.
    return (
        f"@font-face{{font-family:'{face.family}';font-weight:{700 if face.bold else 400};"
        f"font-style:{'italic' if face.italic else 'normal'};"
        f"unicode-range:{','.join(f'U+{ord(character):X}' for character in characters)};"
        f"src:url(data:font/ttf;base64,{base64.b64encode(buffer.getvalue()).decode()})}}"
    )
