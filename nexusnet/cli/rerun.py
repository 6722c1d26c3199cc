"""nexusnet rerun"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from nexusnet.archive.rerun import STARTS, TIME_LIMIT
from nexusnet.archive.rerun import rerun as rerun_folder
from nexusnet.cli import options
from nexusnet.messages import note

_PROBLEMS_SHOWN = 20


@click.command()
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
@click.pass_context
def rerun(ctx: click.Context, /, folder: str, output: str, **settings: Any) -> None:
    """Check whether stored results follow from their data, and regenerate them.

    OUT mirrors DIR and gains report.html and report.json; DIR is never changed. Running again
    resumes. The exit status is 1 if a file differs or failed.

    \b
    Example:
      nexusnet rerun archive -o out --figures
    """
    report = rerun_folder(folder, output, **settings)
    for entry in report.problems[:_PROBLEMS_SHOWN]:
        cause = f" in {entry.block}" if entry.block else f": {entry.notes[0]}"
        note(f"{entry.path} {entry.status}{cause}")
    note(f"{report}; see {Path(output, 'report.html')}")
    ctx.exit(int(bool(report.problems)))
