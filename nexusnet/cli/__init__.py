"""The `nexusnet` command: finds a subcommand, and is the one place where errors are caught."""

from __future__ import annotations

import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

import click

from nexusnet import __version__
from nexusnet.cli import streams
from nexusnet.errors import InputError, did_you_mean
from nexusnet.messages import listening
from nexusnet.runtime import process

# Summaries stand here so that the overview imports no command.
COMMANDS = {
    "run": "Go from data to a network, with support and a figure if asked.",
    "distances": "Compute distances from characters.",
    "cycle": "Order the taxa in a circle.",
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
    "groups": "Put the taxa into classes, by clustering or by splits.",
    "map": "Draw the taxa at their places.",
    "mantel": "Test whether two sets of distances rise together.",
    "phi": "Test an alignment for recombination.",
    "treetest": "Test whether binary data can come from a tree.",
    "words": "Count words in a folder of texts.",
    "cloud": "Draw the words of a text as a tree or network.",
}
_STAGE_COMMANDS = ("distances", "cycle", "tree", "splits", "network")


def tell(text: str) -> None:
    with suppress(OSError):  # a message that cannot be delivered must not stop the job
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

    def main(self, *arguments: Any, **settings: Any) -> NoReturn:
        # On Windows click would expand wildcards in the values of flags too; see `Command`.
        settings |= {"standalone_mode": False, "windows_expand_args": False}
        try:
            with listening(tell, show_progress=True):
                sys.exit(super().main(*arguments, **settings) or 0)
        except click.Abort as abort:
            raise (abort.__cause__ or abort) from None
        except click.ClickException as error:
            error.show()
        except InputError as error:
            tell(f"error: {error}")
        except OSError as error:
            tell(f"error: {error.filename or 'output'}: {error.strerror or error}")
        except MemoryError:
            tell("error: there is not enough memory; use fewer taxa or a larger machine")
        sys.exit(2)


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


def main() -> None:
    streams.prepare()
    process.prepare(tell)
    nexusnet(prog_name="nexusnet")
