"""Trees in Newick format, read and written without recursion, so at any depth."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nexusnet.errors import InputError, located
from nexusnet.model import Taxa, Tree, Trees
from nexusnet.nexus.spelling import quote
from nexusnet.nexus.syntax.grammar import terminal
from nexusnet.nexus.syntax.numbers import is_number, parse_number
from nexusnet.nexus.syntax.text import FileText, shown, unquote

MAX_NODES = 1_000_000
MAX_TREES = 200_000

# One node: the brackets that open before it, its label, its length, the support that
# SplitsTree6 writes after a second colon, and what ends it.
_NODE = (
    r"([\s(]*+)(QUOTED|[^(),:'\r\n][^(),:\r\n]*+)?\s*+"
    r"(?::\s*+([^\s(),:]*+)\s*+(?::([\d.eE+-]*+)\s*+)?)?([,)]|\Z)?"
)
_RETICULATION = re.compile(r"\)[^(),:#]*+#(?:H|LGT|R)\d")


class Nodes(NamedTuple):
    """A parsed tree in postorder, whose labels are still tokens."""

    parents: list[int]
    lengths: list[float]
    tokens: list[str]
    offsets: list[int]
    children: list[int]
    """How many children each node has."""
    after_colon: list[int]
    """The nodes whose support came after their length."""


def parse_nodes(file: FileText, start: int, end: int) -> Nodes:
    """The one tree that lies between two offsets, without its semicolon."""
    nodes = parents, lengths, tokens, offsets, children, after_colon = Nodes([], [], [], [], [], [])
    if sum(file.masked.count(mark, start, end) for mark in "(,") > MAX_NODES:
        raise file.error(f"this tree has more than the limit of {MAX_NODES:,} nodes", start)
    if joined := _RETICULATION.search(file.masked, start, end):
        message = "this is a rooted network in extended Newick; only trees are read, so delete it"
        raise file.error(message, joined.start() + 1)
    groups: list[list[int]] = []
    closed: list[int] = []
    pattern = re.compile(_NODE.replace("QUOTED", terminal("QUOTED").pattern))
    for found in pattern.finditer(file.masked, start, end):
        opening, token, length, support, ending = found.groups()
        if "(" in opening:
            if closed:
                raise file.error("found '('; expected ',' or ')'", found.start())
            groups += [[] for _ in range(opening.count("("))]
        if ending is None or bool(ending) != bool(groups):
            raise _misplaced(file, found.end() - len(ending or ""), end, bool(groups))
        if not (token or closed):
            raise file.error("a leaf has no label; expected a taxon", found.end(1))
        node = len(parents)
        for child in closed:
            parents[child] = node
        parents.append(-1)
        children.append(len(closed))
        if support is not None:
            after_colon.append(node)
        tokens.append(token.rstrip() if token else support or "")
        offsets.append(found.end(1))
        lengths.append(_length(file, length, found.start(3)) if length else math.nan)
        if not ending:
            break
        groups[-1].append(node)
        closed = groups.pop() if ending == ")" else []
    return nodes


def _misplaced(file: FileText, at: int, end: int, inside: bool) -> InputError:
    found = shown(file.masked[at : min(at + 10, end)]) if at < end else "the end of the tree"
    return file.error(f"found {found}; expected " + ("',' or ')'" if inside else "';'"), at)


def _length(file: FileText, word: str, offset: int) -> float:
    try:
        length = parse_number(word)
    except InputError as error:
        raise file.error(error.message, offset) from None
    if math.isinf(length):
        raise file.error(f"found {shown(word)}; a length must be finite", offset)
    return length


def is_rooted(file: FileText, start: int, nodes: Nodes) -> bool | None:
    """What a comment `[&R]` or `[&U]` before the tree says."""
    mark = re.compile(r"\[&([RU])\]", re.IGNORECASE).search(file.text, start, nodes.offsets[0])
    return mark[1].upper() == "R" if mark else None


def build_tree(
    nodes: Nodes,
    taxa: Taxa,
    leaf_taxa: Sequence[int],
    lookup: Callable[[str], int | None],
    text: Callable[[str], str],
    name: str,
    rooted: bool,
) -> Tree:
    """A tree whose leaves hold `leaf_taxa`. An inner label may name a taxon that no leaf holds."""
    node_taxa = np.full(len(nodes.parents), -1)
    node_taxa[np.equal(nodes.children, 0)] = leaf_taxa
    labels, placed = [""] * len(node_taxa), set(leaf_taxa)
    for node, token in enumerate(nodes.tokens):
        if token and nodes.children[node]:
            is_support = nodes.children[node] > 1 and is_number(token)
            taxon = None if is_support else lookup(token)
            if taxon is None or taxon in placed:
                labels[node] = text(token)
            else:
                node_taxa[node] = taxon
                placed.add(taxon)
    parents, lengths = np.array(nodes.parents), np.array(nodes.lengths)
    node_labels = tuple(labels) if any(labels) else None
    return Tree(taxa, parents, lengths, node_taxa, node_labels, name, rooted)


def leaves(nodes: Nodes) -> list[tuple[int, str]]:
    """The offset and token of each leaf."""
    found = zip(nodes.offsets, nodes.tokens, nodes.children, strict=True)
    return [(offset, token) for offset, token, children in found if not children]


def parse_newick(text: str, source: str) -> Trees:
    """The trees in a Newick file. Labels are kept as written, underscores included.

    A root with a label and one child is a taxon, as SplitsTree4 writes such trees.
    """
    if text.count(";") > MAX_TREES:
        raise InputError(f"there are more than the limit of {MAX_TREES:,} trees; thin them", source)
    file = FileText(text.removeprefix("\ufeff"), source)
    file.mask(nesting=True)
    spans = [found.span() for found in re.finditer("[^;]+", file.masked) if found[0].strip()]
    if not spans:
        raise InputError("found no tree; expected one such as (a,b,(c,d));", source, 1)
    parsed = [parse_nodes(file, *span) for span in spans]
    tokens = [token for nodes in parsed for _, token in leaves(nodes)]
    tokens += [nodes.tokens[-1] for nodes in parsed if nodes.children[-1] == 1]
    with located(source, 1):
        taxa = Taxa(dict.fromkeys(map(unquote, filter(None, dict.fromkeys(tokens)))))

    def lookup(token: str) -> int | None:
        return taxa.indices.get(unquote(token))

    trees = []
    for number, ((start, _), nodes) in enumerate(zip(spans, parsed, strict=True), 1):
        held = [taxa.indices[unquote(token)] for _, token in leaves(nodes)]
        rooted = bool(is_rooted(file, start, nodes))
        try:
            trees.append(build_tree(nodes, taxa, held, lookup, unquote, f"tree{number}", rooted))
        except InputError as error:
            raise file.error(error.message, nodes.offsets[0]) from None
    return Trees(taxa, tuple(trees))


def in_postorder(tree: Tree) -> Tree:
    """The tree with its nodes numbered in the order in which Newick lists them."""
    parents = tree.parents.tolist()
    children: list[list[int]] = [[] for _ in parents]
    for node, parent in enumerate(parents[:-1]):
        children[parent].append(node)
    order, stack = [], [len(parents) - 1]
    while stack:
        order.append(stack.pop())
        stack += children[order[-1]]
    order.reverse()
    if order == list(range(len(order))):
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


def format_newick(
    tree: Tree, names: Sequence[str] | None = None, text: Callable[[str], str] = newick_label
) -> str:
    """The tree with its semicolon. `names` are the tokens for the taxa; `text` makes the others."""
    tree = in_postorder(tree)
    parents, taxa = tree.parents.tolist(), tree.node_taxa.tolist()
    openings = [0] * len(parents)
    first_leaf = list(range(len(parents)))
    pieces = []
    for node, length in enumerate(tree.lengths.tolist()):
        inner = node > 0 and parents[node - 1] == node
        if inner:
            openings[first_leaf[node]] += 1
        first_leaf[parents[node]] = min(first_leaf[parents[node]], first_leaf[node])
        if taxa[node] < 0:
            label = text(tree.node_labels[node]) if tree.node_labels else ""
        else:
            label = names[taxa[node]] if names else newick_label(tree.taxa[taxa[node]])
            if inner and is_number(label):
                label = quote(label)  # or it would be read as a support value
        pieces.append((inner, label if math.isnan(length) else f"{label}:{length!r}"))
    return (
        "".join(
            (")" if inner else "," * (node > 0) + "(" * openings[node]) + piece
            for node, (inner, piece) in enumerate(pieces)
        )
        + ";"
    )
