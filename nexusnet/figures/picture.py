"""From a subject and options to a matplotlib figure and its file."""

from __future__ import annotations

from functools import cached_property

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nexusnet.figures import output
from nexusnet.figures.compose import Composition
from nexusnet.figures.geometry import bounds
from nexusnet.figures.options import FigureOptions
from nexusnet.figures.page.network import html_page
from nexusnet.figures.rendering.style import figure_style
from nexusnet.figures.scene import room_in
from nexusnet.figures.subject import Subject, content_of
from nexusnet.messages import collected_notes

_POINTS_PER_MM = 72 / 25.4


class Picture:
    def __init__(self, subject: Subject, options: FigureOptions, ax: Axes | None = None) -> None:
        self._options = options
        content = content_of(subject, options)
        self._composition = Composition(content, options)
        if ax is not None:
            self._fit_to(room_in(ax))
            with figure_style():
                self._composition.scene.fill(ax)
        elif options.width:
            self._fit_to(complex(options.width * _POINTS_PER_MM, float("inf")))

    @cached_property
    def figure(self) -> Figure:
        """A figure of its own, whose page fits the network and its labels."""
        low, high = self._composition.scene.bounds()
        size = high - low
        if self._options.width:
            size *= self._options.width * _POINTS_PER_MM / size.real
        with figure_style():
            figure = output.NotebookFigure(figsize=(size.real / 72, size.imag / 72))
            self._composition.scene.fill(figure.add_axes((0, 0, 1, 1)))
        return figure

    def to_bytes(self, format: str) -> bytes:
        if format == "html":
            return html_page(self._composition, output.to_bytes(self.figure, "svg"))
        return output.to_bytes(self.figure, format, dpi=self._options.dpi)

    def _fit_to(self, room: complex) -> None:
        """Resize the network, within reason, so that the type need hardly be scaled to fit."""
        first = self._composition
        low, high = first.scene.bounds()
        near, far = bounds(first.projection.vertices)
        spare, size = room - (high - low), far - near
        change = spare.real / max(size.real, 1)
        if not first.content.rooted:
            change = min(change, spare.imag / max(size.imag, 1))
        zoom = min(max(1 + change, 0.85 if first.radial else 0.6), 10)
        with collected_notes():  # they were given the first time
            self._composition = Composition(first.content, self._options, zoom)
