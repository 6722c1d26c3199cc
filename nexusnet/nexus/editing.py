"""Putting a block into the segments of a document, and taking one out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from nexusnet.errors import InputError
from nexusnet.model import Assumptions, Characters, Sets, Taxa, Trees, Value
from nexusnet.nexus.blocks import NAMES, model_by_name
from nexusnet.nexus.segments import NewBlock, Original, Segment, patched

if TYPE_CHECKING:
    from nexusnet.nexus.document import Document

_RANKS = {model: rank for rank, model in enumerate(NAMES)}


def with_value(document: Document, value: Value, remarks: str = "") -> list[Segment]:
    if not isinstance(value, Taxa | Assumptions) and value.taxa != document.taxa:
        raise InputError(
            f"the new {NAMES[type(value)]} block is on other taxa than the document; "
            "pass its taxa too, with every block that is to stay"
        )
    if isinstance(value, Trees):
        from nexusnet.nexus.newick import in_postorder

        # Nodes get the order that reading them back would give them. Otherwise a pipe of stages
        # and a single run would number the tree's splits differently.
        trees = tuple(map(in_postorder, value.trees))
        value = value if trees == value.trees else Trees(value.taxa, trees)
    segments = _put(document, NewBlock(value, remarks))
    if isinstance(value, Characters) and value.concepts:
        document = replace(document, segments=segments)
        return _put(document, NewBlock(_with_concepts(document.sets, value.taxa, value.concepts)))
    return segments


def _with_concepts(sets: Sets | None, taxa: Taxa, concepts: Sequence[str]) -> Sets:
    columns: dict[str, list[int]] = {}
    for column, concept in enumerate(concepts):
        columns.setdefault(concept, []).append(column)
    sets = sets if sets and sets.taxa == taxa else Sets(taxa)
    named = {concept: tuple(members) for concept, members in columns.items()}
    return replace(sets, character_sets={**sets.character_sets, **named})


def _put(document: Document, new: NewBlock) -> list[Segment]:
    segments = _prepared(document, new.model)
    old = [index for index, segment in enumerate(segments) if segment.model is new.model]
    last_known = max((index for index, segment in enumerate(segments) if segment.model), default=0)
    if old and (new.model is not Assumptions or old == [last_known]):
        segments[old[0]] = new
        return [segment for index, segment in enumerate(segments) if index not in old[1:]]
    return inserted([segment for segment in segments if segment.model is not new.model], new)


def without_model(document: Document, model: type) -> list[Segment]:
    if model is Taxa:
        raise InputError("a document cannot be without taxa; replace them instead")
    return [segment for segment in _prepared(document, model) if segment.model is not model]


def inserted(segments: Sequence[Segment], new: Segment) -> list[Segment]:
    """With `new` where SplitsTree4 writes it, or at the very end if no known block follows."""
    assert new.model
    ranks = [
        _RANKS[segment.model] if segment.model and segment.used else None for segment in segments
    ]
    earlier = [at for at, rank in enumerate(ranks) if rank is not None and rank < _RANKS[new.model]]
    after = max(earlier, default=0)
    if new.model is not Taxa and all(rank is None for rank in ranks[after + 1 :]):
        after = len(segments)
    return [*segments[: after + 1], new, *segments[after + 1 :]]


def _prepared(document: Document, model: type) -> list[Segment]:
    """The segments, changed so that editing one block cannot alter how the others are read."""
    parsed = document.parsed
    several_taxa = sum(segment.model is Taxa for segment in document.segments) > 1

    def in_the_way(segment: Original) -> bool:
        if segment.model is model and model_by_name(segment.name) is not model:
            return True  # another program's block, which holds more than the value
        return (
            segment.model is not None
            and not segment.used
            and (segment.model is model or several_taxa)
        )

    segments = [
        segment.set_aside() if isinstance(segment, Original) and in_the_way(segment) else segment
        for segment in patched(document.segments, parsed.outline.repairs)
    ]
    if any(isinstance(segment, NewBlock) and segment.model is Taxa for segment in segments):
        return segments
    if model is Taxa and parsed.labels_note:
        return patched(segments, [(parsed.labels_note.span(), "")])
    if model is not Taxa and parsed.naming_block and parsed.models[parsed.naming_block] is model:
        return _put(replace(document, segments=segments), NewBlock(document.taxa))
    return segments
