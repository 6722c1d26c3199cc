"""The steps of the Neighbor-Net agglomeration, as kernels over one shared state.

A cluster is a path of taxa, represented by a node at each end. A node is named after the taxon
at that end, and a cluster after its lead node. Exact ties occur on all data and rounding settles
them, so the sums that decide a tie are taken in SplitsTree4's order: do not rearrange them.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nexusnet.methods.neighbornet.circle import unit_of
from nexusnet.model.arrays import Floats, Ints
from nexusnet.runtime.jit import counted, in_place_kernel, kernel

Nodes = NDArray[np.uint16]
NODES, CLUSTERS = 0, 1


class State(NamedTuple):
    between: Floats
    """Distances between nodes, scaled so that the largest is between 1 and 2."""
    left: Ints
    """How many NODES and CLUSTERS remain."""
    nodes: Nodes
    leads: Nodes
    """Both lists ascend."""
    partner: Nodes
    """The other node of the same cluster; a single node is its own partner."""
    total: Floats
    """By cluster, the sum of its distances to the others, kept up to date but for rounding."""
    share: Floats
    """`total` over the number of clusters less two, as `floor` last saw it."""
    floor: Floats
    """By cluster, a lower bound on distance less `share` over all earlier clusters."""
    scores: Floats
    """Room for exact totals, and for the result of `score_ends`."""
    tied: Nodes
    """Room for the result of `tied_pairs`."""
    reductions: Ints
    """Row i holds the three nodes that became two when i + 1 nodes remained."""


def start(matrix: Floats) -> State:
    """Every taxon in a cluster of its own."""
    size = len(matrix)
    taxa, between = np.arange(size, dtype=np.uint16), matrix / unit_of(matrix)
    return State(
        between=between,
        left=np.array([size, size]),
        nodes=taxa,
        leads=taxa.copy(),
        partner=taxa.copy(),
        total=between.sum(axis=1),
        share=np.zeros(size),
        floor=np.full(size, -np.inf),
        scores=np.empty(size + 4),
        tied=np.empty((size * size // 2, 2), np.uint16),
        reductions=np.empty((size, 3), np.int64),
    )


@kernel
def _mean(between: Floats, x: int, x2: int, y: int, y2: int) -> float:
    """The distance between the clusters (x, x2) and (y, y2), but for rounding."""
    mean: float = ((between[x, y] + between[x, y2]) + (between[x2, y] + between[x2, y2])) * 0.25
    return mean


@kernel
def _exact_mean(between: Floats, x: int, x2: int, y: int, y2: int) -> float:
    mean: float = (between[x, y] + between[x2, y2]) * 0.5
    if x != x2 and y != y2:
        mean = (between[x, y] + between[x, y2] + between[x2, y] + between[x2, y2]) * 0.25
    return mean


@kernel
def _tighten_floor(state: State, rank: int) -> float:
    """Make the floor of one cluster exact, and return its best criterion."""
    between, leads, partner, share = state.between, state.leads, state.partner, state.share
    x = leads[rank]
    x2, least = partner[x], np.inf
    for earlier in counted(0, rank):
        y = leads[earlier]
        least = min(least, _mean(between, x, x2, y, partner[y]) - share[y])
    state.floor[x] = least
    return float(least - share[x])


@in_place_kernel
def tied_pairs(state: State, tolerance: float) -> int:
    """List in `tied` the pairs (later, earlier) within `tolerance` of the best; return how many.

    The criterion is neighbor-joining's. Floors spare the search nearly all clusters.
    """
    between, leads, partner, share = state.between, state.leads, state.partner, state.share
    floor, clusters = state.floor, state.left[CLUSTERS]
    margin = tolerance / (clusters - 2)
    rise, lowest, likeliest = -np.inf, np.inf, clusters - 1
    for rank in range(clusters):
        x = leads[rank]
        now = state.total[x] / (clusters - 2)
        rise, share[x] = max(rise, now - share[x]), now
        if floor[x] - now < lowest:
            lowest, likeliest = floor[x] - now, rank
    limit = _tighten_floor(state, likeliest) + margin
    for rank in range(clusters):
        x = leads[rank]
        if rank != likeliest:
            floor[x] -= rise
            if floor[x] - share[x] <= limit:
                limit = min(limit, _tighten_floor(state, rank) + margin)
    count = 0
    for rank in range(clusters):
        x = leads[rank]
        if floor[x] - share[x] <= limit:
            for earlier in counted(0, rank):
                y = leads[earlier]
                if _mean(between, x, partner[x], y, partner[y]) - share[y] - share[x] <= limit:
                    state.tied[count, 0], state.tied[count, 1] = x, y
                    count += 1
    return count


@kernel
def _exact_total(state: State, x: int) -> float:
    between, leads, partner = state.between, state.leads, state.partner
    x2, total = partner[x], 0.0
    for rank in counted(0, state.left[CLUSTERS]):
        y = leads[rank]
        y2 = partner[y]
        if x == x2 or y == y2:
            mean = (between[x, y] + between[x2, y2]) * 0.5
        elif y < x:
            mean = (between[x, y] + between[x2, y] + between[x, y2] + between[x2, y2]) * 0.25
        else:
            mean = _exact_mean(between, x, x2, y, y2)
        if y != x:
            total += mean
    return total


@kernel
def _break_tie(state: State, count: int) -> int:
    """The row of `tied` that SplitsTree4's rounding prefers."""
    between, partner, tied, totals = state.between, state.partner, state.tied, state.scores
    clusters = state.left[CLUSTERS]
    for rank in range(clusters):
        totals[state.leads[rank]] = -1.0
    best, least = 0, np.inf
    for row in range(count):
        x, y = tied[row, 0], tied[row, 1]
        if totals[x] < 0:
            totals[x] = _exact_total(state, x)
        if totals[y] < 0:
            totals[y] = _exact_total(state, y)
        mean = _exact_mean(between, x, partner[x], y, partner[y])
        criterion = (clusters - 2) * mean - totals[x] - totals[y]
        if criterion < least:
            best, least = row, criterion
    return best


@kernel
def last_pair(state: State) -> tuple[int, int]:
    """With only two clusters of two nodes left, the first node of each."""
    nodes = state.nodes
    return nodes[0], nodes[2] if state.partner[nodes[0]] == nodes[1] else nodes[1]


@kernel
def ends(state: State, x: int, y: int, way: int) -> tuple[int, int]:
    """The nodes that meet in each of the four ways to join two clusters."""
    return state.partner[x] if way & 1 else x, state.partner[y] if way & 2 else y


@in_place_kernel
def score_ends(state: State, x: int, y: int) -> int:
    """Put in `scores` the criterion for each way to join two clusters; return the best way."""
    between, partner, scores = state.between, state.partner, state.scores
    x2, y2 = partner[x], partner[y]
    if state.left[CLUSTERS] == 2:
        scores[0], scores[2] = between[x, y] + between[x2, y2], between[x, y2] + between[x2, y]
        scores[1] = scores[3] = np.inf
        return 0 if scores[0] < scores[2] else 2
    from_x = from_x2 = from_y = from_y2 = 0.0
    for place in counted(0, state.left[NODES]):
        node = state.nodes[place]
        whole = (partner[node] == node) | (node == x) | (node == x2) | (node == y) | (node == y2)
        part = 1.0 if whole else 0.5
        from_x += between[x, node] * part
        from_x2 += between[x2, node] * part
        from_y += between[y, node] * part
        from_y2 += between[y2, node] * part
    others = state.left[CLUSTERS] - 2 + (x != x2) + (y != y2)
    scores[0] = others * between[x, y] - from_x - from_y
    scores[1] = others * between[x2, y] - from_x2 - from_y
    scores[2] = others * between[x, y2] - from_x - from_y2
    scores[3] = others * between[x2, y2] - from_x2 - from_y2
    best = 0
    for way in range(1, 4):
        if scores[way] < scores[best]:
            best = way
    return best


@kernel
def _reduce(state: State, x: int, y: int, z: int) -> None:
    """Replace the path x, y, z by two nodes, which keep the names x and z."""
    between, nodes = state.between, state.nodes
    kept = 0
    for place in counted(0, state.left[NODES]):
        node = nodes[place]
        nodes[kept] = node
        kept += node != y
        if node != x and node != z:
            third = between[y, node] / 3
            between[x, node] = between[node, x] = 2 / 3 * between[x, node] + third
            between[z, node] = between[node, z] = 2 / 3 * between[z, node] + third
    between[x, z] = between[z, x] = 0.0
    state.left[NODES] = kept
    state.reductions[kept, 0], state.reductions[kept, 1], state.reductions[kept, 2] = x, y, z


@kernel
def _withdraw(state: State, x: int, y: int) -> None:
    """Take the clusters of two nodes off the list and out of the totals."""
    between, leads, partner = state.between, state.leads, state.partner
    x2, y2, kept = partner[x], partner[y], 0
    for rank in counted(0, state.left[CLUSTERS]):
        z = leads[rank]
        if z != x and z != x2 and z != y and z != y2:
            z2 = partner[z]
            state.total[z] -= _mean(between, x, x2, z, z2) + _mean(between, y, y2, z, z2)
            leads[kept] = z
            kept += 1
    state.left[CLUSTERS] = kept


@kernel
def _enter(state: State, x: int, x2: int) -> None:
    """Put the cluster led by x on the list and into the totals and floors."""
    between, leads, partner, floor = state.between, state.leads, state.partner, state.floor
    others, total, means = state.left[CLUSTERS], 0.0, state.scores
    for rank in range(others):
        z = leads[rank]
        means[rank] = mean = _mean(between, x, x2, z, partner[z])
        state.total[z] += mean
        total += mean
    share = total / max(others - 1, 1)
    rank = others
    while rank > 0 and leads[rank - 1] > x:
        z = leads[rank] = leads[rank - 1]
        rank -= 1
        floor[z] = min(floor[z], means[rank] - share)
    leads[rank], partner[x], partner[x2] = x, x2, x
    state.total[x], state.share[x], floor[x] = total, share, -np.inf
    state.left[CLUSTERS] = others + 1


@in_place_kernel
def join(state: State, x: int, y: int) -> None:
    """Make node x, of the later cluster, the neighbour of node y."""
    x2, y2 = state.partner[x], state.partner[y]
    if state.left[CLUSTERS] == 2:
        _reduce(state, x, y, y2)
        return
    _withdraw(state, x, y)
    if y == y2:
        x, x2, y, y2 = y, y2, x, x2
    if x != x2:
        _reduce(state, x2, x, y)
    if y != y2:
        _reduce(state, x2, y, y2)
    _enter(state, x2, y2)


@in_place_kernel
def agglomerate(state: State, rounding: float, joins: int) -> None:
    """Make up to `joins` joins. `rounding` bounds the error in the criterion."""
    for _ in range(joins):
        if state.left[NODES] <= 3:
            return
        if state.left[CLUSTERS] == 2:
            x, y = last_pair(state)
        else:
            count = tied_pairs(state, rounding)
            row = _break_tie(state, count) if count > 1 else 0
            x, y = state.tied[row, 0], state.tied[row, 1]
        x, y = ends(state, x, y, score_ends(state, x, y))
        join(state, x, y)


def expand(state: State) -> Ints:
    """Undo the reductions, starting from the circle of the last three nodes."""
    first, second, third = state.nodes[:3].tolist()
    after = {first: second, second: third, third: first}
    for x, y, z in state.reductions[3:].tolist():
        if after[x] != z:
            x, z = z, x
        after[x], after[y] = y, z
    order = [0]
    while taxon := after[order[-1]]:
        order.append(taxon)
    return np.array(order)
