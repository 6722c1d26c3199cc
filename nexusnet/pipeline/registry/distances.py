"""The methods that give distances, and their options."""

from __future__ import annotations

from typing import Any

from nexusnet.model import Characters, Distances
from nexusnet.pipeline.method import Method, Recomputed, Texts, Variant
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

_RATES = (GAMMA, INVARIANT)


def default_for(characters: Characters) -> str:
    """The name of the distance that suits the data, for when none is asked for or recorded."""
    if characters.concepts:
        return "cognates"
    return "gower" if set(characters.kinds or ()) - {"nominal"} else "uncorrected-p"


def _distance(
    name: str, splitstree4: str | None, function: str, summary: str, *options: Option, **more: Any
) -> Method:
    function = f".methods.distances.{function}"
    return Method((Characters,), Distances, name, splitstree4, function, summary, options, **more)


def _theirs(function: str, ignores_exclusions: str | None = None) -> Variant:
    module = ".splitstree4.distances:"
    ignores = ignores_exclusions and module + ignores_exclusions
    return Variant(module + function, ignores_exclusions=ignores)


_THEIR_MISMATCH = _theirs("uncorrected_p", "mismatch_ignores_exclusions")

# fmt: off
METHODS = [
    _distance("uncorrected-p", "Uncorrected_P", "mismatch:uncorrected_p",
        "Share of differing characters", AMBIGUOUS, NORMALIZE,
        variant=_THEIR_MISMATCH, aliases=("p",), cites=("Hamming 1950",)),
    _distance("hamming", "Hamming", "mismatch:uncorrected_p",
        "The same as uncorrected-p", AMBIGUOUS, NORMALIZE,
        variant=_THEIR_MISMATCH, cites=("Hamming 1950",)),
    _distance("gower", None, "gower:gower",
        "Mixed nominal, ordinal, numeric and asymmetric columns", cites=("Gower 1971",)),
    _distance("jaccard", "Jaccard", "binary:jaccard",
        "Presence and absence; shared absence is ignored",
        variant=_theirs("jaccard"), cites=("Jaccard 1901",)),
    _distance("dice", "Dice", "binary:dice", "As jaccard, with shared presence counted twice",
        variant=_theirs("dice"), cites=("Dice 1945",)),
    _distance("cognates", None, "cognates:cognates",
        "Share of concepts with no cognate in common", SYNONYMS, cites=("Swadesh 1952",)),
    _distance("upholt", "Upholt", "binary:upholt", "Restriction sites (Upholt 1977)",
        variant=_theirs("upholt"), cites=("Upholt 1977",)),
    _distance("nei-li", "Nei_Li_RestrictionDistance", "binary:nei_li",
        "Restriction sites (Nei and Li 1979)",
        variant=_theirs("nei_li"), cites=("Nei and Li 1979",)),
    _distance("gene-content", "GeneContentDistance", "binary:gene_content", "Shared genes",
        GENOME_ML, variant=_theirs("gene_content", "always_ignores_exclusions"),
        cites=("Snel et al. 1999", "Huson and Steel 2004")),
    _distance("gap", "GapDist", "mismatch:gap_distance", "Share of sites with a gap in just one"),
    _distance("jukes-cantor", "JukesCantor", "nucleotide:jukes_cantor", "DNA, one rate",
        *_RATES, ML, variant=_theirs("jukes_cantor"), cites=("Jukes and Cantor 1969",)),
    _distance("k2p", "K2P", "nucleotide:k2p", "DNA, transitions and transversions",
        *_RATES, ML, RATIO, variant=_theirs("k2p"), cites=("Kimura 1980",)),
    _distance("k3st", "K3ST", "nucleotide:k3st", "DNA, three kinds of substitution",
        *_RATES, ML, RATIO, TRANSVERSION_RATIO, variant=_theirs("k3st"), cites=("Kimura 1981",)),
    _distance("f81", "F81", "nucleotide:f81", "DNA, unequal base frequencies",
        *_RATES, FREQUENCIES, ML, variant=_theirs("f81"), cites=("Felsenstein 1981",)),
    _distance("f84", "F84", "nucleotide:f84", "DNA, k2p with base frequencies",
        *_RATES, FREQUENCIES, ML, F84_RATIO,
        variant=_theirs("f84"), cites=("Felsenstein and Churchill 1996",)),
    _distance("hky85", "HKY85", "nucleotide:hky85", "DNA, by maximum likelihood",
        *_RATES, FREQUENCIES, RATIO, variant=_theirs("hky85"), cites=("Hasegawa et al. 1985",)),
    _distance("logdet", "LogDet", "logdet:logdet", "Robust to changing composition",
        INVARIANT, IMPUTE_GAPS, variant=_theirs("logdet"), cites=("Lockhart et al. 1994",)),
    _distance("protein-ml", "ProteinMLdist", "protein:protein_ml",
        "Protein, by maximum likelihood", MODEL, *_RATES,
        variant=_theirs("protein_ml"), cites=("Felsenstein 1981",),
        check=Recomputed(precision=2e-3)),  # SplitsTree4's rate tables are rounded
    _distance("euclidean", None, "frequencies:euclidean",
        "Between rows of relative frequencies", NORMALIZE),
    _distance("cosine", None, "frequencies:cosine", "One minus the cosine between rows of counts"),
    _distance("chi-square", None, "frequencies:chi_square",
        "The geometry of correspondence analysis", cites=("Greenacre 1984",)),
    _distance("delta", None, "frequencies:burrows_delta", "Burrows' Delta on word frequencies",
        NORMALIZE, aliases=("burrows-delta",), cites=("Burrows 2002",)),
    Method((Texts,), Distances, "ncd", None, ".text.compression:compression_distances",
        "Normalized compression distance over a folder", (COMPRESSOR, XML),
        cites=("Cilibrasi and Vitányi 2005",)),
]
# fmt: on
