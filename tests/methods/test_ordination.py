import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from nexusnet.errors import InputError
from nexusnet.messages import collected_notes
from nexusnet.methods.ordination import (
    classical_mds,
    correspondence_analysis,
    principal_components,
    similarity_eigenvectors,
)
from nexusnet.model import Characters, Distances, Taxa
from tests.studies.examples import ROMANCE, M, near


def test_principal_components():
    result = principal_components(M)
    assert result.eigenvalues == near([0.5702, 0.25, 0.0548, 0])
    assert result.shares[0] == near(0.6517)
    assert result.scores[:, 0] == near([1.2712, -0.2787, -0.7138, -0.2787])
    assert result.scores[:, 1] == near([0, 0.7071, 0, -0.7071])
    assert principal_components(M, scale=True).eigenvalues == near([2.7583, 1, 0.2417, 0])


def test_other_characters_become_commonest_or_not_and_missing_cells_the_mean():
    states = [[2, 0], [2, 1], [0, -1], [1, 1]]
    result = principal_components(Characters(M.taxa, states, ("a", "b", "c")))
    assert pdist(result.scores) == pytest.approx(pdist([[1, 0], [1, 1], [0, 2 / 3], [0, 1]]))


def test_a_weight_repeats_a_column():
    weighted = Characters(M.taxa, M.states, weights=[1, 2, 1, 0, 1])
    repeated = M.take_columns(np.array([0, 1, 1, 2, 4]))
    assert principal_components(weighted).rows()[1][1:] == near(
        principal_components(repeated).scores[0]
    )
    assert principal_components(weighted).eigenvalues[0] == near(
        principal_components(repeated).eigenvalues[0]
    )


@pytest.mark.parametrize("as_numbers", [True, False])
def test_genotypes_are_scaled_by_allele_frequency(as_numbers):
    table = np.array([[0, 2], [1, 2], [2, 1], [0, 0]])
    characters = (
        Characters.from_values(M.taxa, table)
        if as_numbers
        else Characters(M.taxa, table, tuple("012"))
    )
    p = table.mean(axis=0) / 2
    scores = principal_components(characters, scale=True, genotypes=True).scores
    assert pdist(scores) == pytest.approx(pdist(table / np.sqrt(p * (1 - p))))


@pytest.mark.parametrize("diagonal", [1, 100])
def test_similarity_eigenvectors(diagonal):
    result = similarity_eigenvectors(ROMANCE.taxa, diagonal * (1 - ROMANCE.matrix))
    assert result.eigenvalues == near([5.4156, 0.3923, 0.1920, 0, 0, 0])
    assert result.scores[:, 0] == near([0.4082, 0.4082, 0.4233, 0.4233, 0.3595, 0.4233])
    assert result.scores[:, 1] == near([-0.4082, -0.4082, 0.0319, 0.0319, 0.8146, 0.0319])


def test_mds_equals_cmdscale_and_has_no_more_axes_than_the_data():
    with collected_notes() as notes:
        result = classical_mds(ROMANCE).first(2)
    assert result.eigenvalues == near([0.06, 0, 0, 0, 0, 0])
    assert result.scores.ravel() == near([-0.1, -0.1, 0, 0, 0.2, 0])
    assert "the data has 1" in notes[0]


def test_mds_of_a_four_cycle_has_a_negative_eigenvalue():
    result = classical_mds(Distances.of(squareform([1, 2, 1, 1, 2, 1])))
    assert result.eigenvalues == near([2, 2, 0, -1])
    assert (result.negative_share, *result.shares) == near([0.2, 0.5, 0.5])


def test_mds_of_euclidean_distances_is_pca():
    scores = classical_mds(Distances.of(squareform(pdist(M.states)))).scores
    assert scores == pytest.approx(principal_components(M).scores)


def test_correspondence_analysis_keeps_chi_square_distances():
    counts = [(10, 5, 5, 0, 0), (8, 8, 2, 2, 0), (12, 4, 8, 16, 0)]
    result = correspondence_analysis(Characters.from_values(Taxa("abc"), counts))
    assert pdist(result.scores) == near([0.5450, 0.9680, 0.9505])


def test_multiple_correspondence_analysis_has_the_known_total_inertia():
    states = [[0, 0], [1, 0], [2, 1], [2, 2]]
    result = correspondence_analysis(Characters(M.taxa, states, tuple("abc")))
    assert result.eigenvalues.sum() == pytest.approx(6 / 2 - 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", [principal_components, correspondence_analysis])
@pytest.mark.parametrize("states", [[[1, 1]] * 3, [[1, 1]], [[-1, -1]] * 3])
def test_data_without_differences_is_refused(method, states):
    with pytest.raises(InputError):
        method(Characters(Taxa.numbered(len(states)), states))


COUNTS = Characters.from_values(
    Taxa("abc"), [(10, 5, 5, 0), (8, 8, 2, 2), (12, 4, 8, 16)], tuple("wxyz")
)


def test_loadings_are_those_of_prcomp_and_turn_with_their_axes():
    result = principal_components(COUNTS)
    assert result.scores[0] == near([-5.4804, -2.5317])
    expected = [(0.1847, -0.3998), (-0.1531, 0.5948), (0.2770, -0.5997), (0.9304, 0.3559)]
    assert [row[1:] for row in result.loadings()[1:]] == list(map(near, expected))


def test_column_scores_are_those_of_vegan():
    result = correspondence_analysis(COUNTS)
    assert result.scores[0] == near([0.4709, -0.2690])
    expected = [(0.2016, -0.0909), (0.5251, 0.2585), (-0.0619, -0.2839), (-0.7803, 0.1439)]
    assert [row[1:] for row in result.loadings()[1:]] == list(map(near, expected))
    tips, names = result.biplot(np.arange(2), 2)
    assert (names, tips[0]) == (["z", "x"], near(expected[3]))


def test_a_loading_is_named_by_its_state_and_constant_characters_have_none():
    words = Characters(M.taxa, [[0, 1], [0, 1], [0, 0], [0, 1]], (), state_labels=("ab", "cd"))
    assert [row[0] for row in principal_components(words).loadings()] == ["character", "2 = d"]
    with pytest.raises(InputError, match="only --method pca and ca"):
        classical_mds(ROMANCE).loadings()


@pytest.mark.parametrize("columns", [5, 40])
def test_scores_times_loadings_give_back_a_narrow_or_a_wide_table(columns):
    table = np.random.default_rng(0).random((8, columns))
    result = principal_components(Characters.from_values(Taxa.numbered(8), table))
    loadings = np.array([row[1:] for row in result.loadings()[1:]])
    assert result.scores @ loadings.T == pytest.approx(table - table.mean(axis=0))


def test_genotypes_count_each_allele_unasked():
    calls = ("0/0", "0/1", "1/1", "1/2")
    data = Characters(M.taxa, [[0, 0], [1, 3], [2, 2], [-1, 1]], calls, "genotypes")
    result = principal_components(data)
    assert [row[0] for row in result.loadings()[1:]] == ["1 = 1", "2 = 0", "2 = 1", "2 = 2"]
    counts = [(0, 2, 0, 0), (1, 0, 1, 1), (2, 0, 2, 0), (1, 1, 1, 0)]
    assert pdist(result.scores) == pytest.approx(pdist(counts))
