import numpy as np

from nexusnet.methods.networks.layout import layout
from nexusnet.methods.splits.decomposition import split_decomposition
from nexusnet.methods.trees import neighbor_joining, upgma
from nexusnet.runtime.jit import Kernel
from tests.methods.splits.samples import any_splits, tied_distances


def results():
    rng = np.random.default_rng(5)
    network, d = layout(any_splits(rng, 8, 10)), tied_distances(rng, 12)
    arrays = network.coordinates, network.edges, neighbor_joining(d).lengths, upgma(d).lengths
    return [array.tobytes() for array in (*arrays, split_decomposition(d).weights)]


def test_compiled_and_interpreted_kernels_give_the_same_bits(monkeypatch):
    monkeypatch.setattr(Kernel, "sized", lambda self, steps: self.interpreted)
    interpreted = results()
    monkeypatch.setattr(Kernel, "sized", lambda self, steps: self.compiled)
    assert results() == interpreted
