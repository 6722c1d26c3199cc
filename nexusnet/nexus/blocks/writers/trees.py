"""Writing the TREES block."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from nexusnet.model import Tree, Trees
from nexusnet.nexus.newick.writing import format_trees, newick_label
from nexusnet.nexus.notes import NODE_LABELS, format_note
from nexusnet.nexus.spelling import Spelling
from nexusnet.nexus.syntax.printer import Node, node, settings

RUNS = "runs"
"""The key of the note that says how many trees came from each of several pooled files."""
BREAKS_NEWICK = r"[,\[\]'\\]"
"""SplitsTree4 takes the quotes off a tree before it parses it, so these break a label."""


def write_trees(trees: Trees, spelling: Spelling) -> Iterator[Node | str]:
    if trees.is_partial:
        yield settings("properties", partialtrees="yes")
    names = [newick_label(label) for label in spelling.written]
    needs_key = re.compile(BREAKS_NEWICK + r"|[{}`\"]|^\d+$|^ | $")
    if translated := any(map(needs_key.search, spelling.written)):
        names = [str(number) for number in range(1, len(names) + 1)]
        entries = zip(names, spelling.quoted_taxa, strict=True)
        yield Node("translate", (Node("translation", entry) for entry in entries))

    def text(label: str) -> str:
        return newick_label(spelling.text(label))

    shown, hidden = list(trees.trees), {}
    for index, tree in enumerate(shown):
        if spelling.for_splitstree4 and mistaken_for_taxa(tree, translated):
            hidden[str(index + 1)] = tree.node_labels
            shown[index] = tree.relabelled(node_labels=None)
    for number, (tree, newick) in enumerate(
        zip(shown, format_trees(shown, names, text), strict=True), 1
    ):
        yield f"[{number}] "
        yield node("tree", spelling.quote(tree.name), f"[&{'R' if tree.rooted else 'U'}] {newick}")
    if hidden:
        yield format_note(NODE_LABELS, hidden)
    if len(runs := Counter(tree.run for tree in shown)) > 1:
        yield format_note(RUNS, {"trees": list(runs.values())})


def mistaken_for_taxa(tree: Tree, translated: bool) -> bool:
    """SplitsTree4 takes any label on a node for a taxon, unless it is a number below the root.

    If the root has two children, it makes the second the root. After a TRANSLATE, it takes whole
    numbers for taxa too.
    """
    labels = tree.node_labels
    if labels is None:
        return False
    on_root = labels[-2:] if tree.parents.tolist().count(len(labels) - 1) == 2 else labels[-1:]
    has_words = any(on_root) or re.search(r"[^\d.]", "".join(labels))
    return bool(has_words) or (translated and any(map(str.isdecimal, labels)))
