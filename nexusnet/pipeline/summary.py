"""What a document holds, and how tree-like its data are."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from nexusnet.errors import InputError
from nexusnet.messages import collected_notes, note
from nexusnet.methods.diversity import diversity
from nexusnet.methods.residuals import outlying_pairs
from nexusnet.methods.sites import missing_cells
from nexusnet.methods.splits.compatibility import classify
from nexusnet.methods.splits.fit import fit, induced_distances
from nexusnet.methods.treelikeness import treelikeness
from nexusnet.model import Characters, Cycle, Distances, Splits
from nexusnet.model.characters import FIRST_AMBIGUITY, GAP
from nexusnet.nexus import Document
from nexusnet.nexus.blocks import name_of
from nexusnet.pipeline.method import Trait
from nexusnet.pipeline.planner import Planner
from nexusnet.pipeline.recipe import Recipe
from nexusnet.pipeline.soundness import usable
from nexusnet.pipeline.sources import DocumentLike, as_document
from nexusnet.pipeline.stages import ensure

Facts = dict[str, Any]

# Beyond this many comparisons, working out distances or overlaps would make a summary slow.
_MOST_COMPARISONS = 10**10


def info(source: DocumentLike) -> Facts:
    """A summary as plain values, ready for JSON. A key is absent if its block is.

    Fit is measured here, not taken from the file. With characters but no distances, the delta
    score and Q-residual are those of the distances that `run` would compute.
    """
    document = usable(as_document(source))
    recipe = Recipe.of(document)
    facts: Facts = {
        "taxa": list(document.taxa),
        "blocks": [name.upper() for name in document.block_names],
        "encoding": document.encoding,
        "methods": {
            name_of(model): str(step)
            for model, step in recipe.steps.items()
            if document.has(model) or (model is Cycle and document.has(Splits))
        },
    }
    per_taxon: Facts = {}
    if document.characters:
        facts["characters"] = _character_facts(document.characters, per_taxon)
    if distances := document.distances or _default_distances(document, facts):
        facts |= _treelikeness_facts(distances, per_taxon)
    if document.trees:
        facts["trees"] = len(document.trees.trees)
    if document.splits is not None:
        facts["splits"] = _split_facts(document.splits) | {
            "filters": list(map(str, recipe.filters))
        }
        if document.distances and len(document.splits):
            facts["fit"] = _fit(document.distances, document.splits, per_taxon)
            outlying = outlying_pairs(document.distances, document.splits)
            facts["outlying_pairs"] = [pair._asdict() for pair in outlying]
            if Splits in recipe.steps and recipe.steps[Splits].has(Trait.LEAVES_RESIDUE):
                facts["split_prime_residue"] = 100 - facts["fit"]["absolute"]
    if bootstrap := document.bootstrap:
        facts["bootstrap"] = {"replicates": bootstrap.replicates, "seed": bootstrap.seed}
    if network := document.network:
        facts["network"] = {
            "vertices": len(network.coordinates),
            "edges": len(network.edges),
            "shared_vertices": [taxa for taxa in network.taxa_at.values() if len(taxa) > 1],
        }
    facts["per_taxon"] = {
        label: {name: float(values[row]) for name, values in per_taxon.items()}
        for row, label in enumerate(document.taxa)
    }
    return facts


def _is_quick(characters: Characters) -> bool:
    return len(characters.taxa) ** 2 * characters.count <= _MOST_COMPARISONS


def _character_facts(characters: Characters, per_taxon: Facts) -> Facts:
    states, cells = characters.states, max(characters.states.size, 1)
    missing = missing_cells(characters)
    per_taxon["missing"] = missing.sum(axis=1) / max(characters.count, 1)
    facts: Facts = {
        "count": characters.count,
        "datatype": characters.datatype,
        "missing": np.count_nonzero(missing) / cells,
        "gaps": np.count_nonzero(states == GAP) / cells,
        "ambiguous": np.count_nonzero((states <= FIRST_AMBIGUITY) & ~missing) / cells,
    }
    if variation := diversity(characters):
        facts["diversity"] = variation._asdict()
    if characters.concepts:
        facts["concepts"] = len(set(characters.concepts))
    if len(characters.taxa) > 1 and (states < 0).any() and _is_quick(characters):
        known = (states >= 0).astype(np.float32)
        overlap = known @ known.T
        np.fill_diagonal(overlap, np.inf)
        pair = np.unravel_index(overlap.argmin(), overlap.shape)
        taxa = [characters.taxa[row] for row in pair]
        facts["least_overlap"] = {"taxa": taxa, "characters": int(overlap[pair])}
    return facts


def _default_distances(document: Document, facts: Facts) -> Distances | None:
    if not (document.characters and _is_quick(document.characters)):
        return None
    try:
        with collected_notes():
            distances = ensure(document, Distances).distances
    except InputError as error:
        note(f"no delta score: {error.message}")
        return None
    facts["treelikeness_from"] = str(Planner(document).producer(Distances))
    return distances if distances and distances.taxa == document.taxa else None


def _treelikeness_facts(distances: Distances, per_taxon: Facts) -> Facts:
    if len(distances.taxa) < 4:
        return {}
    scores = treelikeness(distances)
    per_taxon |= {"delta": scores.delta_per_taxon, "q_residual": scores.q_residual_per_taxon}
    return {
        "delta": float(scores.delta),
        "q_residual": float(scores.q_residual),
        "quartets": int(scores.quartets),
        "sampled": bool(scores.sampled),
    }


def _split_facts(splits: Splits) -> Facts:
    return {
        "count": len(splits),
        "non_trivial": int(np.count_nonzero(splits.sizes > 1)),
        "compatibility": splits.compatibility or classify(splits),
        "has_support": splits.confidences is not None,
    }


def _fit(distances: Distances, splits: Splits, per_taxon: Facts) -> Facts:
    observed = distances.matrix
    residual = observed - induced_distances(splits)
    with np.errstate(divide="ignore", invalid="ignore"):
        unexplained = np.nan_to_num((residual**2).sum(axis=1) / (observed**2).sum(axis=1))
    per_taxon["fit"] = 100 * (1 - np.minimum(unexplained, 1))
    return {
        "least_squares": fit(distances, replace(splits, least_squares=True)),
        "absolute": fit(distances, replace(splits, least_squares=False)),
    }
