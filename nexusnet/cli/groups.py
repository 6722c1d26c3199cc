"""nexusnet groups"""

from typing import Any

import click

import nexusnet
from nexusnet.cli import options
from nexusnet.cli.reading import reading_options
from nexusnet.cli.sections import Command
from nexusnet.cli.tables import (
    COUNT,
    csv_bytes,
    emit_with_figure,
    note_unused,
    plot_option,
    table_option,
)
from nexusnet.formats.options import ReadOptions
from nexusnet.messages import note


def class_options(command: options.F) -> options.F:
    """The flags that choose classes, which `groups` and `map` share."""
    flags = [
        click.option("--classes", type=int, metavar="K", help="Make K classes, by Ward's method."),
        click.option(
            "--split",
            "splits",
            multiple=True,
            metavar="SPLIT",
            help="A split to use: its number, or one side's taxa with commas between. Repeatable.",
        ),
        click.option("--heaviest", help="Use the N heaviest splits.", **COUNT),
        click.option("--min-weight", type=float, metavar="W", help="Use splits at least so heavy."),
        click.option(
            "--min-support",
            type=click.FloatRange(1, 100),
            metavar="PERCENT",
            help="Use splits with at least this support.",
        ),
    ]
    return options.stacked(flags)(command)


@click.command(cls=Command)
@options.input_argument
@class_options
@click.option("--ranking", is_flag=True, help="Write how well each character tells classes apart.")
@click.option("--neighbours", "--neighbors", metavar="TAXON", help="List those nearest to TAXON.")
@click.option("--count", default=5, help="How many neighbours.", **COUNT)
@click.option("--metadata", metavar="TABLE", help="Add the columns of a table of facts by taxon.")
@table_option()
@plot_option
@reading_options
def groups(
    source: str,
    ranking: bool,
    neighbours: str | None,
    count: int,
    metadata: str | None,
    output: str,
    plot: str | None,
    reading: ReadOptions,
    **choice: Any,
) -> None:
    """Put the taxa into classes, and write them as CSV for a classifier.

    --classes clusters the distances. Otherwise taxa share a class when no chosen split separates
    them; by default the 3 heaviest are used. The columns are taxon, class, and the characters
    from the one that separates the classes best to the one that does so worst.

    \b
    Examples:
      nexusnet groups dialects.txt --classes 5 -o areas.csv
      nexusnet groups villages.nex --min-support 95 --plot classes.pdf -o classes.csv
      nexusnet groups villages.nex --heaviest 4 --ranking
      nexusnet groups villages.nex --neighbours Ieura --metadata census.csv
    """
    if neighbours and (ranking or plot or any(choice.values())):
        raise click.UsageError("--neighbours goes only with --count and --metadata.")
    if not neighbours:
        note_unused("without --neighbours", "count")
    if ranking:
        note_unused("for --ranking", "metadata")
    document = options.load(source, reading)
    if neighbours:
        rows = nexusnet.neighbours(document, neighbours, count=count, metadata=metadata)
        options.emit(csv_bytes(rows), output)
        return
    result = nexusnet.groups(document, **choice)
    note(str(result))
    table = csv_bytes(result.ranking() if ranking else result.rows(metadata))
    emit_with_figure(table, output, plot, lambda path: nexusnet.plot_groups(result, path))
