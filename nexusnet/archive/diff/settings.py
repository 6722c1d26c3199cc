"""Differences in what files say about their data: methods, filters, sets and traits."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from nexusnet.archive.diff.result import Difference, Item, counted
from nexusnet.errors import listing
from nexusnet.model import Assumptions, Cycle, Sets, Splits, Taxa, Traits
from nexusnet.nexus import Document
from nexusnet.nexus.blocks import name_of
from nexusnet.pipeline.method import Trait
from nexusnet.pipeline.planner import Planner
from nexusnet.pipeline.recipe import Recipe

Facts = Mapping[str, object]


def compare_facts(model: type, noun: str, a: Facts, b: Facts, most: int) -> Iterator[Difference]:
    items = [
        Item(name, (), a.get(name, "none"), b.get(name, "none"))
        for name in {**a, **b}
        if a.get(name) != b.get(name)
    ]
    if items:
        summary = f"{counted(len(items), noun)} changed"
        yield Difference(model, f"{noun}s_changed", summary, len(items), items[:most])


def compare_settings(a: Document, b: Document, most: int) -> Iterator[Difference]:
    """Only what both files state: a method that one leaves unsaid is no difference."""
    if a.assumptions is None or b.assumptions is None:
        return
    recipes = Recipe.of(a), Recipe.of(b)
    old, new = map(_exclusions, recipes)
    both_ours = all(recipe.settings.record for recipe in recipes)
    for model in [model for model in recipes[0].steps if model in recipes[1].steps]:
        steps = [recipe.steps[model] for recipe in recipes]
        # Saving in SplitsTree4 turns a method that it has no name for into its default.
        nameable = both_ours or all(step.method.splitstree4 for step in steps)
        if nameable and a.has(model) and b.has(model):
            subject = f"method for {name_of(model)}"
            old[subject], new[subject] = map(str, steps)
        if both_ours and model is Splits and all(Cycle in step.method.inputs for step in steps):
            subject = f"method for {name_of(Cycle)}"
            old[subject], new[subject] = (str(Planner(side).producer(Cycle)) for side in (a, b))
    if a.bootstrap and b.bootstrap:
        for facts, bootstrap in ((old, a.bootstrap), (new, b.bootstrap)):
            facts["bootstrap"] = f"{bootstrap.replicates} replicates, seed {bootstrap.seed}"
    yield from compare_facts(Assumptions, "setting", old, new, most)


def _exclusions(recipe: Recipe) -> dict[str, object]:
    settings = recipe.settings
    # SplitsTree4 writes its dimension filter, with a maximum of 4, into every file.
    filters = [
        str(step)
        for step in recipe.filters
        if not (step.has(Trait.SPARES_CIRCULAR) and step.options["maximum"] == 4)
    ]
    facts: dict[str, object] = {
        "excluded characters": " ".join(str(c + 1) for c in sorted(settings.hidden_characters)),
        "character sets": listing(sorted(settings.character_sets), 1000),
        "excluded trees": listing(sorted(settings.hidden_trees), 1000),
        "split filters": ", ".join(filters),
        **{f"exclude {name}": value for name, value in settings.exclusion._asdict().items()},
    }
    return {
        name: value
        for name, value in facts.items()
        if value not in ("", None, ()) and value is not False
    }


def set_facts(sets: Sets, taxa: Taxa) -> Facts:
    taxon_sets = {
        f"taxon set '{name}'": sorted({sets.taxa[i] for i in members} & set(taxa))
        for name, members in sets.taxon_sets.items()
    }
    character_sets = {
        f"character set '{name}'": sorted(member + 1 for member in members)
        for name, members in sets.character_sets.items()
    }
    return taxon_sets | character_sets


def trait_facts(traits: Traits, taxa: Taxa) -> Facts:
    return {
        f"{name} of '{label}'": texts[traits.taxa.indices[label]]
        for name, texts in traits.values.items()
        for label in taxa
    }
