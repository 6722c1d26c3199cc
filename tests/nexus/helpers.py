"""Small NEXUS texts, and comparing model values."""

from dataclasses import fields, is_dataclass

import numpy as np

from nexusnet import nexus
from nexusnet.messages import collected_notes
from nexusnet.model.characters import FIRST_AMBIGUITY, GAP, MISSING
from nexusnet.nexus.blocks import NAMES
from nexusnet.nexus.dialects.splitstree4 import rejected_syntax

TAXA = "begin taxa; dimensions ntax=4; taxlabels a b c d; end;\n"


def read(blocks):
    return nexus.parse(f"#NEXUS\n{blocks}".encode(), "test.nex", "utf-8")


def data(settings, matrix, ntax=2, nchar=4, commands=""):
    return (
        f"begin data; dimensions ntax={ntax} nchar={nchar}; format {settings}; {commands}\n"
        f"matrix\n{matrix}\n;\nend;\n"
    )


def reread(document):
    return nexus.parse(document.to_bytes(), "written.nex", document.encoding)


def values_of(document):
    return [document.get(kind) for kind in NAMES if document.has(kind)]


def spelt(characters):
    """Each row as text, with a set of states in braces."""

    def cell(state):
        if state >= 0:
            return characters.symbols[state]
        if state in (MISSING, GAP):
            return "?" if state == MISSING else "-"
        members = characters.ambiguities[FIRST_AMBIGUITY - state]
        return "{" + "".join(sorted(map(cell, members))) + "}"

    return ["".join(map(cell, row)) for row in characters.states.tolist()]


def assert_same(ours, theirs):
    """Equal to the last bit."""
    if is_dataclass(ours):
        for field in fields(ours):
            assert_same(getattr(ours, field.name), getattr(theirs, field.name))
    elif isinstance(ours, np.ndarray):
        np.testing.assert_array_equal(ours, theirs, strict=True)
    elif isinstance(ours, list | tuple) and ours and is_dataclass(ours[0]):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    else:
        assert ours == theirs


def assert_round_trip(*values):
    """The values come back from their text in each dialect, and the strict rules accept ours."""
    document = nexus.Document.of(*values)
    for block, model in reread(document).parsed.models.items():
        assert rejected_syntax(block, model) is None
    for dialect in ("splitstree4", "standard"):
        with collected_notes():
            written = nexus.in_dialect(document, dialect)
            again = reread(written)
            assert_same(values_of(again)[1:], values_of(document)[1:])
            assert again.taxa == document.taxa
            assert nexus.in_dialect(again, dialect).to_bytes() == written.to_bytes()
