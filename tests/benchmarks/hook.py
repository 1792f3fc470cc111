"""How long a host waits for `memtend hook`, against starting Python."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.sandbox import Sandbox

INDEX = ".workbuddy/memory/MEMORY.md"
TARGET = 5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=21)
    runs = parser.parse_args().runs
    program = shutil.which("memtend", path=Path(sys.executable).parent)
    hook = [*([program] if program else [sys.executable, "-m", "tui"]), "hook", "claude"]
    with tempfile.TemporaryDirectory() as scratch:
        environment = {"PATH": os.environ["PATH"], "HOME": scratch, "USERPROFILE": scratch}
        project = Sandbox(Path(scratch, "project"))
        text = "# Memory\n\n" + "".join(
            f"- Service {number} has port {8000 + number}\n" for number in range(100)
        )
        project.write(INDEX, text)
        project.write("CLAUDE.md", "@AGENTS.md\n")
        project.write("AGENTS.md", "- Use pnpm.\n")

        def event(name, **rest):
            return json.dumps({"hook_event_name": name, "cwd": str(project.root), **rest}).encode()

        def edit(file):
            return event("PreToolUse", tool_input={"file_path": file, "content": f"{text}- One more\n"})

        cases = {
            'python -c ""': ([sys.executable, "-c", ""], b""),
            "unrelated code file": (hook, edit("src/app.py")),
            "unrelated Markdown file": (hook, edit("docs/guide.md")),
            "log append": (hook, edit(".workbuddy/memory/2026-01-02.md")),
            "curated edit": (hook, edit(INDEX)),
            "session start": (hook, event("SessionStart")),
        }
        seconds = {name: [] for name in cases}
        for _run in range(runs):
            for name, (command, stdin) in cases.items():
                started = time.perf_counter()
                done = subprocess.run(command, input=stdin, env=environment, capture_output=True, check=True)
                seconds[name].append(time.perf_counter() - started)
                if done.stderr:
                    sys.exit(done.stderr.decode())
    medians = {name: statistics.median(values) for name, values in seconds.items()}
    baseline = medians['python -c ""']
    for name, median in medians.items():
        target = f" (target {TARGET}×)" if name.startswith("unrelated") else ""
        print(f"{name:26}{median * 1000:7.0f} ms {median / baseline:6.1f}×{target}")


if __name__ == "__main__":
    main()
