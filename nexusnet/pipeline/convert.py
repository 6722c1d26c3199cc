"""A document as the bytes of a file, in NEXUS or another program's format."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from nexusnet.errors import InputError, did_you_mean, located
from nexusnet.files import encode
from nexusnet.formats.writing import FORMATS, export
from nexusnet.messages import note
from nexusnet.nexus import Dialect, Document, in_dialect
from nexusnet.nexus.blocks import block_named, name_of
from nexusnet.pipeline.selection import included

NEXUS = "nexus"


def format_for(path: str) -> str:
    """The format that a file's name asks for; NEXUS unless it is clearly another."""
    suffix = Path(path).suffix.lower()
    return next((name for name, known in FORMATS.items() if suffix in known.suffixes), NEXUS)


def convert(
    document: Document,
    to: str = NEXUS,
    *,
    block: str | type | None = None,
    dialect: Dialect | None = None,
    encoding: str | None = None,
) -> bytes:
    """NEXUS holds every block, and with no option keeps its bytes. Other formats hold one block:
    `block`, or else the most derived that fits. Excluded characters are left out of those."""
    with located(document.source):
        if to == NEXUS:
            if block:
                raise InputError("NEXUS holds every block; use --block with --to csv or phylip")
            document = document.validated()
            return (in_dialect(document, dialect) if dialect else document).to_bytes(encoding)
        if to not in FORMATS:
            raise InputError(f"there is no format '{to}'.{did_you_mean(to, [NEXUS, *FORMATS])}")
        text = export(_chosen(document, to, block), to)
        # Excel needs a byte-order mark to know UTF-8, but one that was asked for adds its own.
        return encode(text.removeprefix("\ufeff"), encoding) if encoding else text.encode()


def _chosen(document: Document, to: str, block: str | type | None) -> Any:
    wanted = (
        [block_named(block) if isinstance(block, str) else block] if block else FORMATS[to].holds
    )
    present = list(filter(document.has, wanted))
    if not present:
        raise InputError(
            f"there is no {' or '.join(map(name_of, wanted))} block to write as {to}; "
            f"the file holds {', '.join(document.block_names)}. Run the stage that makes one first"
        )
    first, *others = map(name_of, present)
    if others:
        note(f"wrote {first}; --block chooses {' or '.join(others)} instead")
    return included(document, present[0])
