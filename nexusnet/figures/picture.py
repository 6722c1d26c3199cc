"""The steps from a subject and its options to a matplotlib figure and a file."""

from functools import cached_property
from math import inf

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nexusnet.figures.haplotypes.scene import HaplotypeScene
from nexusnet.figures.network.compose import NetworkScene
from nexusnet.figures.network.subject import Subject, content_of
from nexusnet.figures.options import FigureOptions
from nexusnet.figures.page.network import interactive_page
from nexusnet.figures.rendering import export
from nexusnet.figures.rendering.artists import fill_axes, room_in
from nexusnet.figures.style import figure_style

_POINTS_PER_MM = 72 / 25.4


class Picture:
    def __init__(self, subject: Subject, options: FigureOptions, ax: Axes | None = None) -> None:
        self._options = options
        content = content_of(subject, options)
        self._scene: HaplotypeScene | NetworkScene
        self._scene = (HaplotypeScene if content.as_pies else NetworkScene)(content, options)
        if ax is not None:
            self._scene = self._scene.fitted_to(room_in(ax))
            fill_axes(ax, self._scene)
        elif options.width:
            self._scene = self._scene.fitted_to(complex(options.width * _POINTS_PER_MM, inf))

    @cached_property
    def figure(self) -> Figure:
        """A new figure whose page fits the network and its labels."""
        low, high = self._scene.bounds()
        size = high - low
        if self._options.width:
            size *= self._options.width * _POINTS_PER_MM / size.real
        with figure_style():
            figure = export.NotebookFigure(figsize=(size.real / 72, size.imag / 72))
            fill_axes(figure.add_axes((0, 0, 1, 1)), self._scene)
        return figure

    def to_bytes(self, format: str) -> bytes:
        if format == "html":
            return interactive_page(self._scene, export.to_bytes(self.figure, "svg"))
        return export.to_bytes(self.figure, format, dpi=self._options.dpi)
