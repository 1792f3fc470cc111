"""Undo and redo. Each is one more operation, which reverses an earlier one."""

from dataclasses import replace

from memtend.edits.carry import ConflictError, carry
from memtend.edits.journal import Journal, Operation, hash_of
from memtend.edits.plan import Plan, read_bytes
from memtend.errors import BadInputError, RefusedError
from memtend.i18n import _
from memtend.project import Project


def in_effect(operations: list[Operation]) -> list[Operation]:
    """The operations that nothing has reversed."""
    reversed_ids = {operation.reverses for operation in operations}
    return [operation for operation in operations if operation.id not in reversed_ids]


def original_of(operation: Operation, operations: list[Operation]) -> Operation:
    """The operation that an undo or redo goes back to."""
    by_id = {past.id: past for past in operations}
    while operation.reverses in by_id:
        operation = by_id.pop(operation.reverses or "")
    return operation


def plan_undo(project: Project, operation_id: str | None = None, *, pass_over_logs: bool = False) -> Plan:
    """`pass_over_logs` leaves alone the notes that agents append while a person works."""
    journal = Journal(project)
    operations = journal.operations()
    undoable = [
        past for past in in_effect(operations) if past.kind != "undo" and _landed(journal, past).files
    ]
    if pass_over_logs:
        undoable = [past for past in undoable if past.kind != "log"]
    if operation_id is not None:
        if all(past.id != operation_id for past in operations):
            cause = _("No operation has the id {id}.").format(id=operation_id)
            raise BadInputError("no_operation", cause, _("Use the id that the command printed."))
        undoable = [past for past in undoable if operation_id in (past.id, original_of(past, operations).id)]
    elif journal.problems and (not undoable or journal.last_number() > operations[-1].number):
        # Going on would undo something older than the person means.
        raise RefusedError("damaged_journal", journal.problems[-1].cause, journal.problems[-1].remedy)
    if not undoable:
        raise RefusedError("nothing_to_undo", _("There is nothing to undo."))
    original = original_of(undoable[-1], operations)
    if original.final:
        cause = _("A redaction is final, and cannot be undone.")
        raise RefusedError("final", cause, _("To undo an earlier operation, give its id."))
    return _reversal(journal, undoable[-1], "undo", _("Undo: {summary}").format(summary=original.summary))


def plan_redo(project: Project) -> Plan:
    journal = Journal(project)
    operations = journal.operations()
    last_new = max((past.number for past in operations if past.reverses is None and past.kind != "log"), default=0)
    undos = [past for past in in_effect(operations) if past.kind == "undo" and past.number > last_new]
    if not undos:
        raise RefusedError("nothing_to_redo", _("There is nothing to redo."))
    original = original_of(undos[-1], operations)
    return replace(_reversal(journal, undos[-1], "redo", original.summary), notes=tuple(original.notes))


def _landed(journal: Journal, operation: Operation) -> Operation:
    """An interrupted operation, cut down to the files that it reached."""
    if operation.finished:
        return operation
    files = [file for file in operation.files if hash_of(read_bytes(journal.path_of(file))) != file.before]
    return replace(operation, files=files)


def _reversal(journal: Journal, operation: Operation, kind: str, summary: str) -> Plan:
    changes = []
    for file in reversed(_landed(journal, operation).files):
        change = journal.change(file).reversed()
        current = read_bytes(change.path)
        try:
            changes.append(replace(change, before=current, after=carry(change, current)))
        except ConflictError as conflict:
            cause = _("That entry in {file} has changed since.").format(file=change.name)
            remedy = _("Nothing was written. Change it in your editor, or undo another operation by its id.")
            raise RefusedError("changed", cause, remedy) from conflict
    return Plan(kind, summary, tuple(changes), reverses=operation.id)
