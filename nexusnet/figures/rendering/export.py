"""A matplotlib figure as an SVG, PDF or PNG file that has the same bytes each time."""

import io
import math
from typing import Any

from matplotlib.figure import Figure

from nexusnet.errors import InputError, listing
from nexusnet.figures.rendering.glyphs import embed_fonts, glyphs_used, missing_glyphs_ignored
from nexusnet.figures.style import figure_style
from nexusnet.messages import note

# Metadata that is set to None is left out of the file.
_NO_DATE_OR_VERSION = {
    "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    "pdf": dict.fromkeys(["Creator", "Producer", "CreationDate"]),
    "png": dict.fromkeys(["Software"]),
}
_MOST_PIXELS = 80e6
_LONGEST_SIDE = 60_000


class NotebookFigure(Figure):
    """A figure that a notebook can show without pyplot."""

    def _repr_svg_(self) -> str:
        return inline_svg(to_bytes(self, "svg"))


def inline_svg(svg: bytes) -> str:
    """The <svg> element of a file. Its style rules are narrowed so as not to affect the page."""
    element = svg[svg.index(b"<svg ") :].decode().replace("*{", ".nexusnet *{", 1)
    return element.replace("<svg ", '<svg class="nexusnet" style="max-width:100%;height:auto" ', 1)


def to_bytes(figure: Figure, format: str, *, dpi: float = 300) -> bytes:
    """The file for `figure`. Text stays text, and the glyphs that it needs are embedded."""
    if format not in _NO_DATE_OR_VERSION:
        raise InputError(f"this figure cannot be written as {format}; use svg, pdf or png")
    settings: dict[str, Any] = {}
    if format == "png":
        settings = {"dpi": _resolution(figure, dpi), "pil_kwargs": {"compress_level": 1}}
    buffer = io.BytesIO()
    with figure_style(), missing_glyphs_ignored(figure):
        figure.savefig(buffer, format=format, metadata=_NO_DATE_OR_VERSION[format], **settings)
        glyphs, missing = glyphs_used(figure)
    if missing:
        note(f"no installed font has {listing(sorted(missing))}; install a TrueType font that does")
    return embed_fonts(buffer.getvalue(), glyphs) if format == "svg" else buffer.getvalue()


def _resolution(figure: Figure, dpi: float) -> float:
    width, height = figure.get_size_inches()
    most = int(min(math.sqrt(_MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height)))
    if most < dpi:
        note(f"the figure is too large for {dpi:g} dpi, so it has {most}; SVG and PDF stay sharp")
    return min(dpi, max(most, 1))
