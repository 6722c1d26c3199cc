"""Fonts, and text whose size is known before it is drawn.

DejaVu Sans (shipped with matplotlib) covers Latin, IPA, Greek and Cyrillic, and IPAexGothic
(shipped with matplotlib-fontja) Japanese. Installed fonts are searched only for other scripts.
"""

from __future__ import annotations

import os
import re
import unicodedata
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from matplotlib import get_data_path
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.ft2font import LoadFlags

from nexusnet.errors import no_such
from nexusnet.figures.style import JAPANESE, SANS, figure_style

NEAR_BLACK = "#1a1a1a"
POINTS_PER_PIXEL = 0.75
_LINE_HEIGHT = 1.2
BASELINE = 0.35
"""How many ems the baseline lies below the middle of a line."""

_JAVA_FAMILIES = {
    "serif": "DejaVu Serif",
    "monospaced": "DejaVu Sans Mono",
    "dialoginput": "DejaVu Sans Mono",
}
_JAVA_FONT = re.compile(r"(.*?)(?:-(plain|bold|italic|bolditalic))?(?:-(\d{1,3}))?", re.I | re.S)


def _register_japanese() -> None:
    """Add the font by its path. Importing its package would change matplotlib's default font."""
    package = find_spec("matplotlib_fontja")
    assert package and package.origin
    path = str(Path(package.origin).with_name("fonts") / "ipaexg.ttf")
    if os.getenv("MPL_IGNORE_SYSTEM_FONTS"):
        # Matplotlib then accepts only paths that begin with its own font folder.
        folder = Path(get_data_path(), "fonts").resolve()
        path = str(Path(get_data_path(), "fonts", os.path.relpath(path, folder)))
    fontManager.addfont(path)


_register_japanese()


class Face(NamedTuple):
    """A font of no particular size."""

    family: str
    bold: bool
    italic: bool


class Font(NamedTuple):
    size: float = 11 * POINTS_PER_PIXEL
    family: str = SANS
    bold: bool = False
    italic: bool = False

    @property
    def face(self) -> Face:
        return Face(self.family, self.bold, self.italic)

    @classmethod
    @cache
    def stored(cls, name: str | None) -> Font:
        """The font that SplitsTree4 writes as 'Name-STYLE-pixels'."""
        match = _JAVA_FONT.fullmatch(name or "")
        assert match
        family, style, pixels = match[1].casefold(), (match[2] or "").lower(), int(match[3] or 0)
        return cls(
            (pixels or 11) * POINTS_PER_PIXEL,
            _JAVA_FAMILIES.get(family) or _installed().get(family, SANS),
            "bold" in style,
            "italic" in style,
        )


PLAIN_FONT = Font()


class TextLine(NamedTuple):
    """One line of text. It is shown as it is, never read as markup or mathematics."""

    text: str
    font: Font = PLAIN_FONT
    colour: str = NEAR_BLACK
    background: str | None = None
    id: str | None = None
    """The id of its element in SVG."""

    @property
    def width(self) -> float:
        """Kerning is ignored, because not every viewer applies it and it mostly narrows a line."""
        return self.font.size * _ems(self.text, self.font.face)

    @property
    def height(self) -> float:
        return _LINE_HEIGHT * self.font.size


def printable(text: str) -> str:
    """`text` on one line, in Unicode form NFC, and without the characters that XML forbids."""
    text = unicodedata.normalize("NFC", text)
    if text.isprintable():
        return text
    line = re.sub(r"[\t-\r\x85\u2028\u2029]", " ", text)
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "\ufffd", line)


def font_properties(text: str, font: Font = PLAIN_FONT) -> FontProperties:
    """`font` for matplotlib, followed by the fonts that hold the rest of the glyphs of `text`."""
    return _properties(families_for(text, font.face), font)


def families_for(text: str, preferred: Face) -> tuple[str, ...]:
    faces = [preferred, *(face_holding(character, preferred) for character in dict.fromkeys(text))]
    return tuple(dict.fromkeys(face.family for face in faces if face))


@cache
def face_holding(character: str, preferred: Face) -> Face | None:
    """The first face that has a glyph for `character`, in the style of `preferred`."""
    for family in (preferred.family, SANS, JAPANESE, *_installed().values()):
        face = preferred._replace(family=family)
        if get_font(font_file(face)).get_char_index(ord(character)):
            return face
    return None


def installed_family(name: str) -> str:
    """The font family that the user named, in any letter case."""
    if name.casefold() not in _installed():
        raise no_such("installed TrueType font", name, _installed().values())
    return _installed()[name.casefold()]


@cache
@figure_style()
def font_file(face: Face) -> str:
    return findfont(_properties((face.family,), Font(PLAIN_FONT.size, *face)))


@cache
def _installed() -> dict[str, str]:
    """TrueType families by lower-case name. Matplotlib embeds no other kind well in a PDF."""
    names = {
        entry.name
        for entry in fontManager.ttflist
        if entry.fname.lower().endswith((".ttf", ".ttc"))
        and entry.weight == 400
        and not entry.name.startswith(("Last Resort", "cm", "STIXNonUni"))
        and "Emoji" not in entry.name
    }
    return {name.casefold(): name for name in sorted(names)}


@lru_cache(maxsize=256)
def _properties(families: tuple[str, ...], font: Font) -> FontProperties:
    return FontProperties(
        family=list(families),
        size=font.size,
        weight="bold" if font.bold else "normal",
        style="italic" if font.italic else "normal",
        variant="normal",
        stretch="normal",
    )


@lru_cache(maxsize=16384)
def _ems(text: str, face: Face) -> float:
    return sum(_advance(character, face) for character in printable(text))


@cache
def _advance(character: str, preferred: Face) -> float:
    """The width of a character in ems."""
    face = face_holding(character, preferred)
    if face is None:
        return 1.15  # the box that is drawn in place of a missing glyph
    font = get_font(font_file(face))
    return font.load_char(ord(character), LoadFlags.NO_SCALE).horiAdvance / font.units_per_EM
