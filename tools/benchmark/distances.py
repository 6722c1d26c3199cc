"""Distances from characters"""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy.spatial.distance import pdist

from nexusnet.methods.distances.binary import jaccard
from nexusnet.methods.distances.levenshtein import levenshtein
from nexusnet.methods.distances.mismatch import uncorrected_p
from nexusnet.model import Characters, Taxa
from tools import simulate
from tools.benchmark.harness import NEXUSNET, Row, best_time, process_time

TAXA, CHARACTERS = 1000, 5000
APE = 'write.csv(as.matrix(ape::dist.dna(ape::read.FASTA("in.fasta"), "K80")), "r.csv")'
PHANGORN = (
    'library(phangorn); x <- read.phyDat("in.fasta", "fasta", type = "AA");'
    'write.csv(as.matrix(dist.ml(x, "JTT")), "r.csv")'
)


def compared(job: str, states: np.ndarray, metric: str) -> Row:
    characters = Characters(Taxa.numbered(TAXA), states.astype(np.int16))
    method = {"hamming": uncorrected_p, "jaccard": jaccard}[metric]
    np.testing.assert_allclose(
        method(characters).matrix[np.triu_indices(TAXA, 1)], pdist(states, metric), atol=1e-12
    )
    return Row(
        f"{job}, {TAXA} x {CHARACTERS}",
        best_time(lambda: method(characters), budget=1),
        "scipy pdist",
        best_time(lambda: pdist(states, metric)),
        at_least=5,
    )


def write_alignment(taxa: int, sites: int, alphabet: str, rate: float) -> None:
    """Sequences that split at random, and redraw this share of their sites at each split."""
    rng, letters = np.random.default_rng(1), np.array(list(alphabet))
    found = [rng.choice(letters, sites)]
    while len(found) < taxa:
        parent = found.pop(rng.integers(len(found)))
        found += [*np.where(rng.random((2, sites)) < rate, rng.choice(letters, (2, sites)), parent)]
    Path("in.fasta").write_text("".join(f">s{i}\n{''.join(row)}\n" for i, row in enumerate(found)))


def against_r() -> Iterator[Row]:
    for method, taxa, sites, alphabet, peer, script, target in (
        ("k2p", 200, 20_000, "ACGT", "ape", APE, 3),
        ("protein-ml", 300, 500, "ARNDCQEGHILKMFPSTWYV", "phangorn", PHANGORN, 5),
    ):
        if shutil.which("Rscript") and not subprocess.call(["Rscript", "-e", f"library({peer})"]):
            write_alignment(taxa, sites, alphabet, rate=0.02)
            ours = process_time(
                NEXUSNET, "distances", "in.fasta", "--method", method, "-o", "d.csv"
            )
            job = f"`{method}`, {taxa} x {sites:,}, whole command"
            yield Row(job, ours, peer, process_time("Rscript", "-e", script), at_least=target)


def against_plink(samples: int = 500, loci: int = 100_000) -> Row:
    rng, calls = np.random.default_rng(1), np.array([b"\t0/0", b"\t0/1", b"\t1/1", b"\t./."])
    headings = "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT".split()  # noqa: SIM905
    headings += [f"s{sample}" for sample in range(samples)]
    with Path("in.vcf").open("wb") as vcf:
        vcf.write(b"##fileformat=VCFv4.2\n%b\n" % "\t".join(headings).encode())
        drawn = calls[rng.choice(4, loci + samples, p=[0.5, 0.3, 0.18, 0.02])]
        for locus in range(loci):
            row = drawn[locus : locus + samples].tobytes()
            vcf.write(b"1\t%d\t.\tA\tG\t.\t.\t.\tGT%b\n" % (locus + 1, row))
    ours = process_time(NEXUSNET, "distances", "in.vcf", "-o", "d.csv", budget=4)
    theirs = process_time("plink1.9", "--vcf", "in.vcf", "--distance", "1-ibs", "flat-missing")
    job = f"`ibs` from a VCF, {samples} x {loci:,}, whole command"
    return Row(job, ours, "plink1.9", theirs, at_most=2)


def against_rapidfuzz(variants: int, places: int = 600, items: int = 500) -> Row:
    rng = np.random.default_rng(1)
    letters = rng.choice(list("ptkbdgmnslraeiouəɛɔ"), (items, variants, 9)).tolist()
    forms = tuple(tuple("".join(row[: rng.integers(3, 10)]) for row in item) for item in letters)
    states = rng.integers(0, variants, (places, items))
    survey = Characters(Taxa.numbered(places), states, (), "transcriptions", state_labels=forms)
    columns = [[forms[item][state] for state in row] for item, row in enumerate(states.T.tolist())]

    def plain() -> np.ndarray:
        return sum(cdist(each, each, scorer=Levenshtein.normalized_distance) for each in columns)

    np.testing.assert_allclose(levenshtein(survey).matrix, plain() / items, atol=1e-4)
    job = f"`levenshtein`, {places} x {items}, up to {variants} forms for an item"
    ours = best_time(lambda: levenshtein(survey))
    return Row(job, ours, "a loop over cdist", best_time(plain), at_least=2)


def rows() -> Iterator[Row]:
    binary = simulate.cognates(TAXA, CHARACTERS, seed=1).astype(np.bool_)
    yield compared("Hamming, binary", binary, "hamming")
    yield compared("Jaccard", binary, "jaccard")
    for count in (5, 20):
        nominal = np.random.default_rng(1).integers(0, count, binary.shape)
        yield compared(f"Hamming, {count} states", nominal, "hamming")
    yield from map(against_rapidfuzz, (30, 150, 600))
    with TemporaryDirectory() as folder, chdir(folder):
        yield from against_r()
        if shutil.which("plink1.9"):
            yield against_plink()
