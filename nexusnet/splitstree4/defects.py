"""Facts about SplitsTree4's solver and options that reading and checking its files depend on."""

from __future__ import annotations

from collections.abc import Mapping

from nexusnet.model import PostProcess

STOPPING_RULE = 1e-4
"""Its Neighbor-Net solver stops once the residual falls below this share of the right-hand side."""

LIGHTEST_SPLIT = 1e-6
"""It then drops the splits that weigh no more than this."""

DEFAULT_METHODS = {"Uncorrected_P", "NeighborNet", "TreeSelector", "EqualAngle"}
"""What it names on saving a file that holds the input of a step and names no method for it."""

DEFAULT_FILTER = PostProcess(filter="dimension", value=4)

FAR = 100.0
"""Its distance for a pair of sequences to which a substitution model gives none."""

UNSTATED_OPTIONS = {"BaseFreq": "4 0.25 0.25 0.25 0.25", "MaxAngle": "120"}
"""Its default for an option that a file leaves out, where that differs from our default."""

# Options that change the numbers and that we lack, each with the value that turns it off.
_LACKING_OPTIONS = {
    "ApplyRefineHeuristic": "false",
    "Count": "false",
    "Estimate_Base_Frequencies": "false",
}


def changes_result(unused_options: Mapping[str, str]) -> bool:
    """Whether recorded options that our method does not take would have changed the result."""
    return any(
        unused_options.get(name, off).lower() != off for name, off in _LACKING_OPTIONS.items()
    )
