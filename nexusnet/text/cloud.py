"""One text as a TreeCloud, a NetworkCloud or a network of neighbouring words."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from math import comb
from typing import TYPE_CHECKING, Any

import numpy as np

from nexusnet.errors import InputError, check_choice, chosen
from nexusnet.messages import note
from nexusnet.methods.table import Table
from nexusnet.model import Distances, Label, Network, Splits, Taxa
from nexusnet.model.arrays import Floats, Ints
from nexusnet.text import cooccurrence
from nexusnet.text.association import FORMULAS
from nexusnet.text.corpus import Corpus, read_corpus
from nexusnet.text.tokens import Tokens, tokenize
from nexusnet.text.vocabulary import WordList, chosen_words, word_list
from nexusnet.text.word_distances import NORMALIZATIONS, raw_distances

if TYPE_CHECKING:
    import networkx

KINDS = ("tree", "network", "observed", "histogram", "dispersion")
MAX_WORDS = 2000
MAX_WINDOW = 10**9


@dataclass(frozen=True, eq=False)
class Cloud:
    """The chosen words of a text, and where they stand in it."""

    words: Taxa
    tokens: Tokens
    windows: cooccurrence.Cooccurrence
    distance: str
    normalization: str

    @cached_property
    def positions(self) -> dict[str, Ints]:
        """Where each word occurs, counted from 0 in the whole text, stop words included."""
        sequence = self.tokens.numbered_as(self.words)
        found = np.flatnonzero(sequence >= 0)
        by_word = found[np.argsort(sequence[found], kind="stable")]
        return dict(zip(self.words, np.split(by_word, self.counts.cumsum()[:-1]), strict=True))

    @property
    def counts(self) -> Ints:
        return np.array([self.tokens.counts[word] for word in self.words])

    @cached_property
    def distances(self) -> Distances:
        """Co-occurrence distances, brought into the range 0 to 1."""
        matrix = NORMALIZATIONS[self.normalization](raw_distances(self.windows, self.distance))
        np.fill_diagonal(matrix, 0)
        return Distances(self.words, matrix)

    @property
    def font_sizes(self) -> list[int]:
        """Sizes from 9 to 18, which grow with the logarithm of the count."""
        return [9 + int(9.99999 * u) for u in _rescaled(np.log(self.counts), if_equal=0.55)]

    @property
    def colours(self) -> list[tuple[int, int, int]]:
        """Colours from red, for the earliest mean position, to blue for the latest."""
        means = np.array([positions.mean() for positions in self.positions.values()])
        return [(int(255 - u), 0, int(u)) for u in 255 * _rescaled(means, if_equal=127 / 255)]

    def splits(self, kind: str = "tree") -> Splits:
        """The splits of the neighbor-joining "tree" or of the Neighbor-Net "network"."""
        from nexusnet.methods.neighbornet import neighbor_net
        from nexusnet.methods.trees import neighbor_joining, tree_splits

        methods = {"tree": lambda d: tree_splits(neighbor_joining(d)), "network": neighbor_net}
        splits: Splits = chosen("kind of cloud", kind, methods)(self.distances)
        return splits

    def network(self, kind: str = "tree", *, unit_edges: bool = True) -> Network:
        """The drawing, with each word on a leaf of its own, in its size and colour.

        Unit edges keep long leaves from hiding the centre (Gambette et al. 2012). They change
        the coordinates only, not the weights.
        """
        from nexusnet.methods.networks.layout import layout

        network = layout(_with_every_leaf(self.splits(kind)), use_weights=not unit_edges)
        styles = zip(self.words, self.font_sizes, self.colours, strict=True)
        labels = (Label(word, f"Dialog-PLAIN-{size}", colour) for word, size, colour in styles)
        vertices = network.taxon_vertices.tolist()
        return replace(network, vertex_labels=dict(zip(vertices, labels, strict=True)))

    def graph(self, *, gap: int = 2, min_degree: int = 0) -> networkx.Graph:
        """The observed network: words linked when within `gap` tokens, once stop words are gone.

        An edge's weight is the number of such pairs of tokens. A node has its count, its degree
        and its betweenness, which ignores weights. Both are computed before `min_degree` applies.
        """
        import networkx

        is_kept = self.tokens.numbered_as([""]) < 0  # a stop word is the empty word
        sequence = self.tokens.numbered_as(self.words)[is_kept]
        pairs = cooccurrence.nearby_pairs(sequence, len(self.words), gap=gap)
        graph = networkx.from_numpy_array(pairs, nodelist=list(self.words))
        betweenness = networkx.betweenness_centrality(graph, normalized=False)
        others = len(graph) - 1
        for word, degree in graph.degree:
            graph.nodes[word].update(
                count=self.tokens.counts[word],
                degree=degree,
                betweenness=betweenness[word],
                normalized_degree=degree / others,
                normalized_betweenness=betweenness[word] / max(comb(others, 2), 1),
            )
        graph.remove_nodes_from([word for word, degree in graph.degree if degree < min_degree])
        if not graph:
            raise InputError(f"no word has {min_degree} neighbours; lower --min-degree")
        return graph

    def rows(self, kind: str = "tree", *, gap: int = 2, min_degree: int = 0) -> Table:
        """The numbers behind one kind of chart, with headings. Those of a cloud are distances."""
        check_choice("kind of chart", kind, KINDS)
        tables: dict[str, Callable[[], Table]] = {
            "histogram": self._count_rows,
            "dispersion": self._position_rows,
            "observed": lambda: _links(self.graph(gap=gap, min_degree=min_degree)),
        }
        return tables.get(kind, self._distance_rows)()

    def _count_rows(self) -> Table:
        places, length = self.positions.items(), len(self.tokens.ids)
        counts = ([word, len(at), len(at) / length, at.mean()] for word, at in places)
        return Table([["word", "count", "frequency", "mean_position"], *counts])

    def _position_rows(self) -> Table:
        ticks = ([word, one] for word, at in self.positions.items() for one in at.tolist())
        return Table([["word", "position"], *ticks])

    def _distance_rows(self) -> Table:
        distances = zip(self.words, self.distances.matrix.tolist(), strict=True)
        return Table([["taxon", *self.words], *([word, *row] for word, row in distances)])

    def to_frame(self, kind: str = "histogram", **options: int) -> Any:
        """`rows` as a pandas DataFrame, by default with each word's count and mean position."""
        return self.rows(kind, **options).to_frame()


def _links(graph: networkx.Graph) -> Table:
    """Each word's centralities, then the weight of its link to every other word."""
    facts = next(iter(graph.nodes.values()))
    rows = Table([["word", *facts, *(f"with {word}" for word in graph)]])
    for word, node in graph.nodes.items():
        weights = (graph[word].get(other, {}).get("weight", 0) for other in graph)
        rows.append([word, *node.values(), *weights])
    return rows


def _rescaled(values: Floats, if_equal: float) -> Floats:
    """`values` stretched to run from 0 to 1. If they are all equal, each becomes `if_equal`."""
    spread = float(np.ptp(values))
    return (values - float(values.min())) / spread if spread else np.full(len(values), if_equal)


def _with_every_leaf(splits: Splits) -> Splits:
    """Add any missing leaf edge with weight 0, so that no two words share a vertex."""
    size = len(splits.taxa)
    leaves = Splits.from_sides(splits.taxa, np.eye(size), np.zeros(size))
    bits, first = np.unique(np.vstack([splits.bits, leaves.bits]), axis=0, return_index=True)
    order = first.argsort()
    weights = np.r_[splits.weights, leaves.weights][first[order]]
    return replace(splits, bits=bits[order], weights=weights)


def cloud(
    text: Corpus,
    *,
    top: int = 30,
    min_count: int = 1,
    only: WordList | None = None,
    window: int = 30,
    step: int = 1,
    separator: str | None = None,
    distance: str = "jaccard",
    normalization: str = "auto",
    stop_words: WordList | None = None,
    own_words: WordList | None = None,
    lemmas: str | None = None,
    tokenizer: str = "auto",
    encoding: str | None = None,
) -> Cloud:
    """Co-occurrence of the `top` most frequent words of a text (Gambette and Veronis 2010).

    `text` is a file, a folder or `{name: text}`; several texts are read as one. `only` imposes
    the words. Windows of `window` tokens slide by `step`, or else the word `separator` cuts the
    text into disjoint ones. By default English and Japanese function words are stop words; they
    still fill places in a window. In Japanese, `own_words` stay whole. Time is linear in the
    length of the text.
    """
    if not (1 <= window <= MAX_WINDOW and 1 <= step <= MAX_WINDOW):
        raise InputError(f"the window and the step must be from 1 to {MAX_WINDOW:,} tokens")
    check_choice("co-occurrence distance", distance, FORMULAS)
    check_choice("normalization", normalization, NORMALIZATIONS)
    wanted, separator = word_list(only or ()), separator and separator.lower()
    stopped = set(word_list("default" if stop_words is None else stop_words))
    stopped -= {separator, *wanted}
    own = word_list(own_words or ())
    whole = "\n\n".join(read_corpus(text, encoding=encoding).values())
    tokens = tokenize(whole, tokenizer=tokenizer, lemmas=lemmas, stop_words=stopped, own_words=own)
    counts = {word: count for word, count in tokens.counts.items() if word != separator}
    few_are_stopped = sum(counts.values()) > 0.75 * len(tokens.ids)
    if stop_words is None and not only and few_are_stopped:
        note("the built-in stop words, English and Japanese, hardly occur; see --stop-words")
    words = chosen_words(counts, wanted, top, min_count, scores=counts)
    if not 2 <= len(words) <= MAX_WORDS:
        raise InputError(f"a cloud needs from 2 to {MAX_WORDS} different words, not {len(words)}")
    sequence = tokens.numbered_as(words)
    if not separator:
        windows = cooccurrence.sliding_windows(sequence, len(words), width=window, step=step)
    elif separator in tokens.counts:
        separators = tokens.numbered_as([separator]) >= 0
        windows = cooccurrence.separated_windows(sequence, len(words), separators)
    else:
        raise InputError(
            f"the separator '{separator}' is no word of the text; "
            "punctuation is one only with --tokenizer spaces"
        )
    return Cloud(Taxa(words), tokens, windows, distance, normalization)
