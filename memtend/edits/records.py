"""Appending decisions to the ledger, as part of a plan."""

import getpass
import os
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from memtend.edits.plan import FileChange, read_bytes
from memtend.project import Project
from memtend.store.ledger import FILE_NAME, Anchor, Record
from memtend.store.model import Entry


class Decision(NamedTuple):
    type: str
    about: Entry | str
    """An entry, or the name of a file."""
    data: dict[str, Any]
    """Holds no memory text."""
    private: bool = False
    """Set it if `data` names a conversation or a path in the user's home."""


def person(project: Project) -> str:
    """Who is deciding."""
    name = "" if project.git_problem else project.git.config("user.name")
    try:
        return name or getpass.getuser()
    except (OSError, KeyError):
        return "unknown"


def record_changes(project: Project, decisions: Sequence[Decision]) -> list[FileChange]:
    """The changes that record decisions. Those about files that git does not track stay private."""
    if not decisions:
        return []
    head, by = project.head(), person(project)
    tracked = project.git.tracked() if head else set()
    # Microseconds keep decisions made in one second in their order.
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    shared, private = "", ""
    for decision in decisions:
        about = decision.about
        anchor = Anchor(about, "", 0, head) if isinstance(about, str) else Anchor.of(about, head)
        line = Record(os.urandom(6).hex(), now, by, decision.type, anchor, decision.data).to_line()
        if anchor.path in tracked and not decision.private and not mentions_home(project, line):
            shared += line
        else:
            private += line
    changes = [_append(project.private_ledger, FILE_NAME, private, private=True)] if private else []
    if shared:
        ledger, attributes = project.shared_ledger, merge_rule(project)
        changes.append(_append(ledger, project.scope.name_of(ledger), shared))
        if not attributes.exists():
            changes.append(
                _append(attributes, project.scope.name_of(attributes), f"{FILE_NAME} merge=union\n")
            )
    return changes


def merge_rule(project: Project) -> Path:
    """The file that lets git merge two branches' ledgers."""
    return project.shared_ledger.with_name(".gitattributes")


def mentions_home(project: Project, text: str) -> bool:
    home = Path.home()
    return "~/" in text or (
        len(home.parts) > 1 and home.as_posix() in text.replace(project.root.as_posix(), "")
    )


def _append(path: Path, name: str, lines: str, *, private: bool = False) -> FileChange:
    before = read_bytes(path)
    ended = before + b"\n" if before and not before.endswith(b"\n") else before or b""
    return FileChange(path, name, before, ended + lines.encode("utf-8", "replace"), private)
