"""A NEXUS file that keeps every byte it was not asked to change."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar, cast

from nexusnet.errors import InputError
from nexusnet.model import (
    Assumptions,
    Bootstrap,
    Characters,
    Cycle,
    Distances,
    Network,
    Sets,
    Splits,
    Taxa,
    Traits,
    Trees,
    Value,
)
from nexusnet.nexus.blocks import NAMES
from nexusnet.nexus.editing import with_value, without_model
from nexusnet.nexus.parsed import ParsedFile
from nexusnet.nexus.segments import NewBlock, Segment, cut, encode
from nexusnet.nexus.spelling import Dialect, Spelling, written_labels
from nexusnet.nexus.syntax.outline import find_blocks
from nexusnet.nexus.syntax.text import FileText

V = TypeVar("V")


class _ValueOf(Generic[V]):
    """An attribute that gives a document's value of one model class, or None."""

    def __init__(self, model: type[V]) -> None:
        self.model = model

    def __get__(self, document: Document, owner: object) -> V | None:
        return document.get(self.model) if document else None


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """An immutable chain of blocks. A block is decoded when its value is first asked for."""

    parsed: ParsedFile
    segments: Sequence[Segment]
    encoding: str
    dialect: Dialect | None = None
    """The dialect that every block is known to be in. Without one, new blocks suit SplitsTree4."""

    characters = _ValueOf(Characters)
    distances = _ValueOf(Distances)
    sets = _ValueOf(Sets)
    trees = _ValueOf(Trees)
    cycle = _ValueOf(Cycle)
    splits = _ValueOf(Splits)
    network = _ValueOf(Network)
    bootstrap = _ValueOf(Bootstrap)
    traits = _ValueOf(Traits)
    assumptions = _ValueOf(Assumptions)

    @classmethod
    def of(cls, *values: Value, source: str = "<memory>") -> Document:
        """A new document with these values, and their taxa."""
        text = FileText("#nexus\n", source)
        text.data = text.text.encode()
        parsed = ParsedFile(text, [])
        named = [value for value in values if not isinstance(value, Taxa | Assumptions)]
        given = [value for value in values if isinstance(value, Taxa)]
        taxa = [] if given else [value.taxa for value in named[:1]]
        return cls(parsed, cut(parsed), "utf-8", "splitstree4").replace(*taxa, *values)

    @property
    def source(self) -> str:
        return self.parsed.file.name

    @property
    def block_names(self) -> tuple[str, ...]:
        """The name of every block, as written and in order."""
        return tuple(segment.name for segment in self.segments if segment.name)

    @property
    def taxa(self) -> Taxa:
        return cast("Taxa", self.get(Taxa))

    def _segment(self, model: type) -> Segment | None:
        return next(
            (segment for segment in self.segments if segment.model is model and segment.used), None
        )

    def has(self, model: type) -> bool:
        """Whether there is a value of this model class. Nothing is decoded."""
        return model is Taxa or self._segment(model) is not None

    def get(self, model: type[V]) -> V | None:
        segment = self._segment(model)
        if isinstance(segment, NewBlock):
            return cast("V", segment.value)
        return self.parsed.value(model) if self.has(model) else None

    def line_of(self, model: type) -> int | None:
        """The line on which a block began when it was read; None for a new or absent one."""
        segment = self._segment(model)
        if segment is None or isinstance(segment, NewBlock) or segment.block is None:
            return None
        return self.parsed.file.place(segment.block.start)[0]

    def validated(self) -> Document:
        """This document, once every known block has been decoded without a fault."""
        for model in NAMES:
            self.get(model)
        return self

    def replace(self, *values: Value) -> Document:
        """With these values, each in the place of the old block or where SplitsTree4 writes it."""
        document = self
        for value in sorted(values, key=lambda value: list(NAMES).index(type(value))):
            document = replace(document, segments=with_value(document, value))
        return document

    def without(self, *models: type) -> Document:
        document = self
        for model in filter(self.has, models):
            document = replace(document, segments=without_model(document, model))
        return document

    def to_bytes(self, encoding: str | None = None) -> bytes:
        """The file, in its own encoding unless another is given."""
        return encode(self.segments, self.parsed.file, encoding or self.encoding, self._spelling)

    def _spelling(self) -> Spelling:
        dialect = self.dialect or "splitstree4"
        if isinstance(self._segment(Taxa), NewBlock):
            return Spelling(dialect, self.taxa, written_labels(self.taxa, dialect))
        return Spelling(dialect, self.taxa, self.parsed.taxon_index.written)

    def __repr__(self) -> str:
        return f"<Document {self.source}: {', '.join(self.block_names)}>"


def parse(data: bytes, source: str, encoding: str | None = None) -> Document:
    """Find the blocks of a NEXUS file. `source` names it in messages."""
    text = FileText.of_bytes(data, source, encoding)
    parsed = ParsedFile(text, find_blocks(text))
    return Document(parsed, cut(parsed), text.encoding)


def problems(document: Document) -> list[InputError]:
    """Every fault that can be found in the blocks that were read, in the order of the file."""
    read = [model for model in NAMES if not isinstance(document._segment(model), NewBlock)]
    faults = [
        fault for model in filter(document.has, read) for fault in document.parsed.faults(model)
    ]
    distinct = {str(fault): fault for fault in faults}
    return sorted(distinct.values(), key=lambda fault: (fault.line or 0, fault.column or 0))
