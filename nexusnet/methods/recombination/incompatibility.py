"""The incompatibility of pairs of sites: how many extra changes the best tree for two needs.

Join each state of one site to each state of the other that some taxon shows with it. The score is
the number of independent cycles in that graph: edges - vertices + components.

Sites are rows of state numbers, with -1 where unknown. Every step works on bits, one for each of
the other sites, so that numpy handles 64 pairs in one operation.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from nexusnet.messages import progress
from nexusnet.model.arrays import Floats, Ints
from nexusnet.runtime.process import core_count

Sites = NDArray[np.int8]
Scores = NDArray[np.uint8 | np.uint16]
Bits = NDArray[np.uint64]

# The scores of so many pairs, and the bits behind them, fit in the processor's cache.
_ROWS, _COLUMNS = 256, 1024


def informative_sites(states: NDArray[np.int16]) -> tuple[Ints, Sites]:
    """The columns in which two states occur twice, and those columns as rows.

    A state that occurs once lies on no cycle, so it becomes unknown. The others are numbered from
    0, in the order of their first taxa, so that sites which part the taxa alike are equal.
    """
    taxa = len(states)
    masks = (states == state for state in range(states.max(initial=0) + 1))
    repeated = np.array([mask.sum(axis=0, dtype=np.int16) > 1 for mask in masks])
    columns = np.flatnonzero(repeated.sum(axis=0) > 1)
    cells, repeated = np.ascontiguousarray(states[:, columns].T), repeated[:, columns]
    firsts = np.array([(cells == state).argmax(axis=1) for state in range(len(repeated))])
    numbers = np.where(repeated, firsts, taxa).argsort(axis=0).argsort(axis=0)
    sites = np.zeros(cells.shape, np.int8)
    for state, number in enumerate(np.where(repeated, numbers + 1, 0).astype(np.int8)):
        sites += (cells == state) * number[:, None]
    return columns, sites - 1


def scores(rows: Sites, columns: Sites) -> Scores:
    """The score of each site of `rows` with each site of `columns`."""
    result = np.empty((len(rows), len(columns)), _score_type(rows.max() + 1, columns.max() + 1))
    for left in range(0, len(columns), _COLUMNS):
        for top, tile in _tiles(rows, columns[left : left + _COLUMNS]):
            result[top : top + _ROWS, left : left + _COLUMNS] = tile
    return result


def distinct(sites: Sites) -> tuple[Sites, Ints]:
    """The different patterns, those with fewest states first, and the pattern of each site."""
    keyed = np.column_stack([sites.max(axis=1), sites])
    keys = keyed.view(f"V{keyed.shape[1]}").ravel()
    _, first, pattern_of = np.unique(keys, return_index=True, return_inverse=True)
    return sites[first], pattern_of


def score_sums(sites: Sites) -> tuple[Floats, float]:
    """Each site's total score with all sites, and the sum of all squared scores.

    Time is quadratic in the number of different patterns, and memory linear.
    """
    patterns, pattern_of = distinct(sites)
    copies = np.bincount(pattern_of).astype(np.float64)

    def strip(left: int) -> tuple[Floats, float]:
        """The sums over some columns of the matrix, down to its diagonal, and over their mirror."""
        right = min(left + _COLUMNS, len(patterns))
        totals, squares = np.zeros(len(patterns)), 0.0
        for top, tile in _tiles(patterns[:right], patterns[left:right]):
            rows, mirrored = slice(top, top + len(tile)), top < left
            # Sums of whole numbers are exact in single precision up to 2**24.
            exact = "float32" if len(sites) * int(tile.max()) ** 2 < 2**24 else "float64"
            block, across = tile.astype(exact), copies[left:right].astype(exact)
            totals[rows] += block @ across
            if mirrored:
                totals[left:right] += copies[rows].astype(exact) @ block
            squares += (1 + mirrored) * (np.square(block, out=block) @ across) @ copies[rows]
        return totals, squares

    lefts = range(0, len(patterns), _COLUMNS)[::-1]
    totals, squares = np.zeros(len(patterns)), 0.0
    with ThreadPoolExecutor(core_count()) as pool, progress("sites", len(lefts)) as advance:
        for more_totals, more_squares in pool.map(strip, lefts):
            totals += more_totals
            squares += more_squares
            advance(1)
    return totals[pattern_of], squares


def _tiles(rows: Sites, columns: Sites) -> Iterator[tuple[int, Scores]]:
    """The scores with `columns` of some rows at a time, each with the index of its first row."""
    unions = _unions(columns)
    for top in range(0, len(rows), _ROWS):
        some = rows[top : top + _ROWS]
        carriers = np.packbits(_by_state(some), axis=2, bitorder="little")
        edges = unions[0].take(carriers[:, :, 0], axis=0)
        for octet in range(1, len(unions)):
            edges |= unions[octet].take(carriers[:, :, octet], axis=0)
        yield top, _cycles(np.ascontiguousarray(edges.swapaxes(1, 2)))[:, : len(columns)]


def _by_state(sites: Sites) -> NDArray[np.bool_]:
    """States by sites by taxa."""
    return np.asarray(sites == np.arange(sites.max() + 1, dtype=np.int8)[:, None, None])


def _unions(sites: Sites) -> Bits:
    """For every eight taxa, each of their 256 subsets and each state: the sites where one has it.

    This is the method of four Russians: one look-up then does the work of eight taxa.
    """
    padded = np.pad(_by_state(sites), ((0, 0), (0, -len(sites) % 64), (0, -sites.shape[1] % 8)))
    by_taxon = np.packbits(np.ascontiguousarray(padded.transpose(2, 0, 1)), axis=2).view(np.uint64)
    unions = np.zeros((len(by_taxon) // 8, 256, *by_taxon.shape[1:]), np.uint64)
    for bit in range(8):
        unions[:, 1 << bit : 2 << bit] = unions[:, : 1 << bit] | by_taxon[bit::8, None]
    return unions


def _cycles(edges: Bits) -> Scores:
    """Count cycles. `edges[a, b]` marks the pairs in which the states a and b occur together.

    The states a join the graph one by one. Each closes a cycle with every edge but the first that
    it has into one component, and merges the components that it touches. `edges[a]` then becomes
    the states b of the merged component.
    """
    count = np.zeros((edges.shape[2], 64 * edges.shape[3]), _score_type(*edges.shape[:2]))
    for state, joining in enumerate(edges):
        for component in edges[:state]:
            touched, *others = joining & component
            for edge in others:
                count += np.unpackbits((edge & touched).view(np.uint8), axis=1)
                touched |= edge
            joining |= component & touched
            component &= ~touched
    return count


def _score_type(states: int, other_states: int) -> type[np.uint8 | np.uint16]:
    return np.uint8 if (int(states) - 1) * (int(other_states) - 1) < 256 else np.uint16
