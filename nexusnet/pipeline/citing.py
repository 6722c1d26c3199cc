"""A file's recipe as a paragraph for the methods section of a paper, with its references."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from nexusnet import __version__
from nexusnet.errors import InputError
from nexusnet.messages import collected_notes, note
from nexusnet.methods.distances.genotypes import is_pooled
from nexusnet.methods.distances.populations import locus_numbers
from nexusnet.methods.splits.fit import fit
from nexusnet.model import Characters, Cycle, Distances, Network, Splits, Trees
from nexusnet.nexus import Document
from nexusnet.pipeline.method import Trait
from nexusnet.pipeline.recipe import Recipe, stored_outgroup
from nexusnet.pipeline.registry import CHAIN
from nexusnet.pipeline.runner import Workspace
from nexusnet.pipeline.selection import included_characters
from nexusnet.pipeline.soundness import usable
from nexusnet.pipeline.sources import DocumentLike, as_document
from nexusnet.pipeline.steps import Step
from nexusnet.splitstree4 import SPLITSTREE4

_BOOTSTRAP = "Felsenstein 1985"
_PROGRAM_PAPERS = {"SplitsTree6": "Huson and Bryant 2024"}
_SPLITSTREE_PAPER = "Huson and Bryant 2006"
_WHAT_A_CHARACTER_IS = {
    "dna": "DNA sites",
    "rna": "RNA sites",
    "protein": "amino-acid sites",
    "genotypes": "genotyped loci",
    "alleles": "loci",
    "transcriptions": "transcribed items",
}
_WHAT_A_STEP_DID: dict[type, str] = {
    Distances: "Distances were computed",
    Trees: "A tree was built",
    Cycle: "The taxa were ordered in a circle",
    Splits: "Splits were computed",
    Network: "The network was built",
}
# By an option's name and value, or else by its name. Any other is given as `name = value`.
_OPTION_PHRASES = {
    "ambiguous=average": "ambiguous states averaged over",
    "ambiguous=overlap": "overlapping ambiguous states counted as matches",
    "normalize=False": "no normalization",
    "ml=True": "maximum-likelihood estimation",
    "variance=fm1": "Fitch-Margoliash weights of 1/d",
    "variance=fm2": "Fitch-Margoliash weights of 1/d²",
    "variance=estimated": "estimated variances",
    "frequencies": "the base frequencies {}",
    "frequencies=empirical": "empirical base frequencies",
    "gamma": "gamma-distributed rates of shape {}",
    "invariant": "a proportion of {} invariable sites",
    "ratio": "a transition/transversion ratio of {}",
    "model": "the {} model",
    "threshold": "a threshold of {}",
    "parsimony": "a connection limit of {}",
    "burn_in": "a burn-in of {}",
    "minimum": "a minimum of {}",
    "maximum": "a maximum of {}",
}
_STATED_EVEN_IF_DEFAULT = ("model", "threshold", "parsimony", "minimum", "maximum")


class Citation(NamedTuple):
    paragraph: str
    references: list[str]

    def __str__(self) -> str:
        return "\n".join([self.paragraph, "", *self.references]).rstrip()


def cite(source: DocumentLike) -> Citation:
    """Describe the analysis that a file records. Only results that the file holds are described."""
    document = usable(as_document(source))
    recipe = Recipe.of(document)
    steps = _steps_taken(document, recipe)
    if not steps:
        raise InputError(
            "the file records no analysis to describe; use `run` first", document.source
        )
    if (flow := document.parsed.workflow) and len(flow.branches) > 1:
        note(f"the workflow has {len(flow.branches)} analyses, and this describes the main one")
    analysis = [step for step in steps if step.method.output is not Network]
    outgroup = stored_outgroup(document)
    sentences = [
        *_data(document, recipe, steps[0].method.main_input),
        *map(_sentence, analysis),
        *_splits(document, recipe),
        *map(_sentence, steps[len(analysis) :]),
        *([f"The root was placed at {_joined(outgroup)}"] if outgroup else []),
        _programs(document, recipe, steps),
        *(f"Note that {text}" for step in steps for text in _defects(document, step)),
    ]
    paragraph = ". ".join(sentences) + "."
    known = tomllib.loads((files("nexusnet.pipeline") / "references.toml").read_text("utf-8"))
    return Citation(paragraph, sorted(text for key, text in known.items() if key in paragraph))


def _steps_taken(document: Document, recipe: Recipe) -> list[Step]:
    """The recorded steps up to the last stored result, with the filters in their place."""
    steps: list[Step] = []
    needed = set(filter(document.has, (*CHAIN, Cycle)))
    if document.network and not len(document.network.edges):
        needed.remove(Network)
    for model in (Network, Splits, Cycle, Trees, Distances):
        if model in needed and (step := recipe.steps.get(model)):
            needed.update(step.method.inputs)
            # SplitsTree4 names this filter in every file, although it seldom has any effect.
            filters = [each for each in recipe.filters if not each.has(Trait.SPARES_CIRCULAR)]
            # That a computed tree is saved as splits too is no part of the method.
            is_formality = step.method.main_input is Trees and Trees in recipe.steps
            steps[:0] = [*([] if is_formality else [step]), *(filters if model is Splits else ())]
    return steps


def _data(document: Document, recipe: Recipe, first_input: type) -> Iterator[str]:
    taxa = f"{len(document.taxa):,} taxa"
    if first_input is Trees and document.trees:
        count = len(document.trees.trees)
        yield f"The data were {f'{count:,} trees' if count > 1 else 'one tree'} on {taxa}"
    elif first_input is Characters and (characters := document.characters):
        noun = _WHAT_A_CHARACTER_IS.get(characters.datatype, "characters")
        if is_pooled(characters):
            loci = len(np.unique(locus_numbers(characters)))
            yield f"The data were genotypes at {loci:,} loci in {len(document.taxa):,} populations"
        elif concepts := len(set(characters.concepts or ())):
            noun = "cognate classes"
            yield f"The data were {characters.count:,} {noun} of {concepts:,} concepts for {taxa}"
        else:
            yield f"The data were {characters.count:,} {noun} for {taxa}"
        if (used := included_characters(document).count) < characters.count:
            yield f"The analysis used {used:,} of the {characters.count:,} {noun}"
    elif first_input is Distances:
        yield f"The data were the distances between {taxa}"
    else:
        yield f"The analysis covered {taxa}"
    if hidden := len(set(recipe.settings.hidden_taxa) - set(document.taxa)):
        further = "One further taxon was" if hidden == 1 else f"A further {hidden:,} taxa were"
        yield f"{further} left out"


def _sentence(step: Step) -> str:
    method = step.method
    if method.is_filter:
        action = (
            "The weights were refitted" if step.has(Trait.REFITS) else "The splits were filtered"
        )
    elif method.main_input is Splits:
        action = "The splits were drawn"
    else:
        action = _WHAT_A_STEP_DID[method.output]
    papers = f" ({'; '.join(method.cites)})" if method.cites else ""
    stated = {k: v for k, v in step.options.items() if k in _STATED_EVEN_IF_DEFAULT and v}
    options = [_option(step, *each) for each in (stated | step.chosen_options).items()]
    options += ["a circular ordering that was given"] * step.on_given_cycle
    settings = f", with {_joined(options)}" if options else ""
    return f"{action} using {method.title or f'the method {method.name}'}{papers}{settings}"


def _option(step: Step, name: str, value: Any) -> str:
    option = next(option for option in step.method.options if option.name == name)
    if isinstance(value, float):
        text = f"{value:g}"
    elif isinstance(value, list):
        text = "(" + ", ".join(f"{number:g}" for number in np.ravel(value)) + ")"
    else:
        text = option.spelled(value) or str(value)
    phrase = _OPTION_PHRASES.get(f"{name}={value}") or _OPTION_PHRASES.get(name)
    return phrase.format(text) if phrase else f"{name.replace('_', ' ')} = {text}"


def _splits(document: Document, recipe: Recipe) -> Iterator[str]:
    support, plan = document.bootstrap, recipe.bootstrap
    if drawn := support or (plan if document.parsed.workflow else None):
        seed = f", with seed {support.seed}" if support and support.seed else ""
        replicates = f"{drawn.replicates:,} bootstrap replicates"
        yield f"Support for the splits was estimated from {replicates} ({_BOOTSTRAP}){seed}"
        yield from map(_sentence, plan.filters if plan else ())
    if (splits := document.splits) is not None:
        distances, fitted = document.distances, ""
        if splits and distances:
            share = fit(distances, replace(splits, least_squares=True))
            fitted = f", with a least-squares fit of {share:.2f}%" if share > 0 else ""
        yield f"The result has {len(splits):,} splits{fitted}"


def _programs(document: Document, recipe: Recipe, steps: list[Step]) -> str:
    records = recipe.settings.record.values()
    name = next((str(record["by"]) for record in records if "by" in record), "SplitsTree4")
    theirs = f"{name} ({_PROGRAM_PAPERS.get(name, _SPLITSTREE_PAPER)})"
    # The records of a workflow are not in its file, but made up from its algorithms.
    own = [record for record in records if "by" not in record and document.assumptions]
    versions = sorted({str(record.get("version", __version__)) for record in own})
    programs = [theirs] * any(not step.ours and not step.method.is_filter for step in steps)
    programs += [f"nexusnet {version}" for version in versions]
    imitating = f", imitating {theirs}" if any(step.like for step in steps) else ""
    return f"The analysis was done in {_joined(programs or [theirs])}{imitating}"


def _defects(document: Document, step: Step) -> list[str]:
    """How SplitsTree4 departs from a method, lest the paragraph claim the published one."""
    variant = step.method.variant
    if not variant or document.parsed.workflow or (step.ours and not step.like):
        return []
    if variant.defect or step.method.output is not Distances or not document.distances:
        return [variant.defect] if variant.defect else []
    with suppress(InputError):
        with collected_notes() as harmless:
            right = Workspace(document=document).run([step.imitating(None)])
        if not np.allclose(right.matrix, document.distances.matrix, rtol=3e-3, atol=1e-5):
            with collected_notes() as found:
                Workspace(document=document).run([step.imitating(SPLITSTREE4)])
            return [text for text in found if text not in harmless]
    return []


def _joined(items: Sequence[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
