"""nexusnet run"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from nexusnet.cli import options
from nexusnet.cli.haplotypes import haplotypes_option, haplotypes_written
from nexusnet.cli.methods import (
    MethodName,
    load_for,
    method_list,
    method_options,
    population_options,
)
from nexusnet.cli.plot import figure_options
from nexusnet.cli.reading import reading_options
from nexusnet.cli.sections import Command
from nexusnet.cli.tables import emit_with_figure, note_unused, plot_option
from nexusnet.figures import format_of, render
from nexusnet.messages import collected_notes
from nexusnet.model import Cycle, Distances
from nexusnet.pipeline.registry import ANALYSES, METHODS, emitting

if TYPE_CHECKING:
    from nexusnet.formats.options import ReadOptions
    from nexusnet.nexus import Document

_DISTANCES, _ORDERINGS, _ANALYSES = emitting(Distances), emitting(Cycle), emitting(*ANALYSES)


@click.command(
    cls=Command, epilog=method_list(Distances=_DISTANCES, Cycles=_ORDERINGS, Methods=_ANALYSES)
)
@options.inputs_argument
@click.option("--distance", type=MethodName(_DISTANCES), help="How to compare the taxa.")
@click.option("--cycle", type=MethodName(_ORDERINGS), help="How to order the taxa in a circle.")
@click.option("--method", type=MethodName(_ANALYSES), help="How to find the splits or network.")
@click.option("--bootstrap", type=click.IntRange(min=0), default=0, metavar="N", help="Replicates.")
@options.seed_option
@population_options
@plot_option
@haplotypes_option
@options.nexus_output_options
@options.like_option
@options.jobs_option
@method_options(METHODS)
@figure_options
@reading_options
def run(
    source: options.Source,
    output: str,
    output_encoding: str | None,
    plot: str | None,
    haplotypes: str | None,
    figure: dict[str, Any],
    reading: ReadOptions,
    **settings: Any,
) -> None:
    """Go from data to a network, with support and a figure if asked.

    Methods that you do not name are those the file records, else the defaults.
    Several INs are runs of trees, such as MrBayes writes.

    \b
    Examples:
      nexusnet run villages.csv --distance gower --bootstrap 1000 \\
          --plot villages.pdf --groups regions.csv -o villages.nex
      nexusnet run snps.vcf --groups populations.tsv --plot snps.pdf -o snps.nex
    """
    if not plot:
        used = {"outgroup", "groups", "group_by"} if figure.get("outgroup") or haplotypes else set()
        note_unused("without --plot", *figure.keys() - used)
    document = load_for(settings["distance"], source, reading, settings)
    from nexusnet.pipeline import stages

    result = stages.run(document, **settings)
    if settings["populations"] and settings["populations"] == figure.get("groups"):
        # The table lists samples, but the result holds what each population's samples share.
        figure["groups"] = "traits"
    result = stages.rooted_result(result, _outgroup_taxa(result, figure), settings["dialect"])
    unwanted = plot and options.is_terminal(output)
    data = b"" if unwanted else options.document_bytes(result, output, output_encoding)

    def draw(path: str) -> None:
        options.emit(render(result, format_of(path), **figure), path)

    with haplotypes_written(result, figure, haplotypes):
        emit_with_figure(data, output, plot, draw)


def _outgroup_taxa(document: Document, figure: dict[str, Any]) -> list[str]:
    """What --outgroup names: the members of a group of that name, or else taxa."""
    name, taxa = figure.get("outgroup"), document.taxa
    if name and name not in taxa and (figure.get("groups") or figure.get("group_by")):
        from nexusnet.figures.groups import find_groups

        with collected_notes():  # the figure gives these notes
            grouping = find_groups(taxa, figure.get("groups"), figure.get("group_by"), document)
        for group, counts in zip(grouping.groups, grouping.counts.T, strict=True):
            if group.name == name:
                return [label for label, count in zip(taxa, counts, strict=True) if count]
    return [name] if name else []
