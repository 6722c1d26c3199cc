"""nexusnet rerun"""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

import click

from nexusnet.archive.entry import per_cent
from nexusnet.archive.report import Report
from nexusnet.archive.rerun import STARTS, TIME_LIMIT
from nexusnet.archive.rerun import rerun as rerun_folder
from nexusnet.cli import options
from nexusnet.cli.filter import filter_options
from nexusnet.cli.methods import MethodName, method_options
from nexusnet.cli.sections import SectionedCommand, SharedOption
from nexusnet.messages import note
from nexusnet.model import Cycle, Distances
from nexusnet.pipeline.registry import ANALYSES, METHODS, emitting

_PROBLEMS_SHOWN = 20
_change = partial(click.option, cls=SharedOption, section="Changes, for every file that they fit")


@click.command(cls=SectionedCommand)
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False))
@click.option(
    "-o",
    "--output",
    metavar="OUT",
    required=True,
    type=click.Path(file_okay=False),
    help="The folder for the regenerated files and the report.",
)
@options.jobs_option
@options.like_option
@click.option(
    "--from",
    "start",
    type=click.Choice(STARTS, case_sensitive=False),
    help="Keep the blocks up to this one as stored; 'splits' only redraws.",
)
@click.option("--figures", is_flag=True, help="Show stored and regenerated networks side by side.")
@click.option(
    "--time-limit",
    type=click.FloatRange(min=0, min_open=True),
    default=TIME_LIMIT,
    show_default=True,
    metavar="SECONDS",
    help="Give up on a file after this long.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--encoding", metavar="NAME", help="Of every file.  [default: guessed for each]")
@_change("--distance", type=MethodName(emitting(Distances)), help="How to compare the taxa.")
@_change("--cycle", type=MethodName(emitting(Cycle)), help="How to order the taxa in a circle.")
@_change(
    "--method", type=MethodName(emitting(*ANALYSES)), help="How to find the splits or network."
)
@_change("--bootstrap", type=click.IntRange(min=0), metavar="N", help="Replicates.")
@_change("--seed", type=int, metavar="S", help="Start of their random draws.  [default: 1]")
@filter_options
@method_options(METHODS, leaving_out={"min_weight"})  # the filter has that name
@click.pass_context
def rerun(ctx: click.Context, /, folder: str, output: str, **settings: Any) -> None:
    """Check whether stored results follow from their data, and regenerate them.

    OUT mirrors DIR and gains report.html, .csv and .json; DIR is never changed. Running again
    resumes. The exit status is 1 if a file differs or failed.

    \b
    Examples:
      nexusnet rerun archive -o out --figures
      nexusnet rerun archive -o jaccard --distance jaccard
    """
    report = rerun_folder(folder, output, **settings)
    for entry in report.problems[:_PROBLEMS_SHOWN]:
        cause = f" in {entry.block}" if entry.block else f": {entry.notes[0]}"
        note(f"{entry.path} {entry.status}{cause}")
    note(f"stored results: {report}")
    for flag in report.changes:
        fitted = sum(flag in entry.applied for entry in report.files)
        note(f"{flag} fits {fitted} of {len(report.files)} files")
    note(f"regenerated files: {_regenerated(report)}")
    note(f"see {Path(output, 'report.html')}")
    ctx.exit(int(bool(report.problems)))


def _regenerated(report: Report) -> str:
    text = ", ".join(f"{count} {kind}" for kind, count in report.regenerated.items() if count)
    most = max(report.files, key=lambda entry: entry.moved or 0)
    if most.moved:
        text += f"; the picture moved most in {most.path}, by {per_cent(most.moved)}"
    return text or "none"
