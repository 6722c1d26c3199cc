"""What the symbols in a matrix of characters stand for."""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Sequence
from typing import cast

from nexusnet.errors import InputError
from nexusnet.model.alphabets import CODES, DOSAGES, MAX_STATES, Ambiguities
from nexusnet.model.characters import ALPHABETS, GAP, MISSING, Datatype
from nexusnet.nexus.syntax.settings import Settings
from nexusnet.nexus.syntax.text import shown

MATCH = -(2**15)
"""The state of a cell that repeats the first taxon's."""

# What the user says is put among the settings of FORMAT, under words that no file uses.
ANY_SYMBOL = "any symbol"  # the datatype for --datatype standard, which needs no SYMBOLS
MISSING_MARKS = "missing marks"

_DATATYPES = {
    **dict.fromkeys(("standard", "restriction", "binary", "microsat", "mixed"), "standard"),
    **dict.fromkeys(("snp", "integerdata", "integer", ANY_SYMBOL), "standard"),
    "nucleotide": "dna",
    "dna": "dna",
    "rna": "rna",
    "protein": "protein",
    "continuous": "continuous",
    "unknown": None,
}
_AS_STANDARD = "read any symbol as a state with --datatype standard"
_SPLITSTREE4_STATES = {"dna": "rymkswhbvdn", "rna": "rymkswhbvdn", "protein": ""}


def stated_datatype(settings: Settings) -> Datatype | None:
    name = settings.get("datatype", "unknown").lower()
    if name.startswith("mixed") and "protein" in name and re.search("[dr]na", name):
        raise settings.error("datatype", "nucleotides and amino acids need a matrix each")
    if name.partition("(")[0] not in _DATATYPES:
        expected = "standard, dna, rna, protein or continuous"
        raise settings.error("datatype", f"found datatype={shown(name)}; expected {expected}")
    return cast("Datatype | None", _DATATYPES[name.partition("(")[0]])


class Alphabet:
    """The symbols of a matrix. Those `found` in it decide what FORMAT leaves open."""

    def __init__(self, settings: Settings, found: Sequence[str]) -> None:
        self.quirks: list[str] = []
        self.remarks: dict[str, None] = {}
        """What the user should know about how the cells were read."""
        self.ambiguities = Ambiguities()
        declared = _declared(settings.get("symbols", ""))
        self.fold: Callable[[str], str] = str.lower
        stated = stated_datatype(settings)
        mixed_case = len({symbol.lower() for symbol in declared}) < len(declared)
        if stated in (None, "standard") and (settings.flag("respectcase") or mixed_case):
            self.fold = str
        self.special = self._special_symbols(settings, declared, found)
        pairs = re.findall(r"(\S)\s*=\s*(\{[^}]*\}|\([^)]*\)|\S)", settings.get("equate", ""))
        self.equates = {self.fold(key): meaning for key, meaning in pairs} | dict(pairs)
        used = {self.fold(symbol) for symbol in found} - {*self.special, *self.equates}
        self.datatype: Datatype = stated or _guessed(used, declared)
        if self.datatype == "standard":
            self.symbols = self._standard_symbols(settings, declared, used)
        else:
            self.symbols = self._molecular_symbols(settings, declared, used)
        self._numbers = {self.fold(symbol): state for state, symbol in enumerate(self.symbols)}
        name = settings.get("datatype", "").lower()
        is_snp = name == "snp" or (name.startswith("integer") and "2" in self.symbols)
        if is_snp and "012".startswith("".join(self.symbols)):  # SNAPP counts one allele's copies
            self.datatype, self.symbols = "genotypes", list(DOSAGES)
            self.special = {key: MISSING if s == GAP else s for key, s in self.special.items()}

    def _special_symbols(
        self, settings: Settings, declared: str, found: Sequence[str]
    ) -> dict[str, int]:
        """The symbols for a gap, for missing, and for the state of the first taxon."""
        special = {"?": MISSING, self.fold(settings.get("gap", "-")): GAP}
        for mark in (settings.get("missing", "?"), *settings[MISSING_MARKS].split()):
            special[self.fold(mark)] = MISSING
        if "matchchar" in settings:
            special[self.fold(settings["matchchar"])] = MATCH
        elif "." in found and "." not in (*declared, *special, *settings.get("equate", "")):
            special["."] = MATCH  # as DendroPy assumes
            self.quirks.append("a match character that FORMAT does not state")
        return special

    def _standard_symbols(self, settings: Settings, declared: str, used: set[str]) -> list[str]:
        name = settings.get("datatype", "").lower()
        taken = {key for key in self.special if key in self.fold(declared)}
        symbols = [symbol for symbol in declared if self.fold(symbol) not in taken]
        if name == ANY_SYMBOL:
            symbols = sorted(used)
        elif not declared:
            # MrBayes and BEAST take any digit without a SYMBOLS list.
            digits = [] if name in ("restriction", "binary") else used.intersection(string.digits)
            symbols = list(string.digits[: max([1, *map(int, digits)]) + 1])
            if len(symbols) > 2:
                self.quirks.append("states that SYMBOLS does not list")
        for part in ("protein", "dna", "rna"):
            if name.startswith("mixed") and part in name:
                symbols += [symbol for symbol in ALPHABETS[part] if symbol not in symbols]
                self.equates |= {code: f"{{{states}}}" for code, states in CODES[part].items()}
        if len({symbol.lower() for symbol in symbols}) < len(symbols):
            self.quirks.append("states that differ only in case")
        return symbols

    def _molecular_symbols(self, settings: Settings, declared: str, used: set[str]) -> list[str]:
        symbols = list(ALPHABETS[self.datatype])
        codes = {code: f"{{{states}}}" for code, states in CODES[self.datatype].items()}
        if self.datatype != "protein":
            foreign, own = ("u", "t") if self.datatype == "dna" else ("t", "u")
            codes[foreign] = own
            if foreign in used:
                swap = f"read {foreign.upper()} as {own.upper()}"
                self.remarks[f"the data are {self.datatype.upper()}; {swap}"] = None
        self.equates = codes | self.equates
        unknown = used - {*symbols, *_SPLITSTREE4_STATES[self.datatype]}
        self.quirks += [f"the state {symbol.upper()}" for symbol in sorted(unknown)]
        extra = declared.lower() + ("*uo" if self.datatype == "protein" else "")
        return symbols + [s for s in dict.fromkeys(extra) if s in unknown and s not in self.equates]

    def members(self, cell: str, names: Sequence[str]) -> set[int]:
        """The states in a symbol, a group such as {01}, or one of the state labels `names`."""
        members = self._members(cell, names, self.equates)
        if ":" in cell and len(members) > 1:
            self.remarks["cells with several states were read without their frequencies"] = None
        return members

    def _members(self, cell: str, names: Sequence[str], equates: dict[str, str]) -> set[int]:
        key = self.fold(cell)
        for form in (cell, cell.replace("_", " ")):
            if form in names:
                return {names.index(form)}
        if key in self.special:
            return {self.special[key]}
        if key in self._numbers:
            return {self._numbers[key]}
        if (key := cell if cell in equates else key) in equates:
            others = {other: meaning for other, meaning in equates.items() if other != key}
            return self._members(equates[key], names, others if len(others) < 200 else {})
        words = group_members(cell, words=bool(names))
        if cell.startswith("?[=") and words:
            numbered = {int(word) for word in words if re.fullmatch("[0-9]{2,5}", word)}
            if max(numbered, default=0) <= MAX_STATES:
                symbols = [word for word in words if not re.fullmatch("[0-9]{2,5}", word)]
                return numbered.union(*(self._members(word, (), equates) for word in symbols))
        elif words:
            return set().union(*(self._members(word, names, equates) for word in words))
        for state, name in enumerate(names):
            if name.casefold() == cell.replace("_", " ").casefold():
                return {state}
        known = " ".join(names or self._numbers)
        advice = "add it to SYMBOLS in FORMAT" if self.datatype == "standard" else _AS_STANDARD
        message = f"found the unknown state {shown(cell)}; expected one of {shown(known)}"
        raise InputError(f"{message} (correct it, or {advice})")


def group_members(cell: str, *, words: bool = False) -> list[str]:
    """The symbols or words in `{01}`, `(0,1)` or `?[=0 1]`; none for any other cell."""
    if cell.startswith("?[="):
        return re.findall(r"[^\s{}()\[\]]+", cell[3:-1])
    if len(cell) > 2 and cell[0] + cell[-1] in ("{}", "()"):
        # With statesformat=count or frequency, a state whose number is 0 is absent.
        cell = re.sub(r"[^\s(){},:]+\s*:\s*(?:0+\.?0*|\.0+)(?=[\s,)}])|:\s*[-+.\deE]+", " ", cell)
        inside = re.sub(r"[{}(),/&]", " ", cell).strip() or "?" * (" " in cell)
        return inside.split() if words else list(_declared(inside))
    return []


def _declared(symbols: str) -> str:
    """A list of symbols without its spaces, and with ranges such as 0~9 spelt out."""

    def spelt(found: re.Match[str]) -> str:
        return "".join(map(chr, range(ord(found[1]), ord(found[2]) + 1)))

    packed = re.sub("([0-9a-zA-Z])~([0-9a-zA-Z])", spelt, "".join(symbols.split()))
    return "".join(dict.fromkeys(packed))


def _guessed(used: set[str], declared: str) -> Datatype:
    """Without DATATYPE the standard means `standard`, while SplitsTree4 looks at the rows."""
    candidates: tuple[Datatype, ...] = ("dna", "rna", "protein")
    for datatype in candidates if used and not declared else ():
        if used <= {*ALPHABETS[datatype], *CODES[datatype]}:
            return datatype
    return "standard"
