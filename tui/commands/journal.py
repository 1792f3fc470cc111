"""`undo`, `redo` and `commit`."""

import click

from memtend.edits.commit import commit_pending, plan_commit
from memtend.edits.undo import plan_redo, plan_undo
from memtend.i18n import N_, _
from tui.commands.frame import Session, command


@command("undo", N_("Reverse the latest operation, or the one named."), writes=True)
@click.argument("operation", required=False)
def undo(session: Session, operation: str | None) -> int:
    project = session.project
    if session.took_back and operation is None:
        # That was the latest operation. Going on would undo one more than the person means.
        session.show({"operation": None, "diff": "", "commit": None}, "")
        return 0
    return session.write(plan_undo(project, operation))


@command("redo", N_("Do again what was last undone."), writes=True)
def redo(session: Session) -> int:
    return session.write(plan_redo(session.project))


@command("commit", N_("Commit memtend's changes, and no others."), writes=True)
@click.option("-m", "--message", help=N_("Use this commit message."))
def commit(session: Session, message: str | None) -> None:
    project = session.project
    pending = plan_commit(project)
    for remark in pending.remarks:
        session.tell(remark)
    made = None if session.dry_run else commit_pending(project, message)
    session.tell(
        _("Committed as {commit}.").format(commit=made[:10]) if made else _("Dry run: nothing was written.")
    )
    diff = project.mask(pending.diff)
    session.show({"operation": None, "diff": diff, "commit": made}, diff)
