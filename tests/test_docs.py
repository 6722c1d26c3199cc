"""The examples in the manual run, in page order, and its links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.commands import command
from tests.paths import FIXTURES, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run_shell(script):
    """Plain `nexusnet` commands and pipes run in this process, which spares their start-up."""
    lines = [line for line in script.replace("\\\n", " ").splitlines() if line.strip()]
    pipes = (
        [[shlex.split(part, comments=True) for part in line.split(" | ")] for line in lines]
        if "<<" not in script
        else []
    )
    stages = [words for stages in pipes for words in stages if words]
    if stages and all(
        words[0] == "nexusnet" and not re.search(r"[<>$*]|\|\|", "".join(words)) for words in stages
    ):
        for stages in pipes:
            data = b""
            for words in filter(None, stages):
                data = command(*words[1:], stdin=data).stdout_bytes
        return
    bash = shutil.which("bash") or pytest.skip("this example needs bash")
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])  # noqa: PTH120
    subprocess.run(
        [bash, "-euo", "pipefail", "-c", script], env=os.environ | {"PATH": path}, check=True
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    for folder in (FIXTURES, ROOT / "grammar"):
        shutil.copytree(folder, tmp_path / folder.name)
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for language, code in EXAMPLE.findall(page.read_text("utf-8")):
        if language == "sh":
            run_shell(code)
        else:
            exec(compile(code, page.name, "exec"), names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([^)#:\s]+)(?:#[^)]*)?\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    for target, anchor in re.findall(r"\]\(([^)#:\s]*)#([^)]+)\)", page.read_text("utf-8")):
        text = (page.parent / target if target else page).read_text("utf-8")
        headings = re.findall(r"^#+ (.*)", text.lower(), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
