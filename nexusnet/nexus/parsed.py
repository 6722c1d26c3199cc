"""Which blocks of a file hold its values, and those values, each read once."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar, cast

from nexusnet.errors import InputError
from nexusnet.messages import note
from nexusnet.model import Characters, Distances, Taxa, Trees
from nexusnet.model.taxa import MAX_TAXA
from nexusnet.nexus.blocks import BLOCKS, model_of
from nexusnet.nexus.notes import expect, parse_note
from nexusnet.nexus.spelling import LABELS_NOTE
from nexusnet.nexus.syntax.outline import Block
from nexusnet.nexus.syntax.text import FileText
from nexusnet.nexus.taxon_index import TaxonIndex, folded

if TYPE_CHECKING:
    from nexusnet.nexus.blocks.readers.base import Reading

V = TypeVar("V")


class ParsedFile:
    """The values of a file as it was read.

    Of several blocks of one type, the first that belongs to the first Taxa block is used. In a
    SplitsTree5 or 6 workflow the last is used, because it is the working copy.
    """

    def __init__(self, file: FileText, blocks: list[Block]) -> None:
        self.file = file
        self.blocks = blocks
        self.models = {block: model for block in blocks if (model := model_of(block))}
        self._is_workflow = any(re.match("(?i)splitstree[56]", block.name) for block in blocks[:1])
        self.used: dict[type, list[Block]] = {}
        for block in self._of_first_taxa():
            self.used.setdefault(self.models[block], []).append(block)
        for model, found in self.used.items():
            if not BLOCKS[model].adds_up:
                found[:] = found[-1:] if self._is_workflow else found[:1]
        self._readings: dict[type, Reading] = {}

    def _of_first_taxa(self) -> list[Block]:
        taxa_blocks = [block for block, model in self.models.items() if model is Taxa]
        if len(taxa_blocks) < 2 or self._is_workflow:
            return list(self.models)

        def belongs(block: Block) -> bool:
            link = block.settings("link").get("taxa")
            if link is None:
                return block.start < taxa_blocks[1].start
            return folded(link) == folded(taxa_blocks[0].title)

        return [block for block in self.models if belongs(block)]

    def block(self, model: type) -> Block | None:
        return self.used[model][0] if model in self.used else None

    @cached_property
    def labels_note(self) -> re.Match[str] | None:
        end = (self.block(Taxa) or self.blocks[0]).start if self.blocks else 0
        return re.compile(LABELS_NOTE).search(self.file.text, 0, end)

    def original_labels(self) -> dict[str, str]:
        """The taxon labels for which the file has stand-ins, by stand-in."""
        if self.labels_note is None:
            return {}
        try:
            pairs = parse_note(self.labels_note[2]).items()
            return {written: expect(original, str) for written, original in pairs}
        except (ValueError, RecursionError):
            message = "this list of original labels is damaged; delete it"
            raise self.file.error(message, self.labels_note.start()) from None

    @cached_property
    def naming_block(self) -> Block | None:
        """The block that the taxon labels come from."""
        if taxa := self.block(Taxa):
            lists = [taxa.body(command) for command in taxa.commands if command.name == "taxlabels"]
            if lists and lists[0].strip().lower() != "_detect_":
                return taxa
        labelled = (self.block(model) for model in (Characters, Distances, Trees))
        return min(filter(None, labelled), key=lambda block: block.start, default=None)

    @cached_property
    def taxon_index(self) -> TaxonIndex:
        if self.naming_block:
            reading = self.reading(self.models[self.naming_block])
            if reading.taxon_index is None:
                raise reading.faults[0]
            return reading.taxon_index
        counts = (block.settings("dimensions").count("ntax", MAX_TAXA) for block in self.models)
        if not (count := next(filter(None, counts), None)):
            raise self.file.error("the file has no taxa; expected a TAXA or DATA block", 0)
        return TaxonIndex(Taxa.numbered(count), {})

    def reading(self, model: type) -> Reading:
        """What the reader makes of the blocks of a type that the file has."""
        if model not in self._readings:
            used = self.used[model]
            self._readings[model] = BLOCKS[model].reader(self, used[0]).read()
            unused = sum(other is model for other in self.models.values()) - len(used)
            if unused and not self._is_workflow:
                place = f"{self.file.name}, line {self.file.place(used[0].start)[0]}"
                note(f"{place}: using this one of the {unused + 1} {used[0].name} blocks")
        return self._readings[model]

    def faults(self, model: type) -> list[InputError]:
        """The faults of one type of block. The taxa share those of the block that names them."""
        faults = self.reading(model).faults if model in self.used else []
        if model is not Taxa or self.naming_block is self.block(Taxa) is not None:
            return faults
        if self.naming_block:
            return faults + self.faults(self.models[self.naming_block])
        try:
            self.taxon_index  # noqa: B018
        except InputError as error:
            return [error]
        return faults

    def value(self, model: type[V]) -> V | None:
        """The value of a type of block. Raises the first fault in it or in the taxa."""
        if faults := self.faults(Taxa) or self.faults(model):
            raise faults[0]
        if model is Taxa:
            return cast("V", self.taxon_index.taxa)
        return cast("V", self.reading(model).value) if model in self.used else None
