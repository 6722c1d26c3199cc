"""Turning a tree of the grammar into text, laid out as SplitsTree4 lays it out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple


class Node(NamedTuple):
    """A rule of the grammar and its children, like lark's Tree, which can be printed too.

    A child that is a string is one or more tokens, with any comments that belong to them. The
    children may be a generator, so that the rows of a large matrix are never all held at once.
    """

    data: str
    children: Iterable[Node | str]


def node(rule: str, *children: Node | str | None) -> Node:
    """A node with those of the children that are not None."""
    return Node(rule, [child for child in children if child is not None])


def settings(rule: str, **values: object) -> Node:
    """A command of settings. True gives the bare key, and None or False gives nothing."""
    stated = [(key, value) for key, value in values.items() if value is not None]
    return node(rule, *(setting(key, value) for key, value in stated if value is not False))


def setting(key: str, value: object = True) -> Node:
    return node("setting", key, None if value is True else str(value))


# Each {} is a child. What stands between the last two also stands between any further children.
_LAYOUTS = {
    "dimensions": "DIMENSIONS {} {};\n",
    "traits.dimensions": "\tDIMENSIONS {} {};\n",
    "format": "FORMAT {} {};\n",
    "characters.format": "FORMAT\n\t{} {};\n",
    "bootstrap.format": "\tFORMAT {} {};\n",
    "traits.format": "\tFORMAT {} {};\n",
    "properties": "PROPERTIES {} {};\n",
    "setting": "{}={}",
    "negation": "no {}{}",
    "attribute": "{}={} {}",
    "foreign_command": "{} {};\n",
    # Taxa, Characters, Distances and Traits
    "taxlabels": "TAXLABELS\n{}\n{}\n;\n",
    "charweights": "CHARWEIGHTS {} {};\n",
    "charstatelabels": "CHARSTATELABELS\n{},\n{}\n;\n",
    "character_entry": "\t{} {}",
    "character_matrix": "MATRIX\n{}{};\n",
    "character_row": "{} {}\n",
    "distance_matrix": "MATRIX\n{}{};\n",
    "distance_row": "{}  {}\n",
    "trait_labels": "\tTRAITLABELS {} {};\n",
    "latitudes": "\tTRAITLATITUDE {} {};\n",
    "longitudes": "\tTRAITLONGITUDE {} {};\n",
    "trait_matrix": "MATRIX\n{}{};\n",
    "trait_row": "{}\t{}\n",
    # Cycle, Splits and st_Bootstrap
    "cycle_command": "CYCLE {} {};\n",
    "split_matrix": "MATRIX\n{}{};\n",
    "split": "{} \t {},\n",
    "bootstrap.split": "{}\t{},\n",
    "interval": "({},{})",
    "resampling": "\t{}={};\n",
    # Network
    "draw": "DRAW {} {};\n",
    "layout": "LAYOUT {} {};\n",
    "translate": "TRANSLATE\n{}{};\n",
    "vertex_taxa": "{} {},\n",
    "vertices": "VERTICES\n{}{};\n",
    "edges": "EDGES\n{}{};\n",
    "vertex_labels": "VLABELS\n{}{};\n",
    "edge_labels": "ELABELS\n{}{};\n",
    "caption": "{} {},\n",
    "internal": "INTERNAL\n{}{};\n",
    "bends": "{} {},\n",
    # Trees and Sets
    "trees.translate": "TRANSLATE\n{},\n{}\n;\n",
    "translation": "{} {}",
    "tree": "tree {}={};\n",
    "set": "  {} {} = {}, {};\n",
    "part": "{}: {}",
    "members": "{} {}",
    # st_Assumptions
    "uptodate": "uptodate{}{};\n",
    "selection": "{}= {} {};\n",
    "method": "{}={} {};\n",
    "assumptions.attribute": "{} = {} {}",
    "post_process": "SplitsPostProcess {} {};\n",
    "exclude": " exclude  {} {};\n",
}


def print_block(name: str, tree: Node) -> Iterator[str]:
    """The text of a block's tree, in pieces. `name` is what BEGIN calls it."""
    yield f"\nBEGIN {name};\n"
    for command in tree.children:
        if isinstance(command, str) or isinstance(command.children, list):
            yield print_node(command, tree.data)
            continue
        opening, separator, closing = _layout(tree.data, command.data)
        yield opening
        for index, row in enumerate(command.children):
            yield separator * (index > 0) + print_node(row, tree.data)
        yield closing
    yield f"END; [{name}]\n"


def print_node(tree: Node | str, block: str) -> str:
    """The text of a tree inside the block whose rule is named `block`."""
    if isinstance(tree, str):
        return tree
    texts = [
        child if isinstance(child, str) else print_node(child, block) for child in tree.children
    ]
    opening, *first_separators, separator, closing = _layout(block, tree.data)
    for gap in first_separators:
        texts[:2] = [gap.join(texts[:2])]
    return f"{opening}{separator.join(texts)}{closing}"


@cache
def _layout(block: str, rule: str) -> list[str]:
    return _LAYOUTS.get(f"{block}.{rule}", _LAYOUTS[rule]).split("{}")
