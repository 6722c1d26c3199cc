import math
import os
import subprocess
import sys

import numpy as np
import pytest

from nexusnet.methods.neighbornet import neighbor_net
from nexusnet.runtime import jit
from nexusnet.splitstree4 import solver
from tests.methods.neighbornet.cases import KINDS
from tests.paths import ROOT

CALLEE = """
from nexusnet.runtime.jit import kernel
@kernel
def step(): return {}
"""
CALLER = """
import sys
from nexusnet.runtime import jit
from callee import step
@jit.kernel
def total(count): return count * step()
@jit.kernel
def double(count): return 2 * count
jit.on_compile = lambda message: print("compiling")
print(total.compiled(3), double.compiled(1), "scipy.linalg" in sys.modules)
"""


def output(*arguments, **environment):
    return subprocess.run(
        [sys.executable, "-B", *arguments],
        cwd=ROOT,
        env=os.environ | environment,
        check=True,
        capture_output=True,
        text=True,
    ).stdout.split()


@pytest.fixture
def script(tmp_path):
    (tmp_path / "callee.py").write_text(CALLEE.format(1))
    (tmp_path / "caller.py").write_text(CALLER)
    return tmp_path / "caller.py"


@pytest.fixture
def fresh(monkeypatch):
    """A kernel in a process that has done no work yet, with a stand-in for its compiled form."""
    monkeypatch.setattr(jit, "_steps", 0.0)
    monkeypatch.setattr(jit, "short_lived", False)
    monkeypatch.setattr(jit.Kernel, "compiled", "compiled")
    return jit.kernel(lambda: None)


def calls_until_compiled(kernel, steps):
    return next(call for call in range(1, 1000) if kernel.sized(steps) == "compiled")


def test_compiling_is_announced_once_cached_and_renewed_with_a_callee(script):
    assert output(script)[:3] == ["compiling", "3", "2"]
    assert output(script) == ["3", "2", "False"]
    script.with_name("callee.py").write_text(CALLEE.format(5))
    assert output(script)[:3] == ["compiling", "15", "2"]


def test_kernels_run_where_nothing_can_be_cached(script):
    blocked = script.with_name("__pycache__")
    blocked.touch()
    home = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    assert output(script, **home)[:3] == ["compiling", "3", "2"]


def test_a_small_job_runs_without_numba_and_a_repeated_one_with_it():
    repeat = """
import sys
from nexusnet.methods.neighbornet import neighbor_net
from tools.simulate import cognates, hamming
for _ in range(3):
    neighbor_net(hamming(cognates(21, 200, 1)))
    print("numba" in sys.modules)
"""
    assert output("-c", repeat)[::2] == ["False", "True"]


@pytest.mark.parametrize(
    ("short_lived", "cached", "steps", "calls"),
    [
        (False, False, 125_000, 3),
        (True, True, 125_000, 6),
        (True, False, 125_000, 161),
        (True, False, 1_000_000, 1),
    ],
)
def test_when_compiling_starts(fresh, monkeypatch, short_lived, cached, steps, calls):
    monkeypatch.setattr(jit, "short_lived", short_lived)
    monkeypatch.setattr(jit, "_cached", lambda source: cached)
    assert calls_until_compiled(fresh, steps) == calls
    assert fresh.sized(1) == "compiled"


@pytest.mark.parametrize(
    ("method", "variance", "size"),
    [(neighbor_net, "ols", 34), (neighbor_net, "fm2", 14), (solver.neighbor_net, "fm1", 10)],
)
@pytest.mark.parametrize("kind", ["cognates", "ties", "non-metric"])
def test_both_ways_of_running_give_the_same_bits(monkeypatch, kind, method, variance, size):
    results = set()
    for steps in (-math.inf, math.inf):
        monkeypatch.setattr(jit, "_steps", steps)
        with np.errstate(all="raise"):
            splits = method(KINDS[kind](size, 1), variance=variance)
        results.add((splits.bits.tobytes(), splits.weights.tobytes(), splits.fit))
    assert len(results) == 1


def test_an_interruptible_job_passes_on_its_result_or_its_error():
    assert jit.interruptible(divmod, 7, 2) == (3, 1)
    with pytest.raises(ZeroDivisionError):
        jit.interruptible(divmod, 7, 0)
