"""The nexusnet command with two more methods: each is one function and one row.

The rows are added on import, because each worker of `rerun` imports this script afresh.
"""

import numpy as np

from nexusnet.cli import main
from nexusnet.model import Characters, Cycle, Distances
from nexusnet.pipeline.method import Method
from nexusnet.pipeline.method_options import Option, amount, whole
from nexusnet.pipeline.registry import METHODS


def toy_distance(characters, *, power=1.0):
    differs = characters.states[:, None] != characters.states[None, :]
    return Distances(characters.taxa, (differs @ characters.effective_weights) ** power)


def toy_ordering(distances, *, stride=1):
    size = len(distances.taxa)
    return Cycle(distances.taxa, np.argsort(np.arange(size) % stride, kind="stable"))


POWER = Option("power", amount, "Raise the counts to this.")
STRIDE = Option("stride", whole, "Take every so many rows.")
TOYS = [
    Method(
        (Characters,), Distances, "toy-counts", None, f"{__name__}:toy_distance", "Toy", (POWER,)
    ),
    Method((Distances,), Cycle, "toy-rows", None, f"{__name__}:toy_ordering", "Toy", (STRIDE,)),
]

if __name__ in ("__main__", "__mp_main__"):
    METHODS += TOYS
if __name__ == "__main__":
    main()
