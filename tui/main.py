"""The `memtend` program."""

import sys


def main() -> None:
    arguments = sys.argv[1:]
    if "hook" in arguments:
        from tui import hook

        if hook.is_asked_for(arguments):
            sys.exit(hook.run(arguments))
    from tui.cli import run

    sys.exit(run(arguments))
