"""The class of every command: help under headings, wildcards on Windows, and safe outputs."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterator
from typing import Any

import click

from nexusnet.cli.outputs import sparing_inputs


class SharedOption(click.Option):
    """Use as `click.option(..., cls=SharedOption, section="Figure")`."""

    def __init__(self, *declarations: Any, section: str, **settings: Any) -> None:
        super().__init__(*declarations, **settings)
        self.section = section


class SectionedCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, list(self.expanded(args)) if os.name == "nt" else args)

    def expanded(self, words: list[str]) -> Iterator[str]:
        """Windows' shells expand neither ~ nor wildcards. The value of a flag may be a plain *."""
        flags = [flag for flag in self.params if isinstance(flag, click.Option)]
        taking_values = {name for flag in flags if not flag.is_flag for name in flag.opts}
        for before, word in zip(["", *words], words, strict=False):
            if word.startswith(("~/", "~\\")):
                word = os.path.expanduser(word)  # noqa: PTH111
            is_pattern = before not in taking_values and not os.path.lexists(word)
            matches = glob.glob(word, recursive=True) if is_pattern else []  # noqa: PTH207
            yield from sorted(matches) or [word]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for flag in self.get_params(ctx):
            if isinstance(flag, click.Option) and (record := flag.get_help_record(ctx)):
                sections.setdefault(getattr(flag, "section", "Options"), []).append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)


class Command(SectionedCommand):
    """A command whose outputs are files, which must not be among its inputs."""

    def invoke(self, ctx: click.Context) -> Any:
        with sparing_inputs(ctx):
            return super().invoke(ctx)
