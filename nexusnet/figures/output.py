"""A matplotlib figure as SVG, PDF or PNG: with its fonts, and the same bytes each time."""

from __future__ import annotations

import base64
import io
import math
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from fontTools import subset, ttLib  # type: ignore[import-untyped]
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text

from nexusnet.errors import InputError, listing
from nexusnet.figures.rendering.style import figure_style
from nexusnet.figures.text import family_holding, font_file
from nexusnet.files import decode
from nexusnet.messages import note

_NO_DATE_OR_VERSION = {
    "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    "pdf": dict.fromkeys(["Creator", "Producer", "CreationDate"]),
    "png": dict.fromkeys(["Software"]),
}
_NEEDS_SHAPING = re.compile(r"[\u02e5-\u036f\u0483-\u1dff\u20d0-\u20ff\u3099\u309a]")
"""Tone letters, combining marks, and the scripts whose letters join."""
_MOST_PIXELS = 80e6
_LONGEST_SIDE = 60_000


class NotebookFigure(Figure):
    """Shows itself without pyplot."""

    def _repr_svg_(self) -> str:
        return inline_svg(to_bytes(self, "svg"))


def inline_svg(svg: bytes) -> str:
    """The <svg> element of a file, with its style rules kept from the page around it."""
    text, _ = decode(svg, "figure", "utf-8")
    element = text[text.index("<svg ") :].replace("*{", ".nexusnet *{", 1)
    return element.replace("<svg ", '<svg class="nexusnet" style="max-width:100%;height:auto" ', 1)


@contextmanager
def missing_glyphs_ignored(artist: Artist) -> Iterator[None]:
    """Silence matplotlib's warning about each glyph that no font has; `to_bytes` names them once.

    All threads share the warning filters, so they are left alone unless a glyph is missing.
    """
    with ExitStack() as stack:
        if _glyphs_used(artist)[1]:
            stack.enter_context(warnings.catch_warnings())
            warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def to_bytes(figure: Figure, format: str, *, dpi: float = 300) -> bytes:
    """The file for `figure`. Text stays text, and the glyphs it needs are embedded."""
    if format not in _NO_DATE_OR_VERSION:
        raise InputError(f"this figure cannot be written as {format}; use svg, pdf or png")
    settings: dict[str, Any] = {}
    if format == "png":
        settings = {"dpi": _resolution(figure, dpi), "pil_kwargs": {"compress_level": 1}}
    buffer = io.BytesIO()
    with figure_style(), missing_glyphs_ignored(figure):
        figure.savefig(buffer, format=format, metadata=_NO_DATE_OR_VERSION[format], **settings)
        glyphs, missing = _glyphs_used(figure)
    if missing:
        note(f"no installed font has {listing(sorted(missing))}; install a TrueType font that does")
    return _with_fonts(buffer.getvalue(), glyphs) if format == "svg" else buffer.getvalue()


def _resolution(figure: Figure, dpi: float) -> float:
    width, height = figure.get_size_inches()
    most = int(min(math.sqrt(_MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height)))
    if most < dpi:
        note(f"the figure is too large for {dpi:g} dpi, so it has {most}; SVG and PDF stay sharp")
    return min(dpi, max(most, 1))


_Face = tuple[str, bool, bool]
"""Family, bold, italic."""


def _texts_in(artist: Artist) -> Iterator[Text]:
    """Unlike `findobj`, this does not build the ticks of an axis that is not shown."""
    for child in artist.get_children():
        if isinstance(child, Text):
            yield child
        elif not isinstance(child, Axis) or child.axes.axison:
            yield from _texts_in(child)


def _glyphs_used(figure: Artist) -> tuple[dict[_Face, set[str]], set[str]]:
    glyphs: dict[_Face, set[str]] = defaultdict(set)
    missing = set()
    for text in _texts_in(figure):
        preferred = text.get_fontfamily()[0]
        style = text.get_fontweight() == "bold", text.get_fontstyle() == "italic"
        for character in set(text.get_text()) - {"\n"}:
            if family := family_holding(character, preferred, *style):
                glyphs[family, *style].add(character)
            else:
                missing.add(character)
    return glyphs, missing


def _with_fonts(svg: bytes, glyphs: dict[_Face, set[str]]) -> bytes:
    """Labels were placed by these fonts' widths, so a browser must not choose others."""
    rules = "".join(_font_rule(face, "".join(sorted(glyphs[face]))) for face in sorted(glyphs))
    return svg.replace(b"</style>", f"svg text{{white-space:pre}}{rules}</style>".encode(), 1)


def _font_rule(face: _Face, characters: str) -> str:
    family, bold, italic = face
    path = font_file(*face)
    number = getattr(path, "face_index", 0)  # in a collection; matplotlib 3.10 takes the first
    font = ttLib.TTFont(path, fontNumber=number, recalcTimestamp=False, lazy=True)
    options = subset.Options(hinting=False, name_IDs=[0, 1, 2], notdef_outline=True)
    options.drop_tables += ["FFTM", "MATH", "meta"]
    if not _NEEDS_SHAPING.search(characters):
        options.drop_tables += ["GDEF", "GPOS", "GSUB", "kern"]  # reading them takes longest
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=characters)
    subsetter.subset(font)
    buffer = io.BytesIO()
    font.save(buffer)
    font.close()
    # With its range stated, the rule adds to those of other figures on the same web page.
    return (
        f"@font-face{{font-family:'{family}';font-weight:{700 if bold else 400};"
        f"font-style:{'italic' if italic else 'normal'};"
        f"unicode-range:{','.join(f'U+{ord(character):X}' for character in characters)};"
        f"src:url(data:font/ttf;base64,{base64.b64encode(buffer.getvalue()).decode()})}}"
    )
