"""How well `check` finds stale entries, and how long a warm one takes.

    python -m tests.benchmarks.stale --corpus DIR --upstream workbuddy-zh=CLONE --upstream memory-bank=CLONE

A clone is only read. Without one, a store is opened from its bundle, in which the code is placeholders.
"""

import argparse
import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.isolation import isolate

CHECKOUT = Path(__file__).parents[2]
COMMITS = {"workbuddy-zh": "a6faa51d", "memory-bank": "c3b1fd7c", "codebuddy-zh": "5aeafdc8"}
TIMED_STORE = "codebuddy-zh"


def git(folder, *args, check=True):
    return subprocess.run(["git", "-C", str(folder), *args], capture_output=True, check=check).stdout


def open_store(name, corpus, upstream, work):
    folder = work / f"{name}-{'upstream' if upstream else 'bundle'}"
    if upstream:
        git(work, "clone", "-q", "--shared", "--no-checkout", str(Path(upstream).resolve()), str(folder))
        # A mirror may lack its largest files, which are no code.
        git(folder, "checkout", "-q", COMMITS[name], check=False)
    else:
        git(work, "clone", "-q", str(corpus / f"{name}.bundle"), str(folder))
    return folder


def memtend(folder, *args):
    command = [sys.executable, "-m", "tui", "-C", str(folder), *args, "--json"]
    return json.loads(subprocess.run(command, capture_output=True, cwd=CHECKOUT).stdout)


def share(part, whole):
    return f"{part}/{whole} = {part / whole:.0%}" if whole else "none"


def score(corpus, upstreams, work):
    with (corpus / "stale.tsv").open(encoding="utf-8") as stream:
        rows = [row for row in csv.DictReader(stream, delimiter="\t") if row["verdict"] != "unknown"]
    counts = Counter()
    for store in dict.fromkeys(row["store"] for row in rows):
        print(store, "with its code" if store in upstreams else "WITHOUT its code")
        findings = memtend(open_store(store, corpus, upstreams.get(store), work), "check")["findings"]
        flags = [found for found in findings if found["kind"] == "stale" and found["level"] != "note"]
        for row in (row for row in rows if row["store"] == store):
            lines = range(int(row["line"]), int(row["end_line"]) + 1)
            own = [found for found in flags if found["file"] == row["file"] and found["line"] in lines]
            is_stale, is_error = row["verdict"] == "stale", any(found["level"] == "error" for found in own)
            counts.update(stale=is_stale + 0, flagged=bool(own) + 0, errors=is_error + 0)
            counts.update(found=(is_stale and bool(own)) + 0, right_errors=(is_stale and is_error) + 0)
            if own or is_stale:
                outcome = "wrong" if not is_stale else "found" if own else "missed"
                rules = sorted({f"{found['rule']} ({found['level']})" for found in own})
                print(f"  {outcome:6} {row['file']}:{row['line']} {', '.join(rules) or row['kind']}")
    print("stale entries found (at least 40%):  ", share(counts["found"], counts["stale"]))
    print("flagged entries stale (at least 40%):", share(counts["found"], counts["flagged"]))
    print("errors stale (at least 80%):         ", share(counts["right_errors"], counts["errors"]))


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def time_check(folder, label, runs):
    files = sorted({entry["file"] for entry in memtend(folder, "list")["entries"]})
    cold = seconds(lambda: memtend(folder, "check"))
    checks, rechecks, blames = [], [], []
    for _run in range(runs):
        # A changed file means that every rule runs again.
        (folder / files[0]).touch()
        rechecks.append(seconds(lambda: memtend(folder, "check")))
        checks.append(seconds(lambda: memtend(folder, "check")))
        blames.append(seconds(lambda: [git(folder, "blame", "--", file) for file in files]))
    check, blame = statistics.median(checks), statistics.median(blames)
    print(
        f"{label}: cold check {cold:.1f} s, warm {check:.2f} s, git blame of {len(files)} files {blame:.2f} s"
    )
    print(f"  warm check / blame (at most 2): {check / blame:.2f}")
    print(f"  after a file has changed:       {statistics.median(rechecks) / blame:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--upstream", action="append", default=[], metavar="STORE=CLONE")
    parser.add_argument("--runs", type=int, default=3, help="of the timing; 0 leaves it out")
    options = parser.parse_args()
    corpus, upstreams = options.corpus.resolve(), dict(pair.split("=", 1) for pair in options.upstream)
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        isolate(work)
        # An installed memtend has its bytecode compiled.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(work / "bytecode")
        score(corpus, upstreams, work)
        for upstream in dict.fromkeys([None, upstreams.get(TIMED_STORE)]) if options.runs else ():
            label = f"{TIMED_STORE}, {'upstream' if upstream else 'bundle'}"
            time_check(open_store(TIMED_STORE, corpus, upstream, work), label, options.runs)


if __name__ == "__main__":
    main()
