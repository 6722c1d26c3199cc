"""The significance of Phi by shuffling the sites."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nexusnet.errors import InputError
from nexusnet.messages import progress
from nexusnet.methods.recombination import incompatibility
from nexusnet.methods.recombination.incompatibility import Sites

_MOST_SHUFFLED_PATTERNS = 30_000
_CELLS_AT_ONCE = 1 << 22


def permutation_p(sites: Sites, near: int, k: int, permutations: int, seed: int) -> float:
    """The share of random orders, and the observed one, whose Phi is no higher than observed."""
    patterns, pattern_of = incompatibility.distinct(sites)
    if (size := len(patterns)) > _MOST_SHUFFLED_PATTERNS:
        raise InputError(
            f"permutations can use up to {_MOST_SHUFFLED_PATTERNS:,} different sites, not "
            f"{size:,}; with so many, rely on the normal approximation"
        )
    # An extra column of zeros stands for the places past the last site.
    matrix = np.pad(incompatibility.scores(patterns, patterns), ((0, 0), (0, 1)))
    rng, as_low, count = np.random.default_rng(abs(seed)), 1, len(sites)
    at_once = max(_CELLS_AT_ONCE // count, 1)
    with progress("permutations", permutations) as advance:
        for done in range(0, permutations, at_once):
            draws = np.arange(min(at_once, permutations - done))
            places = rng.permuted(np.tile(np.arange(count), (len(draws), 1)), axis=1)
            orders = np.full((len(draws), count + k), size, np.uint16)
            orders[draws[:, None], places] = pattern_of
            following = sliding_window_view(orders[:, 1:], k, axis=1)
            # Site by site through many orders, so that its row of scores stays in the cache.
            sums = np.zeros(len(draws), np.int64)
            for pattern, place in zip(pattern_of, places.T, strict=True):
                sums += matrix[pattern].take(following[draws, place]).sum(axis=1, dtype=np.uint32)
            as_low += int(np.count_nonzero(sums <= near))
            advance(len(draws))
    return as_low / (permutations + 1)
