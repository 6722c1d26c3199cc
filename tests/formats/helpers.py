import io
import math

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
