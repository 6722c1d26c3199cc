"""The thirteen co-occurrence distances of TreeCloud (Gambette and Veronis 2010).

Three differ from that program: liddell is averaged over both directions, mi is negated so that
associated words are close, and ngd divides by ln N, as its usual definition does.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

# The command line lists these names, so this module does not import numpy.
if TYPE_CHECKING:
    from nexusnet.model.arrays import Floats
    from nexusnet.text.cooccurrence import Contingency


def _log_likelihood(t: Contingency) -> Floats:
    first_row = t.information(t.o11, t.r1, t.c1) + t.information(t.o12, t.r1, t.c2)
    return 1 - first_row - t.information(t.o21, t.r2, t.c1) - t.information(t.o22, t.r2, t.c2)


def _google(t: Contingency) -> Floats:
    excess = t.log(t.commoner, 1e-8) - t.log(t.o11, 1e-8)
    return t.over(excess, t.log_n - t.log(t.rarer, 1e-8), 1e-8)


FORMULAS: dict[str, Callable[[Contingency], Floats]] = {
    "jaccard": lambda t: 1 - t.over(t.o11, t.o11 + t.o12 + t.o21),
    "dice": lambda t: 1 - t.over(2 * t.o11, t.r1 + t.c1),
    "gmean": lambda t: 1 - t.over(t.o11, (t.r1 * t.c1) ** 0.5),
    "hyperlex": lambda t: 1 - t.over(t.o11, t.rarer),
    "ms": lambda t: 1 - t.over(t.o11, t.commoner),
    "liddell": lambda t: t.less_ratio(1, t.cross, t.c1 * t.c2),
    "oddsratio": lambda t: 1 - t.log(t.over(t.o11 * t.o22, t.o12 * t.o21)),
    "zscore": lambda t: 1 - t.over(t.o11 - t.e11, t.e11**0.5),
    "loglikelihood": _log_likelihood,
    "poissonstirling": lambda t: 1 - t.information(t.o11, t.r1, t.c1) + t.o11,
    "chisquared": lambda t: t.less_ratio(1000, t.n * t.cross**2, t.r1 * t.r2 * t.c1 * t.c2),
    "mi": lambda t: -t.log(t.over(t.o11, t.e11, 1e-13), 1e-13),
    "ngd": _google,
}
