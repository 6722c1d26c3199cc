"""Networks, trees and splits as networkx graphs, and as GraphML."""

from __future__ import annotations

import io
import re
from typing import TYPE_CHECKING

from nexusnet.errors import InputError
from nexusnet.model import Network, Splits, Tree, Trees

if TYPE_CHECKING:
    from networkx import Graph


def to_networkx(value: Network | Tree | Trees | Splits) -> Graph:
    """An undirected networkx graph whose nodes are numbered from 0, as in the value."""
    return value.to_networkx()


def write(value: Network | Trees) -> str:
    """GraphML has no lists, so `taxa` holds one name a line."""
    from networkx import write_graphml_xml

    graph = value.to_networkx()
    for _, facts in graph.nodes(data=True):
        facts["taxa"] = "\n".join(facts["taxa"])
        if re.search(r"[\x00-\x08\x0a-\x1f\ufffe\uffff]", facts["label"]):
            raise InputError(
                f"GraphML cannot hold the control character in {facts['label']!r}; rename it"
            )
    output = io.BytesIO()
    write_graphml_xml(graph, output, named_key_ids=True)
    return output.getvalue().decode()
