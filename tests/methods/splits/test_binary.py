import numpy as np
import pytest
from hypothesis import given

from nexusnet import nexus
from nexusnet.errors import InputError
from nexusnet.messages import collected_notes
from nexusnet.methods.splits.binary import binary_splits, dna_splits, ry_splits
from nexusnet.model import Characters, Taxa
from tests.methods.splits.samples import by_members, rngs, separations


@given(rngs)
def test_splits_induce_the_weighted_hamming_distances(rng):
    states, weights = rng.integers(2, size=(rng.integers(1, 7), 12)), rng.integers(1, 4, 12)
    splits = binary_splits(Characters(Taxa.numbered(len(states)), states, weights=weights))
    np.testing.assert_allclose(separations(splits), (states[:, None] != states) @ weights)


def test_options_labels_and_unusable_characters():
    columns = [[0, 0, 1, 1], [1, 0, 1, 0], [1, 1, 0, 0], [0, -1, 1, 1], [0, 1, 2, 2]]
    characters = Characters(Taxa("abcd"), np.transpose(columns))
    with collected_notes() as notes:
        splits = binary_splits(characters, min_weight=2, all_trivial=False)
    assert (by_members(splits), splits.labels) == ({"a b": 2}, ("1,3",))
    assert notes[0].startswith("2 of 5 characters")
    assert binary_splits(characters).weights.tolist() == [2, 1, 0, 0, 0, 0]
    with pytest.raises(InputError, match="use a distance method"):
        binary_splits(characters.take_columns(np.array([3, 4])))


def test_transversions_use_r_and_y_but_not_other_codes():
    document = nexus.parse(
        b"#nexus\nbegin data; dimensions ntax=4 nchar=4; format datatype=dna;"
        b"matrix a aara b ggak c catc d tgyc; end;",
        "test",
    )
    assert by_members(ry_splits(document.characters)) == {"a b": 2}
    sites = dna_splits(document.characters, all_trivial=False)
    assert by_members(sites) == {"a c": 1}
    with pytest.raises(InputError, match="needs DNA or RNA"):
        ry_splits(Characters(Taxa("ab"), np.array([[0], [1]])))
