"""`forget` and `adopt`: the project's private data."""

import sys

import click

from memtend.errors import BadInputError, RefusedError
from memtend.i18n import N_, _
from tui.commands.frame import Session, command


@command("forget", N_("Delete this project's snapshots, journal, proposals and caches."), writes=True)
@click.option("--yes", is_flag=True, help=N_("Do not ask. Without a terminal it never asks."))
def forget(session: Session, yes: bool) -> None:
    session.takes_snapshot = False
    private = session.project.private
    folders = [str(folder) for folder in (private.folder, private.cache) if folder.exists()]
    if folders and not session.dry_run:
        if not yes and sys.stdin.isatty() and sys.stderr.isatty():
            question = _("Undo, and the history of memory that git does not track, will be gone. Delete?")
            if not click.confirm(question, err=True):
                raise RefusedError("declined", _("Nothing was deleted."))
        private.forget()
    message = _("Would delete {folder}") if session.dry_run else _("Deleted {folder}")
    for line in [message.format(folder=folder) for folder in folders] or [_("There is no private data.")]:
        session.tell(line)
    session.show({"operation": None, "diff": "", "commit": None, "folders": folders}, "")


@command("adopt", N_("Take over the private data that this project left at its old path."), writes=True)
@click.argument("old_path", required=False)
def adopt(session: Session, old_path: str | None) -> None:
    session.takes_snapshot = False
    project = session.project
    documents = project.store.documents.values()
    orphans = project.private.orphans(documents)
    chosen = [orphan for orphan in orphans if old_path is None or orphan.old_root == old_path.rstrip("/")]
    if not orphans:
        raise RefusedError("nothing_to_adopt", _("No private data of a moved project matches this memory."))
    if len(chosen) != 1:
        paths = ", ".join(orphan.old_root for orphan in orphans)
        cause = _("This memory resembles what was at: {paths}.").format(paths=paths)
        raise BadInputError("ambiguous_project", cause, _("Give one of these paths."))
    if not session.dry_run:
        project.adopt(chosen[0])
    message = _("Would adopt the data of {path}.") if session.dry_run else _("Adopted the data of {path}.")
    session.tell(message.format(path=chosen[0].old_root))
    session.show({"operation": None, "diff": "", "commit": None, "old_path": chosen[0].old_root}, "")
