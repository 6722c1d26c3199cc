"""The names that the user wants written in place of the taxa's own."""

from __future__ import annotations

import re
from typing import Any

from nexusnet.errors import InputError, check_choice, listing
from nexusnet.figures.groups import is_blank, is_table, names_traits_or_sets
from nexusnet.figures.options import FigureOptions
from nexusnet.formats.metadata import read_metadata
from nexusnet.messages import note
from nexusnet.model import Taxa, Traits
from nexusnet.nexus import Document

_NAME_HEADING = re.compile(r"((display|full|new).?)?(name|label)s?|display|表示名|名前|名称", re.I)


def display_names(
    taxa: Taxa, options: FigureOptions, table: Traits | None, document: Document
) -> dict[int, str]:
    """The new name of each taxon that has one. `table` is the one that gave the groups."""
    source: Any = options.names
    column = options.name_by
    if source is None and column is None:
        return {}
    if names_traits_or_sets(source, column):
        column = column or source
        source = table if table and column in table.values else document.traits or table
        if source is None:
            raise InputError(f"'{column}' is neither a file nor a trait; give --names a table")
    elif is_table(source):
        source = read_metadata(source, taxa)
    if isinstance(source, Traits):
        source = dict(zip(source.taxa, source.values[_heading(source, column)], strict=True))
    elif strangers := [label for label in map(str, source.keys()) if label not in taxa.indices]:
        note(f"there is a new name for {listing(strangers)}, but the figure has no such taxon")
    return {
        taxa.indices[str(label)]: str(name)
        for label, name in source.items()
        if str(label) in taxa.indices and not is_blank(name)
    }


def _heading(table: Traits, column: str | None) -> str:
    if column is not None:
        check_choice("column of names", column, table.values)
        return column
    likely = list(filter(_NAME_HEADING.fullmatch, table.values)) or list(table.values)
    if len(likely) > 1:
        raise InputError(f"choose the column of names with --name-by, from {listing(likely)}")
    return likely[0]
