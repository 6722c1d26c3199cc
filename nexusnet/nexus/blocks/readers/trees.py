"""Reading the TREES block."""

from __future__ import annotations

import re

from lark import Token

from nexusnet.errors import listing
from nexusnet.messages import note
from nexusnet.model import Tree, Trees
from nexusnet.nexus.blocks.readers.base import BlockReader, Placed
from nexusnet.nexus.blocks.writers.trees import BREAKS_NEWICK, RUNS, mistaken_for_taxa
from nexusnet.nexus.newick.reading import Forest, marks_before, postorder_tree
from nexusnet.nexus.notes import NODE_LABELS, expect_all
from nexusnet.nexus.syntax.parser import at, end_of
from nexusnet.nexus.syntax.text import Span, unquote

_PLAIN_HEAD = re.compile(r"\w+\s+([\w.]+)\s*=\s*")


class TreesReader(BlockReader):
    def translation(self, tokens: list[Token]) -> tuple[str, Placed]:
        key, label = tokens
        return unquote(key), (at(label), self.label(label))

    def translate(self, entries: list[tuple[str, Placed]]) -> dict[str, Placed]:
        return dict(entries)

    def tree(self, tokens: list[Token]) -> tuple[str, Span]:
        if tokens[0].type == "PLAIN_TREE":
            head = _PLAIN_HEAD.match(tokens[0])
            assert head
            return head[1], (at(tokens[0]) + head.end(), end_of(tokens[0]) - len(";"))
        return str(tokens[0]), (at(tokens[1]), at(tokens[1]) + len(tokens[1]))

    def value(self) -> Trees | None:
        commands = [command for command in self.commands if command.name in ("tree", "utree")]
        forest = Forest(self.file, [self.commands[command][1] for command in commands])
        translation: dict[str, Placed] = self.get("translate", {})
        first = commands[0].start if commands else 0
        by_splitstree4 = self.file.text.find("[TREES]", self.block.start, first) >= 0
        hidden = self._hidden_taxa(translation) if by_splitstree4 else set()
        taxa = self._leaf_taxa(forest, translation, hidden)

        def lookup(token: str) -> int | None:
            key = unquote(token)
            return self.index.lookup(translation[key][1] if key in translation else key)

        rooted = {"rooted": self.settings("properties").flag("rooted")}
        # SplitsTree4 marks every tree [&R], so only PROPERTIES tells there.
        overruling = rooted if by_splitstree4 else {}
        trees, shapes = [], forest.shapes(taxa, lookup, self.text)
        for command, (first_leaf, shape) in zip(commands, shapes, strict=True):
            with self.checking(command.start):
                marks = rooted | marks_before(self.file, command.start, first_leaf) | overruling
                name = self.text(self.commands[command][0])
                tree = postorder_tree(self.index.taxa, *shape, name=name, **marks)
                trees.append(tree.trimmed() if hidden else tree)
        tokens = {token for nodes in forest.batches for token in nodes.tokens if translation}
        untranslated = set(map(unquote, tokens)) - translation.keys()
        if any(self.index.lookup(label) is not None for label in untranslated):
            self.quirk("a taxon that is named although there is a TRANSLATE")
        if any(nodes.support_after_colon for nodes in forest.batches):
            self.quirk("support written after a length")
        # Support in comments is no label to SplitsTree4.
        has_labels = any(nodes.labels[nodes.children > 0].any() for nodes in forest.batches)
        if has_labels and any(mistaken_for_taxa(tree, bool(translation)) for tree in trees):
            self.quirk("a label on an inner node that looks like a taxon")
        return Trees(self.index.taxa, tuple(self._with_notes(trees)))

    def _with_notes(self, trees: list[Tree]) -> list[Tree]:
        """The trees with the labels and runs from the block's notes, unless those are stale."""
        hidden = self.block.notes.get(NODE_LABELS, {})
        for index, tree in enumerate(trees if hidden else ()):
            labels = expect_all(hidden.get(str(index + 1), []), str)
            if len(labels) == len(tree.parents):
                trees[index] = tree.relabelled(node_labels=labels)
        sizes = expect_all(self.block.notes.get(RUNS, {}).get("trees", []), int)
        if sum(sizes) != len(trees) or min(sizes, default=0) < 1:
            return trees
        runs = [run for run, size in enumerate(sizes) for _ in range(size)]
        return [tree.relabelled(run=run) for tree, run in zip(trees, runs, strict=True)]

    def _hidden_taxa(self, translation: dict[str, Placed]) -> set[str]:
        """To show one partial tree, SplitsTree4 takes what it lacks out of TAXA, but not TREES."""
        index = self.known_index
        if index is None or not self.settings("properties").flag("partialtrees"):
            return set()
        hidden = {label for _, label in translation.values() if index.lookup(label) is None}
        if hidden:
            note(f"read the trees without {listing(sorted(hidden))}, which SplitsTree4 hid")
            self.quirk("trees with hidden taxa")
        return hidden

    def _leaf_taxa(
        self, forest: Forest, translation: dict[str, Placed], hidden: set[str]
    ) -> dict[str, int]:
        """The taxon of each token that stands at a leaf, unless it is hidden."""
        labels: dict[str, Placed] = {}
        for token, offset in forest.leaf_tokens().items():
            label = unquote(token)
            self.findings.labels.add(label)
            labels[token] = translation.get(label) or (offset, label)
            if re.search(BREAKS_NEWICK, label) or token[0] == '"':
                self.quirk(f"the label {token} in a tree")
        offsets = {label: offset for offset, label in [*translation.values(), *labels.values()]}
        self.name_taxa([(offset, label) for label, offset in offsets.items()])
        return {
            token: self.find_taxon(offset, label)
            for token, (offset, label) in labels.items()
            if label not in hidden
        }
