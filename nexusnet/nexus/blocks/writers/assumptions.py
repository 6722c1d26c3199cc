"""Writing the st_Assumptions block."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nexusnet.model import Assumptions, SiteExclusion
from nexusnet.model.ranges import format_ranges
from nexusnet.nexus.notes import OTHER_STATEMENTS, format_note
from nexusnet.nexus.spelling import Spelling, quote
from nexusnet.nexus.syntax.grammar import terminal
from nexusnet.nexus.syntax.printer import Node, node, setting, settings

SELECTIONS = {
    "extaxa": "hidden_taxa",
    "exchar": "hidden_characters",
    "usecharset": "character_sets",
    "extrees": "hidden_trees",
    "exsplits": "hidden_splits",
}
"""The field of `Assumptions` that each statement lists."""
BY_NUMBER = ("exchar", "exsplits")

_STEPS = ("unalign", "char", "dist", "quart", "trees", "splits", "reticulate")
_FILTERS = {"greedywc": "greedyWC"}


def write_assumptions(assumptions: Assumptions, spelling: Spelling) -> Iterator[Node | str]:
    for key, content in assumptions.record.items():
        yield format_note(key, content)
    display = [text for text in assumptions.other if terminal("DISPLAY_STATEMENT").fullmatch(text)]
    if len(display) < len(assumptions.other):
        yield format_note(OTHER_STATEMENTS, {"all": assumptions.other})
    if assumptions.up_to_date:
        yield node("uptodate")
    for name, field in SELECTIONS.items():
        if members := getattr(assumptions, field):
            words = [format_ranges(members)] if name in BY_NUMBER else map(spelling.quote, members)
            yield node("selection", name, *words)
    ranks = {f"{step}transform": rank for rank, step in enumerate(_STEPS)}
    for name in sorted(assumptions.transforms, key=lambda name: ranks.get(name, len(ranks))):
        method = assumptions.transforms[name]
        options = [node("attribute", key, _option(value)) for key, value in method.options]
        yield node("method", name, method.name, *options)
    if step := assumptions.post_process:
        yield settings(
            "post_process",
            leastSquares=bool(step.least_squares),
            filter=_FILTERS.get(step.filter, step.filter),
            value=None if step.value is None else repr(step.value).removesuffix(".0"),
        )
    yield Node("exclude", _exclusions(assumptions.exclusion))
    for text in display:
        yield node("foreign_command", text)


def _option(value: str) -> str:
    return value if re.fullmatch(r"[\w.+ -]*", value) else quote(value)


def _exclusions(exclusion: SiteExclusion) -> Iterator[Node]:
    if exclusion.gaps:
        yield setting("gaps")
    share = exclusion.missing
    yield node("negation", "missing") if share is None else setting("missing", share or True)
    if exclusion.uninformative:
        yield setting("nonparsimony")
    if exclusion.constant:
        yield setting("constant")
    yield from (setting(f"codon{position}") for position in exclusion.codons)
