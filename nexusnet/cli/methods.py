"""Command-line options and help made from the registry of methods."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import click
from click.shell_completion import CompletionItem

from nexusnet.cli import options
from nexusnet.cli.sections import SharedOption
from nexusnet.errors import InputError
from nexusnet.model import Distances
from nexusnet.pipeline import registry
from nexusnet.pipeline.method import Method, Texts
from nexusnet.pipeline.method_options import SWITCH, Option

if TYPE_CHECKING:
    from nexusnet.formats.options import ReadOptions
    from nexusnet.pipeline.sources import DocumentLike


class MethodName(click.types.StringParamType):
    """Our name for a method or SplitsTree4's, in any letter case."""

    name = "name"

    def __init__(self, methods: Sequence[Method]) -> None:
        self.methods = methods

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            return registry.find(value, self.methods).name
        except InputError as error:
            self.fail(error.message, param, ctx)

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        matching = (method for method in self.methods if method.name.startswith(incomplete))
        return [CompletionItem(method.name, help=method.summary) for method in matching]


def method_list(**sections: Sequence[Method]) -> str:
    """An epilog that lists methods under headings."""
    return "\n\n".join(
        "\n".join(["\b", f"{title}:", *(f"  {row.name:<21} {row.summary}" for row in methods)])
        for title, methods in sections.items()
    )


def method_options(
    methods: Sequence[Method], leaving_out: Container[str] = ()
) -> Callable[[options.F], options.F]:
    """Adds a flag for each option that any of `methods` takes."""
    forms: dict[str, list[tuple[Option, Method]]] = {}
    for method in methods:
        for option in method.options:
            if option.name not in leaving_out:
                forms.setdefault(option.name, []).append((option, method))
    return options.stacked([_flag(uses) for uses in forms.values()])


def _flag(uses: list[tuple[Option, Method]]) -> Callable[[options.F], options.F]:
    """One flag for the options of one name, which may differ in their choices."""
    option = uses[0][0]
    help_text = f"{option.help} For {', '.join(method.name for _, method in uses)}."
    flag = partial(click.option, cls=SharedOption, section="Options of methods", help=help_text)
    choices = {
        choice: None for each, _ in uses if not callable(each.accepts) for choice in each.accepts
    }
    if not choices:
        return flag(option.flag, metavar="X")
    if choices.keys() == SWITCH.keys():
        return flag(f"{option.flag}/--no-{option.flag[2:]}", default=None)
    return flag(option.flag, type=click.Choice(list(choices), case_sensitive=False))


def population_options(command: options.F) -> options.F:
    table = click.option(
        "--populations",
        metavar="TABLE",
        help="Compare populations: a table of each sample's population, or the name of a trait.",
    )
    column = click.option("--population-column", metavar="NAME", help="If the table has several.")
    return table(column(command))


def load_for(
    distance: str | None, source: options.Source, reading: ReadOptions, settings: dict[str, Any]
) -> DocumentLike:
    """The input of a job: a document, or the folder itself for a distance between texts."""
    method = next((row for row in registry.emitting(Distances) if row.name == distance), None)
    if method and method.main_input is Texts:
        settings["encoding"] = reading.encoding
        return source
    from nexusnet.pipeline.sources import reading_for

    return options.load(source, reading_for(method, reading))
