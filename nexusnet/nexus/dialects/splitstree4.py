"""Making a document one that SplitsTree4 opens and reads rightly."""

from __future__ import annotations

from dataclasses import replace

from nexusnet.messages import note
from nexusnet.model import (
    Assumptions,
    Bootstrap,
    Characters,
    Cycle,
    Network,
    Sets,
    Splits,
    Taxa,
    Traits,
)
from nexusnet.nexus.blocks import BLOCKS, NAMES, model_by_name
from nexusnet.nexus.document import Document
from nexusnet.nexus.editing import inserted
from nexusnet.nexus.segments import UNUSED, NewBlock, patched
from nexusnet.nexus.syntax.grammar import parser
from nexusnet.nexus.syntax.outline import Block
from nexusnet.nexus.syntax.parser import ParseError

_NEEDS_BEFORE: dict[type, tuple[type, ...]] = {
    Taxa: (),
    Sets: (Characters,),
    Network: (Splits,),
    Bootstrap: (Characters, Splits),
    Assumptions: tuple(NAMES),
}


def tell(document: Document, change: str) -> None:
    note(f"{document.source}: {change}")


def rejected_syntax(block: Block, model: type) -> str | None:
    """What keeps a block from parsing under its rule in grammar/splitstree4.lark, if anything."""
    if model is Cycle:
        return None
    rule = BLOCKS[model].rule
    try:
        block.parse_with(strict := parser("splitstree4", rule), rule)
    except ParseError as error:
        command = next((c for c in block.commands if c.end >= error.offset), None)
        if command is None:
            return "a block without DIMENSIONS"
        name = command.name.upper()[:40]
        if command.start < error.offset:
            return f"this form of {name}"
        is_known = any(terminal.name == name for terminal in strict.terminals)
        return f"{name} in this place" if is_known else f"the command {name}"
    return None


def with_known_names(document: Document) -> Document:
    """DATA becomes Characters, and a block that SplitsTree4 would mistake for ours is set aside."""
    segments = list(document.segments)
    aside: dict[str, None] = {}
    is_saved = document.parsed.is_saved_by_splitstree
    for index, segment in enumerate(segments):
        # SplitsTree4 reads only its own form of UNALIGNED, which nexusnet cannot rewrite.
        is_foreign = str(segment.name).lower() == "unaligned" and not is_saved
        if isinstance(segment, NewBlock) or not (is_foreign or model_by_name(segment.name)):
            continue
        if segment.used and model_by_name(segment.name) is not segment.model:
            segments[index] = segment.renamed("Concepts")
            tell(document, "renamed EDICTOR's list of concepts to Concepts, for SplitsTree4")
        elif not segment.used:
            segments[index] = segment.set_aside()
            aside[str(segment.name)] = None
        elif str(segment.name).lower() == "data":
            segments[index] = segment.renamed(NAMES[Characters])
            tell(document, "renamed DATA to Characters, for SplitsTree4")
    if aside:
        tell(document, f"put '{UNUSED}' before spare {', '.join(aside)} blocks, for SplitsTree4")
    return replace(document, segments=segments)


def hiding_refused_values(document: Document) -> Document:
    """A block that SplitsTree4 refuses in any form gets a name that only nexusnet reads."""
    refused: dict[type, str] = {}
    if document.dialect == "splitstree4":
        if document.traits and len(document.traits.values) > len(document.taxa):
            refused[Traits] = "more traits than taxa"
        sets = None if document.has(Characters) else document.sets
        if sets and (sets.character_sets or sets.character_partitions):
            refused[Sets] = "sets of characters without a matrix"
    segments = list(document.segments)
    for model in (Sets, Traits):
        usual, skipped = BLOCKS[model].names
        old, new = (usual, skipped) if model in refused else (skipped, usual)
        for index, segment in enumerate(segments):
            if segment.used and str(segment.name).lower() == old.lower():
                segments[index] = segment.renamed(new)
                if reason := refused.get(model):
                    tell(document, f"renamed {old} to {new}: SplitsTree4 cannot take {reason}")
    return document if segments == document.segments else replace(document, segments=segments)


def in_order(document: Document) -> Document:
    """With each block after those that SplitsTree4 needs in order to read it."""
    segments = list(document.segments)
    for model, needed in _NEEDS_BEFORE.items():
        models = [model_by_name(segment.name) for segment in segments]
        if model not in models:
            continue
        at = models.index(model)
        if model is Taxa:
            misplaced = any(segment.name for segment in segments[:at])
        else:
            misplaced = any(other in needed for other in models[at + 1 :])
        if misplaced:
            segments = inserted(segments[:at] + segments[at + 1 :], segments[at])
            tell(document, f"moved the {NAMES[model]} block to where SplitsTree4 expects it")
    return replace(document, segments=segments)


def in_plain_bytes(document: Document) -> Document:
    """Without nested comments, a byte-order mark, or anything before #nexus."""
    file, round_brackets = document.parsed.file, str.maketrans("[]", "()")
    inner = [(start + 1, end - 1) for start, end in file.nested]
    patches = [((a, b), file.text[a:b].translate(round_brackets)) for a, b in inner]
    if patches:
        tell(document, "gave nested comments round brackets, for SplitsTree4")
    if start := document.parsed.outline.header:
        patches += [((0, 0), f"#nexus{file.newline}"), ((start, start + len("#nexus")), "")]
        tell(document, "moved #nexus to the very start, for SplitsTree4")
    for block in document.parsed.blocks:
        # To SplitsTree4 an apostrophe opens a quote, which would swallow an END on its line.
        if block.commands and block.is_well_closed and block not in document.parsed.models:
            end = block.commands[-1].end
            line = file.masked[block.start : block.end].splitlines()[-1]
            patches += [((end, end), file.newline)] * (line.count("'") % 2)
    if file.text.endswith("\x1a"):
        patches.append(((len(file.text) - 1, len(file.text)), ""))
    segments = patched(document.segments, patches)
    encoding = document.encoding
    if file.byte_order_mark or encoding.startswith(("utf-16", "utf-32")):
        tell(document, "wrote UTF-8 without a byte-order mark, for SplitsTree4")
        encoding = "utf-8"
    return replace(document, segments=segments, encoding=encoding)
