"""Checking a whole document, for jobs that look at every block."""

from __future__ import annotations

from nexusnet.model import Characters, Distances, Sets, Traits, Trees
from nexusnet.nexus import Document
from nexusnet.pipeline.recipe import Recipe


def usable(document: Document) -> Document:
    """The document once every block is checked. A faulty one that no result needs is set aside."""
    steps = Recipe.of(document).steps.values()
    has_matrix = document.has(Characters) or document.has(Distances)
    uses_trees = any(Trees in (step.method.output, *step.method.inputs) for step in steps)
    spare = (Sets, Traits, Trees) if has_matrix and not uses_trees else (Sets, Traits)
    return document.without_faulty(*spare).validated()
