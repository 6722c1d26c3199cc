"""nexusnet map"""

from typing import Any

import click

import nexusnet
from nexusnet.cli import options
from nexusnet.cli.groups import class_options
from nexusnet.cli.reading import reading_options
from nexusnet.cli.sections import Command
from nexusnet.figures import format_of
from nexusnet.formats.options import ReadOptions


@click.command(cls=Command)
@options.input_argument
@click.option(
    "--places",
    type=click.Path(),
    metavar="TABLE",
    help="Coordinates by taxon: a table, KML, GeoJSON or CLDF.  [default: those in IN]",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False),
    required=True,
    metavar="OUT",
    help="The map, such as a .svg, .pdf or .png.",
)
@class_options
@click.option("--groups", metavar="TABLE", help="Colour by a table of groups, 'traits' or 'sets'.")
@click.option("--group-by", metavar="NAME", help="The column that holds the groups.")
@click.option(
    "--border",
    type=click.Path(dir_okay=False),
    help="Outlines in KML or GeoJSON.  [default: those with the places, else the coasts]",
)
@click.option("--areas", is_flag=True, help="Fill the border with the nearest place's colour.")
@click.option("--network", is_flag=True, help="Draw the network beside the map.")
@click.option("--labels/--no-labels", default=None, help="Name the places.  [default: if few]")
@reading_options
def map(source: str, output: str, reading: ReadOptions, **settings: Any) -> None:
    """Draw the taxa at their places, coloured by MDS, by class or by group.

    By default the first three MDS axes give red, green and blue, so places that are alike have
    like colours. --classes and the flags that choose splits make classes as `groups` does.

    \b
    Examples:
      nexusnet map dialects.nex --places places.kml --areas -o continuum.pdf
      nexusnet map dialects.nex --places places.csv --classes 5 --network -o areas.pdf
      nexusnet map cldf --groups Family -o families.svg
    """
    format_of(output)  # refuse a wrong name before the long work
    given = {name: value for name, value in settings.items() if value not in (None, ())}
    nexusnet.plot_map(options.load(source, reading), output, **given)
