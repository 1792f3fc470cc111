"""A generated store: at 50,000 entries it has 1,000 files and 5,000 commits.

Run as `python -m tests.benchmarks.large_store FOLDER [ENTRIES]`, or call `build`.
"""

import itertools
import random
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

FOLDER = ".workbuddy/memory"
INDEX = f"{FOLDER}/MEMORY.md"

_START = datetime(2024, 1, 1, 9, tzinfo=UTC)
_AUTHORS = ("Mei Example", "Lin Example", "Ada Example")
_SYLLABLES = [consonant + vowel for consonant in "bcdfgklmnprstvz" for vowel in "aeiou"]
_ENTRIES_PER_FILE = 50
_ENTRIES_PER_COMMIT = 10


class _Writer:
    """Invents sentences whose words are as unevenly common as in real text."""

    def __init__(self, chance):
        self.chance = chance
        han = [chr(code) for code in range(0x4E00, 0x4E00 + 2000)]
        self.chinese = ["".join(chance.choices(han, k=2)) for _ in range(6000)]
        self.english = ["".join(chance.choices(_SYLLABLES, k=3)) for _ in range(6000)]
        self.weights = list(itertools.accumulate(1 / rank for rank in range(10, 6010)))

    def words(self, vocabulary, count):
        return self.chance.choices(vocabulary, cum_weights=self.weights, k=count)

    def sentence(self, is_rule):
        name, value = "_".join(self.words(self.english, 2)), self.chance.randrange(1000, 9999)
        if self.chance.random() < 0.3:
            words = " ".join(self.words(self.english, 9))
            return f"Always run `{name}` before {words}." if is_rule else f"`{name}` {words}: {value}"
        first, second = ("".join(self.words(self.chinese, 6)) for _ in range(2))
        return f"{first}时必须先运行 `{name}`，{second}" if is_rule else f"{first} `{name}` {second}：{value}"

    def reworded(self, line):
        return line[:-3] + "".join(self.words(self.chinese if not line.isascii() else self.english, 2))


def _names(entries):
    count = max(entries // _ENTRIES_PER_FILE, 4)
    notes = [f"{FOLDER}/{('experience', 'state')[n % 2]}/topic-{n:04d}.md" for n in range(count * 7 // 10)]
    return notes, count - len(notes) - 1


def _history(entries):
    """For each commit, its time and the files that it writes."""
    chance = random.Random(entries)
    writer = _Writer(chance)
    notes, log_count = _names(entries)
    commits = max(entries // _ENTRIES_PER_COMMIT, len(notes) + log_count)
    files = {INDEX: []}
    unused, written = notes[::-1], 0
    for number in range(commits):
        day, before = (n * log_count // commits for n in (number, number - 1))
        when = _START + timedelta(days=day, seconds=number * 5)
        is_log = day != before or (number % 10 < 3 and len(unused) < commits - number - log_count)
        if is_log:
            name = f"{FOLDER}/{when.date()}.md"
        else:
            name = (
                unused.pop()
                if unused and (number % 2 or len(unused) * 2 > commits - number)
                else chance.choice(notes)
            )
        touched, lines = {name}, files.setdefault(name, [])
        if not is_log and lines:
            at = chance.randrange(len(lines))
            if number % 25 == 4:
                del lines[at]
                written -= 1
            else:
                lines[at] = writer.reworded(lines[at])
        if number % 5 == 0:
            # The index is the hot file: one commit in five changes it.
            touched.add(INDEX)
            target = chance.choice(notes).removeprefix(f"{FOLDER}/")
            line = f"- {''.join(writer.words(writer.chinese, 4))} → [{target}]({target})"
            if len(files[INDEX]) < min(150, entries // 10):
                files[INDEX].append(line)
                written += 1
            else:
                files[INDEX][chance.randrange(len(files[INDEX]))] = line
        while written < entries * (number + 1) // commits:
            sentence = writer.sentence("/experience/" in name)
            heading = "".join(writer.words(writer.chinese, 3))
            lines.append(f"## {heading}\n\n- {sentence}\n" if is_log else f"- {sentence}")
            written += 1
        yield when, {file: f"# {Path(file).stem}\n\n" + "\n".join(files[file]) + "\n" for file in touched}


def build(folder, entries=50_000):
    """Make a repository in `folder`, with its files checked out. The same size gives the same store."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    git = ["git", "-C", str(folder)]
    subprocess.run([*git, "init", "-q", "-b", "main"], check=True)
    with subprocess.Popen([*git, "fast-import", "--quiet"], stdin=subprocess.PIPE) as importer:
        for number, (when, files) in enumerate(_history(entries)):
            person = f"{_AUTHORS[number % 3]} <person{number % 3}@example.com> {int(when.timestamp())} +0000"
            message = f"Update memory, step {number}\n"
            header = f"commit refs/heads/main\ncommitter {person}\ndata {len(message)}\n{message}"
            importer.stdin.write(header.encode())
            for name, text in sorted(files.items()):
                data = text.encode()
                importer.stdin.write(b"M 100644 inline %s\ndata %d\n%s\n" % (name.encode(), len(data), data))
    subprocess.run([*git, "repack", "-adfq"], check=True)
    subprocess.run([*git, "checkout", "-q", "main", "--force"], check=True)
    return folder


if __name__ == "__main__":
    build(sys.argv[1], *map(int, sys.argv[2:3]))
