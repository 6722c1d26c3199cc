"""nexusnet diff"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from nexusnet.cli import options
from nexusnet.cli.reading import reading_options
from nexusnet.cli.sections import Command

if TYPE_CHECKING:
    from nexusnet.formats.options import ReadOptions

_AMOUNT = click.FloatRange(min=0)


@click.command(cls=Command)
@click.argument("a", type=click.Path(exists=True, allow_dash=True))
@click.argument("b", type=click.Path(exists=True, allow_dash=True))
@options.json_option
@click.option("--detail", is_flag=True, help="For folders, say all that differs in each file.")
@click.option(
    "--relative",
    type=_AMOUNT,
    default=1e-6,
    show_default=True,
    metavar="X",
    help="Tolerance, as a share of the largest number in a block.",
)
@click.option("--absolute", type=_AMOUNT, default=0, metavar="X", help="Tolerance to add to that.")
@click.option(
    "--block", "blocks", multiple=True, metavar="NAME", help="Compare only this; repeatable."
)
@click.option(
    "--most",
    type=click.IntRange(min=0),
    metavar="N",
    help="Examples of each difference.  [default: 10, or 1000 with --json]",
)
@reading_options
@click.pass_context
def diff(
    ctx: click.Context,
    /,
    a: str,
    b: str,
    as_json: bool,
    detail: bool,
    most: int | None,
    reading: ReadOptions,
    **settings: Any,
) -> None:
    """Explain how two files, or the NEXUS files of two folders, differ.

    Taxa are matched by name and splits by membership. The exit status is 1 if they differ.

    \b
    Examples:
      nexusnet diff old.nex new.nex
      nexusnet diff tree.nex expert.nwk
    """
    from nexusnet.archive.diff import diff as compare
    from nexusnet.archive.diff.result import FolderDiff

    first, second = (
        options.load(x, reading._replace(shared=True)) if x == options.STANDARD_STREAM else x
        for x in (a, b)
    )
    examples = (1000 if as_json else 10) if most is None else most
    found = compare(first, second, most=examples, reading=reading, **settings)
    if as_json:
        options.emit_json(found.to_json())
    else:
        click.echo(found.to_text(detail=detail) if isinstance(found, FolderDiff) else str(found))
    ctx.exit(int(bool(found)))
