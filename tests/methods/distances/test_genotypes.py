"""Distances between samples and populations, against PLINK 1.9, StAMPP 1.6 and plain loops."""

from collections import Counter
from dataclasses import replace
from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nexusnet.errors import InputError
from nexusnet.messages import collected_notes
from nexusnet.methods.distances.genotypes import codominant, ibs
from nexusnet.methods.distances.populations import fst, locus_numbers, nei, pool
from nexusnet.methods.distances.replicates import reweighting
from nexusnet.model import Characters, Taxa
from tests.methods.distances.helpers import dna, matrix, upper


def genotypes(*rows):
    """Samples from rows such as 'AA AB -'."""
    cells = [row.split() for row in rows]
    kinds = sorted({cell for row in cells for cell in row} - {"-"})
    states = [[kinds.index(cell) if cell in kinds else -1 for cell in row] for row in cells]
    return Characters(Taxa.numbered(len(rows)), states, tuple(map("/".join, kinds)), "genotypes")


def pooled(samples, membership):
    count = max(membership) + 1
    return pool(samples, Taxa.numbered(count), np.eye(count, dtype=np.int64)[:, membership])


SNPS = genotypes(
    "AA AB BB AA -  AA",
    "AA AA AB AA -  AA",
    "AB AA BB -  -  AA",
    "BB AB AA AB AA AA",
    "AB BB AA -  AB AA",
    "BB BB AB BB BB AA",
    "BB -  AB BB AB AA",
    "AB BB BB AB BB AA",
)
POPULATIONS = pooled(SNPS, [0, 0, 0, 1, 1, 2, 2, 2])


def test_ibs_equals_plink():
    assert upper(ibs(SNPS))[:7] == pytest.approx([0.2, 0.25, 0.5, 0.5, 0.6, 0.625, 0.3])


def test_nei_and_fst_equal_stampp():
    assert upper(fst(POPULATIONS)) == pytest.approx(
        [0.548387096774, 0.585732984293, 0.248226950355]
    )
    assert upper(nei(POPULATIONS)) == pytest.approx([0.527138, 0.608198, 0.2378], abs=1e-6)
    of_samples = [0.117783, 0.154151, 0.752039, 0.559616, 0.81093, 0.914064, 0.192423]
    assert upper(nei(SNPS))[:7] == pytest.approx(of_samples, abs=1e-6)


def test_mixed_ploidy_equals_stampp():
    rows = "AA AB BB", "AB AA BB", "AAAB ABBB AABB", "BBBB AABB AAAB"
    populations = pooled(genotypes(*rows), [0, 0, 1, 1])
    assert upper(fst(populations)) == pytest.approx([0.232409381663113])
    assert upper(nei(populations)) == pytest.approx([0.415366], abs=1e-6)


def test_the_table_of_smouse_and_peakall():
    others = "AA", "AB", "BB", "BC"
    assert np.square(upper(codominant(genotypes("AA", *others)))[:4]) == pytest.approx([0, 1, 4, 3])
    assert np.square(upper(codominant(genotypes("AB", "AC", "CD")))[:2]) == pytest.approx([1, 2])
    assert upper(codominant(matrix("0011??", "101100"))) == pytest.approx([np.sqrt(1 * 3 / 2)])


@st.composite
def random_genotypes(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    alleles, loci = draw(st.sampled_from(["AB", "ABC", "ABCDE"])), draw(st.sampled_from([1, 70]))
    ploidies = draw(st.sampled_from([[2], [1, 2], [2, 4]]))
    kinds = ["".join(g) for k in ploidies for g in combinations_with_replacement(alleles, k)]
    rows = [["AB", *rng.choice([*kinds, "-"], loci)] for _ in range(4)]
    return rows, np.array([1, *rng.integers(0, 4, loci)])


@pytest.mark.usefixtures("either_form")
def test_common_and_rare_genotypes_against_a_plain_loop():
    @settings(max_examples=15)
    @given(random_genotypes())
    def check(drawn):
        rows, weights = drawn
        expected = []
        for first, second in combinations(rows, 2):
            called = [each for each in zip(first, second, weights, strict=True) if "-" not in each]
            shared = [
                (Counter(x * len(y)) & Counter(y * len(x))).total() / len(x * len(y))
                for x, y, _ in called
            ]
            expected.append(1 - np.average(shared, weights=[weight for *_, weight in called]))
        samples = replace(genotypes(*map(" ".join, rows)), weights=weights)
        assert upper(ibs(samples)) == pytest.approx(expected)
        assert upper(nei(samples)) == pytest.approx(upper(nei(pooled(samples, [0, 1, 2, 3]))))

    check()


@pytest.mark.parametrize("method", [nei, fst])
def test_a_replicate_of_populations_is_a_sample_of_loci(method):
    reweighted, loci = reweighting(POPULATIONS), locus_numbers(POPULATIONS)
    for times in np.array([[2, 0, 1, 1, 0, 2], [0, 3, 1, 0, 2, 0]]):
        drawn = pooled(SNPS.take_columns(np.repeat(range(6), times)), [0, 0, 0, 1, 1, 2, 2, 2])
        assert upper(method(reweighted(times[loci]))) == pytest.approx(upper(method(drawn)))


def test_dosages_and_heterozygous_bases_are_genotypes():
    assert upper(ibs(matrix("012?", "2110", symbols="012"))) == [(1 + 0 + 1 / 2) / 3]
    assert upper(ibs(dna("arrnc", "gra-t"))) == [(1 + 0 + 1 / 2 + 1) / 4]


def test_a_negative_fst_is_zero_with_a_note():
    with collected_notes() as notes:
        assert upper(fst(pooled(genotypes("AA", "BB", "AA", "BB"), [0, 0, 1, 1]))) == [0]
    assert "negative" in notes[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fst(SNPS), "--populations"),
        (lambda: fst(pooled(SNPS, [0, 1, 2, 2, 2, 2, 2, 2])), "'t1' and 't2' have one sample"),
        (lambda: nei(genotypes("AA", "BB")), "saturated"),
        (lambda: ibs(genotypes("AA -", "- BB")), "no character known in both"),
        (lambda: ibs(Characters.from_values(Taxa.numbered(2), [[1.5], [2]])), "numeric"),
        (lambda: codominant(matrix("001", "011")), "two neighbouring characters"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
