"""Which form of a kernel runs, and that both give the same bits."""

import subprocess
import sys

import numpy as np
import pytest

from nexusnet.methods.neighbornet import neighbor_net
from nexusnet.runtime import jit
from nexusnet.splitstree4 import solver
from tests.methods.neighbornet.cases import KINDS
from tests.paths import ROOT


@pytest.fixture
def new_kernel(monkeypatch):
    """Makes kernels in a process that has done no work yet, with a stand-in for compiled code."""
    monkeypatch.setattr(jit, "_use_compiled", False)
    monkeypatch.setattr(jit.Kernel, "compiled", "compiled")
    return lambda: jit.kernel("interpreted")


def test_small_jobs_of_different_kernels_do_not_add_up(new_kernel):
    assert {new_kernel().sized(jit.LARGE_JOB) for _ in range(5)} == {"interpreted"}


def test_a_large_job_is_compiled_and_so_is_all_that_follows_but_trifles(new_kernel):
    assert new_kernel().sized(jit.LARGE_JOB + 1) == new_kernel().sized(10_000) == "compiled"
    assert new_kernel().sized(100) == "interpreted"


def test_a_loop_of_small_calls_is_one_job(new_kernel):
    kernel = new_kernel()
    forms = [kernel.sized(0.4 * jit.LARGE_JOB) for _ in range(3)]
    assert forms == ["interpreted", "interpreted", "compiled"]


def test_a_job_that_states_its_size_is_compiled_from_its_first_call(new_kernel):
    jit.expect(jit.LARGE_JOB)
    assert new_kernel().sized(10_000) == "interpreted"
    jit.expect(jit.LARGE_JOB + 1)
    assert new_kernel().sized(10_000) == "compiled"


def test_a_small_network_imports_no_numba_and_a_loop_of_them_does():
    program = """
import sys
from nexusnet.methods.neighbornet import neighbor_net
from tools.simulate import cognates, hamming
for _ in range(12):
    neighbor_net(hamming(cognates(21, 200, 1)))
    print("numba" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    assert (printed[0], printed[-1]) == ("False", "True")


def test_without_numba_a_large_job_gives_the_same_bits_and_one_note():
    program = """
import sys
sys.modules["numba"] = None
from nexusnet.methods.neighbornet import neighbor_net
from tests.methods.neighbornet.cases import KINDS
print(neighbor_net(KINDS["cognates"](100, 1)).weights.tobytes().hex())
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, text=True, capture_output=True)
    assert done.stdout.strip() == neighbor_net(KINDS["cognates"](100, 1)).weights.tobytes().hex()
    assert done.stderr.count("numba is not installed") == 1


@pytest.mark.parametrize(
    ("method", "variance", "size"),
    [(neighbor_net, "ols", 34), (neighbor_net, "fm2", 14), (solver.neighbor_net, "fm1", 10)],
)
@pytest.mark.parametrize("kind", ["cognates", "ties", "non-metric"])
def test_both_ways_of_running_give_the_same_bits(monkeypatch, kind, method, variance, size):
    results = set()
    for sized in (lambda self, _: self.interpreted, lambda self, _: self.compiled):
        monkeypatch.setattr(jit.Kernel, "sized", sized)
        with np.errstate(all="raise"):
            splits = method(KINDS[kind](size, 1), variance=variance)
        results.add((splits.bits.tobytes(), splits.weights.tobytes(), splits.fit))
    assert len(results) == 1


def test_an_interruptible_job_passes_on_its_result_or_its_error():
    assert jit.interruptible(divmod, 7, 2) == (3, 1)
    with pytest.raises(ZeroDivisionError):
        jit.interruptible(divmod, 7, 0)
