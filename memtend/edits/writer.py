"""The one path by which memory is written: journal, check again, sync, rename."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from memtend import atomic
from memtend.edits.carry import ConflictError, carry
from memtend.edits.journal import Journal, Operation, hash_of
from memtend.edits.plan import FileChange, Plan, read_bytes
from memtend.errors import MemtendError, RefusedError
from memtend.i18n import _
from memtend.project import Project

_LOCK_SECONDS = 60
_ATTEMPTS = 8


@dataclass(frozen=True)
class Written:
    operation: str
    plan: Plan
    """With the changes as they were made, which differ from those planned if a file had changed."""


@contextlib.contextmanager
def write_lock(project: Project) -> Iterator[None]:
    """Keep other memtends out. A thread may take it again, so a caller can plan and apply under one lock."""
    from filelock import FileLock, Timeout

    try:
        lock = FileLock(project.ensure_private() / "write.lock", timeout=_LOCK_SECONDS, is_singleton=True)
        lock.acquire()
    except Timeout as error:
        cause = _("Another memtend is writing to this project.")
        raise RefusedError(
            "busy", cause, _("Nothing was written. Try again when it has finished.")
        ) from error
    except OSError as error:
        raise _write_failure(error) from error
    try:
        yield
    finally:
        lock.release()


def apply(project: Project, plan: Plan) -> Written:
    """Carry out a plan in all of its files or in none."""
    with write_lock(project):
        journal = Journal(project)
        try:
            settle_interrupted(journal)
            changes = [_prepared(project, change) for change in plan.changes]
            plan = replace(plan, changes=tuple(change for change in changes if change.before != change.after))
            if not plan.changes:
                raise RefusedError("no_change", _("That would change nothing."))
            operation = journal.begin(plan)
            made = _write_all(journal, operation, plan)
        except OSError as error:
            raise _write_failure(error) from error
    project.reload()
    return Written(operation.id, replace(plan, changes=tuple(made)))


def _write_failure(error: OSError) -> RefusedError:
    cause = _("Writing failed: {error}.").format(error=error)
    return RefusedError(
        "write_failed", cause, _("Nothing was changed. Check the disk's space and permissions.")
    )


def check_writable(project: Project, change: FileChange) -> None:
    if not change.private and not project.scope.allows(change.path):
        cause = _("{file} lies outside the project and the hosts' memory folders.").format(file=change.name)
        raise RefusedError("outside_project", cause, _("For user-level memory, add --user."))
    # A rename would get past a read-only file, and so would root; the bit is the user's wish all the same.
    if change.path.exists() and not (change.path.stat().st_mode & 0o222 and os.access(change.path, os.W_OK)):
        cause = _("{file} is read-only.").format(file=change.name)
        raise RefusedError("read_only", cause, _("Make it writable, then try again."))


def _prepared(project: Project, change: FileChange) -> FileChange:
    if not change.private:
        change = replace(change, path=Path(os.path.realpath(change.path)))
    check_writable(project, change)
    return _onto_disk(change)


def _onto_disk(change: FileChange) -> FileChange:
    current = read_bytes(change.path)
    return replace(change, before=current, after=carry(change, current))


def _write_all(journal: Journal, operation: Operation, plan: Plan) -> list[FileChange]:
    reversed_files = [
        file for past in journal.operations() if past.id == plan.reverses for file in past.files
    ]
    modes = {journal.path_of(file): file.mode for file in reversed_files}
    made: list[FileChange] = []
    try:
        for change in plan.changes:
            made.append(_write(change, modes.get(change.path)))
    except (OSError, MemtendError):
        # If even this fails, the record stays unfinished and the next write settles it.
        for change in reversed(made):
            _write(change.reversed(), None)
        journal.discard(operation)
        raise
    operation.finished = True
    # The files are written. Without this note, the next write finds that out from their hashes.
    with contextlib.suppress(OSError):
        journal.record(operation, made)
    return made


def _write(change: FileChange, mode: int | None) -> FileChange:
    """Write one file, and return the change as it was made."""
    for _attempt in range(_ATTEMPTS):
        with contextlib.ExitStack() as stack:
            # Windows cannot replace a file that is open.
            old_file = (
                stack.enter_context(change.path.open("rb"))
                if os.name != "nt" and change.path.exists()
                else None
            )
            if not _swap(change, mode):
                change = _onto_disk(change)
                continue
            late = old_file.read() if old_file else change.before
        return change if late == change.before else _keep_late_write(change, late)
    raise ConflictError(change.name)


def _swap(change: FileChange, mode: int | None) -> bool:
    """Put the new bytes in place, unless the file no longer holds the old."""
    if change.after is None:
        if read_bytes(change.path) != change.before:
            return False
        change.path.unlink(missing_ok=True)
    else:
        change.path.parent.mkdir(parents=True, exist_ok=True)
        with atomic.staged(change.path, change.after, mode) as temporary:
            if read_bytes(change.path) != change.before:
                return False
            os.replace(temporary, change.path)
    atomic.sync_folder(change.path.parent)
    return True


def _keep_late_write(change: FileChange, late: bytes | None) -> FileChange:
    """Someone wrote to the old file between our last check and the rename: bring their bytes across."""
    try:
        merged = carry(change, late)
    except ConflictError:
        _write(replace(change, before=change.after, after=late), None)
        raise
    _write(replace(change, before=change.after, after=merged), None)
    return replace(change, before=late, after=merged)


def settle_interrupted(journal: Journal) -> None:
    """Close the record of an operation that was killed, keeping the part that reached the files."""
    for operation in journal.operations():
        if not operation.finished:
            for file in operation.files:
                atomic.remove_leftovers(journal.path_of(file))
            operation.files = [
                file for file in operation.files if hash_of(read_bytes(journal.path_of(file))) != file.before
            ]
            operation.finished = True
            journal.save(operation) if operation.files else journal.discard(operation)
    for leftover in journal.folder.glob(f"**/.*{atomic.TEMPORARY_SUFFIX}"):
        leftover.unlink(missing_ok=True)
