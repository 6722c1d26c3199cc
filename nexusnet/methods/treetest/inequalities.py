"""What the moments of three or four leaves obey when a tree's hidden nodes are binary.

The tripod conditions are necessary and sufficient (Settimi and Smith 2000; Zwiernik and Smith
2011, Proposition 2.5, recoded to +1 and -1). Q1 and Q2 are derived from the same model; Q2 has the
role of C4 in their Theorem 4.7. A slack is negative where its inequality fails, and NaN where it
is undefined.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from nexusnet.methods.treetest.moments import Moments, restricted, subset_name
from nexusnet.model.arrays import Bools, Floats

TOLERANCE = 1e-9
TOPOLOGIES = {"12|34": (0, 1, 2, 3), "13|24": (0, 2, 1, 3), "14|23": (0, 3, 1, 2)}
_OTHER_TWO = ((1, 2), (0, 2), (0, 1))
_PAIRS = list(combinations(range(4), 2))
_OPPOSITE_PAIR = dict(zip(_PAIRS, reversed(_PAIRS), strict=True))


class Judgement(NamedTuple):
    slacks: dict[str, Floats]
    passes: dict[str, Bools]
    """By constraint, and under "all" for the verdict."""
    degenerate: Bools
    """Whether some covariance is 0."""


@np.errstate(invalid="ignore", divide="ignore")
def judge(moments: Moments) -> Judgement:
    return _quartet(moments) if (3,) in moments else _tripod(moments)


@np.errstate(invalid="ignore", divide="ignore")
def diagnostics(moments: Moments) -> dict[str, Floats]:
    """Quantities that help to read a verdict but do not decide it."""
    return _quartet_diagnostics(moments) if (3,) in moments else _tripod_diagnostics(moments)


def _of(s: Moments, *taxa: int) -> Floats:
    return s[tuple(sorted(taxa))]


def _discriminant(s: Moments, i: int, j: int, k: int) -> Floats:
    return s[i, j, k] ** 2 + 4 * s[i, j] * s[i, k] * s[j, k]


def _tripod(s: Moments) -> Judgement:
    """T1: s12 s13 s23 > 0.  T2: 2 |sjk| - sqrt(D) - |2 mi sjk + s123| >= 0 for each taxon i."""
    root, third = np.sqrt(_discriminant(s, 0, 1, 2)), s[0, 1, 2]
    slacks = {"T1": s[0, 1] * s[0, 2] * s[1, 2]}
    for i, pair in enumerate(_OTHER_TWO):
        slacks[f"T2_{i + 1}"] = 2 * np.abs(s[pair]) - root - np.abs(2 * s[i,] * s[pair] + third)
    zeros = np.count_nonzero([s[pair] == 0 for pair in _OTHER_TWO], axis=0)
    has_independent_taxon = (zeros >= 2) & (np.abs(third) <= TOLERANCE)
    passes = {name: slack >= -TOLERANCE for name, slack in slacks.items()}
    passes["T1"] = slacks["T1"] > 0
    passes = {name: held | has_independent_taxon for name, held in passes.items()}
    passes["all"] = np.logical_and.reduce(list(passes.values()))
    return Judgement(slacks, passes, zeros > 0)


def _tripod_diagnostics(s: Moments) -> dict[str, Floats]:
    """D, the weaker bound D <= 4 sjk^2, and the tripod that has these moments."""
    discriminant = _discriminant(s, 0, 1, 2)
    root, third = np.sqrt(discriminant), s[0, 1, 2]
    weakest = np.min([s[pair] ** 2 for pair in _OTHER_TWO], axis=0)
    found = {"D": discriminant, "mean-free slack": 4 * weakest - discriminant}
    found["P(H=+1)"] = (1 - third / root) / 2
    for i, pair in enumerate(_OTHER_TWO):
        for h in (1, -1):
            mean = s[i,] + (third + h * root) / (2 * s[pair])
            found[f"P(X{i + 1}=+1|H={h:+})"] = (1 + mean) / 2
    return found


def _brackets(s: Moments) -> dict[tuple[int, int], Floats]:
    """For each pair kl, skl s1234 - sikl sjkl."""
    return {
        (k, m): s[k, m] * s[0, 1, 2, 3] - _of(s, i, k, m) * _of(s, j, k, m)
        for (k, m), (i, j) in _OPPOSITE_PAIR.items()
    }


def _quartet(s: Moments) -> Judgement:
    """Every tripod; Q1: sij times the bracket of kl >= 0; Q2 on at least one topology."""
    tripods = [_tripod(restricted(s, triple)) for triple in combinations(range(4), 3)]
    degenerate = np.logical_or.reduce([tripod.degenerate for tripod in tripods])
    fourth = {f"Q1_{subset_name(kl)}": s[_OPPOSITE_PAIR[kl]] * b for kl, b in _brackets(s).items()}
    roots = {frozenset(t): np.sqrt(_discriminant(s, *t)) for t in combinations(range(4), 3)}
    inner = {
        f"Q2_{name}": np.where(degenerate, np.nan, _inner_edge(s, roots, *leaves))
        for name, leaves in TOPOLOGIES.items()
    }
    topologies = {name: (slack >= -TOLERANCE) | degenerate for name, slack in inner.items()}
    passes = {
        "tripods": np.logical_and.reduce([tripod.passes["all"] for tripod in tripods]),
        "Q1": np.min(list(fourth.values()), axis=0) >= -TOLERANCE,
        "Q2": np.logical_or.reduce(list(topologies.values())),
    }
    verdict = np.logical_and.reduce(list(passes.values()))
    return Judgement(fourth | inner, passes | topologies | {"all": verdict}, degenerate)


def _inner_edge(
    s: Moments, roots: dict[frozenset[int], Floats], a: int, b: int, c: int, d: int
) -> Floats:
    """The least slack of Q2 over the eight labellings ij|km of the topology ab|cd."""
    labellings = [(*one, *two) for one in ((a, b), (b, a)) for two in ((c, d), (d, c))]
    least = np.full(len(s[0,]), np.inf)
    for i, j, k, m in labellings + [leaves[::-1] for leaves in labellings]:
        near, far = _of(s, i, j), _of(s, i, m)
        inner, outer = roots[frozenset((i, j, k))], roots[frozenset((i, k, m))]
        spread = outer / np.abs(far) - inner / np.abs(near)
        least = np.minimum(least, spread - np.abs(_of(s, i, j, k) / near - _of(s, i, k, m) / far))
    return least


def _quartet_diagnostics(s: Moments) -> dict[str, Floats]:
    """The brackets of Q1, and how far each topology's two equalities are from holding."""
    found = {f"bracket {subset_name(kl)}": bracket for kl, bracket in _brackets(s).items()}
    for name, (i, j, k, m) in TOPOLOGIES.items():
        tetrad = _of(s, i, k) * _of(s, j, m) - _of(s, i, m) * _of(s, j, k)
        fourth = s[i, j] * s[k, m] + _of(s, i, j, k) * _of(s, i, k, m) / _of(s, i, k)
        found[f"covariance residual {name}"] = tetrad
        found[f"fourth-order residual {name}"] = s[0, 1, 2, 3] - fourth
    return found
