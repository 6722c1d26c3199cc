"""Reading the Cycle block, and the CYCLE command that SPLITS shares with it."""

from __future__ import annotations

from nexusnet.model import Cycle
from nexusnet.nexus.blocks.readers.base import BlockReader
from nexusnet.nexus.syntax.numbers import integers


class CycleReader(BlockReader):
    def value(self) -> Cycle | None:
        self.check_count("ntax", len(self.index), "taxa")
        return read_cycle(self)


def read_cycle(reader: BlockReader) -> Cycle | None:
    with reader.checking(reader.block.need("cycle").start):
        offset, numbers = reader.span(reader.need("cycle"))
        return Cycle(reader.index.taxa, integers(reader.file, numbers, offset) - 1)
    return None
