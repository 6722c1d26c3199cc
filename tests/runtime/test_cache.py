"""Compiled code is kept between runs, and nothing that befalls it changes or fails a job."""

import os
import subprocess
import sys

import pytest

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
jit.on_compile = lambda message: print("uncached" if "NUMBA_CACHE_DIR" in message else "compiling")
exec(sys.argv[1])
print(total.compiled(3), double.compiled(1))
"""
COMPILED, LOADED = ["compiling", "3", "2"], ["3", "2"]


def overwrite_machine_code(data):
    """The file still unpickles, so numba alone would load it and crash."""
    start = data.rfind(b"\x7fELF") + 16 if b"\x7fELF" in data else len(data) // 2
    return data[:start] + b"\xff" * 200 + data[start + 200 :]


@pytest.fixture
def run(tmp_path):
    """Runs the two kernels in a new process, after some `first` statements."""
    (tmp_path / "callee.py").write_text(CALLEE.format(1))
    (tmp_path / "caller.py").write_text(CALLER)

    def run(first="", **environment):
        usual = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": str(ROOT)}
        command = [sys.executable, "-B", tmp_path / "caller.py", first]
        return subprocess.check_output(
            command, env=os.environ | usual | environment, text=True
        ).split()

    return run


def test_compiling_is_announced_once_cached_and_renewed_with_a_callee(run, tmp_path):
    assert run() == COMPILED
    assert run("import atexit; atexit.register(lambda: print('scipy.linalg' in sys.modules))") == [
        *LOADED,
        "False",
    ]
    (tmp_path / "callee.py").write_text(CALLEE.format(5))
    assert run() == ["compiling", "15", "2"]
    assert run("import nexusnet; nexusnet.__version__ = '99'") == ["compiling", "15", "2"]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], overwrite_machine_code],
    ids=["empty", "cut", "overwritten"],
)
def test_damaged_files_are_compiled_again_and_replaced(run, tmp_path, damage):
    run()
    for pattern in ("caller.total*.nbi", "caller.double*.nbc"):
        (path,) = tmp_path.rglob(pattern)
        path.write_bytes(damage(path.read_bytes()))
    assert run() == COMPILED
    assert run() == LOADED


@pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on the size of a file")
@pytest.mark.parametrize(("room", "message"), [(0, "uncached"), (3000, "compiling")])
def test_a_full_disk_fails_neither_this_job_nor_the_next(run, room, message):
    full = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    assert run(full) == [message, *LOADED]
    assert run() == COMPILED


def test_kernels_run_where_nothing_can_be_cached(run, tmp_path):
    blocked = tmp_path / "__pycache__"
    blocked.touch()
    home = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    assert run(**home)[1:] == LOADED


def test_the_cache_works_without_the_internals_that_speed_up_loading(run):
    run()
    assert run("import numba.core.runtime as r; import numba.core.cpu; del r.rtsys") == LOADED
