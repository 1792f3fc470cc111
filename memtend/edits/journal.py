"""The record of every operation, with the bytes that undo it. See docs/formats.md."""

import hashlib
import json
import os
import zlib
from dataclasses import asdict, dataclass, field, fields
from datetime import datetime
from pathlib import Path
from typing import Any

from memtend.atomic import write_atomically
from memtend.edits.plan import FileChange, Plan
from memtend.errors import BadInputError, RefusedError
from memtend.folders import make_private
from memtend.i18n import _
from memtend.lines import hunks
from memtend.project import Project
from memtend.store.decode import decode
from memtend.text import split_lines

VERSION = 1


@dataclass(frozen=True)
class JournalFile:
    """`before` and `after` are SHA-256 hashes of the file's bytes; None means no file."""

    name: str
    before: str | None
    after: str | None
    private: bool = False
    mode: int | None = None
    changed_lines: list[int] = field(default_factory=list)
    """For a final operation, which keeps no `before`: the indexes of the lines that it wrote."""


@dataclass
class Operation:
    id: str
    number: int
    at: str
    kind: str
    summary: str
    notes: list[str] = field(default_factory=list)
    files: list[JournalFile] = field(default_factory=list)
    reverses: str | None = None
    head: str | None = None
    final: bool = False
    finished: bool = False
    commit: str | None = None


def hash_of(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def _changed_lines(change: FileChange) -> list[int]:
    before, after = (split_lines(decode(raw or b"", change.name)[0]) for raw in (change.before, change.after))
    return [index for hunk in hunks(before, after) for index in hunk.new]


def _known_fields(record_type: type, value: dict[str, Any]) -> dict[str, Any]:
    return {known.name: value[known.name] for known in fields(record_type) if known.name in value}


class Journal:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.folder = project.private.folder / "journal"
        self.problems: list[BadInputError] = []

    def operations(self) -> list[Operation]:
        """Oldest first. A damaged record is skipped, and named in `problems`."""
        found, self.problems = [], []
        for file in sorted(self.folder.glob("*.json")):
            try:
                value = json.loads(file.read_bytes())
                value["files"] = [
                    JournalFile(**_known_fields(JournalFile, entry)) for entry in value["files"]
                ]
                found.append(Operation(**_known_fields(Operation, value)))
            except (OSError, ValueError, KeyError, TypeError):
                cause = _("The journal record {file} is damaged, so that operation cannot be undone.")
                self.problems.append(
                    BadInputError("damaged_journal", cause.format(file=file), _("Delete the file."))
                )
        return found

    def last_number(self) -> int:
        numbers = [file.name.partition("-")[0] for file in self.folder.glob("*.json")]
        return max((int(number) for number in numbers if number.isdecimal()), default=0)

    def begin(self, plan: Plan) -> Operation:
        """Record an operation before any of its files is written."""
        make_private(self.folder)
        operation = Operation(
            id=os.urandom(4).hex(),
            number=self.last_number() + 1,
            at=datetime.now().astimezone().isoformat(timespec="seconds"),
            kind=plan.kind,
            summary=self.project.mask(plan.summary),
            notes=[self.project.mask(note) for note in plan.notes],
            reverses=plan.reverses,
            head=self.project.head(),
            final=plan.final,
        )
        self.record(operation, list(plan.changes))
        return operation

    def record(self, operation: Operation, changes: list[FileChange]) -> None:
        """Save an operation with these changes as its files."""
        modes = {file.name: file.mode for file in operation.files}
        operation.files = []
        for change in changes:
            name = (
                change.path.relative_to(self.project.private.folder).as_posix()
                if change.private
                else change.name
            )
            mode = modes.get(name) or (change.path.stat().st_mode & 0o777 if change.path.exists() else None)
            before = hash_of(change.before) if operation.final else self.keep(change.before)
            lines = _changed_lines(change) if operation.final else []
            operation.files.append(
                JournalFile(name, before, self.keep(change.after), change.private, mode, lines)
            )
        self.save(operation)

    def save(self, operation: Operation) -> None:
        write_atomically(
            self._file_of(operation), json.dumps({"version": VERSION, **asdict(operation)}).encode()
        )

    def discard(self, operation: Operation) -> None:
        self._file_of(operation).unlink(missing_ok=True)

    def _file_of(self, operation: Operation) -> Path:
        return self.folder / f"{operation.number:06d}-{operation.id}.json"

    def keep(self, data: bytes | None) -> str | None:
        """Store bytes, and return the hash that finds them again."""
        key = hash_of(data)
        if data is not None and key is not None and self._read_blob(key) is None:
            write_atomically(make_private(self.folder / "blobs") / key, zlib.compress(data))
        return key

    def _read_blob(self, key: str) -> bytes | None:
        try:
            data = zlib.decompress((self.folder / "blobs" / key).read_bytes())
        except (OSError, zlib.error):
            return None
        return data if hash_of(data) == key else None

    def blob(self, key: str | None) -> bytes | None:
        data = None if key is None else self._read_blob(key)
        if key is not None and data is None:
            cause = _("The journal's copy of the earlier text is missing or damaged.")
            raise RefusedError(
                "damaged_journal", cause, _("Restore the text from git or from “memtend lost”.")
            )
        return data

    def path_of(self, file: JournalFile) -> Path:
        return (self.project.private.folder if file.private else self.project.root) / file.name

    def change(self, file: JournalFile) -> FileChange:
        return FileChange(
            self.path_of(file), file.name, self.blob(file.before), self.blob(file.after), file.private
        )
