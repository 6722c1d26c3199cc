"""Files that SplitsTree4 saved by its methods for splits from characters and from trees."""

from dataclasses import replace

import numpy as np
import pytest

from nexusnet.archive.verify import verify
from nexusnet.model import Network, Splits
from tests.methods.splits.samples import read
from tests.paths import FIXTURES

SAVED = FIXTURES / "splits"


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.nex")), ids=lambda path: path.stem)
def test_a_saved_file_is_reproduced_until_a_weight_is_edited(path):
    document = read(path).without(Network)
    assert verify(document).status == "reproduced"
    weights = document.splits.weights.copy()
    weights[weights.argmax()] *= 1.05
    assert verify(document.replace(document.splits.reweighted(weights))).status == "differs"


def test_a_super_network_cannot_lose_a_split_that_every_order_gives():
    document = read(SAVED / "super_network.nex").without(Network)
    splits = document.splits
    others = [splits.members(index) != ["t4", "t5"] for index in range(len(splits))]
    verdict = verify(document.replace(splits.take(np.flatnonzero(others))))
    assert "lacks the split of 't4', 't5'" in verdict.reasons[0]


def test_a_super_network_cannot_gain_a_split_that_no_order_gives():
    document = read(SAVED / "super_network.nex").without(Network)
    splits = document.splits
    added = Splits.from_sides(splits.taxa, [[0, 1, 0, 1, 0, 0]], [7 / 15])
    bits, weights = np.vstack([splits.bits, added.bits]), np.append(splits.weights, added.weights)
    verdict = verify(document.replace(replace(splits, bits=bits, weights=weights)))
    assert "no order of the Z-closure" in verdict.reasons[0]
