from itertools import combinations

import numpy as np
from hypothesis import given, settings

import nexusnet
from nexusnet.methods.networks.median import median_network
from nexusnet.model import Characters, Taxa
from tests.methods.networks.test_haplotypes import sequences
from tests.methods.splits.samples import rngs


def closed_under_medians(rows):
    found = {tuple(row) for row in rows.tolist()}
    while new := {tuple(np.sum(t, axis=0) // 2) for t in combinations(found, 3)} - found:
        found |= new
    return found


@settings(max_examples=15)
@given(rngs)
def test_the_vertices_are_the_sequences_and_all_their_medians(rng):
    rows = np.vstack([rng.integers(0, 2, (4, 4)), [0] * 4, [1] * 4])
    characters = Characters(Taxa.numbered(6), rows)
    network = nexusnet.run(characters, method="median-network", all_trivial=False).network
    assert len(network.coordinates) == len(closed_under_medians(rows))


def test_support_is_counted_strictly_or_on_one_side():
    data = sequences("CCCA", "CCAA", "AACA", "AAAA", "AAAC")

    def kept(**options):
        splits = median_network(data, all_trivial=False, **options)
        return sorted(" ".join(splits.members(split)) for split in range(len(splits)))

    assert kept() == ["t1 t2", "t1 t3", "t5"]
    assert kept(min_support=2) == ["t1 t2"]
    assert kept(min_support=3, relaxed_support=True) == ["t1 t2", "t5"]
