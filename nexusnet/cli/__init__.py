"""The `nexusnet` command: finds a subcommand, and is the one place where errors are caught."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from nexusnet import __version__
from nexusnet.errors import InputError, did_you_mean
from nexusnet.messages import listening
from nexusnet.runtime import process

# Summaries stand here so that the overview imports no command.
COMMANDS = {
    "run": "Go from data to a network, with support and a figure if asked.",
    "distances": "Compute distances from characters.",
    "cycle": "Order the taxa in a circle, by Neighbor-Net.",
    "tree": "Build a tree from distances.",
    "splits": "Compute weighted splits.",
    "filter": "Leave out taxa, characters or splits.",
    "bootstrap": "Measure the support for each split.",
    "network": "Lay out a network.",
    "plot": "Draw a network or tree.",
    "convert": "Write a file in another format.",
    "check": "Report every problem in the files.",
    "info": "Summarise a file.",
    "diff": "Explain how two files or folders differ.",
    "rerun": "Check and regenerate a whole archive.",
    "ordinate": "Place the taxa on a few axes: PCA, MDS and others.",
    "groups": "Turn chosen splits into classes of taxa.",
    "treetest": "Test whether binary data can come from a tree.",
    "words": "Count words in a folder of texts.",
    "cloud": "Draw the words of a text as a tree or network.",
}
_STAGE_COMMANDS = ("distances", "cycle", "tree", "splits", "network")


def tell(text: str) -> None:
    click.echo(f"nexusnet: {text}", err=True)


class Commands(click.Group):
    """Imports a command only when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"There is no command '{cmd_name}'.{did_you_mean(cmd_name, COMMANDS)}")
        if cmd_name in _STAGE_COMMANDS:
            from nexusnet.cli.stages import stage_command

            return stage_command(cmd_name)
        command: click.Command = getattr(import_module(f"nexusnet.cli.{cmd_name}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with listening(tell, show_progress=True):
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except KeyboardInterrupt:
            tell("interrupted")
            ctx.exit(130)
        except InputError as error:
            tell(f"error: {error}")
        except OSError as error:
            tell(f"error: {error.filename or 'output'}: {error.strerror or error}")
        except MemoryError:
            tell("error: there is not enough memory; use fewer taxa or a larger machine")
        raise click.exceptions.Exit(2)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="nexusnet %(version)s")
def nexusnet() -> None:
    """Exact, fast split networks on SplitsTree-compatible NEXUS files.

    \b
    Examples:
      nexusnet run villages.csv --bootstrap 1000 --plot villages.pdf -o villages.nex
      nexusnet distances in.nex | nexusnet cycle | nexusnet splits | nexusnet network
      nexusnet rerun archive -o out
    """


def main(arguments: Sequence[str] | None = None) -> None:
    process.prepare(tell)
    # A console that cannot show a label gets an escape in its place.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    nexusnet(arguments, prog_name="nexusnet")
