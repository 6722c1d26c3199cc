"""The stages, as functions from a document to a document, and `run`, which chains them.

Each accepts a Document, a path, a model value, a square array or a DataFrame. A method that is
not named is the one the file records, else the default. `options` are those of the method,
`like="splitstree4"` gives SplitsTree4's own numbers, and `dialect` is the NEXUS to write.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nexusnet.errors import InputError, located
from nexusnet.messages import note
from nexusnet.model import Bootstrap, Cycle, Distances, Network, Splits, Trees
from nexusnet.nexus import Dialect, Document
from nexusnet.pipeline import compute, table
from nexusnet.pipeline.blocks import KINDS, holds, is_tree
from nexusnet.pipeline.execute import (
    execute,
    finished,
    given_cycle,
    usable_distances,
    without_stale,
)
from nexusnet.pipeline.plan import Planner
from nexusnet.pipeline.recipe import Recipe, Resampling, recorded
from nexusnet.pipeline.resampling import resampled
from nexusnet.pipeline.selection import labels_in, without_hidden_taxa
from nexusnet.pipeline.sources import Source, as_document
from nexusnet.pipeline.steps import Step
from nexusnet.pipeline.table import DISTANCES, NEIGHBOR_NET, NETWORK, SPLITS, TEXTS, TREES, Method

DIALECT: Dialect = "splitstree4"


def run(
    source: Source,
    *,
    distance: str | None = None,
    method: str | None = None,
    bootstrap: int = 0,
    seed: int = 1,
    jobs: int | None = None,
    outgroup: Sequence[str] = (),
    like: str | None = None,
    dialect: Dialect = DIALECT,
    **options: Any,
) -> Document:
    """Compute every block from the raw data to the network.

    `distance` and `method` name rows of the table of methods, and `bootstrap` is a number of
    replicates. `outgroup` names the taxa at which figures root a tree.
    The result has the same bytes as a pipe of the single stages.
    """
    asked = _asked(distance, table.DISTANCE_METHODS) + _asked(method, table.ANALYSES)
    before, asked, options = _opened(source, asked, options, jobs)
    with _working_on(before, like) as document:
        planner = Planner(document, *asked, options=options)
        for step in planner.route(NETWORK, afresh=True):
            if step.method.target == NETWORK and bootstrap:
                document = resampled(document, Resampling(bootstrap, seed, (), like), jobs)
            document = execute(document, step, like)
        return finished(before, _with_outgroup(document, outgroup), dialect)


def distances(source: Source, method: str | None = None, **options: Any) -> Document:
    """Add DISTANCES, computed from the characters. A file with only distances passes through."""
    return _stage(DISTANCES, source, method, **options)


def tree(source: Source, method: str | None = None, **options: Any) -> Document:
    """Add TREES, holding one tree computed from the distances; by default neighbor-joining."""
    return _stage(TREES, source, method, **options)


def splits(source: Source, method: str | None = None, **options: Any) -> Document:
    """Add SPLITS. Neighbor-Net uses the file's cycle if it has one, and folds it into the block."""
    return _stage(SPLITS, source, method, **options)


def network(source: Source, method: str | None = None, **options: Any) -> Document:
    """Add NETWORK, which SplitsTree4 shows as stored. The styling of an old one carries over."""
    return _stage(NETWORK, source, method, **options)


def cycle(
    source: Source,
    method: str | None = None,
    *,
    like: str | None = None,
    dialect: Dialect = DIALECT,
) -> Document:
    """Add a Cycle block with the Neighbor-Net ordering of the distances."""
    _asked(method, table.emitting(table.CYCLE))
    before = as_document(source)
    with _working_on(before, like) as document:
        document = ensure(document, Distances, like)
        step = Planner(document, NEIGHBOR_NET).producer(SPLITS)
        assert step is not None
        order, settings = (
            compute.ordering(usable_distances(document)),
            Recipe(document).with_step(step),
        )
        return finished(
            before, without_stale(document, DISTANCES).replace(order, settings), dialect
        )


def bootstrap(
    source: Source,
    replicates: int = 1000,
    *,
    seed: int = 1,
    jobs: int | None = None,
    like: str | None = None,
    dialect: Dialect = DIALECT,
) -> Document:
    """Add support values to SPLITS, and st_Bootstrap (Felsenstein 1985).

    Each replicate repeats the recorded analysis on characters drawn with replacement; a word
    list is resampled by concept. The result depends on `seed` but not on `jobs`.
    """
    before = as_document(source)
    with _working_on(before, like) as document:
        document = ensure(document, Splits, like)
        earlier = Recipe(document).resampling if document.has(Bootstrap) else None
        if earlier and earlier.filters:
            # Those filters used the old support, so start again from the splits before them.
            step = Planner(document).route(SPLITS, afresh=False)[-1]
            document = execute(document, step, like, given_cycle(document))
        plan = Resampling(replicates, seed, earlier.filters if earlier else (), like)
        return finished(before, resampled(document, plan, jobs), dialect)


def ensure(
    document: Document, kind: type[Distances | Trees | Splits | Network], like: str | None = None
) -> Document:
    """The document, with a block of `kind` computed only if it has none."""
    if document.has(kind):
        return document
    goal = next(block for block, held in KINDS.items() if held is kind)
    with _working_on(document, like) as visible:
        return _advance(visible, goal, (), {}, like)


def _stage(
    goal: str,
    source: Source,
    method: str | None,
    *,
    like: str | None = None,
    dialect: Dialect = DIALECT,
    jobs: int | None = None,
    **options: Any,
) -> Document:
    before, asked, options = _opened(source, _asked(method, table.emitting(goal)), options, jobs)
    with _working_on(before, like) as document:
        return finished(before, _advance(document, goal, asked, options, like), dialect)


def _advance(
    document: Document,
    goal: str,
    asked: tuple[Method, ...],
    options: Mapping[str, Any],
    like: str | None,
) -> Document:
    """Compute `goal` from the nearest block that the document holds."""
    if not asked and goal == TREES and TREES not in Recipe(document).steps:
        asked = _asked("nj", table.emitting(TREES))
    elif not asked and goal == SPLITS and document.has(Cycle):
        asked = (NEIGHBOR_NET,)
    for step in Planner(document, *asked, options=options).route(goal, afresh=False):
        cycle = given_cycle(document) if step.method is NEIGHBOR_NET else None
        if cycle and not holds(document, table.CYCLE):
            note("keeping the CYCLE stored in SPLITS; the cycle stage computes a new one")
        document = execute(document, step, like, cycle)
    return document


def _with_outgroup(document: Document, names: Sequence[str]) -> Document:
    if not names:
        return document
    if not is_tree(document):
        raise InputError("an outgroup roots a tree; use it with --method nj, bionj or upgma")
    labels = [document.taxa[document.taxa.find(name)] for name in labels_in(names, document.taxa)]
    return document.replace(recorded(Recipe(document).assumptions, "outgroup", taxa=labels))


def _asked(name: str | None, methods: tuple[Method, ...]) -> tuple[Method, ...]:
    return (table.find(name, methods),) if name else ()


def read_texts(
    folder: Source, method: Method, options: Mapping[str, Any], jobs: int | None
) -> Document:
    """The distances between the files of a folder."""
    if not (isinstance(folder, str | os.PathLike) and Path(folder).is_dir()):
        raise InputError(f"{method.name} compares the files of a folder; name the folder")
    step = Step.of(method, options)
    distances = method.load()(folder, **step.options, jobs=jobs, encoding=options.get("encoding"))
    document = Document.of(distances, source=os.fspath(folder))
    return document.replace(Recipe(document).with_step(step))


def _opened(
    source: Source, asked: tuple[Method, ...], options: Mapping[str, Any], jobs: int | None
) -> tuple[Document, tuple[Method, ...], dict[str, Any]]:
    """The document, and the methods and options that are still to be applied to it."""
    given = {name: value for name, value in options.items() if value is not None}
    if asked and asked[0].source == TEXTS:
        document = read_texts(source, asked[0], given, jobs)
        used = {"encoding", *asked[0].defaults}
        return document, asked[1:], {name: given[name] for name in given.keys() - used}
    return as_document(source), asked, given


@contextmanager
def _working_on(document: Document, like: str | None) -> Iterator[Document]:
    if like not in (None, "splitstree4"):
        raise InputError(f"like is '{like}'; the only program to imitate is 'splitstree4'")
    with located(document.source):
        yield without_hidden_taxa(document)
