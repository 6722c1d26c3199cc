import pytest

from nexusnet.methods.diversity import diversity
from tests.methods.distances.helpers import dna, matrix, saved


def test_equals_dendropy():
    found = diversity(saved("chars_k2p").characters)
    assert found == pytest.approx((200, 92, 0.200952380952381, 0.4101562984368898))


def test_incomplete_sites_are_left_out():
    assert diversity(dna("aac-r", "atcgg", "aacan")) == pytest.approx((3, 1, 2 / 9, None))


def test_other_data_have_none():
    assert diversity(matrix("01", "11")) is diversity(dna("a?", "-c")) is None
