"""nexusnet convert"""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from nexusnet.cli import options
from nexusnet.cli.reading import reading_options
from nexusnet.cli.sections import Command
from nexusnet.formats.registry import WRITABLE, output_format
from nexusnet.nexus.blocks import name_of
from nexusnet.pipeline.convert import output_bytes
from nexusnet.pipeline.registry import CHAIN

if TYPE_CHECKING:
    from nexusnet.formats.options import ReadOptions
    from nexusnet.nexus import Dialect


@click.command(cls=Command)
@options.input_argument
@click.option(
    "--to",
    type=click.Choice(list(WRITABLE), case_sensitive=False),
    help="[default: by the name of OUT, else nexus]",
)
@click.option(
    "--block",
    type=click.Choice([name_of(model) for model in CHAIN], case_sensitive=False),
    help="What to write, for a format that holds one block.  [default: the most derived]",
)
@options.document_option
@options.dialect_option(default=None)
@options.output_encoding_option
@reading_options
def convert(
    source: str,
    to: str | None,
    block: str | None,
    output: str,
    dialect: Dialect | None,
    output_encoding: str | None,
    reading: ReadOptions,
) -> None:
    """Write a file in another format. NEXUS to NEXUS with no option is a checked, exact copy.

    \b
    Examples:
      nexusnet convert villages.xlsx -o villages.nex
      nexusnet convert villages.nex --to csv --block distances
      nexusnet convert mesquite.nex --dialect splitstree4 -o for-splitstree.nex
    """
    holds_one_block = bool(output_format(output, to).holds)
    if block and not holds_one_block:
        raise click.UsageError("NEXUS holds every block; use --block with --to csv or phylip.")
    if dialect and holds_one_block:
        raise click.UsageError("--dialect applies only to NEXUS; leave it out.")
    document = options.load(source, reading)
    if not holds_one_block:
        document.validated()
    data = output_bytes(
        document, output, to=to, block=block, dialect=dialect, encoding=output_encoding
    )
    options.emit(data, output)
