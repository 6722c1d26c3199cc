"""Whether a stored network shows the splits it is stored with."""

from __future__ import annotations

from itertools import product

import numpy as np

from nexusnet.errors import InputError, listing
from nexusnet.methods.networks.directions import Angles, around_cycle
from nexusnet.methods.networks.graph import UNREACHED, arrival_edges, fingerprints
from nexusnet.methods.networks.layout import LEGIBLE_VERTICES
from nexusnet.methods.networks.rooted import unrooted
from nexusnet.model import Network, Splits
from nexusnet.model.arrays import Bools, Floats

# Weights are stored as float32; coordinates too, after being summed along long paths.
_WEIGHT_ROUNDING = 1e-6
_PLACE_ROUNDING = 1e-4
# SplitsTree4 refuses an edge that weighs more.
_HEAVIEST_EDGE = 10_000


def disagreement(network: Network, splits: Splits) -> str | None:
    """Where and by how much `network` fails to show `splits`, or None if it shows them.

    Every edge must have its split's weight, and the edges of a split must cut the taxa apart as
    the split does. No vertex may bear another taxon's name. Coordinates, styles and a root play no
    part. Splits may be absent if they have no weight, or for the reasons that `layout` and
    `outline` leave them out.
    """
    if network.taxa != splits.taxa:
        return "the network and the splits are on different taxa"
    network = unrooted(network)
    for edge in np.flatnonzero(~np.isin(network.edge_splits, range(len(splits))))[:1]:
        return f"edge {edge + 1} belongs to none of the {len(splits)} splits"
    fault = _wrong_weight(network, splits) or _wrong_cut(network, splits)
    return fault or _absent(network, splits) or misnaming(network)


def misnamed_vertices(network: Network) -> dict[int, list[str]]:
    """The vertices that bear other taxa's names in place of their own, each with those names."""
    places = dict(zip(network.taxa, network.taxon_vertices.tolist(), strict=True))
    borne = {vertex: _names_in(label.text) for vertex, label in network.vertex_labels.items()}

    def is_named(taxon: str) -> bool:
        return places[taxon] < 0 or taxon in borne.get(places[taxon], ())

    found, taxa_at = {}, network.taxa_at
    for vertex, names in borne.items():
        strangers = [name for name in names if places.get(name, -1) not in (-1, vertex)]
        # Any text may stand at an empty vertex, unless it was taken from its taxon's vertex.
        if strangers and not all(map(is_named, taxa_at.get(vertex, strangers))):
            found[vertex] = strangers
    return found


def misnaming(network: Network) -> str | None:
    """`misnamed_vertices` in words, or None if there are none."""
    wrong = misnamed_vertices(network)
    for vertex, names in wrong.items():
        held = listing(network.taxa_at.get(vertex, ())) or "no taxon"
        total = f"; {len(wrong)} vertices are misnamed in all" if len(wrong) > 1 else ""
        return f"vertex {vertex + 1} holds {held}, but is labelled {listing(names)}{total}"
    return None


def _names_in(text: str) -> list[str]:
    """SplitsTree4 joins the names on a vertex with commas, and a name may hold commas too."""
    return list(dict.fromkeys([text, *map(str.strip, text.split(","))]))


def network_splits(network: Network) -> Splits:
    """The splits that a split network shows, in the order of their numbers."""
    network = unrooted(network)
    if (network.edge_splits < 0).any():
        raise InputError("this is not a split network: it has edges that belong to no split")
    drawn, first_edges = np.unique(network.edge_splits, return_index=True)
    sides = _sides(network, int(drawn.max(initial=-1)) + 1)
    if isinstance(sides, str):
        raise InputError(f"this is not a split network: {sides}")
    return Splits.from_sides(network.taxa, sides[drawn], network.edge_weights[first_edges])


def moved_vertices(network: Network, splits: Splits) -> bool:
    """Whether the drawing departs from equal angles by more than turning, flipping or scaling.

    `network` must show `splits`; see `disagreement`.
    """
    drawn, edge_splits = np.unique(network.edge_splits, return_inverse=True)
    # Where there was no cycle, `layout` finds one for the splits it draws and `outline` for all.
    for shown in (splits.take(drawn), around_cycle(splits)[0].take(drawn)):
        for use_weights, spread in product((True, False), (False, True)):
            vectors = Angles(use_weights).vectors(*around_cycle(shown), spread=spread)
            if _is_image(network, vectors[edge_splits]):
                return False
    return True


def _is_image(network: Network, vectors: Floats) -> bool:
    """Whether one turn, flip and scale take these vectors to the edges, in either direction."""
    points, expected = network.coordinates @ [1, 1j], vectors @ [1, 1j]
    found = points[network.edges[:, 1]] - points[network.edges[:, 0]]
    if not (found.any() and expected.any()):
        return bool(found.any() == expected.any())
    longest = np.abs(expected).argmax()
    images = [image * (found[longest] / image[longest]) for image in (expected, expected.conj())]
    misfit = min(np.minimum(abs(found - image), abs(found + image)).max() for image in images)
    return bool(misfit <= _PLACE_ROUNDING * np.abs(points).max())


def _named(splits: Splits, split: int) -> str:
    return f"split {split + 1} ({listing(splits.members(split), 4)})"


def _wrong_weight(network: Network, splits: Splits) -> str | None:
    if network.view.layout == "rectilinear" and (network.edge_weights == 1).all():
        return None  # SplitsTree4's cladogram stores no weights
    # SplitsTree4 reads a negative weight as 0 in a split, but not in an edge.
    found = network.edge_weights.clip(0)
    expected = splits.weights.clip(0)[network.edge_splits]
    if 0 < found.max(initial=0) <= _HEAVIEST_EDGE < expected.max(initial=0):
        # Our files scale such edges by a power of two, and a save in SplitsTree4 loses the factor.
        found = found * 2 ** np.round(np.log2(expected.max() / found.max()))
    excess = np.abs(found - expected) - _WEIGHT_ROUNDING * expected
    wrong = np.count_nonzero(excess > 1e-9 * expected.max(initial=0))
    if not wrong:
        return None
    edge = int(excess.argmax())
    return (
        f"edge {edge + 1} has weight {found[edge]:.7g}, but its "
        f"{_named(splits, network.edge_splits[edge])} has {expected[edge]:.7g}"
        + (f"; {wrong} edges differ in all" if wrong > 1 else "")
    )


def _sides(network: Network, count: int) -> Bools | str:
    """For each split, the taxa that its edges cut off from the first; or why they make no cut."""
    taxa, edges, at = network.taxa, network.edges, network.taxon_vertices
    for taxon in np.flatnonzero(at < 0)[:1]:
        return f"taxon '{taxa[taxon]}' is at no vertex"
    vertices = len(network.coordinates)
    arrivals = arrival_edges(edges, np.ones(len(edges), np.bool_), at[0], vertices)
    for vertex in np.flatnonzero(arrivals == UNREACHED)[:1]:
        return f"no path joins vertex {vertex + 1} to taxon '{taxa[0]}'"
    # The start arrives by edge -1, for which a loop is appended.
    parents = np.append(edges.sum(axis=1), 2 * at[0])[arrivals] - np.arange(vertices)
    crossed = np.append(network.edge_splits, count)[arrivals]
    # Each vertex gets a word for the splits on its path from the first taxon, by pointer jumping.
    words = np.append(fingerprints(count), np.uint64(0))
    beyond, above = words[crossed], parents
    while (above != at[0]).any():
        beyond, above = beyond ^ beyond[above], above[above]
    across = beyond[edges[:, 0]] ^ beyond[edges[:, 1]]
    for edge in np.flatnonzero(across != words[network.edge_splits])[:1]:
        return f"edge {edge + 1} closes a loop that crosses some split an odd number of times"
    sides = np.zeros((count + 1, len(taxa)), np.bool_)
    columns = np.arange(len(taxa))
    while (at != at[0]).any():
        sides[crossed[at], columns] ^= True
        at = parents[at]
    return sides[:count]


def _wrong_cut(network: Network, splits: Splits) -> str | None:
    sides = _sides(network, len(splits))
    if isinstance(sides, str):
        return sides
    differs = (np.packbits(sides, axis=1) != splits.bits).any(axis=1)
    for split in network.edge_splits[differs[network.edge_splits]][:1]:
        wrong = sides[split] ^ splits.take(np.array([split])).sides[0]
        strays = np.flatnonzero(wrong if 2 * wrong.sum() <= len(wrong) else ~wrong)
        names = listing(splits.taxa[taxon] for taxon in strays)
        return f"the edges of {_named(splits, split)} put {names} on the wrong side"
    return None


def _absent(network: Network, splits: Splits) -> str | None:
    drawn = np.bincount(network.edge_splits, minlength=len(splits)) > 0
    absent = ~drawn & (splits.weights > 0)
    if not absent.any():
        return None
    off_cycle = around_cycle(splits)[0].arcs[:, 0] < 0
    inner = splits.sizes > 1
    lightest = splits.weights[drawn & inner].min(initial=np.inf)
    thinned = off_cycle.any() or len(network.coordinates) > LEGIBLE_VERTICES / 2
    excused = off_cycle | (thinned & inner & (splits.weights <= lightest * (1 + _WEIGHT_ROUNDING)))
    for split in np.flatnonzero(absent & ~excused)[:1]:
        return f"{_named(splits, split)}, of weight {splits.weights[split]:.7g}, has no edge"
    return None
