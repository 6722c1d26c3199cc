"""The methods that give distances, and their options."""

from __future__ import annotations

from functools import partial
from typing import Any

from nexusnet.model import Characters, Distances
from nexusnet.pipeline.method import (
    Method,
    Recomputed,
    Texts,
    Variant,
)
from nexusnet.pipeline.method_options import SWITCH, Option, amount, share, words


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
    words("JTT", "WAG", "LG", "Dayhoff", "cpREV45", "mtMAM", "mtREV24", "pmb"),
    "Amino-acid model.",
    "Model",
)
ML = Option("ml", SWITCH, "Use the maximum-likelihood form.", "Maximum_Likelihood")
GENOME_ML = ML._replace(splitstree4="UseMLDistance")
IMPUTE_GAPS = Option("impute_gaps", SWITCH, "Spread gaps over the seen states.", "Impute_Gaps")
SYNONYMS = Option("synonyms", words("any", "overlap"), "When two sets of synonyms agree.")
COMPRESSOR = Option("compressor", words("lzma", "bz2", "zlib"), "What measures the texts.")
XML = Option("xml", words("raw", "text", "canonical"), "What to keep of XML documents.")

_distance = partial(Method, (Characters,), Distances)
_RATES = (GAMMA, INVARIANT)
_THEIR_MISMATCH = Variant(
    ".splitstree4.distances:uncorrected_p",
    ignores_exclusions=".splitstree4.distances:mismatch_ignores_exclusions",
)

# fmt: off
METHODS = [
    _distance("uncorrected-p", "Uncorrected_P", ".methods.distances.mismatch:uncorrected_p",
        "Share of differing characters", (AMBIGUOUS, NORMALIZE),
        variant=_THEIR_MISMATCH, aliases=("p",)),
    _distance("hamming", "Hamming", ".methods.distances.mismatch:uncorrected_p",
        "The same as uncorrected-p", (AMBIGUOUS, NORMALIZE), variant=_THEIR_MISMATCH),
    _distance("gower", None, ".methods.distances.gower:gower",
        "Mixed nominal, ordinal, numeric and asymmetric columns"),
    _distance("jaccard", "Jaccard", ".methods.distances.binary:jaccard",
        "Presence and absence; shared absence is ignored",
        variant=Variant(".splitstree4.distances:jaccard")),
    _distance("dice", "Dice", ".methods.distances.binary:dice",
        "As jaccard, with shared presence counted twice",
        variant=Variant(".splitstree4.distances:dice")),
    _distance("cognates", None, ".methods.distances.cognates:cognates",
        "Share of concepts with no cognate in common", (SYNONYMS,)),
    _distance("upholt", "Upholt", ".methods.distances.binary:upholt",
        "Restriction sites (Upholt 1977)", variant=Variant(".splitstree4.distances:upholt")),
    _distance("nei-li", "Nei_Li_RestrictionDistance", ".methods.distances.binary:nei_li",
        "Restriction sites (Nei and Li 1979)", variant=Variant(".splitstree4.distances:nei_li")),
    _distance("gene-content", "GeneContentDistance", ".methods.distances.binary:gene_content",
        "Shared genes", (GENOME_ML,),
        variant=Variant(".splitstree4.distances:gene_content",
            ignores_exclusions=".splitstree4.distances:always_ignores_exclusions")),
    _distance("gap", "GapDist", ".methods.distances.mismatch:gap_distance",
        "Share of sites with a gap in just one"),
    _distance("jukes-cantor", "JukesCantor", ".methods.distances.nucleotide:jukes_cantor",
        "DNA, one rate", (*_RATES, ML), variant=Variant(".splitstree4.distances:jukes_cantor")),
    _distance("k2p", "K2P", ".methods.distances.nucleotide:k2p",
        "DNA, transitions and transversions", (*_RATES, ML, RATIO),
        variant=Variant(".splitstree4.distances:k2p")),
    _distance("k3st", "K3ST", ".methods.distances.nucleotide:k3st",
        "DNA, three kinds of substitution", (*_RATES, ML, RATIO, TRANSVERSION_RATIO),
        variant=Variant(".splitstree4.distances:k3st")),
    _distance("f81", "F81", ".methods.distances.nucleotide:f81",
        "DNA, unequal base frequencies", (*_RATES, FREQUENCIES, ML),
        variant=Variant(".splitstree4.distances:f81")),
    _distance("f84", "F84", ".methods.distances.nucleotide:f84",
        "DNA, k2p with base frequencies", (*_RATES, FREQUENCIES, ML, F84_RATIO),
        variant=Variant(".splitstree4.distances:f84")),
    _distance("hky85", "HKY85", ".methods.distances.nucleotide:hky85",
        "DNA, by maximum likelihood", (*_RATES, FREQUENCIES, RATIO),
        variant=Variant(".splitstree4.distances:hky85")),
    _distance("logdet", "LogDet", ".methods.distances.logdet:logdet",
        "Robust to changing composition", (INVARIANT, IMPUTE_GAPS),
        variant=Variant(".splitstree4.distances:logdet")),
    _distance("protein-ml", "ProteinMLdist", ".methods.distances.protein:protein_ml",
        "Protein, by maximum likelihood", (MODEL, *_RATES),
        variant=Variant(".splitstree4.distances:protein_ml"),
        check=Recomputed(precision=2e-3)),  # SplitsTree4's rate tables are rounded
    _distance("euclidean", None, ".methods.distances.frequencies:euclidean",
        "Between rows of relative frequencies", (NORMALIZE,)),
    _distance("cosine", None, ".methods.distances.frequencies:cosine",
        "One minus the cosine between rows of counts"),
    _distance("chi-square", None, ".methods.distances.frequencies:chi_square",
        "The geometry of correspondence analysis"),
    _distance("delta", None, ".methods.distances.frequencies:burrows_delta",
        "Burrows' Delta on word frequencies", (NORMALIZE,), aliases=("burrows-delta",)),
    Method((Texts,), Distances, "ncd", None, ".text.compression:compression_distances",
        "Normalized compression distance over a folder", (COMPRESSOR, XML)),
]
# fmt: on
