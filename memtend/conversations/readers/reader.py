"""What a reader is, and the ways of finding transcripts that several hosts share."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from memtend.conversations.checkouts import Checkouts
from memtend.conversations.recorder import Recorder
from memtend.patterns import regex

_INJECTED = regex(r"<(system[-_]reminder|local-command-\w+|task-notification|ide_\w+)\b.*?</\1>", re.S)
_COMMAND_TAG = regex(r"<command-message>.*?</command-message>|</?command-(?:name|args)>", re.S)
_FAILURE = regex(
    r"\s*(?:<tool_use_error>|\[?error\b|failed\b|(?:\w+ ){1,3}(?:failed|error|rejected|denied|not found)\b"
    r"|aborted\b|the user (?:doesn't|does not)\b|错误|失败)",
    re.I,
)
_EXIT_STATUS = regex(r"(?:exit[ _]code\"?:?|exited with code) ?(-?\d+)", re.I)


class Candidate(NamedTuple):
    """A transcript that may be this project's. Its working folder decides."""

    path: str
    session: str
    parent: str = ""
    presumed: Callable[[str], bool] | None = None
    """Set if the host filed it under this project: whether to believe that, given another working folder."""


@dataclass(frozen=True)
class Reader:
    host: str
    find: Callable[[Checkouts], Iterable[Candidate]]
    read: Callable[[Any, Recorder], bool]
    """Tell the recorder what one record says. False if its kind is unknown."""
    output_mark: re.Pattern[bytes] | None = None
    """Found near the start of a line that holds only output or reasoning, and is rarely worth parsing."""
    replay: Callable[[Iterable[Any]], Iterable[Any]] | None = None
    """For a format in which later records change earlier ones: gives the records that stand in the end."""


def children(folder: str | Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            return sorted(found, key=lambda child: child.name)
    except OSError:
        return []


def files_under(folder: str | Path, depth: int) -> Iterator[os.DirEntry[str]]:
    """Regular files only: a link could lead anywhere, and a pipe would never end."""
    for child in children(folder):
        if child.is_file(follow_symlinks=False):
            yield child
        elif depth and child.is_dir(follow_symlinks=False):
            yield from files_under(child.path, depth - 1)


def sessions_in(folder: str | Path, presumed: Callable[[str], bool] | None) -> Iterator[Candidate]:
    """`<session>.jsonl`, and its subagents in `<session>/subagents/`."""
    for child in children(folder):
        if child.name.endswith(".jsonl") and child.is_file(follow_symlinks=False):
            yield Candidate(child.path, child.name.removesuffix(".jsonl"), "", presumed)
        elif child.is_dir(follow_symlinks=False):
            for file in files_under(os.path.join(child.path, "subagents"), 2):
                if file.name.endswith(".jsonl"):
                    session = f"{child.name}/{file.name.removesuffix('.jsonl')}"
                    yield Candidate(file.path, session, child.name, presumed)


def sessions_by_slug(home: Path, checkouts: Checkouts, slug: Callable[[Path], str]) -> Iterator[Candidate]:
    """The sessions that ran in the project or below it, for hosts that name a folder after the path."""
    slugs = {slug(folder).lower() for folder in checkouts.folders}

    def is_no_namesake(cwd: str) -> bool:
        # Slugs collide: to Claude Code, /srv/商店 and /srv/博客 are both "-srv---".
        return not cwd or slug(Path(cwd)).lower() not in slugs

    for folder in children(home / "projects"):
        name = folder.name.lower()
        if name in slugs:
            yield from sessions_in(folder.path, is_no_namesake)
        elif any(name.startswith(f"{ours}-"[:200]) for ours in slugs):
            yield from sessions_in(folder.path, None)


def typed_text(text: str) -> str:
    """A user message without what the host put into it."""
    return _COMMAND_TAG.sub("", _INJECTED.sub("", text)) if "</" in text else text


def reports_failure(output: str) -> bool:
    """For hosts that record a failed call as completed."""
    status = _EXIT_STATUS.search(output[:300]) or _EXIT_STATUS.search(output[-100:])
    return status[1] != "0" if status else _FAILURE.match(output[:300]) is not None
