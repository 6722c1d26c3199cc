"""Where the command starts. Ctrl-C is handled here, before anything slow is imported."""

import os
import signal
import sys

_interrupted = False


def _interrupt(_signal: int, _frame: object) -> None:
    global _interrupted
    _interrupted = True
    raise KeyboardInterrupt


def _leave_if_interrupted(unraisable: "sys.UnraisableHookArgs") -> None:
    # Python would print an exception that falls in a destructor or callback, and carry on.
    if isinstance(unraisable.exc_value, KeyboardInterrupt):
        os._exit(130)
    sys.__unraisablehook__(unraisable)


def main() -> None:
    try:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, _interrupt)
        sys.unraisablehook = _leave_if_interrupted
        from nexusnet.runtime.process import collect_seldom

        collect_seldom()
        from nexusnet import cli

        cli.main()
    except BaseException:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        # The flag decides, because a library that is loading may raise another error in its place.
        if not _interrupted:
            raise
        print("nexusnet: interrupted", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    main()
