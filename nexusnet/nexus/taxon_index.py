"""The taxa of a file, and finding them by the labels that its blocks use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

from nexusnet.model import Taxa


def folded(label: str) -> str:
    """The form in which labels are compared: the standard ignores case and reads '_' as a space."""
    return label.replace("_", " ").casefold()


class TaxonIndex:
    """The taxa, and their labels as the file writes them, which may be stand-ins."""

    def __init__(self, written: Sequence[str], originals: Mapping[str, str]) -> None:
        self.written = tuple(written)
        self.originals = {label: originals[label] for label in written if label in originals}
        self.taxa = Taxa(self.originals.get(label, label) for label in written)
        self.exact = {label: index for index, label in enumerate(written)}

    def __len__(self) -> int:
        return len(self.taxa)

    @cached_property
    def _loose(self) -> dict[str, int | None]:
        """Taxa by folded label. A label that two taxa share finds neither."""
        found: dict[str, int | None] = {}
        for index, labels in enumerate(zip(self.written, self.taxa, strict=True)):
            for key in set(map(folded, labels)):
                found[key] = None if key in found else index
        return found

    def lookup(self, label: str) -> int | None:
        index = self.exact.get(label)
        return self._loose.get(folded(label)) if index is None else index

    def absent(self, rows: Sequence[int | None]) -> list[str]:
        """The taxa that have none of these rows."""
        present = set(rows)
        return [label for index, label in enumerate(self.taxa) if index not in present]
