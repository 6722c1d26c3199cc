"""A tree-shaped network drawn from a root, with square corners."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from nexusnet.errors import InputError, listing
from nexusnet.messages import note
from nexusnet.model import Label, Network, Splits, Tree, View
from nexusnet.model.arrays import Bools, Floats, Ints
from nexusnet.model.network import taxon_labels

T = TypeVar("T")


class _Walk:
    """A tree seen from one vertex. `order` lists parents before their children."""

    def __init__(self, graph: Network, start: int) -> None:
        count = len(graph.coordinates)
        neighbours: list[list[tuple[int, int]]] = [[] for _ in range(count)]
        for edge, (a, b) in enumerate(graph.edges.tolist()):
            neighbours[a].append((b, edge))
            neighbours[b].append((a, edge))
        self.parent, self.edge = np.full(count, -1), np.full(count, -1)
        self.order = [start]
        for vertex in self.order:
            for other, edge in neighbours[vertex]:
                if other != start and self.parent[other] < 0:
                    self.parent[other], self.edge[other] = vertex, edge
                    self.order.append(other)
        if not len(self.order) == count == len(graph.edges) + 1:
            raise InputError(
                "this network is not a tree, so it cannot be drawn from a root; "
                "draw it as a network, or compute a tree first with 'run --method nj'"
            )

    def depths(self, lengths: Floats) -> Floats:
        """The distance of each vertex from the start."""
        depths = np.zeros(len(self.order))
        for vertex in self.order[1:]:
            depths[vertex] = depths[self.parent[vertex]] + lengths[self.edge[vertex]]
        return depths

    def totals(self, vertices: Ints) -> Ints:
        """How many of `vertices` lie at or below each vertex."""
        totals = np.bincount(vertices[vertices >= 0], minlength=len(self.order))
        for vertex in self.order[:0:-1]:
            totals[self.parent[vertex]] += totals[vertex]
        return totals


def tree_graph(tree: Tree, splits: Splits) -> Network:
    """`tree` as a graph whose last vertex is the root, and whose edges refer to `splits`."""
    nodes = np.arange(len(tree.parents))
    taxon_vertices = np.full(len(tree.taxa), -1)
    taxon_vertices[tree.node_taxa[tree.node_taxa >= 0]] = nodes[tree.node_taxa >= 0]
    below = taxon_vertices == nodes[:, None]
    for node, parent in enumerate(tree.parents[:-1].tolist()):
        below[parent] |= below[node]
    numbers = {key: number for number, key in enumerate(splits.keys)}
    keys = np.packbits(below ^ below[:, :1], axis=1)[:-1]
    names = {
        node: Label(text)
        for node, text in enumerate(tree.node_labels or ())
        if text.strip("0123456789./")  # numbers are support, which the splits carry
    }
    return Network(
        tree.taxa,
        np.zeros((len(nodes), 2)),
        np.column_stack([tree.parents, nodes])[:-1],
        np.nan_to_num(tree.lengths[:-1], nan=1),
        np.array([numbers.get(key.tobytes(), -1) for key in keys]),
        taxon_vertices,
        names | taxon_labels(tree.taxa, taxon_vertices),
    )


def rooted_at_outgroup(graph: Network, outgroup: Sequence[int]) -> Network:
    """`graph` with a root, as its last vertex, in the middle of the outgroup's edge."""
    inside = np.isin(np.arange(len(graph.taxa)), outgroup)
    drawn = graph.taxon_vertices >= 0
    if inside[drawn].all() or not inside[drawn].any():
        raise InputError("the outgroup holds every taxon of the tree, or none; it needs some")
    graph = _with_taxa_on_leaves(graph, apart=inside)
    walk = _Walk(graph, graph.taxon_vertices[drawn & ~inside][0])
    held, total = walk.totals(graph.taxon_vertices[inside]), walk.totals(graph.taxon_vertices)
    vertex = int(np.where(held == held.max(), total, len(inside) + 1).argmin())
    if total[vertex] > held[vertex]:
        raise InputError(
            f"no edge of the tree sets {listing(graph.taxa.take(outgroup))} apart from the other "
            "taxa; choose an outgroup that is a clade, or just one taxon"
        )
    edge = walk.edge[vertex]
    return _divided(graph, edge, vertex, graph.edge_weights[edge] / 2)


def rooted_at_midpoint(graph: Network) -> Network:
    """`graph` with a root, as its last vertex, halfway along its longest path."""
    if not len(graph.edges):
        return graph
    lengths = graph.edge_weights.clip(np.finfo(float).tiny ** 0.5)
    walk = _Walk(graph, int(_Walk(graph, 0).depths(lengths).argmax()))
    depths = walk.depths(lengths)
    vertex, half = int(depths.argmax()), depths.max() / 2
    while depths[walk.parent[vertex]] > half:
        vertex = walk.parent[vertex]
    note("the tree is drawn from its midpoint; --outgroup roots it elsewhere")
    return _divided(graph, walk.edge[vertex], vertex, depths[vertex] - half)


def rectangular(graph: Network, *, aligned: bool, unit_edges: bool, ladder: bool) -> Network:
    """Lay the tree out from its last vertex, with a row for each taxon. x is depth, y the row.

    With `aligned`, tips end in one line, which is to scale only if the tree is ultrametric.
    With `ladder`, smaller clades come first.
    """
    root, edges = len(graph.coordinates) - 1, len(graph.edges)
    graph = _with_taxa_on_leaves(graph, root=root)
    walk = _Walk(graph, root)
    lengths = graph.edge_weights.clip(0)
    steps = np.where(np.arange(len(lengths)) < edges, 1.0, 0.0)
    x = walk.depths(steps if unit_edges else lengths)
    tips = x[graph.taxon_vertices[graph.taxon_vertices >= 0]]
    in_line = aligned and (unit_edges or np.ptp(tips) > 1e-3 * tips.max())
    if in_line:
        x = np.zeros(len(x))
        for vertex in walk.order[:0:-1]:
            x[walk.parent[vertex]] = min(x[walk.parent[vertex]], x[vertex] - 1)
    y = _rows(walk, walk.totals(graph.taxon_vertices), ladder)
    children = np.argsort(walk.edge)[1:]
    parents = walk.parent[children]
    corners = zip(x[parents].tolist(), y[children].tolist(), strict=True)
    return replace(
        graph,
        coordinates=np.column_stack([x, y]),
        edges=np.column_stack([parents, children]),
        bends={edge: (corner,) for edge, corner in enumerate(corners)},
        view=View(to_scale=graph.view.to_scale and not (in_line or unit_edges)),
    )


def edges_above(drawn: Network, taxa: Bools) -> Bools:
    """The edges of a `rectangular` tree that lead to none but the marked taxa."""
    parents, children = drawn.edges.T
    walk = _Walk(drawn, int(min(np.setdiff1d(parents, children), default=0)))
    return np.asarray(walk.totals(drawn.taxon_vertices[~taxa])[children] == 0)


def _rows(walk: _Walk, sizes: Ints, ladder: bool) -> Floats:
    """The y of each vertex. Leaves take rows in turn, and a parent is midway between children."""
    children: list[list[int]] = [[] for _ in walk.order]
    for vertex in sorted(walk.order[1:], key=lambda vertex: (ladder * sizes[vertex], vertex)):
        children[walk.parent[vertex]].append(vertex)
    rows, taken, waiting = np.zeros(len(sizes)), 0, walk.order[:1]
    while waiting:
        vertex = waiting.pop()
        waiting += reversed(children[vertex])
        if not children[vertex]:
            height = sizes[vertex] + 0.5 if sizes[vertex] > 1 else 1  # a list needs a frame
            rows[vertex], taken = taken + height / 2, taken + height
    for vertex in reversed(walk.order):
        if children[vertex]:
            rows[vertex] = (rows[children[vertex][0]] + rows[children[vertex][-1]]) / 2
    return rows


def _divided(graph: Network, edge: int, end: int, distance: float) -> Network:
    """`graph` with a new vertex on `edge`, at `distance` from its vertex `end`."""
    grown = _grown(graph, [end], distance, graph.edge_splits[edge])
    edges, weights, styles = grown.edges.copy(), grown.edge_weights.copy(), dict(grown.edge_styles)
    edges[edge, edges[edge] == end] = len(graph.coordinates)
    weights[edge] -= distance
    if edge in styles:
        styles[len(graph.edges)] = styles[edge]
    return replace(grown, edges=edges, edge_weights=weights, edge_styles=styles)


def _with_taxa_on_leaves(graph: Network, root: int = -1, apart: Bools | None = None) -> Network:
    """Move the taxa on inner vertices and the root to new leaves, on edges of length 0.

    A vertex that holds both taxa marked in `apart` and other taxa gets one new leaf for each kind.
    """
    count, vertices = len(graph.coordinates), graph.taxon_vertices.copy()
    inner = np.bincount(graph.edges.ravel(), minlength=count) != 1
    moving = inner[vertices] | (vertices == root)
    marked = np.zeros(len(vertices), np.bool_) if apart is None else apart
    mixed = np.intersect1d(vertices[marked], vertices[~marked])
    moving = (moving | np.isin(vertices, mixed)) & (vertices >= 0)
    homes, leaves = np.unique(2 * vertices[moving] + marked[moving], return_inverse=True)
    vertices[moving] = count + leaves
    moved = {count + leaf: home for leaf, home in enumerate((homes // 2).tolist())}
    left = set(moved.values())

    def carried(values: Mapping[int, T]) -> dict[int, T]:
        kept = {vertex: value for vertex, value in values.items() if vertex not in left}
        return kept | {leaf: values[home] for leaf, home in moved.items() if home in values}

    labels = dict(graph.vertex_labels)
    for vertex in labels.keys() & set(mixed.tolist()):
        labels[vertex] = labels[vertex]._replace(text="")  # it named the taxa of both leaves
    return replace(
        _grown(graph, list(moved.values()), 0, -1),
        taxon_vertices=vertices,
        vertex_labels=carried(labels),
        vertex_styles=carried(graph.vertex_styles),
    )


def _grown(graph: Network, vertices: Sequence[int], weight: float, split: int) -> Network:
    """`graph` with a new vertex joined to each of `vertices`."""
    count, added = len(graph.coordinates), len(vertices)
    joins = np.column_stack([vertices, count + np.arange(added)])
    return replace(
        graph,
        coordinates=np.zeros((count + added, 2)),
        edges=np.concatenate([graph.edges.reshape(-1, 2), joins]),
        edge_weights=np.append(graph.edge_weights, [weight] * added),
        edge_splits=np.append(graph.edge_splits, [split] * added),
    )
