"""Where the command starts. Ctrl-C is handled here, before anything slow is imported."""

import atexit
import os
import signal
import sys

_interrupted = False
_status: int | None = None


def _interrupt(_signal: int, _frame: object) -> None:
    global _interrupted
    _interrupted = True
    raise KeyboardInterrupt


def _leave_if_interrupted(unraisable: "sys.UnraisableHookArgs") -> None:
    # Python would print an exception that falls in a destructor or callback, and carry on.
    if isinstance(unraisable.exc_value, KeyboardInterrupt):
        os._exit(130)
    sys.__unraisablehook__(unraisable)


def _skip_teardown() -> None:
    """The last exit handler. Python would go on to free each module: 4% of a small job's time."""
    if _status is not None:
        os._exit(_status)


def main() -> None:
    global _status
    try:
        atexit.register(_skip_teardown)
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, _interrupt)
        sys.unraisablehook = _leave_if_interrupted
        from nexusnet.runtime.process import collect_seldom

        collect_seldom()
        from nexusnet import cli

        cli.main()
    except BaseException as ending:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        # The flag decides, because a library that is loading may raise another error in its place.
        if not _interrupted:
            if isinstance(ending, SystemExit) and isinstance(ending.code, int):
                sys.stdout.flush()
                _status = ending.code
            raise
        print("nexusnet: interrupted", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    main()
