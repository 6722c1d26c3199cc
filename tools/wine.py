"""Run the tests in Windows' own Python, under Wine.

python tools/wine.py [PYTEST OPTIONS]

It needs micromamba, and Debian's wine, wine64 and binutils-mingw-w64-x86-64.
The first run installs conda-forge's win-64 Python and pip's Windows wheels into .wine/, or into
the folder that NEXUSNET_WINE names. Delete that folder to install again.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HOME = Path(os.environ.get("NEXUSNET_WINE", ROOT / ".wine"))
PYTHON = HOME / "python"
LINKER = "x86_64-w64-mingw32-ld"
WITHOUT_DASK = "not dask and not scheduler"  # under Wine, Dask waits for ever for the clock to jump
VERSION = "3.11"  # later ones ask WMI about the system, which Wine 8 cannot answer


def install() -> None:
    project, stamp = (ROOT / "pyproject.toml").read_bytes(), HOME / "installed"
    if stamp.exists() and stamp.read_bytes() == project:
        return
    conda = ["micromamba", "create", "--quiet", "--yes", "--channel", "conda-forge"]
    if not PYTHON.exists():
        windows = ["--platform", "win-64", f"python={VERSION}"]
        subprocess.run([*conda, "--prefix", PYTHON, *windows], check=True)
        subprocess.run([*conda, "--prefix", HOME / "uv", "uv"], check=True)
    # Unlike pip, uv can choose the dependencies of another platform.
    wheels = ["--python-platform", "windows", "--python-version", VERSION, "--only-binary", ":all:"]
    wanted = ["--requirements", "pyproject.toml", "--extra", "dev"]
    target = ["--target", PYTHON / "Lib/site-packages"]
    uv = [HOME / "uv/bin/uv", "pip", "install", "--quiet", "--python", sys.executable]
    subprocess.run([*uv, *wheels, *wanted, *target], cwd=ROOT, check=True)
    stamp.write_bytes(project)


def add_random_bytes_library(wine: dict[str, str]) -> None:
    """Wheels built from Rust load this library, which Wine 8 lacks. Ours forwards its one call."""
    library = HOME / "prefix/drive_c/windows/system32/bcryptprimitives.dll"
    if not library.parent.exists():
        subprocess.run(["wine", "wineboot"], env=wine, check=True)
    if not library.exists():
        exports = HOME / "exports.def"
        exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        subprocess.run([LINKER, "--shared", "--entry=0", exports, "-o", library], check=True)


def main(arguments: list[str]) -> int:
    if lacking := [name for name in ("wine", LINKER, "micromamba") if not shutil.which(name)]:
        sys.exit(f"Install {' and '.join(lacking)} first.")
    install()
    settings = {
        "WINEPREFIX": str(HOME / "prefix"),
        "WINEDEBUG": "-all",
        # Wine's own C runtime lacks functions that numpy calls, so use Microsoft's, from conda.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winedbg.exe=",
        "WINEPATH": f"Z:{PYTHON};Z:{PYTHON}/Library/bin",
        "PYTHONPATH": f"Z:{ROOT}",
    }
    add_random_bytes_library(os.environ | settings)
    command = ["wine", PYTHON / "python.exe", "-m", "pytest", "-k", WITHOUT_DASK, *arguments]
    # Under Wine, Python cannot start with a file for a standard stream, so it gets pipes.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | settings, **pipes) as tests:
        for line in tests.stdout:
            print(line.decode(errors="replace").rstrip(), flush=True)
    return tests.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
