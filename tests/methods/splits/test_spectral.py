from itertools import product

import numpy as np
import pytest
from scipy.linalg import expm

from nexusnet.errors import InputError
from nexusnet.methods.splits.spectral import spectral_splits
from nexusnet.model import Characters, Taxa
from tests.methods.splits.samples import by_members


def dna(states, weights=None):
    return Characters(Taxa("abcd"), states, tuple("atgc"), "dna", weights=weights)


def test_exact_pattern_shares_give_back_the_tree_in_substitutions_per_site():
    rates = np.array([[-10, 1, 7, 2], [1, -10, 2, 7], [7, 2, -10, 1], [2, 7, 1, -10]]) / 10
    lengths = {"a": 0.1, "a c d": 0.3, "a b": 0.05, "a b d": 0.2, "a b c": 0.15}
    steps = (expm(rates * length) for length in lengths.values())
    shares = np.einsum("xa,xb,xy,yc,yd->abcd", *steps).ravel()
    patterns = np.transpose(list(product(range(4), repeat=4)))
    assert by_members(spectral_splits(dna(patterns, shares))) == pytest.approx(lengths)


def test_saturated_sequences_are_refused():
    with pytest.raises(InputError, match="differ too much"):
        spectral_splits(dna(np.array([[0, 1], [1, 0], [2, 3], [3, 2]])))
