"""Reading the SPLITS block."""

from __future__ import annotations

import numpy as np
from lark import Token

from nexusnet.model import Splits
from nexusnet.model.splits import Compatibility
from nexusnet.nexus.blocks.readers.cycle import read_cycle
from nexusnet.nexus.blocks.readers.split_matrix import SplitMatrixReader
from nexusnet.nexus.blocks.writers.splits import NO_LABEL

_FIELDS = ("label", "weight", "confidence", "interval")
_COMPATIBILITIES: dict[str, Compatibility] = {
    "cyclic": "cyclic",
    "weakly": "weakly compatible",
    "non": "non compatible",
    "incompatible": "non compatible",
    "compatible": "compatible",
}


class SplitsReader(SplitMatrixReader):
    def split_labels(self, tokens: list[Token]) -> list[str]:
        return list(map(str, tokens))

    def value(self) -> Splits | None:
        settings, properties = self.settings("format"), self.settings("properties")
        self.check_count("ntax", len(self.index), "taxa")
        names = [name for name in _FIELDS if settings.flag(f"{name}s", name == "weight")]
        cycle = read_cycle(self) if self.block.find("cycle") else None
        rows = self.get("matrix")
        words, bits = self.columns(rows, names)
        labels = self.get("splitslabels", list(map(self.text, words.pop("label", ()))))
        numbers = {name: self.field(rows, name, column) for name, column in words.items()}
        if self.faults:
            return None
        fit = properties.number("fit")
        if fit is not None and not -1 <= fit <= 100:
            self.quirk(f"fit={properties['fit']}")
        return Splits(
            self.index.taxa,
            bits,
            numbers.get("weight", np.ones(len(bits))),
            cycle,
            numbers.get("confidence"),
            numbers.get("interval"),
            tuple("" if label == NO_LABEL else label for label in labels) if labels else None,
            fit if fit is not None and 0 <= fit < np.inf else None,
            "leastsquares" in properties,
            next((name for key, name in _COMPATIBILITIES.items() if key in properties), None),
        )
