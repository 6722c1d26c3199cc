"""Fonts, and text whose size is known before it is drawn.

DejaVu Sans (shipped with matplotlib) covers Latin, IPA, Greek and Cyrillic, and IPAexGothic
(shipped with matplotlib-fontja) Japanese. Installed fonts are searched only for other scripts.
"""

from __future__ import annotations

import os
import re
import unicodedata
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from matplotlib import get_data_path
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.ft2font import LoadFlags

from nexusnet.errors import InputError, did_you_mean
from nexusnet.figures.rendering.style import JAPANESE, SANS, figure_style

INK = "#1a1a1a"
POINTS_PER_PIXEL = 0.75
LINE_HEIGHT = 1.2
"""In ems. The baseline lies BASELINE ems below the middle of the line."""
BASELINE = 0.35

_JAVA_FAMILIES = {
    "serif": "DejaVu Serif",
    "monospaced": "DejaVu Sans Mono",
    "dialoginput": "DejaVu Sans Mono",
}
_JAVA_FONT = re.compile(r"(.*?)(?:-(plain|bold|italic|bolditalic))?(?:-(\d{1,3}))?", re.I | re.S)


def _register_japanese() -> None:
    """The font's package is not imported, as that would change matplotlib's default font."""
    path = str(distribution("matplotlib-fontja").locate_file("matplotlib_fontja/fonts/ipaexg.ttf"))
    if os.getenv("MPL_IGNORE_SYSTEM_FONTS"):  # then only paths that start in its folder count
        folder = Path(get_data_path(), "fonts").resolve()
        path = str(Path(get_data_path(), "fonts", os.path.relpath(path, folder)))
    fontManager.addfont(path)


_register_japanese()


class Font(NamedTuple):
    size: float = 11 * POINTS_PER_PIXEL
    """In points."""
    family: str = SANS
    bold: bool = False
    italic: bool = False

    @classmethod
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


PLAIN = Font()


class Text(NamedTuple):
    """One line, shown literally."""

    text: str
    font: Font = PLAIN
    colour: str = INK
    background: str | None = None
    id: str | None = None
    """The id of its element in SVG."""

    @property
    def width(self) -> float:
        """Without kerning, which not every viewer applies and which mostly narrows a line."""
        font = self.font
        glyphs = printable(self.text)
        return font.size * sum(_advance(c, font.family, font.bold, font.italic) for c in glyphs)

    @property
    def height(self) -> float:
        return LINE_HEIGHT * self.font.size


@lru_cache(maxsize=4096)
def printable(text: str) -> str:
    """`text` on one line, composed, and without the characters that XML forbids."""
    line = re.sub(r"[\t-\r\x85\u2028\u2029]", " ", unicodedata.normalize("NFC", text))
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "\ufffd", line)


def font_properties(text: str = "", font: Font = PLAIN) -> FontProperties:
    """`font` for matplotlib, followed by the fonts that hold the rest of the glyphs of `text`."""
    others = (family_holding(character, font.family, font.bold, font.italic) for character in text)
    return _properties(tuple(dict.fromkeys([font.family, *filter(None, others)])), font)


@cache
def family_holding(character: str, preferred: str, bold: bool, italic: bool) -> str | None:
    """The first font family with a glyph for `character`."""
    for family in (preferred, SANS, JAPANESE, *_installed().values()):
        if get_font(font_file(family, bold, italic)).get_char_index(ord(character)):
            return family
    return None


def installed_family(name: str) -> str:
    """The font family that the user named."""
    if name.casefold() not in _installed():
        raise InputError(
            f"no TrueType font '{name}' is installed.{did_you_mean(name, _installed().values())}"
        )
    return _installed()[name.casefold()]


@cache
def font_file(family: str, bold: bool, italic: bool) -> str:
    with figure_style():
        return findfont(_properties((family,), Font(bold=bold, italic=italic)))


@cache
def _installed() -> dict[str, str]:
    """Families by folded name. Matplotlib embeds only TrueType outlines correctly in a PDF."""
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


@cache
def _advance(character: str, preferred: str, bold: bool, italic: bool) -> float:
    """In ems. The box drawn for a character that no font holds is a little over one."""
    family = family_holding(character, preferred, bold, italic)
    if family is None:
        return 1.15
    face = get_font(font_file(family, bold, italic))
    return face.load_char(ord(character), LoadFlags.NO_SCALE).horiAdvance / face.units_per_EM
