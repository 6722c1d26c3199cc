from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings

from nexusnet.methods.splits.parsimony import parsimony_splits, parsimony_tree
from nexusnet.model import Characters, Taxa
from tests.methods.splits.samples import by_members, rngs


def positive_indices(states, weights, choose):
    same = (states[:, None] == states) & (states >= 0)
    support = np.einsum("abs,cds,s->abcd", same, same, weights)
    leads = support - choose(support.transpose(0, 2, 1, 3), support.transpose(0, 2, 3, 1))
    found = {}
    for side in map(np.array, product([True], *[[True, False]] * (len(states) - 1))):
        if not side.all() and (index := leads[np.ix_(side, side, ~side, ~side)].min()) > 1e-9:
            found[" ".join(f"t{taxon + 1}" for taxon in np.flatnonzero(side))] = index
    return found


@settings(max_examples=25)
@given(rngs)
def test_both_methods_follow_their_definition(rng):
    shape = rng.integers(1, 7), rng.integers(1, 40)
    states = rng.choice([-2, -1, 0, 1, 2], shape, p=[0.02, 0.03, 0.6, 0.3, 0.05])
    weights = rng.choice([0.1, 1, 2], shape[1])
    characters = Characters(Taxa.numbered(shape[0]), states, tuple("012"), weights=weights)
    for method, choose in ((parsimony_splits, np.minimum), (parsimony_tree, np.maximum)):
        expected = positive_indices(states, weights, choose)
        assert by_members(method(characters)) == pytest.approx(expected)
