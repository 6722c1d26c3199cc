"""A matplotlib figure as a file that has the same bytes each time."""

import io
import math
import re
from typing import Any

from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from PIL import Image

from nexusnet.errors import InputError
from nexusnet.figures.rendering.glyphs import (
    font_rules,
    glyphs_used,
    missing_glyphs_ignored,
    note_missing,
    texts_in,
)
from nexusnet.figures.rendering.svg import inline_svg
from nexusnet.figures.style import figure_style
from nexusnet.messages import note

# Metadata that is set to None is left out of the file.
_NO_DATE_OR_VERSION = {
    "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    "pdf": dict.fromkeys(["Creator", "Producer", "CreationDate"]),
    "eps": {"Creator": "nexusnet"},
}
_BITMAPS: dict[str, dict[str, Any]] = {
    "png": {"compress_level": 1},
    "tiff": {"compression": "tiff_lzw"},
}
_MOST_PIXELS = 80e6
_LONGEST_SIDE = 60_000


class NotebookFigure(Figure):
    """A figure that a notebook can show without pyplot."""

    def _repr_svg_(self) -> str:
        return inline_svg(to_bytes(self, "svg"))


def to_bytes(figure: Figure, format: str, *, dpi: float = 300) -> bytes:
    """The file for `figure`. Text stays text, and the glyphs that it needs are embedded."""
    if format not in _NO_DATE_OR_VERSION and format not in _BITMAPS:
        raise InputError(f"this figure cannot be written as {format}; use svg, pdf or png")
    buffer = io.BytesIO()
    with figure_style(), missing_glyphs_ignored(figure):
        if format in _BITMAPS:
            dpi = _resolution(figure, dpi)
            _bitmap(figure, dpi).save(buffer, format, dpi=(dpi, dpi), **_BITMAPS[format])
        else:
            figure.savefig(buffer, format=format, metadata=_NO_DATE_OR_VERSION[format])
        note_missing(glyphs := glyphs_used(texts_in(figure)))
    data = buffer.getvalue()
    if format == "svg":
        return data.replace(b"</style>", f"{font_rules(glyphs)}</style>".encode(), 1)
    return re.sub(rb"%%CreationDate: .*\n", b"", data, count=1) if format == "eps" else data


def _bitmap(figure: Figure, dpi: float) -> Image.Image:
    """The figure without an alpha channel, which journals refuse."""
    own, figure.dpi = figure.dpi, dpi
    try:
        width, height = (max(1, int(side + 1e-8)) for side in figure.bbox.size)
        renderer: Any = RendererAgg(width, height, dpi)  # type: ignore[no-untyped-call]
        figure.draw(renderer)
    finally:
        figure.dpi = own
    return Image.frombytes("RGB", (width, height), renderer.buffer_rgba(), "raw", "RGBX")


def _resolution(figure: Figure, dpi: float) -> float:
    width, height = figure.get_size_inches()
    most = int(min(math.sqrt(_MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height)))
    if most < dpi:
        note(f"the figure is too large for {dpi:g} dpi, so it has {most}; SVG and PDF stay sharp")
    return min(dpi, max(most, 1))
