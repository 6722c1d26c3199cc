"""The variance of each distance, by which least squares divides its squared residual."""

from __future__ import annotations

import numpy as np

from nexusnet.errors import InputError
from nexusnet.methods.neighbornet.circle import Circle
from nexusnet.model import Characters, Distances
from nexusnet.model.arrays import Floats

Variance = str | Floats
"""'ols', 'fm1' or 'fm2', or a symmetric matrix with the variance of each distance."""

_POWERS = {"ols": 0, "fm1": 1, "fm2": 2}
# Past this many substitutions per site a pair has next to no say, and its variance could overflow.
_SATURATED = 5.0


def variances_on(circle: Circle, variance: Variance, unit: float = 1.0) -> Floats | None:
    """The variances in the order of the circle, or None if all are equal.

    Those that are a power of the distance take the circle's distances times `unit`.
    """
    if isinstance(variance, str):
        if variance not in _POWERS:
            raise InputError(f"unknown variance '{variance}'; choose ols, fm1 or fm2")
        return (circle.target * unit) ** _POWERS[variance] if _POWERS[variance] else None
    matrix = np.asarray(variance, np.float64)
    sound = matrix.shape == circle.target.shape and 0 <= matrix.min() <= matrix.max() < np.inf
    if not (sound and np.allclose(matrix, matrix.T, atol=0)):
        raise InputError(
            f"the variances must be a symmetric {circle.size} by {circle.size} matrix "
            "of finite numbers, 0 or more"
        )
    arranged = circle.arranged(matrix)
    if circle.target[arranged == 0].any():
        raise InputError("only a distance of 0 can have a variance of 0")
    return arranged


def bulmer_variances(distances: Distances, characters: Characters, saturation: float) -> Floats:
    """The sampling variance of distances that correct for multiple substitutions (Bulmer 1991).

    `saturation` is the share of sites at which unrelated sequences differ.
    """
    known = characters.states >= 0
    compared = (known * characters.effective_weights) @ known.T.astype(np.float64)
    scaled = np.minimum(distances.matrix, _SATURATED) / saturation
    differing = -saturation * np.expm1(-scaled)
    sites = np.where(compared > 0, compared, 1)
    return np.asarray(np.exp(2 * scaled) * differing * (1 - differing) / sites)
