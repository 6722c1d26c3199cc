"""The registry of blocks. A block is identified by the class of its model value."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from nexusnet import model
from nexusnet.errors import chosen

if TYPE_CHECKING:
    from nexusnet.nexus.blocks.readers.base import BlockReader
    from nexusnet.nexus.spelling import Spelling
    from nexusnet.nexus.syntax.outline import Block
    from nexusnet.nexus.syntax.printer import Node

Writer = Callable[[Any, "Spelling"], Iterable["Node | str"]]
"""Gives the commands and comments of a value's block."""


class BlockType(NamedTuple):
    names: tuple[str, ...]
    """What files call the block. The first name is the one that is written."""
    rule: str
    """The name of its rule and its file in grammar/, from which its reader and writer are named."""
    module: str
    """The module that has them, in readers/ and in writers/."""
    adds_up: bool = False
    """Whether several such blocks make one value. Otherwise only one of them is used."""
    may_be_unfinished: bool = False
    """Whether it is still right if the file ends inside a command, which is then left out."""

    @property
    def reader(self) -> type[BlockReader]:
        module = import_module(f"{__name__}.readers.{self.module}")
        return cast("type[BlockReader]", getattr(module, f"{self.rule.title()}Reader"))

    @property
    def writer(self) -> Writer:
        module = import_module(f"{__name__}.writers.{self.module}")
        return cast("Writer", getattr(module, f"write_{self.rule}"))


BLOCKS: dict[type, BlockType] = {
    model.Taxa: BlockType(("Taxa",), "taxa", "taxa"),
    model.Characters: BlockType(("Characters", "Data"), "characters", "characters"),
    model.Distances: BlockType(("Distances",), "distances", "distances"),
    model.Sets: BlockType(("Sets", "nexusnet_Sets"), "sets", "sets", adds_up=True),
    model.Trees: BlockType(("Trees",), "trees", "trees", may_be_unfinished=True),
    model.Cycle: BlockType(("Cycle",), "cycle", "splits"),
    model.Splits: BlockType(("Splits", "st_splits"), "splits", "splits"),
    model.Network: BlockType(("Network", "st_graph"), "network", "network"),
    model.Bootstrap: BlockType(("st_Bootstrap",), "bootstrap", "splits"),
    model.Traits: BlockType(("Traits", "nexusnet_Traits"), "traits", "taxa"),
    model.Assumptions: BlockType(("st_Assumptions",), "assumptions", "assumptions", adds_up=True),
}
"""In the order in which SplitsTree4 writes them."""

NAMES = {cls: row.names[0] for cls, row in BLOCKS.items()}
_BY_NAME = {name.lower(): cls for cls, row in BLOCKS.items() for name in row.names}


def name_of(cls: type) -> str:
    """What messages and reports call the block of a model class, such as 'ST_BOOTSTRAP'."""
    return NAMES[cls].upper()


def block_named(name: str) -> type:
    """The model class of the block that a user named, in any letter case."""
    return chosen("block", name.upper(), {name_of(cls): cls for cls in NAMES})


def model_by_name(name: str | None) -> type | None:
    """The model class that a block's name in a file suggests, which is all SplitsTree4 goes by."""
    return _BY_NAME.get((name or "").lower())


def model_of(block: Block) -> type | None:
    """The model class of the value that a block holds. Some programs reuse a name."""
    name, commands = block.name.lower(), {command.name for command in block.commands}
    if name == "assumptions":
        return model.Sets if commands & {"charset", "taxset"} else None
    if name == "geotags":
        return model.Traits
    if name in ("characters", "concepts") and commands:
        starts = (block.file.masked[c.body_start : c.end][:9] for c in block.commands)
        if all(start.lstrip().startswith("=") for start in starts):
            return model.Sets  # EDICTOR lists the columns of each concept
    if name == "network" and "type" in commands:
        return None  # SplitsTree5 and 6 use the name for a format of their own
    return model_by_name(name)
