"""The options and file formats of a figure. The command line imports this, so it stays light."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING, Literal, get_args

from nexusnet.errors import InputError, check_choice

if TYPE_CHECKING:
    from nexusnet.figures.groups import GroupsArgument
    from nexusnet.files import StrPath

Format = Literal["svg", "pdf", "eps", "png", "tiff", "html"]
Mode = Literal["network", "outline", "phylogram", "dendrogram"]
LabelDirection = Literal["auto", "horizontal", "radial", "none"]
Colouring = Literal["auto", "groups", "gradient"]

FIGURE_FORMATS: tuple[str, ...] = get_args(Format)
DEFAULT_SUPPORT = 70
_SHORTENINGS = ("auto", "none", "leaves")
_RANGES = {
    "support": (0, 100),
    "font_size": (1, 200),
    "support_size": (1, 200),
    "support_decimals": (0, 3),
    "width": (20, 5000),
    "dpi": (10, 2400),
    "rotate": (-360, 360),
}


@dataclass(frozen=True, kw_only=True)
class FigureOptions:
    """The keyword options of `plot` and `render`."""

    mode: Mode | None = None
    """The default is a phylogram for a tree with a root or an outgroup, and else the network."""
    unit_edges: bool = False
    outgroup: str | Sequence[str] = ()
    groups: GroupsArgument | None = None
    group_by: str | None = None
    """The column, trait, taxon set or partition that holds the groups."""
    colours: Colouring = "auto"
    """By default numbers give a gradient, unless they count classes from 0 or 1."""
    names: GroupsArgument | None = None
    """What to write for each taxon: a table, {taxon: name}, or the name of a trait."""
    name_by: str | None = None
    """The column that holds those names, in `names`, or else in `groups` or TRAITS."""
    spaces: bool = False
    """Whether underscores in names are written as spaces."""
    facts: str | Sequence[str] = ()
    """The columns of `groups` and the traits that a page holds and shows, or 'all'."""
    shorten: str | float = "auto"
    """'none', 'leaves', the longest length to draw, or 'auto' for edges that hide the rest."""
    inset: str | Sequence[str] = ()
    """What to enlarge: 'core', some taxa, or a group."""
    highlight: int | str | Sequence[int | str | Sequence[str]] = ()
    """Splits, each by its number from 1, by the taxa on one side, or by the name of a group."""
    support: float | None = None
    """Support below this per cent is not shown."""
    show_support: bool = True
    support_size: float | None = None
    support_decimals: int = 0
    labels: LabelDirection = "auto"
    font: str | None = None
    font_size: float | None = None
    """The size of a typical name in points. Sizes stored in the file keep their proportions."""
    rotate: float = 0
    """Degrees anticlockwise, on top of the stored rotation."""
    width: float | None = None
    """The width of the page in millimetres."""
    dpi: float = 300

    def __post_init__(self) -> None:
        check_choice("mode", self.mode or "network", get_args(Mode))
        check_choice("direction of labels", self.labels, get_args(LabelDirection))
        check_choice("kind of colours", self.colours, get_args(Colouring))
        if self.shorten not in _SHORTENINGS and not self.longest_edge:
            raise InputError(
                f"shorten is '{self.shorten}'; it must be auto, none, leaves or a length above 0"
            )
        for name, (low, high) in _RANGES.items():
            value = getattr(self, name)
            if value is not None and not low <= value <= high:
                raise InputError(f"{name} is {value}; it must be from {low} to {high}")
        if self.support and self.support < 1:
            raise InputError(
                f"support is in per cent; write {100 * self.support:g}, not {self.support}"
            )

    @property
    def longest_edge(self) -> float | None:
        """The length that `shorten` gives, if it gives one."""
        try:
            return length if (length := float(self.shorten)) > 0 else None
        except ValueError:
            return None


def format_of(path: StrPath) -> str:
    """The figure format that a file name asks for."""
    suffix = PurePath(path).suffix[1:].lower()
    suffix = "tiff" if suffix == "tif" else suffix
    if suffix not in FIGURE_FORMATS:
        raise InputError(
            f"cannot draw '{path}'; end its name in .svg, .pdf, .eps, .png, .tiff or .html"
        )
    return suffix
