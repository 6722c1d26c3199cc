"""Finding the glyphs that a figure uses, and embedding them in an SVG file."""

import base64
import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext

from fontTools import subset, ttLib  # type: ignore[import-untyped]
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.text import Text

from nexusnet.figures.fonts import Face, face_holding, font_file

# Tone letters, combining marks and scripts whose letters join need a font's layout tables.
_NEEDS_SHAPING = re.compile(r"[\u02e5-\u036f\u0483-\u1dff\u20d0-\u20ff\u3099\u309a]")


def glyphs_used(artist: Artist) -> tuple[dict[Face, set[str]], set[str]]:
    """The characters that each face supplies, and the characters that no installed font has."""
    glyphs: dict[Face, set[str]] = defaultdict(set)
    missing: set[str] = set()
    for text in _texts_in(artist):
        bold, italic = text.get_fontweight() == "bold", text.get_fontstyle() == "italic"
        preferred = Face(text.get_fontfamily()[0], bold, italic)
        for character in set(text.get_text()) - {"\n"}:
            face = face_holding(character, preferred)
            (glyphs[face] if face else missing).add(character)
    return glyphs, missing


def _texts_in(artist: Artist) -> Iterator[Text]:
    """Matplotlib's `findobj` would also build the ticks of hidden axes, which takes time."""
    for child in artist.get_children():
        if isinstance(child, Text):
            yield child
        elif not isinstance(child, Axis) or child.axes.axison:
            yield from _texts_in(child)


def missing_glyphs_ignored(artist: Artist) -> AbstractContextManager[object]:
    """Silence matplotlib's warning for each glyph that no font has; one note names them all.

    All threads share the warning filters, so they are left alone unless a glyph is missing.
    """
    _, missing = glyphs_used(artist)
    if missing:
        return warnings.catch_warnings(action="ignore", category=UserWarning)
    return nullcontext()


def embed_fonts(svg: bytes, glyphs: dict[Face, set[str]]) -> bytes:
    """The labels were placed by the widths of these fonts, so a browser must not choose others."""
    rules = "".join(_font_rule(face, "".join(sorted(glyphs[face]))) for face in sorted(glyphs))
    return svg.replace(b"</style>", f"svg text{{white-space:pre}}{rules}</style>".encode(), 1)


def _font_rule(face: Face, characters: str) -> str:
    """A CSS rule that holds the font, cut down to `characters`."""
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
        subsetter.subset(font)
        font.save(buffer)
    # Without unicode-range, this rule would replace that of another figure on the same web page.
    return (
        f"@font-face{{font-family:'{face.family}';font-weight:{700 if face.bold else 400};"
        f"font-style:{'italic' if face.italic else 'normal'};"
        f"unicode-range:{','.join(f'U+{ord(character):X}' for character in characters)};"
        f"src:url(data:font/ttf;base64,{base64.b64encode(buffer.getvalue()).decode()})}}"
    )
