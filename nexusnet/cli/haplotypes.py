"""The flag that writes the table of a haplotype network beside its figure."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from nexusnet.cli import options
from nexusnet.cli.tables import csv_bytes, extra_output_option
from nexusnet.files import suffix_of, written_together
from nexusnet.messages import collected_notes

if TYPE_CHECKING:
    from nexusnet.nexus import Document


def _require_csv(path: str) -> None:
    if suffix_of(path) != ".csv":
        raise click.BadParameter("the table is CSV; end its name in .csv.")


haplotypes_option = extra_output_option(
    "--haplotypes",
    _require_csv,
    metavar="CSV",
    help="Also list each haplotype's populations and members here.",
)


@contextmanager
def haplotypes_written(
    document: Document, figure: dict[str, Any], path: str | None
) -> Iterator[None]:
    """Write the table, if `path` names one, together with the files of the enclosed work."""
    if not path:
        yield
        return
    from nexusnet.figures.haplotypes.census import haplotypes

    with written_together():
        with collected_notes():  # the figure gives these notes
            table = haplotypes(document, figure.get("groups"), figure.get("group_by"))
        options.emit(csv_bytes(table.rows()), path)
        yield
