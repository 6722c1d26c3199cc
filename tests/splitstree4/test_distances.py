"""The distances and the choice of sites, against files that SplitsTree4 saved."""

from dataclasses import replace

import numpy as np
import pytest

from nexusnet import nexus
from nexusnet.errors import InputError
from nexusnet.messages import collected_notes
from nexusnet.model import Assumptions, Characters, Distances
from nexusnet.pipeline.recipe import Recipe
from nexusnet.pipeline.registry import METHODS, find
from nexusnet.pipeline.runner import Workspace
from nexusnet.pipeline.selection import input_for
from nexusnet.pipeline.steps import Step
from nexusnet.splitstree4 import distances
from tests.methods.distances.helpers import dna, matrix, saved, upper
from tests.paths import CORPUS, REFERENCE, SHARED, needs_shared

NAMES = sorted(
    path.stem
    for pattern in ("chars_*", "exclude_*", "sets_traits.*")
    for path in REFERENCE.glob(pattern)
    if not path.stem.endswith(".in")
)
SHAPED_BY_A_DEFECT = {
    *(f"chars_{name}_missing" for name in ("dice", "upholt", "genecontent", "jukescantor")),
    *(name for name in NAMES if any(m in name for m in ("jaccard", "hky85", "logdet", "protein"))),
    "chars_hamming_matchstates",
    "chars_hamming_missing",
    "exclude_sites",
    "exclude_toggle",
}


def recomputed(document, like):
    step = Recipe.of(document).steps[Distances]
    return Workspace(document=document).run([step.imitating(like)]).matrix


@pytest.mark.parametrize("name", NAMES)
def test_reference_files(name):
    document = saved(name)
    with collected_notes() as notes:
        ours = recomputed(document, "splitstree4")
    if "protein" in name:  # its copies of the published matrices are rounded
        assert ours == pytest.approx(document.distances.matrix, abs=1e-5)
    else:
        np.testing.assert_array_equal(np.float32(ours), np.float32(document.distances.matrix))
    defects = [note for note in notes if "SplitsTree4" in note]
    assert bool(defects) == (name in SHAPED_BY_A_DEFECT)
    if not defects:
        assert recomputed(document, None) == pytest.approx(ours, abs=1e-7)


@needs_shared
def test_archived_files():
    expected = (SHARED / "archive" / "EXPECTED.tsv").read_text("utf-8").splitlines()
    sound = [SHARED / "archive" / row.split("\t")[0] for row in expected if "\treproduced" in row]
    compared = 0
    # The dusky dolphin examples hold distances that were computed without their last site.
    for path in [*sound, *(CORPUS / "saved").iterdir()]:
        data = path.read_bytes()
        if (
            b"chartransform" in data
            and "dusky-dolphins" not in path.name
            and b"BEGIN Distances" in data
        ):
            with collected_notes():
                document = nexus.parse(data, path.name)
                ours = recomputed(document, "splitstree4")
            np.testing.assert_allclose(ours, document.distances.matrix, 1.2e-7, 1e-15, err_msg=path)
            compared += 1
    assert compared > 80


EVEN, UNEVEN = [0.32, 0.22, 0.18, 0.28], [0.32, 0.18, 0.22, 0.28]


@pytest.mark.parametrize(
    ("name", "options", "first_pair", "defect"),
    [
        ("jukes_cantor", {"ml": True}, 0.46339834, "too high"),
        ("jukes_cantor", {"ml": True, "invariant": 0.2}, 0.5149998, "too high"),
        ("jukes_cantor", {"ml": True, "gamma": 0.7}, 0.4695884, "wrong formula"),
        ("k2p", {"ml": True, "ratio": 3}, 0.47682264, "ignores the transition"),
        ("k3st", {"ml": True}, 0.48742536, "too high"),
        ("f84", {"ml": True, "frequencies": EVEN, "ratio": 3}, 0.4959685, "too high"),
        ("f84", {"gamma": 0.7, "invariant": 0.1, "frequencies": EVEN}, 1.2993258, ""),
        (
            "hky85",
            {"gamma": 0.7, "invariant": 0.1, "frequencies": UNEVEN},
            0.50560385,
            "wrong formula",
        ),
        ("k2p", {"gamma": 0.7, "invariant": 0.1}, 0.31599954, "wrong quantity"),
        ("logdet", {"invariant": 0.2}, 0.92944795, "eigenvalues"),
        ("logdet", {"impute_gaps": True}, 0.48349535, "eigenvalues"),
    ],
)
def test_options_as_splitstree4_ran_them(name, options, first_pair, defect):
    with collected_notes() as notes:
        ours = getattr(distances, name)(saved("chars_k2p_missing").characters, **options)
    assert np.float32(upper(ours)[0]) == np.float32(first_pair)
    assert defect in " ".join(notes)


def test_nei_li_is_really_uncorrected_p():
    document = saved("chars_nei_li_fallback")
    with collected_notes() as notes:
        assert distances.nei_li(document.characters).matrix == pytest.approx(
            document.distances.matrix
        )
    assert "uses Uncorrected_P instead" in notes[0]


def test_counts_of_differences():
    weighted = matrix("0011?", "0110?", "????1", weights=[1, 5, 1, 1, 1])
    with collected_notes() as notes:
        assert upper(distances.uncorrected_p(weighted, normalize=False)) == [3, 1, 1]
    assert "makes up the distance 1 for 2 of the pairs" in notes[0]
    assert "unweighted count" in notes[1]


def test_some_distances_ignore_weights_and_exclusions():
    characters = dna("acr", "aga")
    with collected_notes() as notes:
        weighted = distances.uncorrected_p(
            replace(characters, weights=[1, 2, 3]), ambiguous="match"
        )
        assert upper(weighted) == pytest.approx([4 / 9])
    assert "ignores the character weights" in notes[0]
    document = nexus.Document.of(characters, Assumptions(hidden_characters=(1,)))
    for name, ambiguous, ignores in (
        ("hamming", "match", True),
        ("gene-content", None, True),
        ("hamming", "ignore", False),
    ):
        step = Step.of(find(name, METHODS), {"ambiguous": ambiguous}).imitating("splitstree4")
        with collected_notes() as notes:
            assert input_for(step, document, Characters).count == (3 if ignores else 2)
        assert len(notes) == ignores


@pytest.mark.parametrize(
    ("method", "characters", "placeholder"),
    [
        (distances.k3st, dna("acgt", "cgta"), "nan"),
        (distances.logdet, dna("ac??", "??ta"), "-1.0"),
        (distances.gene_content, matrix("00", "01"), "nan"),
    ],
)
def test_placeholders_that_are_no_distance(method, characters, placeholder):
    with pytest.raises(InputError, match=f"'t1' and 't2'.*SplitsTree4 writes {placeholder}"):
        method(characters)
