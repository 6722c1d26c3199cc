"""Writing the TREES block."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from nexusnet.model import Tree, Trees
from nexusnet.nexus.newick import format_newick, newick_label
from nexusnet.nexus.notes import NODE_LABELS, format_note
from nexusnet.nexus.spelling import Spelling
from nexusnet.nexus.syntax.printer import Node, node, settings

BREAKS_NEWICK = r"[,\[\]'\\]"
"""SplitsTree4 takes the quotes off a tree before it parses it, so these break a label."""


def write_trees(trees: Trees, spelling: Spelling) -> Iterator[Node | str]:
    if trees.is_partial:
        yield settings("properties", partialtrees="yes")
    names = [newick_label(label) for label in spelling.written]
    needs_key = re.compile(BREAKS_NEWICK + r"|[{}`\"]|^\d+$|^ | $")
    if any(map(needs_key.search, spelling.written)):
        names = [str(number) for number in range(1, len(names) + 1)]
        entries = zip(names, spelling.quoted_taxa, strict=True)
        yield Node("translate", (Node("translation", entry) for entry in entries))

    def text(label: str) -> str:
        return newick_label(spelling.text(label))

    hidden = {}
    for number, tree in enumerate(trees.trees, 1):
        if spelling.for_splitstree4 and has_words(tree):
            hidden[str(number)], tree = tree.node_labels, replace(tree, node_labels=None)
        name, newick = spelling.quote(tree.name), format_newick(tree, names, text)
        yield f"[{number}] "
        yield node("tree", name, f"[&{'R' if tree.rooted else 'U'}] {newick.removesuffix(';')}")
    if hidden:
        yield format_note(NODE_LABELS, hidden)


def has_words(tree: Tree) -> bool:
    """SplitsTree4 takes any label on a node for a taxon, unless it is a number below the root."""
    labels = tree.node_labels or ("",)
    return bool(labels[-1]) or not all(re.fullmatch(r"[\d.]*", label) for label in set(labels))
