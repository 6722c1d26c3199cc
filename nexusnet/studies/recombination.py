"""The Phi test on any input."""

from nexusnet.methods.recombination.phi import PhiTest, phi_test
from nexusnet.pipeline.selection import included_characters, included_columns, opened
from nexusnet.pipeline.sources import DocumentLike


def phi(
    source: DocumentLike, *, window: int = 100, permutations: int | None = None, seed: int = 1
) -> PhiTest:
    """The Phi test for recombination in an alignment (Bruen, Philippe and Bryant 2006).

    Phi is the mean incompatibility of informative sites that lie within about `window` sites of
    each other. Without recombination their order would not matter. The result's `p` is by the
    normal approximation, and its `p_permutation` by so many random `permutations`: by default
    1000, or none for more than 500 informative sites. Gaps and ambiguity codes count as unknown.
    Sites that the file excludes keep their places in the alignment.
    """
    with opened(source) as document:
        characters = included_characters(document)
        positions = included_columns(document.characters or characters, document)
        return phi_test(characters, positions, window=window, permutations=permutations, seed=seed)
