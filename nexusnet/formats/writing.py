"""Writing values in other programs' formats."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from nexusnet.errors import InputError, did_you_mean, listing
from nexusnet.formats.fasta import fasta_text
from nexusnet.formats.graphs import graphml_text
from nexusnet.formats.phylip import phylip_text
from nexusnet.formats.table import csv_text
from nexusnet.formats.table_export import characters_text, distances_text
from nexusnet.model import Characters, Distances, Network, Splits, Tree, Trees, Value


class Format(NamedTuple):
    """A format that we write."""

    holds: tuple[type[Value], ...]
    """The kinds of value that it can hold, the most derived first."""
    suffixes: tuple[str, ...]
    write: Callable[[Any], str]


def export(value: Value | Tree, format: str) -> str:
    """The text of a file that holds the value. Encode it as plain UTF-8."""
    if format not in FORMATS:
        hint = did_you_mean(format, FORMATS) or f" The formats are {listing(FORMATS)}."
        raise InputError(f"there is no format '{format}'.{hint}")
    if isinstance(value, Tree):
        value = Trees(value.taxa, (value,))
    if not isinstance(value, FORMATS[format].holds):
        holds = " or ".join(kind.__name__.lower() for kind in FORMATS[format].holds)
        raise InputError(f"{format} holds {holds}, not {type(value).__name__.lower()}; write NEXUS")
    return FORMATS[format].write(value)


def _table_text(value: Splits | Distances | Characters) -> str:
    if isinstance(value, Splits):
        return csv_text(value.rows())
    return characters_text(value) if isinstance(value, Characters) else distances_text(value)


def _newick_text(trees: Trees) -> str:
    from nexusnet.nexus.newick import format_newick

    return "".join(f"{format_newick(tree)}\n" for tree in trees.trees)


FORMATS = {
    "csv": Format((Splits, Distances, Characters), (".csv",), _table_text),
    "phylip": Format((Distances, Characters), (".phy", ".phylip", ".dst"), phylip_text),
    "fasta": Format((Characters,), (".fasta", ".fas", ".fa"), fasta_text),
    "newick": Format((Trees,), (".nwk", ".newick", ".tre"), _newick_text),
    "graphml": Format((Network, Trees), (".graphml",), graphml_text),
}
