"""What every command has in common: help, errors, pipes, consoles and start-up."""

import os
import subprocess
import sys

import pytest

from nexusnet.cli import COMMANDS
from tests.commands import command
from tests.paths import FIXTURES, REFERENCE

NEXUSNET = [sys.executable, "-m", "nexusnet"]
JAPANESE = FIXTURES / "archive/2010/matrix006.nex"


def process(*arguments, **environment):
    return subprocess.run(arguments, capture_output=True, env=os.environ | environment, check=False)


def imports_of(*arguments):
    result = process(sys.executable, "-X", "importtime", "-m", "nexusnet", *arguments)
    assert result.returncode == 0, result.stderr
    return {line.rpartition("|")[2].strip() for line in result.stderr.decode().splitlines()}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_help_has_an_example(name):
    assert f"nexusnet {name}" in command(name, "--help").stdout.partition("Example")[2]


def test_mistyped_names_get_a_suggestion():
    assert "Did you mean 'splits'" in command("split", status=2).stderr
    assert "Did you mean 'upgma'" in command("tree", "--method", "upmga", status=2).stderr


@pytest.mark.parametrize("data", [b"", b"#NEXUS\nBEGIN Taxa; DIMENSIONS ntax=", bytes(range(256))])
@pytest.mark.parametrize("name", ["run", "info", "convert", "splits"])
def test_bad_input_is_one_message_and_no_output(name, data, tmp_path):
    (tmp_path / "in.nex").write_bytes(data)
    (tmp_path / "out.nex").write_bytes(b"earlier")
    output = [] if name == "info" else ["-o", tmp_path / "out.nex"]
    result = command(name, tmp_path / "in.nex", *output, status=2)
    assert "in.nex" in result.stderr.partition("nexusnet: error: ")[2]
    assert (result.stdout, (tmp_path / "out.nex").read_bytes()) == ("", b"earlier")


def test_files_that_cannot_be_opened_are_named(tmp_path):
    assert "absent.nex: " in command("run", tmp_path / "absent.nex", status=2).stderr
    assert "no folder" in command("run", JAPANESE, "-o", tmp_path / "no/out.nex", status=2).stderr


def test_the_name_of_the_output_is_honoured_and_the_input_is_spared(tmp_path):
    table, nexus = tmp_path / "distances.CSV", tmp_path / "in.nex"
    command("distances", JAPANESE, "-o", table)
    written = table.read_bytes()
    assert written.decode("utf-8-sig").startswith("taxon,中本,")
    for name in ("run", "ordinate"):
        assert "overwrite the input" in command(name, table, "-o", table, status=2).stderr
    assert table.read_bytes() == written
    assert "plot" in command("run", table, "-o", tmp_path / "a.svg", status=2).stderr
    command("convert", table, "-o", nexus)
    command("tree", nexus, "-o", nexus)
    assert b"BEGIN Trees" in nexus.read_bytes()


def test_pipes_carry_bytes_whatever_the_console():
    assert (
        process(*NEXUSNET, "convert", JAPANESE, PYTHONIOENCODING="ascii").stdout
        == JAPANESE.read_bytes()
    )
    result = process(*NEXUSNET, "info", JAPANESE, PYTHONIOENCODING="cp1252")
    assert (result.returncode, b"\\u4e2d\\u672c" in result.stdout) == (0, True)


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX terminal")
def test_a_terminal_is_asked_for_input():
    terminal = os.openpty()
    result = subprocess.run(
        [*NEXUSNET, "splits"], stdin=terminal[1], capture_output=True, check=False
    )
    list(map(os.close, terminal))
    assert (result.returncode, b"name a file, or pipe one in" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("words", "expected"), [("di", "distances"), ("run --distance go", "gower")]
)
def test_the_shell_completes_commands_and_methods(words, expected):
    request = {"COMP_WORDS": f"nexusnet {words}", "COMP_CWORD": str(len(words.split()))}
    result = process(*NEXUSNET, _NEXUSNET_COMPLETE="bash_complete", **request)
    assert f"plain,{expected}" in result.stdout.decode().splitlines()


def test_help_and_small_jobs_import_nothing_heavy():
    assert "numpy" not in imports_of("--help")
    small = REFERENCE / "nnet_21.nex"
    for arguments in (["run", small], ["info", small], ["diff", small, small]):
        assert not imports_of(*arguments) & {"numba", "scipy", "matplotlib", "networkx", "tqdm"}


def test_one_table_gives_both_the_populations_and_their_groups(tmp_path):
    data, figure = FIXTURES / "distances", tmp_path / "populations.svg"
    table = data / "populations.csv"
    flags = ["--populations", table, "--groups", table, "--group-by", "region", "--plot", figure]
    command("run", data / "genotypes.vcf", *flags)
    assert ">north<" in figure.read_text("utf-8")
