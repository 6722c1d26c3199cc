"""The copy of a file's records that stands before its first block.

Those are the only comments that SplitsTree4 keeps. It saves each as one line of a larger comment.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from nexusnet.nexus.document import Document
from nexusnet.nexus.notes import RECIPE, format_note, parse_note
from nexusnet.nexus.segments import Original

Records = Mapping[str, Mapping[str, Any]]

_JSON = r"(\{[^\[\]\r\n]*)"
_NOTE = rf"(?:\r\n|\r|\n)?\[nexusnet {RECIPE} {_JSON}\]|nexusnet {RECIPE} {_JSON}(?:\r\n|\r|\n)?"


def read_recipe_note(document: Document) -> Records:
    """The records in the note; none if there is no note, or it has been removed."""
    head, found = _find(document, _NOTE)
    if not found or (found.span(), "") in head.patches:
        return {}
    try:
        return {key: dict(record) for key, record in parse_note(found[1] or found[2]).items()}
    except (RecursionError, TypeError, ValueError):
        message = f"the comment [nexusnet {RECIPE} ...] is damaged; delete it"
        raise document.parsed.file.error(message, found.start()) from None


def with_recipe_note(document: Document, records: Records) -> Document:
    """The document with a note of these records after #nexus, or with no note if there are none."""
    (head, old), header = _find(document, _NOTE), _find(document, "(?i)#nexus")[1]
    patches = {patch for patch in head.patches if f"[nexusnet {RECIPE} " not in patch[1]}
    if old:
        patches.add((old.span(), ""))
    if records and header:
        text = document.parsed.file.newline + format_note(RECIPE, records).rstrip()
        patches.add(((header.end(), header.end()), text))
    if patches == head.patches:
        return document
    segments = [head._replace(patches=frozenset(patches)), *document.segments[1:]]
    return replace(document, segments=segments)


def _find(document: Document, pattern: str) -> tuple[Original, re.Match[str] | None]:
    """The text before the first block, and the first match in it."""
    head = document.segments[0]
    assert isinstance(head, Original)
    return head, re.compile(pattern).search(document.parsed.file.text, *head.span)
