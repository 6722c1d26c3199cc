"""Reading the TREES block."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache

from lark import Token

from nexusnet.model import Trees
from nexusnet.nexus.blocks.readers.base import BlockReader, Placed
from nexusnet.nexus.blocks.writers.trees import BREAKS_NEWICK, has_words
from nexusnet.nexus.newick import Nodes, build_tree, is_rooted, leaves, parse_nodes
from nexusnet.nexus.notes import NODE_LABELS, expect_all
from nexusnet.nexus.syntax.parser import at
from nexusnet.nexus.syntax.text import unquote


class TreesReader(BlockReader):
    def translation(self, tokens: list[Token]) -> tuple[str, Placed]:
        key, label = tokens
        return unquote(key), (at(label), self.label(label))

    def translate(self, entries: list[tuple[str, Placed]]) -> dict[str, Placed]:
        return dict(entries)

    def tree(self, tokens: list[Token]) -> tuple[Token, Nodes]:
        name, newick = tokens
        return name, parse_nodes(self.file, at(newick), at(newick) + len(newick))

    def value(self) -> Trees | None:
        commands = [command for command in self.commands if command.name in ("tree", "utree")]
        parsed = [self.commands[command][1] for command in commands]
        translation: dict[str, Placed] = self.get("translate", {})
        taxa = self._leaf_taxa(parsed, translation)

        def lookup(token: str) -> int | None:
            key = unquote(token)
            return self.index.lookup(translation[key][1] if key in translation else key)

        text, properties = cache(self.text), self.settings("properties")
        # SplitsTree4 writes [TREES] and marks every tree [&R], so only PROPERTIES tells there.
        first = commands[0].start if commands else 0
        marks_count = self.file.text.find("[TREES]", self.block.start, first) < 0
        trees = []
        for command in commands:
            name, nodes = self.commands[command]
            with self.checking(command.start):
                mark = is_rooted(self.file, command.start, nodes) if marks_count else None
                rooted = properties.flag("rooted") if mark is None else mark
                held = [taxa[token] for _, token in leaves(nodes)]
                trees.append(
                    build_tree(nodes, self.index.taxa, held, lookup, text, text(name), rooted)
                )
        tokens = {token for nodes in parsed for token in nodes.tokens} if translation else set()
        untranslated = set(map(unquote, tokens)) - translation.keys()
        if any(self.index.lookup(label) is not None for label in untranslated):
            self.quirk("a taxon that is named although there is a TRANSLATE")
        if any(nodes.after_colon for nodes in parsed):
            self.quirk("support written after a length")
        if any(map(has_words, trees)):
            self.quirk("a label on the root, or a word on an inner node")
        hidden = self.block.notes.get(NODE_LABELS, {})
        for index, tree in enumerate(trees):
            labels = expect_all(hidden.get(str(index + 1), []), str)
            if len(labels) == len(tree.parents):
                trees[index] = replace(tree, node_labels=labels)
        return Trees(self.index.taxa, tuple(trees))

    def _leaf_taxa(self, parsed: list[Nodes], translation: dict[str, Placed]) -> dict[str, int]:
        """The taxon of each token that stands at a leaf."""
        labels: dict[str, Placed] = {}
        for offset, token in (leaf for nodes in parsed for leaf in leaves(nodes)):
            if token not in labels:
                label = unquote(token)
                self.findings.labels.add(label)
                labels[token] = translation.get(label) or (offset, label)
                if re.search(BREAKS_NEWICK, label) or token[0] == '"':
                    self.quirk(f"the label {token} in a tree")
        offsets = {label: offset for offset, label in [*translation.values(), *labels.values()]}
        self.name_taxa([(offset, label) for label, offset in offsets.items()])
        return {token: self.find_taxon(*label) for token, label in labels.items()}
