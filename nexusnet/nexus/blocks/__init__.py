"""One module for each kind of block, holding its reader and its writer."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from nexusnet.errors import chosen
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

if TYPE_CHECKING:
    from nexusnet.nexus.contents import Contents
    from nexusnet.nexus.spelling import Spelling
    from nexusnet.nexus.syntax import Block

Kind = type[object]
"""The class of a model value."""

NAMES: dict[Kind, str] = {
    Taxa: "Taxa",
    Characters: "Characters",
    Distances: "Distances",
    Sets: "Sets",
    Trees: "Trees",
    Cycle: "Cycle",
    Splits: "Splits",
    Network: "Network",
    Bootstrap: "st_Bootstrap",
    Traits: "Traits",
    Assumptions: "st_Assumptions",
}
"""In the order in which SplitsTree4 writes them."""

KINDS: dict[str, Kind] = {name.lower(): kind for kind, name in NAMES.items()} | {
    "data": Characters,
    "st_splits": Splits,
    "st_graph": Network,
}


def name_of(model: type) -> str:
    """What messages and reports call the block of a model class, such as 'ST_BOOTSTRAP'."""
    return NAMES[model].upper()


def block_named(name: str) -> type:
    """The model class of the block that a user named, in any letter case."""
    return chosen("block", name.upper(), {name_of(model): model for model in NAMES})


class BlockModule(Protocol):
    def read(self, block: Block, contents: Contents) -> Value | None:
        """The value; it counts only if no fault was recorded on the block."""

    def write(self, value: Value, spelling: Spelling) -> Iterator[str]:
        """The text between BEGIN and END."""


def module_for(kind: Kind) -> BlockModule:
    return cast("BlockModule", import_module(f"{__name__}.{kind.__name__.lower()}"))


def kind_of(block: Block) -> Kind | None:
    """The kind of value that a block holds, which its name does not always tell."""
    name, commands = block.name.lower(), block.commands
    if name == "assumptions":
        return Sets if any(command.name in ("charset", "taxset") for command in commands) else None
    if (
        name in ("characters", "concepts")
        and commands
        and all(_assigns(c.body[:9]) for c in commands)
    ):
        return Sets  # EDICTOR lists the columns of each concept
    if name == "network" and any(command.name == "type" for command in commands):
        return None  # SplitsTree5 and 6 use the name for a format of their own
    return KINDS.get(name)


def _assigns(body: str) -> bool:
    return body.lstrip().startswith("=")
