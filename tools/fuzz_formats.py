"""Fuzz every reader but NEXUS: python -m tools.fuzz_formats CORPUS_FOLDER -max_total_time=300

Needs atheris. Any error but InputError is a finding, as is a warning, and so is a table that does
not read back from our own CSV. The first two bytes of an input choose the options.
"""

import io
import sys
import warnings
import zipfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["nexusnet"]):
    from nexusnet.errors import InputError
    from nexusnet.formats.options import ReadOptions
    from nexusnet.formats.registry import FORMATS, function
    from nexusnet.formats.writing import export
    from nexusnet.messages import collected_notes
    from nexusnet.pipeline.sources import read_bytes
    from nexusnet.runtime import jit

    # Readers are imported on first use, which would be too late to guide the fuzzer.
    READERS = [function(row.reader) for row in FORMATS if row.reader]

FIXTURES = Path(__file__).parents[1] / "fixtures" / "formats"
OPTIONS = [
    *[{}] * 6,
    {"read_as": "distances"},
    {"read_as": "characters"},
    {"read_as": "wordlist"},
    {"similarity": 100},
    {"similarity": 1, "log_similarity": True},
    {"taxa_in": "columns"},
    {"header_line": 0},
    {"header_line": 2},
    {"absent": True},
    {"decimal": "comma"},
    {"datatype": "standard"},
    {"datatype": "dna"},
    {"datatype": "genotypes"},
    {"datatype": "alleles"},
    {"datatype": "transcriptions"},
    {"datatype": "places"},
    {"partial_cognates": "loose"},
    {"nominal": ("all",)},
    {"numeric": ("all",)},
    {"asymmetric": ("3",), "ordinal": ("2=tile,tin,thatch",)},
    {"name_columns": ("1", "2"), "skip_columns": ("3:4",)},
    {"wordlist_columns": ("1", "2", "3")},
    {"missing_marks": ("0",)},
]


def as_workbook(sheet: bytes) -> bytes:
    """The sample workbook with this XML as its sheet, so that mutations get past the checksum."""
    output = io.BytesIO()
    with zipfile.ZipFile(FIXTURES / "villages.xlsx") as old, zipfile.ZipFile(output, "w") as new:
        for name in old.namelist():
            new.writestr(name, sheet if "worksheets/" in name else old.read(name))
    return output.getvalue()


def try_one(data: bytes) -> None:
    fields = {k: v for byte in data[:2] for k, v in OPTIONS[byte % len(OPTIONS)].items()}
    content = as_workbook(data[2:]) if data.startswith(b"<worksheet", 2) else data[2:]
    with collected_notes():
        try:
            document = read_bytes(content, "fuzz", ReadOptions(encoding="utf-8", **fields))
            value = document.characters or document.distances
        except InputError:
            return
        if value:
            back = read_bytes(export(value, "csv").encode(), "back", ReadOptions(encoding="utf-8"))
            assert back.has(type(value))
            assert back.taxa == value.taxa


def main() -> None:
    corpus = Path(sys.argv[1])
    corpus.mkdir(exist_ok=True)
    for path in FIXTURES.iterdir():
        seed = path.read_bytes()
        if path.suffix == ".xlsx":
            seed = zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
        (corpus / path.name).write_bytes(b"\0\0" + seed)
    warnings.simplefilter("error", RuntimeWarning)
    jit.LARGE_JOB = sys.maxsize  # numba cannot compile instrumented code
    atheris.Setup(sys.argv, try_one)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
