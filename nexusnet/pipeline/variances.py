"""The option `variance=estimated`, which needs to know how the distances were measured."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from nexusnet.messages import note
from nexusnet.model import Characters, Distances
from nexusnet.pipeline.steps import Step


def with_estimates(
    step: Step, distance_step: Callable[[], Step | None], get: Callable[[type, Step], Any]
) -> Mapping[str, Any]:
    """The options of a step as its function takes them, with a matrix in place of 'estimated'.

    As in SplitsTree4, distances that come from no substitution model all get the same variance.
    """
    if step.options.get("variance") != "estimated":
        return step.options
    from nexusnet.methods.neighbornet.variances import bulmer_variances

    measured = distance_step()
    saturation = measured.method.saturation if measured else None
    if not (saturation and (characters := get(Characters, step))):
        note(
            "variances can be estimated only from sequences, under a substitution model "
            "such as jukes-cantor; using ols"
        )
        return {**step.options, "variance": "ols"}
    variances = bulmer_variances(get(Distances, step), characters, saturation)
    return {**step.options, "variance": variances}
