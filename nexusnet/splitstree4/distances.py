"""SplitsTree4's own distances. A note is given whenever one of its defects shapes the result."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from nexusnet.errors import InputError
from nexusnet.messages import collected_notes, note
from nexusnet.methods.distances import binary, composition, genotypes, mismatch, nucleotide, protein
from nexusnet.methods.distances import logdet as determinants
from nexusnet.methods.distances.bases import (
    ACGT,
    Exchanges,
    Frequencies,
    Scheme,
    base_frequencies,
    equal_exchanges,
    exchange_matrix,
    f84_exchanges,
    hky85_exchanges,
    k3st_exchanges,
    substitution_model,
)
from nexusnet.methods.distances.likelihood import Model, Rates, ml_distances
from nexusnet.methods.distances.pairs import UndefinedDistanceError, pairwise
from nexusnet.methods.distances.states import presence, require_datatype
from nexusnet.methods.sites import blank_codes
from nexusnet.model import Characters, Distances
from nexusnet.model.arrays import Floats
from nexusnet.model.characters import FIRST_AMBIGUITY

_FAR = 100.0
_RATIO = 2.0
_GOLDEN = 2 / (1 + 5**0.5)


def always_ignores_exclusions(characters: Characters, options: Mapping[str, Any]) -> bool:
    return True


def mismatch_ignores_exclusions(characters: Characters, options: Mapping[str, Any]) -> bool:
    return _matches_states(characters, options["ambiguous"])


def uncorrected_p(
    characters: Characters, *, ambiguous: mismatch.Ambiguous = "ignore", normalize: bool = True
) -> Distances:
    compute = partial(mismatch.with_every_code, ambiguous=ambiguous)
    if ambiguous != "ignore" and np.isin(characters.states, blank_codes(characters)).any():
        note("SplitsTree4 scores N and X as sets of states instead of taking them for missing")
    if _matches_states(characters, ambiguous):
        if not normalize:
            note("SplitsTree4 ignores Normalize when it matches ambiguous states")
        return _in_float32(_filled(compute, _unweighted(characters), 0.0))
    shares = _filled(compute, characters, 1.0)
    if normalize:
        return shares
    if characters.is_weighted:
        note("SplitsTree4 scales the weighted share of differences by an unweighted count of sites")
    agreements, width = mismatch.agreement(replace(characters, weights=None))
    compared = pairwise(characters, lambda rows: agreements(rows)[-1], width, reads_codes=True)
    counts = np.floor(shares.matrix * compared.matrix + 0.5)
    return replace(shares, matrix=np.where(compared.matrix > 0, counts, shares.matrix))


def jaccard(characters: Characters) -> Distances:
    distances = dice(characters)
    if ((distances.matrix > 0) & (distances.matrix < 1)).any():
        note("SplitsTree4's Jaccard distance is really the Dice distance")
    return distances


def dice(characters: Characters) -> Distances:
    formula = binary.dice_formula
    return _filled(binary.from_presence, characters, None, method="dice", formula=formula)


def upholt(characters: Characters) -> Distances:
    formula = binary.upholt_formula
    return _filled(binary.from_presence, characters, None, method="upholt", formula=formula)


def nei_li(characters: Characters) -> Distances:
    note("SplitsTree4 cannot run the Nei-Li distance and uses Uncorrected_P instead")
    return uncorrected_p(characters)


def gene_content(characters: Characters, *, ml: bool = False) -> Distances:
    absent, present = presence(characters, "gene-content")
    if not (absent | present).all():
        note("SplitsTree4's gene content distance counts missing data and gaps as absent genes")
    genes = Characters(characters.taxa, present.astype(np.int16), weights=characters.weights)
    distances = _filled(binary.gene_content, _unweighted(genes), np.nan, ml=ml)
    if ml:
        return _in_float32(distances)
    # SplitsTree4 rounds the share of common genes to single precision before it subtracts it.
    shared = (1 - distances.matrix).astype(np.float32)
    return replace(distances, matrix=(1 - shared).astype(np.float64))


def jukes_cantor(characters: Characters, **options: Any) -> Distances:
    return f81(characters, frequencies="equal", **options)


def f81(
    characters: Characters, *, frequencies: Frequencies = None, ml: bool = False, **options: Any
) -> Distances:
    compute = partial(_likeliest, method="f81", scheme=equal_exchanges) if ml else nucleotide.f81
    return _filled(compute, characters, _FAR, frequencies=_equal_by_default(frequencies), **options)


def f84(
    characters: Characters, *, frequencies: Frequencies = None, ml: bool = False, **options: Any
) -> Distances:
    compute = partial(_likeliest, method="f84", scheme=f84_exchanges) if ml else nucleotide.f84
    return _filled(compute, characters, _FAR, frequencies=_equal_by_default(frequencies), **options)


def k2p(
    characters: Characters, *, ml: bool = False, ratio: float = _RATIO, **options: Any
) -> Distances:
    if ml:
        return _filled(
            _likeliest,
            characters,
            _FAR,
            method="k2p",
            scheme=hky85_exchanges,
            ratio=_ignored(ratio),
            **options,
        )
    rates = Rates(**options)
    if rates != Rates():
        note("SplitsTree4's K2P applies Gamma and PInvar to the wrong quantity")

    def growth(decayed: Floats) -> Floats:
        return np.where(decayed <= 0, np.inf, rates.exponent(1 / decayed))

    return _filled(nucleotide.kimura, characters, _FAR, growth=growth)


def k3st(characters: Characters, *, ml: bool = False, **options: Any) -> Distances:
    if ml:
        options["ratio"] = _ignored(options.get("ratio", _RATIO))
        return _filled(
            _likeliest, characters, _FAR, method="k3st", scheme=k3st_exchanges, **options
        )
    if options.get("gamma") or options.get("invariant"):
        note("SplitsTree4's K3ST ignores Gamma and PInvar")
    return _filled(nucleotide.k3st, characters, _FAR, saturated=np.nan)


def hky85(
    characters: Characters, *, frequencies: Frequencies = None, ratio: float = _RATIO, **rates: Any
) -> Distances:
    options = {"frequencies": _equal_by_default(frequencies), "ratio": _ignored(ratio), **rates}
    return _filled(_likeliest, characters, _FAR, method="hky85", scheme=hky85_exchanges, **options)


def gtr(
    characters: Characters,
    *,
    frequencies: Frequencies = None,
    ml: bool = False,
    exchanges: Exchanges = None,
    **rates: Any,
) -> Distances:
    shares = base_frequencies(characters, "gtr", frequencies or "equal")
    if not ml:
        note("SplitsTree4's GTR uses fixed base frequencies instead of those of each pair")
        return _filled(
            nucleotide.reversible, characters, _FAR, rates=Rates(**rates), margins=shares
        )
    if np.ptp(shares):
        note("SplitsTree4's GTR divides the rates by the base frequencies")
    exchange = exchange_matrix(exchanges, shares, is_rate_matrix=True)
    model = Model(exchange, shares, _WrongGamma(**rates))
    return _filled(_searched, characters, _FAR, states=ACGT, model=model)


def base_frequency(characters: Characters) -> Distances:
    note("SplitsTree4's base frequency distance leaves out the last character")
    return composition.base_frequency(characters.take_columns(np.arange(characters.count - 1)))


def codominant(characters: Characters, *, square_root: bool = False) -> Distances:
    note("SplitsTree4's codominant distance puts AB at 3 from a later AA, where 1 is right")
    return genotypes.root_of_squares(characters, _lopsided_squares, square_root)


def _lopsided_squares(first: Floats, second: Floats) -> list[Floats]:
    miscounted = ((first == 0.5) & (second == 1)).any(axis=-1)
    return [genotypes.squares(first, second)[0] + 2 * miscounted]


def protein_ml(characters: Characters, *, model: str = "jtt", **rates: Any) -> Distances:
    require_datatype(characters, "protein-ml", "protein")
    process = Model(*protein.published(model), _WrongGamma(**rates))
    return _filled(_searched, characters, _FAR, states=protein.AMINO_ACIDS, model=process)


def logdet(
    characters: Characters, *, invariant: float = 0.0, impute_gaps: bool = False
) -> Distances:
    size = max(len(characters.symbols), int(characters.states.max(initial=0)) + 1)

    def formula(shares: Floats) -> Floats:
        x, y = shares.sum(axis=2), shares.sum(axis=1)
        mean = (x + y) / 2
        real = np.linalg.eigvals(shares - invariant * mean[:, None] * np.eye(size)).real
        logarithm = np.where((real > 0).all(axis=1), np.log(real).sum(axis=1), -1e7)
        margins = np.log(np.where(x * y > 0, x * y, 1)).sum(axis=1) / 2
        scale: Floats = (1 - (mean**2).sum(axis=1)) / (size - 1)
        return np.where(margins > logarithm, scale * (margins - logarithm), 0)

    compute = partial(determinants.from_tables, size=size, impute_gaps=impute_gaps, formula=formula)
    distances = _filled(compute, characters, -1.0)
    try:
        with collected_notes():
            correct = determinants.logdet(characters, invariant=invariant, impute_gaps=impute_gaps)
    except UndefinedDistanceError:
        note("SplitsTree4 gives a meaningless LogDet distance to pairs that are saturated")
    else:
        if not np.allclose(distances.matrix, correct.matrix, rtol=1e-6, atol=1e-12):
            note("SplitsTree4's LogDet is not the determinant, but uses real parts of eigenvalues")
    return distances


def _filled(
    compute: Callable[..., Distances],
    characters: Characters,
    placeholder: float | None,
    saturated: float | None = None,
    **options: Any,
) -> Distances:
    """The result of `compute`, with SplitsTree4's made-up values for the pairs that have none.

    A `placeholder` of None means twice the largest distance. `saturated` overrides it for the
    pairs that differ too much.
    """
    try:
        return compute(characters, **options)
    except UndefinedDistanceError as error:
        matrix = error.matrix
        defined = np.isfinite(matrix)
        placeholder = 2 * matrix[defined].max() if placeholder is None else placeholder
        saturated = placeholder if saturated is None else saturated
        matrix = np.nan_to_num(matrix, nan=placeholder, posinf=saturated)
        for unusable in matrix[~(matrix >= 0)][:1]:
            raise InputError(
                f"{error.message} (SplitsTree4 writes {unusable}, which is no distance)"
            ) from None
        note(
            f"SplitsTree4 makes up the distance {matrix[~defined][0]:g} for {error.count} of the "
            f"pairs; for one, {error.finding}"
        )
        return Distances(characters.taxa, matrix)


def _matches_states(characters: Characters, ambiguous: str | None) -> bool:
    return ambiguous == "match" and bool((characters.states <= FIRST_AMBIGUITY).any())


def _unweighted(characters: Characters) -> Characters:
    if characters.is_weighted:
        note("SplitsTree4 ignores the character weights with this distance")
    return replace(characters, weights=None)


def _in_float32(distances: Distances) -> Distances:
    return replace(distances, matrix=distances.matrix.astype(np.float32))


def _equal_by_default(frequencies: Frequencies) -> Frequencies:
    if frequencies is None:
        note("SplitsTree4 takes the base frequencies to be equal instead of counting them")
    return "equal" if frequencies is None else frequencies


def _ignored(ratio: float) -> float:
    """The ratio that SplitsTree4 uses in place of the one that it is given."""
    if ratio != _RATIO:
        note(f"SplitsTree4 ignores the transition/transversion ratio {ratio:g} and uses 2")
    return _RATIO


class _WrongGamma(Rates):
    def decay(self, exponents: Floats) -> tuple[Floats, Floats, Floats]:
        if self.gamma is None:
            return super().decay(exponents)
        value = (1 - self.gamma * exponents) ** (-1 - self.gamma)
        return value, value, value  # its search takes no derivatives


def _likeliest(
    characters: Characters,
    method: str,
    scheme: Scheme,
    frequencies: Frequencies = "equal",
    ratio: float = _RATIO,
    transversion_ratio: float = 2.0,
    **rates: Any,
) -> Distances:
    shares = base_frequencies(characters, method, frequencies)
    model = substitution_model(scheme, shares, _WrongGamma(**rates), ratio, transversion_ratio)
    return _searched(characters, ACGT, model)


def _searched(characters: Characters, states: Sequence[int], model: Model) -> Distances:
    if model.rates.gamma:
        note("SplitsTree4's likelihood uses a wrong formula for gamma-distributed rates")
    note("SplitsTree4's search for the likeliest distance ends up to 0.000001 too high")
    return ml_distances(characters, states, model, _golden_sections)


def _golden_sections(model: Model, observed: Floats) -> Floats:
    times = _upper_ends(model, observed, 1e-8, 2.0)
    times[times == 2] = _upper_ends(model, observed[times == 2], 2.0, 10.0)
    return np.where(np.isnan(observed[:, 0]), np.nan, np.where(times == 10, np.inf, times))


def _upper_ends(model: Model, observed: Floats, start: float, stop: float) -> Floats:
    def likelihood(times: Floats) -> Any:
        decayed = model.rates.decay(np.outer(times, model.eigenvalues))[0]
        return (observed * np.log(model.chances(decayed))).sum(axis=1)

    low, high = np.full(len(observed), start), np.full(len(observed), stop)
    while (high - low > 1e-6).any():
        left, right = high - _GOLDEN * (high - low), low + _GOLDEN * (high - low)
        nearer = likelihood(left) > likelihood(right)
        low, high = np.where(nearer, low, left), np.where(nearer, right, high)
    return high
