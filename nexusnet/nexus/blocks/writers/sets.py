"""Writing the SETS block."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from nexusnet.model import Sets
from nexusnet.model.ranges import format_ranges
from nexusnet.nexus.notes import TAXON_PARTITIONS, format_note
from nexusnet.nexus.spelling import Spelling
from nexusnet.nexus.syntax.printer import Node, node

Members = tuple[int, ...]


def write_sets(sets: Sets, spelling: Spelling) -> Iterator[Node | str]:
    def taxa(members: Members) -> Node:
        return node("members", *(spelling.quoted_taxa[taxon] for taxon in members))

    def ranges(members: Members) -> Node:
        return node("members", format_ranges(members))

    def parts(partition: Mapping[str, Members], listed: Callable[[Members], Node]) -> list[Node]:
        named = [node("part", spelling.quote(name), listed(m)) for name, m in partition.items()]
        return named or [node("members")]

    for name, members in sets.taxon_sets.items():
        yield node("set", "TAXSET", spelling.quote(name), taxa(members))
    for name, partition in () if spelling.for_splitstree4 else sets.taxon_partitions.items():
        yield node("set", "TAXPARTITION", spelling.quote(name), *parts(partition, taxa))
    for name, members in sets.character_sets.items():
        yield node("set", "CHARSET", spelling.quote(name), ranges(members))
    for name, partition in sets.character_partitions.items():
        yield node("set", "CHARPARTITION", spelling.quote(name), *parts(partition, ranges))
    if spelling.for_splitstree4 and sets.taxon_partitions:
        labelled = {
            name: {part: [sets.taxa[t] for t in members] for part, members in partition.items()}
            for name, partition in sets.taxon_partitions.items()
        }
        yield format_note(TAXON_PARTITIONS, labelled)
