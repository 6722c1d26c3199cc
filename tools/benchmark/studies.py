"""The Phi test, the Mantel test and ordination"""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import numpy as np

from nexusnet.studies.mantel import mantel
from tools import simulate
from tools.benchmark.harness import NEXUSNET, Row, best_time, process_time

VEGAN = """read <- function(name) as.dist(read.csv(name, row.names = 1))
vegan::mantel(read('a.csv'), read('b.csv'))"""
SKBIO = """import pandas, skbio.stats.distance as distance
distance.mantel(*(pandas.read_csv(name, index_col=0).values for name in ('a.csv', 'b.csv')))"""


def write_alignment(path: str, sequences: int, sites: int) -> None:
    """DNA from a random tree. With 200 sequences, about half the sites are informative."""
    rng = np.random.default_rng(1)
    rows = np.tile(rng.choice(list("ACGT"), sites), (sequences, 1))
    for child in range(1, sequences):
        parent = rng.integers(child)
        rows[child] = rows[parent]
        for row in (rows[child], rows[parent]):
            changed = rng.random(sites) < 0.004
            row[changed] = rng.choice(list("ACGT"), changed.sum())
    Path(path).write_text("".join(f">s{at}\n{''.join(row)}\n" for at, row in enumerate(rows)))


def write_table(path: str, table: np.ndarray, prefix: str) -> None:
    lines = [",".join(["taxon", *(f"{prefix}{at}" for at in range(table.shape[1]))])]
    lines += (",".join([f"t{at}", *(f"{x:.6g}" for x in row)]) for at, row in enumerate(table))
    Path(path).write_text("\n".join(lines) + "\n")


def phi_rows() -> Iterator[Row]:
    if phipack := shutil.which("phipack-phi") or shutil.which("Phi"):
        write_alignment("dna.fasta", 200, 20_000)
        ours = process_time(NEXUSNET, "phi", "dna.fasta")
        theirs = process_time(phipack, "-f", "dna.fasta")
        yield Row("`phi`, 200 sequences of 20,000 sites", ours, "PhiPack", theirs, at_least=20)


def mantel_rows(size: int) -> Iterator[Row]:
    from skbio.stats import distance

    a, b = (simulate.ring(size, 0.05, seed) for seed in (1, 2))
    job = f"Mantel test, {size} taxa, 999 permutations"
    ours, theirs = best_time(lambda: mantel(a, b)), best_time(lambda: distance.mantel(a, b))
    yield Row(f"{job}, in Python", ours, "scikit-bio", theirs, at_least=2)
    write_table("a.csv", a, "t")
    write_table("b.csv", b, "t")
    job, ours = f"{job}, whole command", process_time(NEXUSNET, "mantel", "a.csv", "b.csv")
    yield Row(job, ours, "scikit-bio", process_time(sys.executable, "-c", SKBIO), at_least=2)
    if shutil.which("Rscript") and not subprocess.call(["Rscript", "-e", "vegan::mantel -> x"]):
        yield Row(job, ours, "vegan", process_time("Rscript", "-e", VEGAN), at_least=2)


def ordination_rows() -> Iterator[Row]:
    write_table("cognates.csv", simulate.cognates(1000, 500, seed=1), "c")
    command = NEXUSNET, "ordinate", "cognates.csv", "-o", "scores.csv", "--plot", "pca.svg"
    ours, bare = process_time(*command), process_time(*command, "--no-labels")
    yield Row("`ordinate --plot`, 1000 named taxa", ours, "without names", bare, at_most=2)


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield from phi_rows()
        yield from mantel_rows(50)
        yield from mantel_rows(1000)
        yield from ordination_rows()
