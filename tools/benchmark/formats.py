"""Reading and writing other formats"""

import sys
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tools.benchmark.harness import NEXUSNET, Row, process_time


def convert_row(taxa: int = 100, sites: int = 200_000) -> Row:
    rng, bases = np.random.default_rng(1), np.frombuffer(b"ACGT", np.uint8)
    ancestor = rng.choice(bases, sites)
    with Path("in.fasta").open("wb") as fasta:
        for taxon in range(taxa):
            sequence = np.where(rng.random(sites) < 0.1, rng.choice(bases, sites), ancestor)
            fasta.write(b">t%d\n%b\n" % (taxon, sequence.tobytes()))
    ours = process_time(NEXUSNET, "convert", "in.fasta", "-o", "out.csv")
    whole = process_time(NEXUSNET, "run", "in.fasta", "-o", "out.nex", budget=4)
    return Row(f"`convert` of {taxa} x {sites:,} to CSV", ours, "our own `run`", whole, at_most=1)


def table_row(job: str, corner: str, cells: np.ndarray) -> Row:
    """Against pandas, which only cuts the table into cells."""
    lines = [[corner, *(f"c{column}" for column in range(cells.shape[1]))]]
    lines += [[f"t{taxon}", *map(str, row)] for taxon, row in enumerate(cells.tolist())]
    Path("in.csv").write_text("".join(",".join(line) + "\n" for line in lines))
    ours = process_time(sys.executable, "-c", "import nexusnet; nexusnet.read('in.csv')")
    theirs = process_time(sys.executable, "-c", "import pandas; pandas.read_csv('in.csv')")
    return Row(f"read {job}, {len(cells):,} x {cells.shape[1]:,}", ours, "pandas.read_csv", theirs)


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(1)
    with TemporaryDirectory() as folder, chdir(folder):
        yield convert_row()
        yield table_row("allele profiles", "FILE", rng.geometric(0.05, (1000, 3000)))
        yield table_row("a 0/1 table", "taxon", rng.integers(0, 2, (200, 20_000)))
