"""nexusnet ordinate"""

import re
from typing import Any

import click

import nexusnet
from nexusnet.cli import options
from nexusnet.cli.reading import reading_options
from nexusnet.cli.sections import Command
from nexusnet.cli.tables import COUNT, emit_table, note_unused, plot_option, table_option
from nexusnet.formats.options import ReadOptions
from nexusnet.messages import note


def _two_axes(_context: click.Context, _flag: click.Parameter, text: str) -> tuple[int, int]:
    if not (pair := re.fullmatch(r"(\d{1,6}), ?(\d{1,6})", text)):
        raise click.BadParameter("name two axes by number, as in 2,3.")
    return int(pair[1]), int(pair[2])


@click.command(cls=Command)
@options.input_argument
@click.option(
    "--method",
    type=click.Choice(["pca", "ca", "mds", "fitted-mds", "similarity"], case_sensitive=False),
    help="[default: pca for characters, else mds]",
)
@click.option("--scale", is_flag=True, help="PCA: give every character the same variance.")
@click.option("--genotypes", is_flag=True, help="PCA: the states 0, 1 and 2 count alleles.")
@click.option("--keep", help="Write the first N axes.  [default: all]", **COUNT)
@click.option("--loadings", is_flag=True, help="PCA, CA: write a row for each character instead.")
@click.option("--metadata", metavar="TABLE", help="Add the columns of a table of facts by taxon.")
@table_option()
@plot_option
@click.option("--axes", default="1,2", metavar="X,Y", callback=_two_axes, help="The axes to draw.")
@click.option(
    "--groups", metavar="TABLE", help="Colour by a taxon,group table, 'traits' or 'sets'."
)
@click.option("--group-by", metavar="NAME", help="The column that holds the groups.")
@click.option("--biplot", is_flag=True, help="PCA, CA: also draw the characters that count most.")
@click.option("--top", default=12, help="How many characters the biplot shows.", **COUNT)
@click.option("--no-labels", "labels", flag_value=False, default=True, help="Draw points only.")
@reading_options
def ordinate(
    source: str,
    method: str | None,
    scale: bool,
    genotypes: bool,
    keep: int | None,
    loadings: bool,
    metadata: str | None,
    output: str,
    plot: str | None,
    reading: ReadOptions,
    **figure: Any,
) -> None:
    """Place the taxa on a few axes, and write their scores as CSV.

    \b
    Methods:
      pca         principal components of the characters
      ca          correspondence analysis of counts or categories
      mds         classical scaling of the distances
      fitted-mds  the same, of the distances through the network
      similarity  eigenvectors of a similarity table, not centred

    \b
    Examples:
      nexusnet ordinate villages.csv --plot pca.pdf --groups regions.csv -o scores.csv
      nexusnet ordinate words.csv --method ca --biplot --plot ca.pdf --loadings -o loadings.csv
      nexusnet ordinate villages.nex --method fitted-mds --keep 1 -o axis.csv
    """
    if not plot:
        note_unused("without --plot", *figure)
    elif not figure["biplot"]:
        note_unused("without --biplot", "top")
    document = options.load(source, reading)
    result = nexusnet.ordinate(
        document, method, scale=scale, genotypes=genotypes, metadata=metadata
    )
    shares = zip(result.axis_names[:5], result.shares, strict=False)
    summary = ", ".join(f"{name} {share:.1%}" for name, share in shares)
    if result.negative_share:
        summary += f"; negative eigenvalues make up {result.negative_share:.1%} of all"
    note(summary)
    kept = result.first(keep) if keep else result
    rows = kept.loadings() if loadings else kept.rows()
    figure["document"] = document
    emit_table(rows, output, plot, lambda to: nexusnet.plot_ordination(result, to, **figure))
