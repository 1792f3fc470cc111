"""CPU time to read a store into entries, against the bare Markdown parser on the same files.

Run as `python -m tests.benchmarks.parsing`.
"""

import tempfile
import time
from pathlib import Path

import pyromark

from memtend.project import Project
from tests.benchmarks.large_store import build


def best_of_three(work):
    times = []
    for _run in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def measure(entries):
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / "store"
        build(root, entries)
        texts = [document.text for document in Project(root).store.documents.values()]
        ours = best_of_three(lambda: Project(root).store.entries)
        bare = best_of_three(lambda: [len(list(pyromark.events_with_range(text))) for text in texts])
    print(f"{entries:>6} entries: {ours:.2f} s, {ours / bare:.1f}× pyromark alone")
    return ours


if __name__ == "__main__":
    small, large = measure(5_000), measure(50_000)
    print(f"from 5,000 to 50,000 entries: {large / small:.1f}×")
