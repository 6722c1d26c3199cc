"""nexusnet cloud"""

from typing import Any

import click

import nexusnet
from nexusnet.cli import options
from nexusnet.cli.sections import Command
from nexusnet.cli.tables import COUNT, emit_table, note_unused, plot_option, table_option
from nexusnet.cli.words import corpus_at, word_options
from nexusnet.text.association import FORMULAS


@click.command(cls=Command, epilog=f"Distances: {', '.join(FORMULAS)}.")
@options.input_argument
@click.option(
    "--kind",
    type=click.Choice(["tree", "network", "observed", "histogram", "dispersion"]),
    default="tree",
    show_default=True,
    help="A TreeCloud, a NetworkCloud, the network of neighbouring words, counts or positions.",
)
@plot_option
@table_option()
@word_options(top=30, stop_words="English and Japanese")
@click.option("--window", default=30, help="Width of the sliding window, in words.", **COUNT)
@click.option("--step", default=1, help="How far the window moves each time.", **COUNT)
@click.option("--separator", metavar="WORD", help="Cut the text into windows at this word instead.")
@click.option(
    "--distance",
    type=click.Choice(FORMULAS, case_sensitive=False),
    default="jaccard",
    metavar="NAME",
    show_default=True,
    help="See below.",
)
@click.option(
    "--normalization",
    type=click.Choice(["auto", "linear", "affine", "log"]),
    default="auto",
    help="How distances are brought between 0 and 1.",
)
@click.option("--true-lengths", is_flag=True, help="Draw edges to scale, not all equally long.")
@click.option(
    "--gap", default=2, help="Observed: link words within so many; 2 is adjacent.", **COUNT
)
@click.option("--min-degree", default=0, metavar="N", help="Observed: hide words with fewer links.")
@click.option(
    "--min-weight",
    help="Observed: draw the links that occur N times or more.  [default: a readable number]",
    **COUNT,
)
@click.option(
    "--size-by",
    type=click.Choice(["degree", "betweenness"]),
    default="degree",
    help="Observed: what the area of a node shows.",
)
def cloud(
    source: str,
    kind: str,
    plot: str | None,
    output: str,
    true_lengths: bool,
    min_weight: int | None,
    size_by: str,
    **settings: Any,
) -> None:
    """Draw the words of a text as a tree or network, and write the numbers behind it as CSV.

    Words that occur together lie close. Size shows frequency, and colour runs from red for
    words that come early to blue for those that come late.

    \b
    Examples:
      nexusnet cloud novel.txt --top 50 --window 20 --plot tree.pdf
      nexusnet cloud novel.txt --kind network --plot network.svg -o distances.csv
      nexusnet cloud novel.txt --kind observed --size-by betweenness --plot links.png
    """
    if kind != "observed":
        note_unused("without --kind observed", "gap", "min_degree", "min_weight", "size_by")
    if kind not in ("tree", "network"):
        window_flags = "window", "step", "distance", "normalization", "true_lengths"
        note_unused(f"for --kind {kind}", *window_flags)
    corpus = corpus_at(source, settings["encoding"])
    links = {name: settings.pop(name) for name in ("gap", "min_degree")}
    result = nexusnet.cloud(corpus, **settings)
    figure = {"kind": kind, "unit_edges": not true_lengths, "size_by": size_by, **links}
    figure["min_weight"] = min_weight
    rows = result.rows(kind, **links)
    emit_table(rows, output, plot, lambda path: nexusnet.plot_cloud(result, path, **figure))
