"""Reading the st_Bootstrap block."""

from __future__ import annotations

from bisect import bisect

import numpy as np
from lark import Token

from nexusnet.model import Bootstrap, Splits
from nexusnet.nexus.blocks.readers.split_matrix import SplitMatrixReader
from nexusnet.nexus.blocks.writers.splits import DASHES
from nexusnet.nexus.notes import BOOTSTRAP, expect
from nexusnet.nexus.syntax.numbers import parse_integer


class BootstrapReader(SplitMatrixReader):
    def resampling(self, tokens: list[Token]) -> int:
        """The number, or 0 for a length that is the same as that of the characters."""
        return 0 if tokens[1].lower() == "same" else parse_integer(tokens[1])

    def value(self) -> Bootstrap | None:
        matrix, rows = self.block.need("matrix"), self.need("matrix")
        self.check_count("ntax", len(self.index), "taxa")
        names = ["label"] * self.settings("format").flag("labels") + ["percentage"]
        words, bits = self.columns(rows, names)
        percentages = self.field(rows, "percentage", words["percentage"]).tolist()
        if self.faults:
            return None
        # Moving the decimal point is exact, which dividing by 100 is not.
        shares = [
            float(f"{word}e-2") if word.replace(".", "", 1).isdecimal() else percentage / 100
            for word, percentage in zip(words["percentage"], percentages, strict=True)
        ]
        note = self.block.notes.get(BOOTSTRAP, {})
        dashes = self.file.text.find(DASHES[:5], matrix.start, matrix.end)
        characters = self.counts.count("nchar") or 0
        return Bootstrap(
            Splits(self.index.taxa, bits, np.zeros(len(bits)), confidences=np.array(shares)),
            shown=len(bits) if dashes < 0 else bisect(rows, dashes, key=lambda row: row.offset),
            replicates=self.get("runs", 0),
            characters=characters,
            length=self.get("length") or characters,
            seed=expect(note["seed"], int) if "seed" in note else self.get("seed") or None,
        )
