import io
import math
import re
import shlex

import openpyxl
import pytest

from nexusnet.errors import InputError
from nexusnet.formats.options import ReadOptions
from nexusnet.messages import collected_notes
from nexusnet.model.characters import FIRST_AMBIGUITY, GAP, MISSING
from nexusnet.pipeline.sources import read_bytes
from tests.paths import FIXTURES


def sample(name):
    return (FIXTURES / "formats" / name).read_text(encoding="utf-8")


def read(content, source="<stdin>", **options):
    data = content.encode() if isinstance(content, str) else content
    document = read_bytes(data, source, ReadOptions.of(options))
    return document.characters or document.distances or document.trees or document.splits


def notes_of(content, **options):
    with collected_notes() as notes:
        read(content, **options)
    return "\n".join(notes)


def refusal(content, **options):
    with pytest.raises(InputError) as caught:
        read(content, "in.txt", **options)
    assert str(caught.value).startswith("in.txt")
    return str(caught.value)


def cells(characters):
    """Each column's kind and cells as plain values, without the package's own writers."""

    def name(column, state):
        if state in (MISSING, GAP):
            return None if state == MISSING else "gap"
        if state < 0:
            return {name(column, s) for s in characters.ambiguities[FIRST_AMBIGUITY - state]}
        labels = characters.state_labels and characters.state_labels[column]
        return (labels or characters.symbols)[state]

    found = {}
    for column, kind in enumerate(characters.kinds or ["nominal"] * characters.count):
        if kind == "numeric":
            values = [None if math.isnan(v) else v for v in characters.values[:, column].tolist()]
        else:
            values = [name(column, state) for state in characters.states[:, column].tolist()]
        found[characters.label(column)] = (kind, values)
    return found


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()


def choices(message):
    """The keywords for each reading that a message offers."""
    offered = []
    for advice in re.split(r",? or (?=--)", message[message.index("--") :]):
        pairs = re.findall(r"--([a-z-]+)(?: ('[^']*'|[\w.]+(?:,\w+)*))?", advice)
        keywords = {}
        for flag, word in pairs:
            value = shlex.split(word)[0] if word else True
            convert = {"similarity": float, "header-line": int}.get(flag, lambda text: text)
            listed = flag.endswith("columns")
            keywords[flag.replace("-", "_")] = value.split(",") if listed else convert(value)
        offered.append(keywords)
    return offered


def readings(text, depth=0, **options):
    """What a text gives; after a question, what each of the offered answers gives."""
    try:
        return [read(text, **options)]
    except InputError as error:
        if "choose --" not in error.message:
            assert depth, error  # only a wrong answer may lead to a refusal
            return []
        assert depth < 4, error
        offered = choices(error.message[error.message.index("choose --") :])
        return [value for more in offered for value in readings(text, depth + 1, **options | more)]


SHAPES = {
    "square": lambda i, j: True,
    "blank diagonal": lambda i, j: i != j,
    "lower": lambda i, j: j <= i,
    "upper": lambda i, j: j >= i,
    "strictly lower": lambda i, j: j < i,
    "strictly upper": lambda i, j: j > i,
}
"""Which cells of a matrix each layout holds."""
