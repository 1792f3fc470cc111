"""The `memtend` program."""

import sys


def main() -> None:
    from tui.cli import run

    sys.exit(run(sys.argv[1:]))
