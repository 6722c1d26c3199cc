"""nexusnet distances, cycle, tree, splits and network: one command for each stage."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from nexusnet.cli import COMMANDS, options
from nexusnet.cli.methods import (
    MethodName,
    load_for,
    method_list,
    method_options,
    population_options,
)
from nexusnet.cli.reading import reading_options
from nexusnet.cli.sections import Command
from nexusnet.model import Distances, Network, Trees
from nexusnet.pipeline.registry import STAGES, emitting

if TYPE_CHECKING:
    from nexusnet.formats.options import ReadOptions

_EXAMPLES = {
    "distances": "nexusnet distances villages.csv --method gower -o villages.nex\n"
    "  nexusnet distances alignment.fasta --method k2p -o alignment.nex",
    "cycle": "nexusnet distances in.nex | nexusnet cycle | nexusnet splits",
    "tree": "nexusnet tree in.nex --method upgma | nexusnet convert --to newick",
    "splits": "nexusnet splits in.nex --method split-decomposition -o out.nex",
    "network": "nexusnet splits in.nex | nexusnet network -o out.nex",
}


def stage_command(stage: str) -> click.Command:
    methods = emitting(STAGES[stage])
    reads_trees = any(method.main_input is Trees for method in methods)
    help_text = (
        f"{COMMANDS[stage]}\n\nBlocks that it needs and the input lacks are computed first; "
        f"those that it makes stale are dropped.\n\n\b\nExample:\n  {_EXAMPLES[stage]}"
    )

    @click.command(stage, cls=Command, help=help_text, epilog=method_list(Methods=methods))
    @(options.inputs_argument if reads_trees else options.input_argument)
    @click.option(
        "--method", type=MethodName(methods), help="[default: as the file records, or as suits it]"
    )
    @options.nexus_output_options
    @options.like_option
    @method_options(methods)
    @reading_options
    def command(
        source: options.Source,
        output: str,
        output_encoding: str | None,
        reading: ReadOptions,
        **settings: Any,
    ) -> None:
        document = load_for(settings["method"], source, reading, settings)
        from nexusnet.pipeline import stages

        result = getattr(stages, stage)(document, **settings)
        options.emit(options.document_bytes(result, output, output_encoding, STAGES[stage]), output)

    if STAGES[stage] is Distances:
        return population_options(options.jobs_option(command))
    if STAGES[stage] is Network:
        return click.option("--outgroup", metavar="TAXA", help="Root it at these taxa.")(command)
    return command
