"""Trees and layouts"""

import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import skbio

from nexusnet import Distances, Trees, read, write
from nexusnet.messages import collected_notes
from nexusnet.methods.neighbornet import neighbor_net
from nexusnet.methods.networks.layout import layout
from nexusnet.methods.splits.decomposition import split_decomposition
from nexusnet.methods.splits.filters import refit
from nexusnet.methods.trees import neighbor_joining, upgma
from tools.benchmark.harness import NEXUSNET, SHARED, Row, best_time, import_time, process_time
from tools.simulate import cognates, duplicates, hamming, snps, tree_metric

APE = "library(ape); write.tree(consensus({read}('{source}'), p = 0.5), '{source}.out')"


def rows() -> Iterator[Row]:
    for simulate in (cognates, snps, duplicates):
        matrix = hamming(simulate(2000, 1000, 1))
        neighbor_joining(matrix)
        ours = best_time(partial(neighbor_joining, matrix))
        theirs = best_time(partial(skbio.tree.nj, skbio.DistanceMatrix(matrix)))
        yield Row(
            f"Neighbor-joining, 2000 taxa, {simulate.__name__}", ours, "scikit-bio", theirs, 1
        )

    matrix = hamming(cognates(2000, 1000, 1))
    theirs = best_time(partial(skbio.tree.upgma, skbio.DistanceMatrix(matrix)))
    ours = best_time(partial(upgma, Distances.of(matrix)))
    yield Row("UPGMA, 2000 taxa", ours, "scikit-bio", theirs, at_least=1)

    yield from _consensus()

    matrix = tree_metric(500, 1)
    ours, joining = (best_time(partial(f, matrix)) for f in (split_decomposition, neighbor_joining))
    yield Row("Split decomposition, 500 taxa on a tree", ours, "our neighbor-joining", joining)

    matrix = hamming(cognates(1000, 1000, 1))
    splits, weighing = neighbor_net(matrix), best_time(partial(neighbor_net, matrix))
    ours = best_time(partial(refit, splits, matrix))
    yield Row(f"Refit, {len(splits):,} splits", ours, "our Neighbor-Net", weighing, at_most=1)

    for taxa in (110, 1000):
        matrix = hamming(cognates(taxa, 1000, 1))
        splits, weighing = neighbor_net(matrix), best_time(partial(neighbor_net, matrix))
        ours, size = best_time(partial(layout, splits), 0.5), f"{len(layout(splits).edges):,} edges"
        yield Row(f"Layout, {taxa} taxa", ours, "our Neighbor-Net", weighing, remark=size)

    if SHARED.is_dir():
        splits = read(SHARED / "corpus/foreign/iqtree-angara-coi.splits.nex").splits
        with collected_notes():
            ours = best_time(partial(layout, splits))
        job = f"Thinning and drawing {len(splits):,} splits from IQ-TREE"
        yield Row(job, ours, "importing matplotlib", import_time("matplotlib.figure"))


def _consensus() -> Iterator[Row]:
    """Whole commands, on the trees of 200 bootstrap replicates with ever new lengths."""
    if not shutil.which("Rscript") or subprocess.call(["Rscript", "-e", "library(ape)"]):
        return
    rng, sites = np.random.default_rng(1), snps(100, 2000, 1)
    shapes = [neighbor_joining(hamming(rng.choice(sites, 2000, axis=1))) for _ in range(200)]
    trees = tuple(
        replace(tree, lengths=np.append(rng.random(len(tree.parents) - 1).round(8), np.nan))
        for tree in 50 * shapes
    )
    with TemporaryDirectory() as folder:
        for name, suffix, reader in (
            ("Newick", "nwk", "read.tree"),
            ("NEXUS", "nex", "read.nexus"),
        ):
            source, output = Path(folder, f"trees.{suffix}"), Path(folder, "consensus.nex")
            write(Trees(trees[0].taxa, trees), source)
            job = NEXUSNET, "splits", source, "--method", "consensus-tree", "-o", output
            ours = process_time(*job, budget=5)
            theirs = process_time(
                "Rscript", "-e", APE.format(read=reader, source=source.as_posix())
            )
            yield Row(f"Consensus of 10,000 trees of 100 taxa, {name}", ours, "ape", theirs, 5)
