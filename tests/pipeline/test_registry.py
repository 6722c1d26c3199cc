import inspect

import pytest

from nexusnet.errors import InputError
from nexusnet.model import Characters, Cycle, Distances, Splits, Transform, Trees
from nexusnet.nexus.blocks import name_of
from nexusnet.pipeline.method import JoinsReplayed, Texts, load
from nexusnet.pipeline.registry import ANALYSES, FILTERS, METHODS, emitting, find
from nexusnet.pipeline.steps import Step
from tests.paths import ROOT


@pytest.mark.parametrize("method", METHODS + FILTERS, ids=lambda method: method.name)
def test_a_row_names_functions_that_take_its_inputs_and_options(method):
    correct, variant = load(method.function), method.variant
    inspect.signature(correct).bind(*method.inputs, **method.defaults)
    assert correct.__doc__
    if variant and variant.function:
        theirs = load(variant.function)
        inspect.signature(theirs).bind(*method.inputs, **method.defaults)
        assert (theirs.__kwdefaults__ or {}).items() <= (correct.__kwdefaults__ or {}).items()
    if isinstance(method.check, JoinsReplayed):
        assert all(inspect.isclass(load(path)) for path in filter(None, method.check))


@pytest.mark.parametrize("name", ["NeighborNet", "neighbour-net", "NEIGHBOR_NET", "neighbor net"])
def test_names_match_in_any_spelling(name):
    assert find(name, emitting(*ANALYSES)).inputs == (Distances, Cycle)


def test_a_mistyped_method_suggests_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'jaccard'"):
        find("jacard", emitting(Distances))


@pytest.mark.parametrize(
    ("source", "transform", "options"),
    [
        (
            Characters,
            Transform("F81", (("Gamma", "0.8"), ("BaseFreq", "4 0.3 0.2 0.2 0.3"))),
            {"gamma": 0.8, "frequencies": [0.3, 0.2, 0.2, 0.3]},
        ),
        (
            Distances,
            Transform("NeighborNet", (("Variance", "FitchMargoliash2"),)),
            {"variance": "fm2"},
        ),
        (Trees, Transform("ConsensusTree", (("Method", "Strict"),)), {"strict": True}),
    ],
)
def test_options_translate_both_ways(source, transform, options):
    step = Step.from_transform(transform, source)
    assert step.chosen_options == options
    assert step.to_transform() == transform


def test_an_option_that_we_lack_makes_the_method_unknown():
    refined = Transform("SuperNetwork", (("ApplyRefineHeuristic", "true"),))
    assert Step.from_transform(refined, Trees) is None
    assert Step.from_transform(Transform("EqualAngle", (("DaylightIterations", "3"),)), Splits)


def test_the_manual_lists_every_method_as_the_registry_does():
    page = (ROOT / "docs" / "methods.md").read_text("utf-8")
    for method in METHODS:
        flags = " ".join(f"`{option.flag}`" for option in method.options)
        reads = "TEXTS" if method.main_input is Texts else ", ".join(map(name_of, method.inputs))
        cells = [f"`{method.name}`", method.splitstree4 or "", reads, method.summary, flags]
        assert f"| {' | '.join(cells)} |" in page
