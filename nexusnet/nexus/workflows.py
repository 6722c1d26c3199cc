"""The workflows of SplitsTree 5 and 6: blocks of data, and the ALGORITHM blocks that link them."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from nexusnet.errors import InputError
from nexusnet.model import Characters, Distances, Network, Sets, Splits, Taxa, Traits, Trees
from nexusnet.nexus.blocks import model_by_name, model_of
from nexusnet.nexus.syntax.outline import Block
from nexusnet.nexus.syntax.text import unquote

ANALYSIS = (Characters, Distances, Trees, Splits, Network)
"""The blocks of a workflow that nexusnet reads, in the order in which they follow each other."""

# Views only draw the data, and traits and sets only describe the taxa.
_NO_RESULTS = {"view", "viewer", "traits", "sets"}


class Algorithm(NamedTuple):
    name: str
    options: Mapping[str, tuple[str, ...]]
    """The words of each option's value, without quotes."""


@dataclass(frozen=True, eq=False)
class DataNode:
    """A block of data, and the algorithm that made it from another."""

    block: Block
    algorithm: Algorithm | None = None
    parent: DataNode | None = None

    @cached_property
    def model(self) -> type | None:
        """The class of its value, or None if nexusnet does not read such a block."""
        model = model_by_name(self.block.name)
        return model if model in (Taxa, *ANALYSIS) and not self.is_rooted_network else None

    @property
    def is_rooted_network(self) -> bool:
        """Whether it is a TREES block whose extended Newick has a node with two parents."""
        trees = (self.block.body(each) for each in self.block.commands if each.name == "tree")
        return any(map(re.compile(r"#(?:H|R|LGT)\d+\s*[:,)]").search, trees))

    @property
    def branch(self) -> list[DataNode]:
        """The nodes that lead to this one, as far back as they make one chain of analysis."""
        parent = self.parent
        if parent and parent.parent and parent.model in ANALYSIS[: ANALYSIS.index(self.model) + 1]:
            return [*parent.branch, self]
        return [self]


class Workflow(NamedTuple):
    program: str
    input_taxa: DataNode
    working_taxa: DataNode
    nodes: list[DataNode]
    """The data, each after its parent. The first is on the input taxa, the rest on the working."""

    @property
    def branches(self) -> list[list[DataNode]]:
        """Each chain that ends in a block of which no later one is made. The main one is first.

        That is the last in the file to end in splits or, failing that, the last.
        """
        chains = [node.branch for node in self.nodes[1:] if node.model in ANALYSIS]
        inner = {node for chain in chains for node in chain[:-1]}
        whole = [chain for chain in reversed(chains) if chain[-1] not in inner]
        return sorted(whole, key=lambda chain: chain[-1].model is not Splits)

    def used(self, blocks: Sequence[Block]) -> list[Block]:
        """The blocks that stand for the workflow as a document: the last of each kind that is on
        the working taxa and the main branch."""
        on_branch = [node.block for chain in self.branches[:1] for node in chain]
        working = [block for block in blocks if block.start >= self.working_taxa.block.start]
        described = [block for block in working if model_of(block) in (Taxa, Traits, Sets)]
        last = {model_of(block): block for block in (*described, *on_branch)}
        return [block for model, block in last.items() if model]


def read_workflow(blocks: Sequence[Block]) -> Workflow | None:
    """The workflow that these blocks make, or None if they are ordinary NEXUS."""
    if not (blocks and re.fullmatch("(?i)splitstree[56]", blocks[0].name)):
        return None
    taxa: list[DataNode] = []
    nodes: list[DataNode] = []
    # Titles can repeat. Each algorithm has one result, and they come in the same order.
    waiting: dict[str, deque[tuple[Algorithm, DataNode | None]]] = defaultdict(deque)
    for block in blocks[1:]:
        name, link = block.name.lower(), next(iter(block.settings("link").values()), "")
        if name == "algorithm":
            linked = (node for node in reversed(nodes) if node.block.title == link)
            waiting[block.title].append((_algorithm(block), next(linked, None)))
        elif name == "taxa":
            taxa.append(
                DataNode(block, *(waiting[link].popleft() if taxa and waiting[link] else ()))
            )
        elif name not in _NO_RESULTS:
            nodes.append(
                DataNode(block, *(waiting[link].popleft() if nodes and waiting[link] else ()))
            )
    if len(taxa) != 2 or len(nodes) < 2:
        return None
    return Workflow(f"SplitsTree{blocks[0].name[-1]}", taxa[0], taxa[1], nodes)


def _algorithm(block: Block) -> Algorithm:
    name, options = "", {}
    try:
        commands: list[Any] = block.parse("algorithm").children
    except InputError:  # the data can be used all the same
        return Algorithm(f"{block.title}, whose block cannot be read", {})
    for command in commands:
        if command.data == "name":
            name = " ".join(map(unquote, command.children))
        elif command.data == "options":
            pairs = (option.children for option in command.children)
            options = {str(key): tuple(map(unquote, words)) for key, *words in pairs}
    return Algorithm(name, options)


def read_graph(block: Block, taxa: Taxa) -> Network:
    """The NETWORK block of a workflow. It has no coordinates, so every vertex is at the origin."""
    entries: dict[str, list[dict[str, str]]] = {"vertices": [], "edges": []}
    commands: list[Any] = block.parse("graph").children
    for command in commands:
        for entry in command.children if command.data in entries else ():
            pairs = (attribute.children for attribute in entry.children)
            entries[command.data].append({k: " ".join(map(unquote, v)) for k, *v in pairs})
    vertices, edges = entries.values()
    labelled = {vertex.get("label"): number for number, vertex in enumerate(vertices)}
    try:
        numbers = {vertex["id"]: number for number, vertex in enumerate(vertices)}
        ends = [(numbers[edge["sid"]], numbers[edge["tid"]]) for edge in edges]
        weights = [
            float(edge.get("weight") or edge.get("sites", "").count(",") + 1) for edge in edges
        ]
    except (KeyError, ValueError):
        raise block.error("an edge of this NETWORK lacks its vertices or its weight") from None
    return Network(
        taxa,
        np.zeros((len(vertices), 2)),
        np.reshape(ends, (-1, 2)),
        np.array(weights),
        np.full(len(edges), -1),
        np.array([labelled.get(label, -1) for label in taxa]),
    )
