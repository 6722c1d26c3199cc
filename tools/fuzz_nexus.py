"""Fuzz the NEXUS and Newick readers: python -m tools.fuzz_nexus CORPUS_FOLDER -max_total_time=60

Needs atheris. The folder is seeded from the fixtures, and the options are libFuzzer's.
Any input must give an InputError, or a document that survives rewriting in both dialects.
"""

import sys
import warnings
from contextlib import suppress
from pathlib import Path

import atheris

from nexusnet.errors import InputError
from nexusnet.messages import collected_notes

with atheris.instrument_imports(include=["nexusnet.nexus"]):
    from nexusnet import nexus
    from nexusnet.nexus import blocks, newick

    # These are imported on first use, which would be too late for atheris.
    IMPORTED = [(row.reader, row.writer) for row in blocks.BLOCKS.values()]

FIXTURES = Path(__file__).parents[1] / "fixtures" / "reference"
LARGEST_SEED = 2500


def check_nexus(data: bytes) -> None:
    try:
        document = nexus.parse(data, "fuzz", "utf-8")
    except InputError:
        return
    assert document.to_bytes() == data
    if nexus.problems(document):
        return
    values = [document.get(kind) for kind in blocks.NAMES if document.has(kind)]
    for whole in (document, nexus.Document.of(*values)):
        for dialect in ("splitstree4", "standard"):
            written = nexus.in_dialect(whole, dialect).to_bytes()
            assert nexus.parse(written, "written", "utf-8").validated().taxa == document.taxa


def check(data: bytes) -> None:
    with collected_notes(), warnings.catch_warnings(action="error"):
        if nexus.is_nexus(data):
            check_nexus(data)
        else:
            with suppress(InputError):
                newick.parse_newick(data.decode(errors="replace"), "fuzz")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tree.nwk").write_text("[&R] ((a:1,'b c':2e-1)95:3,d);")
    for path in FIXTURES.glob("*.nex"):
        if path.stat().st_size <= LARGEST_SEED:
            (folder / path.name).write_bytes(path.read_bytes())
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
