"""Bringing a document into the form that SplitsTree4, or a reader of the standard, accepts."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from typing import cast, get_args

from nexusnet.errors import check_choice
from nexusnet.model import Characters, Distances, Taxa, Value
from nexusnet.nexus.blocks import NAMES, model_by_name
from nexusnet.nexus.dialects import splitstree4
from nexusnet.nexus.dialects.splitstree4 import tell
from nexusnet.nexus.document import Document
from nexusnet.nexus.editing import with_value
from nexusnet.nexus.notes import EDGES, EXTRAS, NODE_LABELS, PLACES, STAND_INS, TAXON_PARTITIONS
from nexusnet.nexus.segments import Original, patched
from nexusnet.nexus.spelling import Dialect, written_labels
from nexusnet.nexus.syntax.outline import Block
from nexusnet.nexus.syntax.text import as_comment

_GENERATED_COMMENT = r"[\d\W]*|\d+, size=\d+|&[RU]|nexusnet .*|TREES"
_OWN_SETTING = r"(?i)\b(?:labels|transpose|diagonal|diploid|respectcase|tokens)\s*=|\bno\s+[dilt]"


def in_dialect(document: Document, dialect: Dialect) -> Document:
    """The document with only those blocks rewritten that the dialect cannot take as they are.

    'splitstree4' gives a file that SplitsTree4 opens and reads rightly. 'standard' undoes the
    stand-ins that this needs, and quotes labels as the standard does. Each change is noted.
    """
    check_choice("dialect", dialect, get_args(Dialect))
    if document.dialect != dialect:
        segments = patched(document.segments, document.parsed.outline.repairs)
        document = replace(document, segments=segments, dialect=dialect).without_faulty(*NAMES)
        if dialect == "standard":
            document = _rewritten(document)
        else:
            document = _rewritten(splitstree4.with_known_names(document))
            document = splitstree4.in_plain_bytes(splitstree4.in_order(document))
    return splitstree4.hiding_refused_values(document)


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
        findings = parsed.findings(model)
        if labels := findings.labels & respelt:
            reasons[model] = f'the label "{min(labels)}"'
        elif document.dialect == "standard":
            reasons |= {model: "its own forms"} if _is_for_splitstree4(block, model) else {}
        elif names[model, block.name] > 1:
            reasons[model] = f"several {block.name} blocks"
        elif reason := splitstree4.rejected_syntax(block, model) or findings.quirks.get(block):
            reasons[model] = reason
    return reasons


def _is_for_splitstree4(block: Block, model: type) -> bool:
    """Whether a block has SplitsTree4's own forms, or hides something that the standard holds."""
    if block.notes.keys() & {STAND_INS, EDGES, NODE_LABELS, PLACES, TAXON_PARTITIONS}:
        return True
    if block.notes.get(EXTRAS, {}).keys() & {"labels", "state_labels", "continuous"}:
        return True
    if model not in (Characters, Distances):
        return False
    settings = "".join(map(block.body, block.named["format"]))
    return bool(re.search(_OWN_SETTING, settings)) or "?[=" in block.body(block.need("matrix"))


def _remarks(document: Document, block: Block) -> str:
    """The comments of a block that is to be rewritten, and its unread commands as comments."""
    file, parsed = block.file, document.parsed
    spans = [(start + 1, end - 1) for start, end in file.comments(block.start, block.end)]
    unread = parsed.findings(parsed.models[block]).unread
    spans += [(c.start, c.end) for c in unread if block.start < c.start < block.end]
    texts = [" ".join(file.text[start:end].split()) for start, end in sorted(spans)]
    kept = [as_comment(text) for text in texts if not re.fullmatch(_GENERATED_COMMENT, text)]
    return "".join(f"{comment}\n" for comment in dict.fromkeys(kept))
