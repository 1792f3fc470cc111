"""The `memtend` program."""

import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() == "ascii" and not sys.flags.utf8_mode:
        # Under an ASCII locale, Python could pass no Chinese name or message to git.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    arguments = sys.argv[1:]
    if "hook" in arguments:
        from tui import hook

        if hook.is_asked_for(arguments):
            sys.exit(hook.run(arguments))
    from tui.cli import run

    sys.exit(run(arguments))
