"""What the usual symbols and words for states mean, in any format."""

from collections.abc import Iterable

from nexusnet.errors import InputError

MISSING = -1
GAP = -2
FIRST_AMBIGUITY = -3

# In SplitsTree4's order, which decides the last bit of a distance.
ALPHABETS: dict[str, str] = {"dna": "atgc", "rna": "augc", "protein": "arndcqeghilkmfpstwyvz"}

DOSAGES = ("0/0", "0/1", "1/1")
"""The first symbols of SNP data, so that a diploid's state counts its copies of allele 1."""

MAX_STATES = 32_000
"""Of one character, and also the most sets of states in one matrix."""

_NUCLEOTIDE_CODES = {
    "r": "ag",
    "y": "ct",
    "m": "ac",
    "k": "gt",
    "s": "cg",
    "w": "at",
    "h": "act",
    "b": "cgt",
    "v": "acg",
    "d": "agt",
    "n": "acgt",
    "x": "acgt",
}
CODES = {
    "dna": _NUCLEOTIDE_CODES,
    "rna": {code: bases.replace("t", "u") for code, bases in _NUCLEOTIDE_CODES.items()},
    "protein": {"b": "dn", "j": "il", "x": ALPHABETS["protein"][:20]},
}
"""The ambiguity codes of the IUPAC."""

ABSENCE = {
    "1": "0",
    "yes": "no",
    "y": "n",
    "true": "false",
    "present": "absent",
    "+": "-",
    "○": "×",
    "✓": "×",
    "✔": "×",
    "〇": "×",
    "有": "無",
    "あり": "なし",
}
"""The word for absence that goes with each word for presence, in lower case."""


def code_for(datatype: str, symbols: Iterable[str]) -> str:
    """The capital letter that stands for this set of bases or amino acids, or ''."""
    wanted = set("".join(symbols).lower())
    codes = CODES.get(datatype, {}).items()
    return next((code.upper() for code, members in codes if set(members) == wanted), "")


class Ambiguities(dict[tuple[int, ...], int]):
    """Numbers the sets of states in a matrix. `tuple(self)` is `Characters.ambiguities`."""

    def cell(self, states: Iterable[int]) -> int:
        """The cell value that means 'one of these states'. A single state stands for itself."""
        members = tuple(sorted(set(states)))
        if len(members) == 1:
            return members[0]
        if members[0] < 0:  # a cell that may be a gap or a base tells us nothing
            return MISSING
        if members not in self and len(self) >= MAX_STATES:
            raise InputError(f"there are more than the limit of {MAX_STATES:,} sets of states")
        return FIRST_AMBIGUITY - self.setdefault(members, len(self))
