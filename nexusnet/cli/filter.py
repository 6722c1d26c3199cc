"""nexusnet filter"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import click

from nexusnet.cli import options
from nexusnet.cli.reading import reading_options
from nexusnet.cli.sections import Command, SharedOption

if TYPE_CHECKING:
    from nexusnet.formats.options import ReadOptions
    from nexusnet.nexus import Dialect

_LIST = "Numbers, ranges, sets or labels, as in '1-30, 45, verbs'."
_flag = partial(click.option, cls=SharedOption, section="Filters")
_FLAGS = [
    _flag("--keep-taxon", multiple=True, metavar="NAME", help="A taxon or TAXSET; repeatable."),
    _flag("--drop-taxon", multiple=True, metavar="NAME", help="A taxon or TAXSET; repeatable."),
    _flag(
        "--max-missing-taxon",
        type=float,
        metavar="SHARE",
        help="Drop taxa missing in more of the characters or trees.",
    ),
    _flag("--keep-characters", metavar="LIST", help=_LIST),
    _flag("--drop-characters", metavar="LIST", help=_LIST),
    _flag("--drop-gaps", is_flag=True, help="Drop characters with a gap."),
    _flag("--max-missing", type=float, metavar="SHARE", help="Drop characters missing in more."),
    _flag("--drop-constant", is_flag=True, help="Drop characters with one state."),
    _flag("--drop-uninformative", is_flag=True, help="Drop parsimony-uninformative characters."),
    _flag("--drop-codon", type=click.IntRange(1, 3), multiple=True, help="A codon position."),
    _flag("--min-weight", type=float, metavar="X", help="Drop lighter splits."),
    _flag("--min-confidence", type=float, metavar="X", help="Drop splits with less support (0-1)."),
    _flag("--max-dimension", type=click.IntRange(min=1), metavar="N", help="Limit the boxes."),
    _flag(
        "--keep-splits",
        type=click.Choice(["greedy-compatible", "greedy-weakly-compatible", "closest-tree"]),
        help="Keep a subset of this kind.",
    ),
    _flag("--refit", is_flag=True, help="Fit the remaining weights to the distances."),
]
filter_options = options.stacked(_FLAGS)


@click.command(cls=Command)
@options.input_argument
@filter_options
@options.nexus_output_options
@options.like_option
@reading_options
def filter(
    source: str,
    output: str,
    dialect: Dialect,
    output_encoding: str | None,
    like: str | None,
    reading: ReadOptions,
    **flags: Any,
) -> None:
    """Leave out taxa, characters or splits, and record that in the file.

    \b
    Examples:
      nexusnet filter in.nex --drop-taxon Latin --max-missing 0.5 | nexusnet run
      nexusnet filter out.nex --min-weight 0.01 --refit | nexusnet network
    """
    from nexusnet.pipeline import filtering

    if not any(map(filtering.is_given, flags.values())):
        raise click.UsageError("Say what to leave out, such as --drop-taxon or --min-weight.")
    document = filtering.by_flags(options.load(source, reading), flags, like, dialect)
    options.emit_document(document, output, output_encoding)
