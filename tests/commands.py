"""Running the command line inside the test process."""

from click.testing import CliRunner

from nexusnet.cli import nexusnet


def command(*arguments, stdin=b"", status=0):
    """The result of `nexusnet ARGUMENTS`, which must end with `status` and no exception."""
    words = [str(argument) for argument in arguments]
    result = CliRunner().invoke(nexusnet, words, input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def pipe(source, *stages):
    """The bytes that come out of a shell pipe of `stages`, fed with the file `source`."""
    data = source.read_bytes()
    for stage in stages:
        data = command(*stage.split(), stdin=data).stdout_bytes
    return data


def contents(folder):
    """The bytes of every file in and below a folder, by relative path."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
