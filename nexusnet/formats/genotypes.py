"""What every reader of genotypes shares: numbering the calls, and saying what was read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nexusnet.errors import InputError
from nexusnet.formats.cells import whole_number
from nexusnet.messages import note
from nexusnet.model import Characters, Taxa
from nexusnet.model.alphabets import DOSAGES, MAX_STATES, MISSING

MAX_CALLS = 2_000_000_000

_NO_ALLELE = ("", ".", "?", "-", "-9", "-1", "NA", "NaN", "N")
_ALLELE = re.compile(r"[0-9]+(\.[1-9])?|[A-Z*]+")


class Calls(dict[str, int]):
    """The state of each call, such as '1|0' or '124/120'. Order and phase do not matter.

    A call that lacks an allele is missing. Where alleles are sizes or letters, 0 marks such a lack.
    """

    def __init__(self, *, zero_is_missing: bool = False) -> None:
        self._unknown = {*_NO_ALLELE, "0"} if zero_is_missing else {*_NO_ALLELE}
        self._states = {genotype: state for state, genotype in enumerate(DOSAGES)}

    def __missing__(self, call: str) -> int:
        written = (whole_number(allele.strip()) for allele in re.split("[/|]", call))
        alleles = [re.sub(r"^0+(?=\d)", "", allele) for allele in written]
        if not all(allele in self._unknown or _ALLELE.fullmatch(allele) for allele in alleles):
            raise InputError(f"found the genotype '{call[:40]}'; write alleles as numbers or bases")
        if self._unknown.intersection(alleles):
            return self.setdefault(call, MISSING)
        if len(self._states) == MAX_STATES:
            raise InputError(f"there are more than the limit of {MAX_STATES:,} kinds of genotype")
        genotype = "/".join(sorted(alleles, key=lambda allele: (len(allele), allele)))
        return self.setdefault(call, self._states.setdefault(genotype, len(self._states)))

    def coded(self, rows: Iterable[Iterable[str]]) -> NDArray[np.int16]:
        return np.array([np.fromiter(map(self.__getitem__, row), np.int16) for row in rows])

    def characters(
        self, taxa: Taxa, states: NDArray[Any], loci: Sequence[str] | None, source: str
    ) -> Characters:
        """`states` has a row for each taxon."""
        missing = sum(np.count_nonzero(row < 0) for row in states)
        note(
            f"{source}: read the genotypes of {len(taxa)} samples at {states.shape[1]} loci"
            + f"; {missing} of {states.size} calls missing" * bool(missing)
        )
        labels = tuple(loci) if loci else None
        return Characters(taxa, states, tuple(self._states), "genotypes", labels=labels)


def paired(alleles: Sequence[str]) -> Iterable[str]:
    """The calls of a row that gives each locus two cells."""
    return map("/".join, zip(alleles[::2], alleles[1::2], strict=True))


def halves(digits: str) -> str:
    """'120124' is 120/124, and '0102' is 1/2. Fewer than four digits are one allele."""
    middle = len(digits) // 2
    return f"{digits[:middle]}/{digits[middle:]}" if middle > 1 else digits


def check_size(samples: int, loci: int) -> None:
    if samples * loci > MAX_CALLS:
        raise InputError(
            f"{samples:,} samples by {loci:,} loci is over the limit of {MAX_CALLS:,} calls; "
            "thin the loci first"
        )
