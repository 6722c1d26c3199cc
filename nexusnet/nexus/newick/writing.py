"""Trees as Newick text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import orjson

from nexusnet.model import Tree
from nexusnet.model.arrays import Ints
from nexusnet.nexus.spelling import quote
from nexusnet.nexus.syntax.numbers import is_number

_NODES_AT_ONCE = 1 << 14


def in_postorder(tree: Tree) -> Tree:
    """The tree with its nodes numbered in the order in which Newick lists them."""
    order = tree.postorder
    if order is None:
        return tree
    numbers = np.append(np.argsort(order), -1)
    return replace(
        tree,
        parents=numbers[tree.parents[order]],
        lengths=tree.lengths[order],
        node_taxa=tree.node_taxa[order],
        node_labels=tree.node_labels and tuple(tree.node_labels[node] for node in order),
    )


def newick_label(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z0-9_./+-]*", text) else quote(text)


def format_newick(tree: Tree) -> str:
    """The tree with its semicolon."""
    return f"{next(format_trees([tree]))};"


def format_trees(
    trees: Sequence[Tree], names: Sequence[str] = (), text: Callable[[str], str] = newick_label
) -> Iterator[str]:
    """Trees on the same Taxa, without semicolons.

    `names` are the tokens for the taxa, and `text` makes those for other labels.
    """
    if trees:
        names, text = names or list(map(newick_label, trees[0].taxa)), cache(text)
        step = max(_NODES_AT_ONCE // len(names), 1)
        for start in range(0, len(trees), step):
            yield from _formatted(list(map(in_postorder, trees[start : start + step])), names, text)


def _formatted(
    trees: Sequence[Tree], names: Sequence[str], text: Callable[[str], str]
) -> Iterator[str]:
    """Each node gives three pieces: the marks before it, its label, and its length."""
    sizes = np.array([len(tree.parents) for tree in trees])
    firsts = sizes.cumsum() - sizes
    parents = np.concatenate([tree.parents for tree in trees]) + firsts.repeat(sizes)
    parents[firsts + sizes - 1] = firsts + sizes - 1
    # A node is one level above its last child. A leaf opens a bracket for each level down.
    descents = np.diff(_depths(parents), prepend=0)
    distinct = np.flatnonzero(np.bincount(descents + 1)) - 1
    marks = np.empty(distinct[-1] + 2, object)
    marks[distinct] = ["," + "(" * levels if levels >= 0 else ")" for levels in distinct.tolist()]

    taxa = np.concatenate([tree.node_taxa for tree in trees])
    lengths = np.concatenate([tree.lengths for tree in trees])
    labels = np.array([f"{name}:" for name in (*names, "")], object)[taxa]
    for node in np.flatnonzero((descents < 0) & (taxa >= 0)).tolist():
        if is_number(name := names[taxa[node]]):  # it would be read as a support value
            labels[node] = f"{quote(name)}:"
    for tree, first in zip(trees, firsts.tolist(), strict=True):
        if tree.node_labels:
            free = np.flatnonzero(tree.node_taxa < 0)
            labels[first + free] = [f"{text(tree.node_labels[node])}:" for node in free.data]

    pieces = [""] * (3 * len(parents))
    pieces[0::3], pieces[1::3] = marks[descents].tolist(), labels.tolist()
    numbers = orjson.dumps(lengths, option=orjson.OPT_SERIALIZE_NUMPY)
    pieces[2::3] = numbers.decode()[1:-1].split(",")
    for node in np.flatnonzero(np.isnan(lengths)).tolist():
        pieces[3 * node + 1 : 3 * node + 3] = pieces[3 * node + 1].removesuffix(":"), ""
    for tree, first, size in zip(trees, firsts.tolist(), sizes.tolist(), strict=True):
        weight = "" if tree.weight == 1 else f"[&W {tree.weight}] "
        yield weight + "".join(pieces[3 * first : 3 * (first + size)])[1:]


def _depths(parents: Ints) -> Ints:
    """Each round doubles the number of steps taken towards the root, which is its own parent."""
    depths: Ints = (parents != np.arange(len(parents))).astype(np.int64)
    while (further := depths[parents]).any():
        depths, parents = depths + further, parents[parents]
    return depths
