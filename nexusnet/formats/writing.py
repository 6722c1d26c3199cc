"""Writing one value in another program's format."""

from __future__ import annotations

from nexusnet.errors import InputError, chosen
from nexusnet.formats.registry import FORMATS, function
from nexusnet.messages import note
from nexusnet.model import Tree, Trees, Value


def export(value: Value | Tree, format: str) -> str:
    """The text of a file that holds the value. A note names what the format cannot hold."""
    row = chosen("format", format, {row.name: row for row in FORMATS if row.writer})
    if isinstance(value, Tree):
        value = Trees(value.taxa, (value,))
    held = type(value).__name__.lower()
    if not isinstance(value, row.holds):
        holds = " or ".join(model.__name__.lower() for model in row.holds)
        raise InputError(f"{format} holds {holds}, not {held}; write NEXUS")
    text: str = function(row.writer)(value)
    given = (name for name, field in vars(value).items() if field is not None)
    if lost := [name.replace("_", " ") for name in given if (type(value), name) in row.loses]:
        note(f"{format} does not hold the {' or '.join(lost)} of {held}; NEXUS does")
    return text
