"""How often memtend and `git blame` name the commit that first stated an entry, and how fast.

python -m tests.benchmarks.origins --corpus DIR [--labels FILE] [--misses] [--no-speed]

DIR holds `origins.tsv` (columns store, head, file, line, origin) and each store, as NAME.bundle or a
repository NAME.
"""

import argparse
import csv
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import groupby
from pathlib import Path

from memtend.history.service import History
from memtend.project import Project
from tests.isolation import isolate

SPEED_STORE = "codebuddy-zh"
_ROUNDS = 5


def git(folder, *args):
    return subprocess.run(["git", "-C", str(folder), *args], capture_output=True, check=True).stdout


def clone(corpus, store, scratch):
    if not (scratch / store).exists():
        source = corpus / store if (corpus / store).is_dir() else corpus / f"{store}.bundle"
        git(scratch, "clone", "-q", "--shared", str(source), store)
    return scratch / store


def score(corpus, labels, scratch, show_misses):
    rows = list(csv.DictReader(labels.open(encoding="utf-8"), delimiter="\t"))
    right, shown = Counter(), Counter()
    for (store, head), group in groupby(rows, lambda row: (row["store"], row["head"])):
        folder = clone(corpus, store, scratch)
        git(folder, "checkout", "-q", head)
        project = Project(folder)
        for row in group:
            entry = project.store.find(f"{row['file']}:{row['line']}", part=True)
            known = project.service(History).provenance(entry)
            blamed = git(folder, "blame", "--porcelain", f"-L{row['line']},+1", "--", row["file"]).decode()
            is_right = (known.origin.revision.commit or "").startswith(row["origin"])
            right.update({"git": blamed.startswith(row["origin"]), known.confidence: is_right})
            shown[known.confidence] += 1
            if show_misses and not is_right:
                print(f"{store} {entry.location}: labelled {row['origin'][:8]}, {known.confidence}")
                for version in known.versions:
                    print(f"    {version.revision.commit[:8]} {version.file} {version.text[:150]!r}")
    total = sum(right[confidence] for confidence in shown)
    print(f"Right origin, of {len(rows)}: memtend {total}, git blame {right['git']}")
    for confidence in sorted(shown):
        print(f"  shown as {confidence}: {right[confidence]} of {shown[confidence]} right")


def timed(action, *args):
    """Seconds on the clock, and of CPU in child processes, which depend less on what else is running."""
    start, before = time.perf_counter(), os.times()
    action(*args)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - start, cpu


def blame_each(folder, names):
    for name in names:
        git(folder, "blame", "--porcelain", "--", name)


def run_memtend(folder, *args):
    subprocess.run([sys.executable, "-m", "tui", "-C", str(folder), *args], capture_output=True, check=True)


def speed(folder):
    project = Project(folder)
    names = list(project.store.documents)
    command = ("blame", "--json", next(e for e in project.store.entries if "MEMORY" in e.file).location)
    run_memtend(folder, *command)
    rounds = []
    for _round in range(_ROUNDS):
        shutil.rmtree(project.private.cache, ignore_errors=True)
        cold, warm = timed(run_memtend, folder, *command), timed(run_memtend, folder, *command)
        rounds.append((*timed(blame_each, folder, names), *cold, *warm))
    baseline, baseline_cpu, *ours = map(statistics.median, zip(*rounds, strict=True))
    print(f"git blame on each of the {len(names)} memory files of {folder.name}: {baseline:.2f} s")
    for state, target, (seconds, cpu) in (("cold", 4, ours[:2]), ("warm", 1, ours[2:])):
        by_cpu = f"; by CPU time {cpu / baseline_cpu:.2f}x" if baseline_cpu else ""
        print(
            f"  memtend blame, {state}: {seconds:.2f} s, {seconds / baseline:.2f}x (at most {target}){by_cpu}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--labels", type=Path)
    parser.add_argument("--misses", action="store_true", help="show the versions of each wrong answer")
    parser.add_argument("--no-speed", action="store_true")
    options = parser.parse_args()
    corpus = options.corpus.resolve()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        isolate(scratch / "home")
        # An installed copy has its bytecode.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
        score(corpus, options.labels or corpus / "origins.tsv", scratch, options.misses)
        if not options.no_speed:
            (scratch / "timed").mkdir()
            speed(clone(corpus, SPEED_STORE, scratch / "timed"))


if __name__ == "__main__":
    main()
