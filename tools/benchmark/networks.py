"""Haplotype networks and rooted layouts

The peers are R's pegas, if `Rscript` has it, and the SplitsTree4 that $SPLITSTREE4 starts.
"""

import os
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import nexusnet
from tools.benchmark.harness import NEXUSNET, Row, best_time, process_time
from tools.simulate import cognates, hamming, ring

PEGAS = (
    "library(pegas); h <- haplotype(read.dna('{source}', 'fasta')); pdf('{source}.pdf'); "
    "plot({network}, size = sqrt(summary(h)))"
)
NETWORKS = {
    "tcs": "haploNet(h)",
    "minimum-spanning-tree": "mst(dist.dna(h, 'N'))",
    "median-joining": "mjn(h)",
}


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        if shutil.which("Rscript") and not subprocess.call(["Rscript", "-e", "library(pegas)"]):
            yield from _beside_pegas(folder)
        if program := os.environ.get("SPLITSTREE4"):
            yield from _beside_splitstree4(folder, program)
    for taxa in (250, 500):
        matrix = ring(taxa, 0.01, 1)
        splits, weighing = (
            nexusnet.neighbor_net(matrix),
            best_time(partial(nexusnet.neighbor_net, matrix)),
        )
        ours = best_time(partial(nexusnet.layout, splits), 0.5)
        yield Row(f"Outline by default, ring of {taxa} taxa", ours, "our Neighbor-Net", weighing)


def expanding_population(samples: int, sites: int) -> nexusnet.Characters:
    """Each sequence copies an earlier one with few transitions, so common ones become hubs."""
    rng = np.random.default_rng(1)
    states = np.tile(rng.integers(0, 4, sites), (samples, 1))
    for sample in range(1, samples):
        states[sample] = states[rng.integers(sample)]
        states[sample, rng.integers(sites, size=rng.poisson(0.5))] ^= 1
    return nexusnet.Characters(nexusnet.Taxa.numbered(samples), states, tuple("agct"), "dna")


def _beside_pegas(folder: Path) -> Iterator[Row]:
    """Whole commands, from an alignment to a PDF."""
    for samples, sites in ((100, 600), (400, 1000)):
        nexusnet.write(expanding_population(samples, sites), source := folder / "in.fasta")
        for method, network in NETWORKS.items():
            if method == "median-joining" and samples > 100:
                continue  # pegas would take many minutes
            outputs = "-o", folder / "out.nex", "--plot", folder / "out.pdf"
            ours = process_time(NEXUSNET, "run", source, "--method", method, *outputs)
            script = PEGAS.format(source=source.as_posix(), network=network)
            theirs = process_time("Rscript", "-e", script)
            yield Row(f"{method} and its figure, {samples} sequences", ours, "pegas", theirs, 2)


def _beside_splitstree4(folder: Path, program: str) -> Iterator[Row]:
    """Whole commands on one file, which names the method, from its data to the saved network."""
    few, many = expanding_population(100, 600), expanding_population(500, 1500)
    splits = nexusnet.neighbor_net(hamming(cognates(300, 1000, 1)))
    tree = nexusnet.splits(nexusnet.tree(hamming(cognates(1000, 1000, 1)))).splits
    for data, statement in (
        (few, "chartransform=MedianJoining"),
        (many, "chartransform=MedianJoining"),
        (few, "chartransform=MedianNetwork; splitstransform=ConvexHull"),
        (many, "chartransform=MedianNetwork; splitstransform=ConvexHull"),
        (splits, "splitstransform=RootedEqualAngle"),
        (tree, "splitstransform=Phylogram"),
    ):
        source, output = folder / "in.nex", folder / "out.nex"
        settings = f"BEGIN st_Assumptions; {statement}; END;\n".encode()
        source.write_bytes(nexusnet.Document.of(data).to_bytes() + settings)
        ours = process_time(NEXUSNET, "run", source, "-o", output)
        save = f"UPDATE; SAVE FILE={output} REPLACE=yes; QUIT"
        theirs = process_time(program, "-g", "-i", source, "-x", save)
        name = statement.split(";")[0].split("=")[1]
        yield Row(f"{name}, {len(data.taxa)} taxa", ours, "SplitsTree4", theirs, 2)
