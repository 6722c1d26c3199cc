"""nexusnet plot"""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, get_args

import click

from nexusnet.cli import options
from nexusnet.cli.haplotypes import haplotypes_option, haplotypes_written
from nexusnet.cli.reading import reading_options
from nexusnet.cli.sections import Command, SharedOption
from nexusnet.errors import InputError
from nexusnet.figures import FIGURE_FORMATS, format_of, render
from nexusnet.figures.options import DEFAULT_SUPPORT, Colouring, FigureOptions, LabelDirection, Mode
from nexusnet.files import suffix_of

if TYPE_CHECKING:
    from nexusnet.formats.options import ReadOptions

T = TypeVar("T")


def _one_of(names: object) -> dict[str, Any]:
    return {"type": click.Choice(get_args(names), case_sensitive=False)}


_KNOWN_SUFFIXES = {f".{name}": name for name in (*FIGURE_FORMATS, "nex", "nexus", "nxs")}
_KNOWN_SUFFIXES[".tif"] = "tiff"
_POINTS = {"type": float, "metavar": "POINTS"}
_FLAGS: dict[str, tuple[str, dict[str, Any]]] = {
    "mode": ("What to draw.", _one_of(Mode)),
    "unit_edges": ("Draw all edges equally long.", {"is_flag": True}),
    "outgroup": ("Root a tree or split network at these taxa or this group.", {"metavar": "TAXA"}),
    "groups": ("Colour by a taxon,group[,colour] table, 'traits' or 'sets'.", {"metavar": "TABLE"}),
    "group_by": ("The column, trait or partition that holds the groups.", {"metavar": "NAME"}),
    "colours": ("Whether numbers are groups or a gradient.", _one_of(Colouring)),
    "names": ("Write the names in this taxon,name table or trait.", {"metavar": "TABLE"}),
    "name_by": ("The column that holds the names to write.", {"metavar": "NAME"}),
    "spaces": ("Write underscores in names as spaces.", {"is_flag": True}),
    "facts": (
        "A column of --groups or a trait to put in an .html page, or 'all'. May be repeated.",
        {"metavar": "COLUMN", "multiple": True},
    ),
    "shorten": (
        "Shorten and mark all 'leaves', edges beyond a length, 'none', or by 'auto' those that "
        "hide the rest.  [default: auto]",
        {"metavar": "WHICH"},
    ),
    "inset": ("Enlarge the 'core', some taxa or a group in an inset.", {"metavar": "TAXA"}),
    "highlight": (
        "A split to stress: its number, one side's taxa, or a group. May be repeated.",
        {"metavar": "SPLIT", "multiple": True},
    ),
    "support": (
        f"Show support of at least MIN per cent.  [default: {DEFAULT_SUPPORT}]",
        {"type": float, "metavar": "MIN"},
    ),
    "show_support": ("Show no support values.", {"flag_value": False, "default": True}),
    "support_size": ("Size of support values.", _POINTS),
    "support_decimals": ("Decimals of support values.", {"type": int, "metavar": "N"}),
    "labels": ("How names run.", _one_of(LabelDirection)),
    "font": ("An installed font family.", {"metavar": "NAME"}),
    "font_size": ("Size of taxon names.", _POINTS),
    "rotate": ("Turn a network anticlockwise.", {"type": float, "metavar": "DEGREES"}),
    "width": ("Width of the page.", {"type": float, "metavar": "MM"}),
    "dpi": ("Resolution of PNG and TIFF.  [default: 300]", {"type": float, "metavar": "N"}),
}


def figure_options(command: Callable[..., T]) -> Callable[..., T]:
    """Add the flags of a figure. The command gets those that were given as the dict `figure`."""

    @wraps(command)
    def gathered(*arguments: object, **flags: Any) -> T:
        figure = {name: value for name in _FLAGS if (value := flags.pop(name)) is not None}
        FigureOptions(**figure)  # refuse a wrong value before any long work
        return command(*arguments, figure=figure, **flags)

    for name, (text, settings) in reversed(_FLAGS.items()):
        flag = "--" + name.replace("show_", "no_").replace("_", "-")
        click.option(flag, name, cls=SharedOption, section="Figure", help=text, **settings)(
            gathered
        )
    return gathered


@click.command(cls=Command)
@options.input_argument
@options.output_option
@click.option(
    "--to",
    type=click.Choice(FIGURE_FORMATS, case_sensitive=False),
    help="The format.  [default: by the name of OUT; svg on stdout]",
)
@haplotypes_option
@figure_options
@reading_options
def plot(
    source: str,
    output: str,
    to: str | None,
    haplotypes: str | None,
    figure: dict[str, Any],
    reading: ReadOptions,
) -> None:
    """Draw a network or tree as SVG, PDF, EPS, PNG, TIFF or a web page.

    If the input holds no network, one is computed by the default methods.

    \b
    Examples:
      nexusnet plot villages.nex -o villages.pdf --groups regions.csv --support 80
      nexusnet plot tree.nwk -o tree.svg --outgroup Hittite
    """
    if options.is_terminal(output):
        raise click.UsageError("Name the figure, as in -o network.pdf.")
    format = to or ("svg" if output == options.STANDARD_STREAM else format_of(output))
    if (suffix := suffix_of(output)) in _KNOWN_SUFFIXES and _KNOWN_SUFFIXES[suffix] != format:
        raise InputError(
            f"a {suffix} file is not {format}; end the name in .{format}, or leave out --to"
        )
    document = options.load(source, reading)
    with haplotypes_written(document, figure, haplotypes):
        options.emit(render(document, format, **figure), output)
