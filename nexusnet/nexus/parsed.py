"""Which blocks of a file hold its values, and those values, each read once."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property
from typing import TypeVar, cast

from nexusnet.errors import InputError
from nexusnet.messages import note
from nexusnet.model import Characters, Distances, Taxa, Trees, Value
from nexusnet.model.taxa import MAX_TAXA
from nexusnet.nexus.blocks import BLOCKS, NAMES, model_of
from nexusnet.nexus.notes import expect, parse_note
from nexusnet.nexus.spelling import LABELS_NOTE
from nexusnet.nexus.syntax.outline import Block, Command, FileOutline
from nexusnet.nexus.syntax.text import FileText
from nexusnet.nexus.taxon_index import TaxonIndex, folded
from nexusnet.nexus.workflows import read_workflow

V = TypeVar("V")


class Findings:
    """What a reader makes of the blocks of one type."""

    def __init__(self) -> None:
        self.value: Value | None = None
        """It counts only if there are no faults."""
        self.faults: list[InputError] = []
        self.taxon_index: TaxonIndex | None = None
        """The taxa, if this block names them."""
        self.quirks: dict[Block, str] = {}
        """The first form in each block's data that SplitsTree4 rejects or misreads."""
        self.labels: set[str] = set()
        """The labels, as they are written."""
        self.unread: list[Command] = []
        """The commands whose content is not in the value."""


class ParsedFile:
    """The values of a file as it was read.

    Of several blocks of one type, the first that belongs to the first Taxa block is used. A
    workflow of SplitsTree 5 or 6 is read as its main branch.
    """

    def __init__(
        self, file: FileText, outline: FileOutline, user_format: Mapping[str, str]
    ) -> None:
        self.file, self.outline, self.blocks = file, outline, (blocks := outline.blocks)
        self.user_format = user_format
        """What the user says about the characters, which overrides their FORMAT."""
        self.models = {block: model for block in blocks if (model := model_of(block))}
        self.workflow = read_workflow(blocks)
        """The links between the blocks, if SplitsTree 5 or 6 wrote them."""
        is_up_to_date = any(block.named["uptodate"] for block in blocks)
        self.is_saved_by_splitstree = bool(self.workflow) or is_up_to_date
        self.used: dict[type, list[Block]] = {}
        for block in self.workflow.used(blocks) if self.workflow else self._of_first_taxa():
            if (model := self.models[block]) not in self.used or BLOCKS[model].adds_up:
                self.used.setdefault(model, []).append(block)
        self._findings: dict[type, Findings] = {}
        self._sound: dict[type, Value | None] = {}

    def _of_first_taxa(self) -> list[Block]:
        taxa_blocks = [block for block, model in self.models.items() if model is Taxa]
        if len(taxa_blocks) < 2:
            return list(self.models)

        def belongs(block: Block) -> bool:
            link = block.settings("link").get("taxa")
            if link is None:
                return block.start < taxa_blocks[1].start
            return folded(link) == folded(taxa_blocks[0].title)

        return [block for block in self.models if belongs(block)]

    def block(self, model: type) -> Block | None:
        return self.used[model][0] if model in self.used else None

    def only(self, blocks: list[Block]) -> ParsedFile:
        """The file as if it had just these blocks."""
        part = ParsedFile(self.file, self.outline._replace(blocks=blocks), self.user_format)
        part.is_saved_by_splitstree = self.is_saved_by_splitstree
        return part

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
            lists = list(map(taxa.body, taxa.named["taxlabels"]))
            if lists and lists[0].strip().lower() != "_detect_":
                return taxa
        labelled = (self.block(model) for model in (Characters, Distances, Trees))
        return min(filter(None, labelled), key=lambda block: block.start, default=None)

    @cached_property
    def taxon_index(self) -> TaxonIndex:
        if self.naming_block:
            findings = self.findings(self.models[self.naming_block])
            if findings.taxon_index is None:
                raise findings.faults[0]
            return findings.taxon_index
        counts = (block.settings("dimensions").count("ntax", MAX_TAXA) for block in self.models)
        if not (count := next(filter(None, counts), None)):
            for block in self.blocks[-1:]:
                if block.cut_off:
                    raise block.lacks_end()
            raise self.file.error("the file has no taxa; expected a TAXA or DATA block", 0)
        return TaxonIndex(Taxa.numbered(count), {})

    def findings(self, model: type) -> Findings:
        if model not in self._findings and (used := self.used.get(model)):
            self._findings[model] = BLOCKS[model].reader(self, used[0]).read()
            unused = sum(other is model for other in self.models.values()) - len(used)
            if unused and not self.workflow:
                place = f"{self.file.name}, line {self.file.place(used[0].start)[0]}"
                note(f"{place}: using this one of the {unused + 1} {NAMES[model]} blocks")
        return self._findings.get(model) or Findings()

    def value(self, model: type[V]) -> V | None:
        """The value of a type of block. Raises the first fault in it or in the taxa."""
        if model not in self._sound:
            naming = self.models[self.naming_block] if self.naming_block else Taxa
            for needed in (Taxa, naming, model):
                if faults := self.findings(needed).faults:
                    raise faults[0]
            value = self.taxon_index.taxa if model is Taxa else self.findings(model).value
            self._sound[model] = value
        return cast("V", self._sound[model])
