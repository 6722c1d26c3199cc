"""Distances between protein sequences."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from nexusnet.errors import check_choice
from nexusnet.methods.distances.likelihood import Model, Rates, ml_distances
from nexusnet.methods.distances.states import require_datatype
from nexusnet.model import Characters, Distances
from nexusnet.model.arrays import Floats

ProteinModel = Literal["jtt", "wag", "lg", "dayhoff", "cprev45", "mtmam", "mtrev24", "pmb"]

AMINO_ACIDS = range(20)
"""The states that the models know. The alphabet's last letter, Z, counts as missing."""


def protein_ml(
    characters: Characters,
    *,
    model: ProteinModel = "jtt",
    gamma: float | None = None,
    invariant: float = 0.0,
) -> Distances:
    """Substitutions per site, by maximum likelihood under a published replacement matrix.

    `gamma` is the shape of a gamma distribution of rates, and `invariant` the share of sites
    that cannot change. As in SplitsTree4, "jtt" and "dayhoff" are the DCMut versions (Kosiol and
    Goldman 2005). Time O(taxa² x characters).
    """
    require_datatype(characters, "protein-ml", "protein")
    return ml_distances(characters, AMINO_ACIDS, Model(*published(model), Rates(gamma, invariant)))


@cache
def published(model: str) -> tuple[Floats, Floats]:
    """The exchangeabilities and equilibrium frequencies of a model."""
    check_choice("model", model, get_args(ProteinModel))
    size = len(AMINO_ACIDS)
    numbers = np.fromfile(Path(__file__).with_name("matrices") / f"{model}.dat", sep=" ")
    lower = np.zeros((size, size))
    lower[np.tril_indices(size, -1)] = numbers[:-size]
    return lower + lower.T, numbers[-size:] / numbers[-size:].sum()
