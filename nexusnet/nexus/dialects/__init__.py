"""Bringing a document into the form that SplitsTree4, or a reader of the standard, accepts."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from typing import cast, get_args

from nexusnet.errors import check_choice
from nexusnet.model import Characters, Taxa, Value
from nexusnet.nexus.blocks import NAMES, model_by_name
from nexusnet.nexus.dialects import splitstree4
from nexusnet.nexus.dialects.splitstree4 import tell
from nexusnet.nexus.document import Document
from nexusnet.nexus.editing import with_value
from nexusnet.nexus.notes import EDGES, EXTRAS, NODE_LABELS, STAND_INS, TAXON_PARTITIONS
from nexusnet.nexus.segments import Original
from nexusnet.nexus.spelling import Dialect, written_labels
from nexusnet.nexus.syntax.outline import Block

_GENERATED_COMMENT = r"[\d\W]*|\d+, size=\d+|&[RU]|nexusnet .*|TREES"


def in_dialect(document: Document, dialect: Dialect) -> Document:
    """The document with only those blocks rewritten that the dialect cannot take as they are.

    'splitstree4' gives a file that SplitsTree4 opens and reads rightly. 'standard' undoes the
    stand-ins that this needs, and quotes labels as the standard does. Each change is noted.
    """
    check_choice("dialect", dialect, get_args(Dialect))
    if document.dialect == dialect:
        return document
    document = replace(document, dialect=dialect)
    if dialect == "standard":
        return _rewritten(document)
    document = _rewritten(splitstree4.with_known_names(document))
    return splitstree4.in_plain_bytes(splitstree4.in_order(document))


def _rewritten(document: Document) -> Document:
    blocks = {
        segment.block: segment.model
        for segment in document.segments
        if isinstance(segment, Original) and segment.used and segment.block and segment.model
        if model_by_name(segment.name) is segment.model
    }
    reasons = _reasons(document, blocks) if blocks else {}
    rewritten, for_splitstree4 = document, document.dialect == "splitstree4"
    if for_splitstree4 and not any(segment.model is Taxa for segment in document.segments):
        rewritten = document.replace(document.taxa)
        tell(document, "added a Taxa block, for SplitsTree4")
    for model in filter(reasons.__contains__, NAMES):
        remarks = "".join(_remarks(document, block) for block in blocks if blocks[block] is model)
        segments = with_value(rewritten, cast("Value", document.get(model)), remarks)
        rewritten = replace(rewritten, segments=segments)
    for reason in dict.fromkeys(reasons.values()) if for_splitstree4 else ():
        names = ", ".join(NAMES[model] for model in reasons if reasons[model] == reason)
        tell(document, f"rewrote {names}, keeping the content: SplitsTree4 cannot take {reason}")
    if reasons and not for_splitstree4:
        tell(document, f"rewrote {', '.join(map(NAMES.__getitem__, reasons))} in standard NEXUS")
    return rewritten


def _reasons(document: Document, blocks: dict[Block, type]) -> dict[type, str]:
    """Why each type of block must be rewritten, if it must."""
    parsed, index = document.parsed, document.parsed.taxon_index
    forms = index.written, written_labels(index.taxa, cast("Dialect", document.dialect))
    respelt = {old for old, new in zip(*forms, strict=True) if old != new}
    names = Counter((segment.model, segment.name) for segment in document.segments)
    reasons: dict[type, str] = {}
    for block, model in blocks.items():
        if faults := parsed.faults(model):
            tell(document, f"left the {block.name} block as it is: {faults[0].message}")
            continue
        findings = parsed.reading(model).findings[block]
        if labels := findings.labels & respelt:
            reasons[model] = f'the label "{min(labels)}"'
        elif document.dialect == "standard":
            reasons |= {model: "stand-ins"} if _has_stand_ins(block, model) else {}
        elif names[model, block.name] > 1:
            reasons[model] = f"several {block.name} blocks"
        elif reason := splitstree4.rejected_syntax(block, model) or next(iter(findings.quirks), ""):
            reasons[model] = reason
    return reasons


def _has_stand_ins(block: Block, model: type) -> bool:
    """Whether a block hides from SplitsTree4 something that the standard can hold."""
    if model is Characters:
        extras = block.notes.get(EXTRAS, {}).keys()
        if extras & {"labels", "state_labels", "continuous"}:
            return True
        if "?[=" in block.body(block.need("matrix")):
            return True
    return bool(block.notes.keys() & {STAND_INS, EDGES, NODE_LABELS, TAXON_PARTITIONS})


def _remarks(document: Document, block: Block) -> str:
    """The comments of a block that is to be rewritten, and its unread commands as comments."""
    file, parsed = block.file, document.parsed
    spans = [
        (start + 1, end - 1) for start, end in file.comments if block.start < start < block.end
    ]
    unread = parsed.reading(parsed.models[block]).findings[block].unread
    spans += [(command.start, command.end) for command in unread]
    texts = [" ".join(file.text[start:end].split()) for start, end in sorted(spans)]
    kept = [text for text in texts if not re.fullmatch(_GENERATED_COMMENT, text)]
    # phangorn looks for semicolons without regard to comments.
    safe = dict.fromkeys(splitstree4.unnested(text).replace(";", ",") for text in kept)
    return "".join(f"[{text}]\n" for text in safe)
