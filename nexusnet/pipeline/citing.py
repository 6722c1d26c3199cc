"""A file's recipe as a paragraph for the methods section of a paper, with its references."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

from nexusnet import __version__
from nexusnet.errors import InputError
from nexusnet.model import Cycle, Distances, Network, Splits, Trees
from nexusnet.nexus import Document
from nexusnet.pipeline.method import Trait
from nexusnet.pipeline.recipe import Recipe
from nexusnet.pipeline.registry import CHAIN
from nexusnet.pipeline.selection import included_characters
from nexusnet.pipeline.soundness import usable
from nexusnet.pipeline.sources import DocumentLike, as_document
from nexusnet.pipeline.steps import Step

_SPLITSTREE4, _BOOTSTRAP = "Huson and Bryant 2006", "Felsenstein 1985"
_WHAT_A_STEP_DID: dict[type, str] = {
    Distances: "Distances were computed",
    Trees: "A tree was built",
    Cycle: "The taxa were ordered in a circle",
    Splits: "Splits were computed",
    Network: "The network was built",
}


class Citation(NamedTuple):
    paragraph: str
    references: list[str]

    def __str__(self) -> str:
        return "\n".join([self.paragraph, "", *self.references]).rstrip()


def cite(source: DocumentLike) -> Citation:
    """Describe the analysis that a file records. Only results that the file holds are described."""
    document = usable(as_document(source))
    steps = _steps_taken(document)
    if not steps:
        raise InputError(
            "the file records no analysis to describe; use `run` first", document.source
        )
    paragraph = " ".join(
        [*_data(document), *_analysis(document, steps), _programs(document, steps)]
    )
    known = tomllib.loads((files("nexusnet.pipeline") / "references.toml").read_text("utf-8"))
    return Citation(paragraph, sorted(text for key, text in known.items() if key in paragraph))


def _steps_taken(document: Document) -> list[Step]:
    """The recorded steps up to the last stored result, with the filters in their place."""
    recipe = Recipe.of(document)
    stored = list(filter(document.has, CHAIN))
    steps: list[Step] = []
    needed = {*stored}
    for model in (Network, Splits, Cycle, Trees, Distances):
        if model in needed and (step := recipe.steps.get(model)):
            needed.update(step.method.inputs)
            # SplitsTree4 names this filter in every file, although it seldom has any effect.
            filters = [each for each in recipe.filters if not each.has(Trait.SPARES_CIRCULAR)]
            steps[:0] = [step, *(filters if model is Splits else ())]
    return steps


def _data(document: Document) -> Iterator[str]:
    taxa = f"{len(document.taxa):,} taxa"
    if characters := document.characters:
        used = included_characters(document).count
        units = len(set(characters.concepts or ()))
        coded = f", which code {units:,} concepts or loci" if units else ""
        yield f"The data were {characters.count:,} characters for {taxa}{coded}."
        if used < characters.count:
            yield f"Of these characters, {characters.count - used:,} were excluded."
    elif document.has(Distances):
        yield f"The data were the distances between {taxa}."
    elif document.trees:
        yield f"The data were {len(document.trees.trees):,} trees on {taxa}."
    else:
        yield f"The analysis covered {taxa}."


def _analysis(document: Document, steps: list[Step]) -> Iterator[str]:
    plan, support = Recipe.of(document).bootstrap, document.bootstrap
    yield from (_sentence(step) for step in steps if step.method.output is not Network)
    if support:
        seed = f", with seed {support.seed}" if support.seed else ""
        yield f"Support is from {support.replicates:,} bootstrap replicates ({_BOOTSTRAP}){seed}."
        yield from map(_sentence, plan.filters if plan else ())
    if splits := document.splits:
        fit = f", with a fit of {splits.fit:.1f}%" if splits.fit and splits.fit > 0 else ""
        yield f"This gave {len(splits):,} splits{fit}."
    yield from (_sentence(step) for step in steps if step.method.output is Network)


def _sentence(step: Step) -> str:
    method = step.method
    action = "The splits were filtered" if method.is_filter else _WHAT_A_STEP_DID[method.output]
    papers = f" ({'; '.join(method.cites)})" if method.cites else ""
    options = [f"{name.replace('_', ' ')} = {value}" for name, value in step.chosen_options.items()]
    settings = f", with {', '.join(options)}" if options else ""
    return f"{action} by the {method.name} method{papers}{settings}."


def _programs(document: Document, steps: list[Step]) -> str:
    records = Recipe.of(document).settings.record.values()
    versions = sorted({str(record.get("version", __version__)) for record in records})
    ours, theirs = f"nexusnet {' and '.join(versions)}", f"SplitsTree ({_SPLITSTREE4})"
    if not any(step.ours for step in steps):
        return f"The analysis was done in {theirs}."
    if not all(step.ours for step in steps):
        return f"The analysis was done in {theirs} and {ours}."
    imitating = f", imitating {theirs}" if any(step.like for step in steps) else ""
    return f"The analysis was done in {ours}{imitating}."
