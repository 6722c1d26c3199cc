"""Figures"""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nexusnet
from nexusnet.figures import render
from nexusnet.model import Network, Splits
from nexusnet.nexus import Document
from tools import simulate
from tools.benchmark.harness import Row, best_time, import_time

# A new process, so that nothing is cached from an earlier figure.
_FIRST_FIGURE = """
import gc, sys, time
import matplotlib.backends.backend_agg, matplotlib.backends.backend_pdf
import matplotlib.backends.backend_svg, nexusnet.figures.picture
document = nexusnet.read(sys.argv[1])
document.splits, document.network
gc.collect()  # the collection that the imports have made due
start = time.perf_counter()
nexusnet.figures.render(document, sys.argv[2])
print(time.perf_counter() - start)
"""


def simulated(taxa: int) -> tuple[Splits, Network]:
    splits = nexusnet.neighbor_net(simulate.hamming(simulate.cognates(taxa, 2000, seed=1)))
    return splits, nexusnet.layout(splits)


def first_figure(path: Path, format: str) -> float:
    command = [sys.executable, "-c", _FIRST_FIGURE, str(path), format]
    return min(float(subprocess.check_output(command)) for _ in range(5))


def rows() -> Iterator[Row]:
    splits, small = simulated(110)
    importing = import_time("matplotlib")
    with TemporaryDirectory() as folder:
        path = Path(folder, "network.nex")
        nexusnet.write(Document.of(splits, small), path)
        for format in ("svg", "pdf", "png"):
            yield Row(
                f"First {format.upper()} figure of 110 taxa, after imports",
                first_figure(path, format),
                "importing matplotlib",
                importing,
                at_most=1,
                remark=f"{len(small.edges):,} edges",
            )
        page = first_figure(path, "html")
        yield Row(
            "First page of 110 taxa, after imports",
            page,
            "importing matplotlib",
            importing,
            at_most=1,
        )
    per_edge = best_time(partial(render, small, "svg")) / len(small.edges)
    for taxa in (300, 1000):
        _, network = simulated(taxa)
        yield Row(
            f"SVG figure of {taxa} taxa",
            best_time(partial(render, network, "svg")),
            "the time per edge at 110 taxa",
            per_edge * len(network.edges),
            at_most=1.25,
            remark=f"{len(network.edges):,} edges",
        )
