"""Listing what each commit did to Markdown files, in one run of git."""

import contextlib
import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from memtend.errors import BadInputError
from memtend.git import PLAIN_DIFF, Git, GitError
from memtend.store.decode import decode

SUFFIXES = (".md", ".mdc", ".markdown", ".txt", "rules")
RAW_LOG = ("log", "--raw", "-z", "--root", "--no-abbrev", "--no-renames", "--no-notes", *PLAIN_DIFF)
BLOBS_AT_ONCE = 300
_DIED = 128


class FileEdit(NamedTuple):
    """Blob names; an empty one stands for no file."""

    name: str
    before: str
    after: str


@dataclass
class WalkedCommit:
    id: str
    time: int
    parents: list[str]
    edits: list[FileEdit] = field(default_factory=list)
    """For a merge, against each parent in turn."""
    boundary: bool = False


def blob_name(raw: bytes, like: str = "") -> str:
    """The name that git gives these bytes, in a repository whose names look `like` this."""
    algorithm = "sha256" if len(like) == 64 else "sha1"
    return hashlib.new(algorithm, b"blob %d\0" % len(raw) + raw, usedforsecurity=False).hexdigest()


def parse_log(output: bytes) -> list[tuple[str, list[FileEdit]]]:
    """The header and edits of each record of `RAW_LOG`, whose format is one line."""
    records: list[tuple[str, list[FileEdit]]] = []
    fields = iter(output.split(b"\0"))
    for value in fields:
        text = value.decode("utf-8", "replace").strip()
        if text.startswith(":"):
            old_mode, new_mode, before, after, _status = text[1:].split()
            # Symlinks and submodules hold no memory.
            before, after = (before if old_mode[:3] == "100" else "", after if new_mode[:3] == "100" else "")
            name = os.fsdecode(next(fields))
            if before != after:
                records[-1][1].append(FileEdit(name, before, after))
        elif text:
            records.append((text, []))
    return records


def files_at(git: Git, commit: str) -> dict[str, str]:
    """The blob of each regular file in a commit."""
    rows = (row.partition(b"\t") for row in git.read("ls-tree", "-r", "-z", commit).split(b"\0"))
    return {os.fsdecode(name): about.split()[2].decode() for about, _tab, name in rows if about[:3] == b"100"}


def walk(git: Git, head: str, since: str, other_names: Iterable[str]) -> list[WalkedCommit]:
    """The commits after `since`, parents first. Where objects are missing, the first is a boundary."""
    paths = [f":(icase)*{suffix}" for suffix in SUFFIXES] + [f":(literal){name}" for name in other_names]
    options = (*RAW_LOG, "--format=%H %ct %P", "--full-history", "--sparse", "--diff-merges=separate")
    span = (head, *([f"^{since}"] if since else []), "--", *paths)
    # Flushed after each commit, the output would cost two switches of process for each.
    read = partial(git.read, GIT_LITERAL_PATHSPECS="0", GIT_FLUSH="0")
    try:
        return _commits(read(*options, "--topo-order", *span))
    except GitError:
        # Unsorted, git prints what it can reach before it gives up.
        commits = _commits(read(*options, *span, ok=(0, _DIED)))
    commits = commits or [WalkedCommit(head, 0, [])]
    while True:
        try:
            whole = files_at(git, commits[0].id)
        except GitError:
            if len(commits) == 1:
                raise
            del commits[0]
            continue
        edits = [FileEdit(name, "", blob) for name, blob in whole.items()]
        return [WalkedCommit(commits[0].id, commits[0].time, [], edits, boundary=True), *commits[1:]]


def _commits(output: bytes) -> list[WalkedCommit]:
    commits: dict[str, WalkedCommit] = {}
    for header, edits in parse_log(output):
        commit, time, *parents = header.split()
        commits.setdefault(commit, WalkedCommit(commit, int(time), parents)).edits += edits
    return list(reversed(commits.values()))


def mainline(commits: list[WalkedCommit]) -> set[str]:
    """The commits reached from the last one by first parents."""
    found = {commits[-1].id} if commits else set()
    for commit in reversed(commits):
        if commit.id in found:
            found.update(commit.parents[:1])
    return found


def each_blob(git: Git, names: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Contents by name, read a few at a time: all versions together may not fit in memory."""
    names = list(names)
    for start in range(0, len(names), BLOBS_AT_ONCE):
        yield from git.blobs(names[start : start + BLOBS_AT_ONCE]).items()


def commits_holding(git: Git, value: str, is_memory: Callable[[str], bool]) -> list[str]:
    written = [
        (commit.id, edit.after)
        for commit in reversed(walk(git, "--all", "", ()))
        for edit in commit.edits
        if edit.after and is_memory(edit.name)
    ]
    holding = set()
    for name, raw in each_blob(git, {blob for _commit, blob in written}):
        with contextlib.suppress(BadInputError):
            if value.encode("utf-8", "replace") in raw or value in decode(raw, name)[0]:
                holding.add(name)
    return list(dict.fromkeys(commit for commit, blob in written if blob in holding))
