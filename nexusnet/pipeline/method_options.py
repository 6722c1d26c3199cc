"""The options that methods take, and how SplitsTree4 spells each.

A converter's docstring says what it expects, and the error for a wrong value quotes it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from nexusnet.errors import InputError, no_such


class Option(NamedTuple):
    """A keyword argument of a method. Its default is in the method's signature."""

    name: str
    accepts: Callable[[Any], Any] | Mapping[Any, str]
    """A converter that raises ValueError, or the choices with SplitsTree4's word for each."""
    help: str
    splitstree4: str | None = None

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def checked(self, value: Any) -> Any:
        """The plain value for what a user typed, a caller passed or a file recorded."""
        if callable(self.accepts):
            try:
                return self.accepts(value)
            except (TypeError, ValueError):
                expected = self.accepts.__doc__
                raise InputError(f"{self.flag} is '{value}'; expected {expected}") from None
        for choice, spelling in self.accepts.items():
            if str(value).casefold() in (str(choice).casefold(), spelling.casefold()):
                return choice
        raise no_such(f"{self.flag} value", value, map(str, self.accepts))

    def spelled(self, value: Any) -> str | None:
        """The value as SplitsTree4 writes it, or None if it has no way to."""
        if self.splitstree4 is None or value in (None, "empirical"):
            return None
        if isinstance(value, list):
            return " ".join(map(str, [len(value), *value]))
        return str(value) if callable(self.accepts) else self.accepts[value]


def amount(value: Any) -> float:
    """a number, 0 or more"""
    if not 0 <= float(value) < math.inf:
        raise ValueError(value)
    return float(value)


def share(value: Any) -> float:
    """a number from 0 to 1"""
    if amount(value) > 1:
        raise ValueError(value)
    return float(value)


def whole(value: Any) -> int:
    """a whole number, 0 or more"""
    if not amount(value).is_integer():
        raise ValueError(value)
    return int(float(value))


def shape(value: Any) -> float | None:
    """a positive number, or 0 for equal rates"""
    return None if value is None or float(value) <= 0 else amount(value)


def base_frequencies(value: Any) -> list[float] | str | None:
    """four shares in the order A,C,G,T, or 'empirical'"""
    if value is None or value == "empirical":
        return None if value is None else "empirical"
    parts = value.replace(",", " ").split() if isinstance(value, str) else list(value)
    a, c, g, t = parts[1:] if len(parts) == 5 and parts[0] == "4" else parts
    return [share(part) for part in (a, c, g, t)]


def _words(*choices: str) -> dict[str, str]:
    return {choice.lower(): choice for choice in choices}


SWITCH = {True: "true", False: "false"}

AMBIGUOUS = Option(
    "ambiguous",
    {"ignore": "Ignore", "average": "AverageStates", "match": "MatchStates"},
    "How to count cells with several states.",
    "HandleAmbiguousStates",
)
NORMALIZE = Option("normalize", SWITCH, "Use shares rather than counts.", "Normalize")
GAMMA = Option("gamma", shape, "Shape of gamma-distributed rates.", "Gamma")
INVARIANT = Option("invariant", share, "Share of invariable sites.", "PInvar")
FREQUENCIES = Option("frequencies", base_frequencies, "A,C,G,T or 'empirical'.", "BaseFreq")
RATIO = Option("ratio", amount, "Transition/transversion ratio.", "Tratio")
F84_RATIO = RATIO._replace(splitstree4="TRatio")
TRANSVERSION_RATIO = Option(
    "transversion_ratio", amount, "Ratio of A-C to A-T transversions.", "AC_vs_ATRatio"
)
MODEL = Option(
    "model",
    _words("JTT", "WAG", "LG", "Dayhoff", "cpREV45", "mtMAM", "mtREV24", "pmb"),
    "Amino-acid model.",
    "Model",
)
ML = Option("ml", SWITCH, "Use the maximum-likelihood form.", "Maximum_Likelihood")
GENOME_ML = ML._replace(splitstree4="UseMLDistance")
IMPUTE_GAPS = Option("impute_gaps", SWITCH, "Spread gaps over the seen states.", "Impute_Gaps")
SYNONYMS = Option("synonyms", _words("any", "overlap"), "When two sets of synonyms agree.")
COMPRESSOR = Option("compressor", _words("lzma", "bz2", "zlib"), "What measures the texts.")
XML = Option("xml", _words("raw", "text", "canonical"), "What to keep of XML documents.")
VARIANCE = Option(
    "variance",
    {"ols": "Ordinary_Least_Squares", "fm1": "FitchMargoliash1", "fm2": "FitchMargoliash2"},
    "Ordinary least squares, or Fitch-Margoliash weights 1/d or 1/d^2.",
    "Variance",
)
WHICH = Option("which", whole, "The tree to use, counting from 1.", "Which")
THRESHOLD = Option("threshold", share, "Keep splits in more than this share of trees.", "Threshold")
EDGE_WEIGHTS = Option(
    "edge_weights",
    _words("mean", "median", "count", "sum", "none"),
    "How a split's lengths in the trees combine.",
    "EdgeWeights",
)
STRICT = Option(
    "strict", {True: "Strict", False: "Majority"}, "Keep only splits in every tree.", "Method"
)
MIN_WEIGHT = Option("min_weight", amount, "Least weight of characters per split.", "MinSplitWeight")
ALL_TRIVIAL = Option("all_trivial", SWITCH, "Give every taxon its own split.", "AddAllTrivial")
USE_WEIGHTS = Option("use_weights", SWITCH, "Draw edges to scale.", "UseWeights")
EPSILON = Option("epsilon", amount, "Also keep links this much longer than needed.", "Epsilon")
MINIMUM = Option("minimum", amount, "The least value to keep.")
MAXIMUM = Option("maximum", whole, "The highest dimension to keep.")
