"""The `memtend` program."""

import atexit
import gc
import os
import sys

# By default the collector takes a tenth of start-up, and later holds up keys to walk a large store.
_GC_THRESHOLDS = (50_000, 50, 100)


def main() -> None:
    if sys.getfilesystemencoding() == "ascii" and not sys.flags.utf8_mode:
        # Under an ASCII locale, Python could pass no Chinese name or message to git.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    gc.set_threshold(*_GC_THRESHOLDS)
    # The last collection, on the way out, frees nothing that the system would not.
    atexit.register(gc.freeze)
    arguments = sys.argv[1:]
    if "hook" in arguments:
        from tui import hook

        if hook.is_asked_for(arguments):
            sys.exit(hook.run(arguments))
    from tui.cli import run

    sys.exit(run(arguments))
