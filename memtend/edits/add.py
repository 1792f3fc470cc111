"""Adding one entry."""

from memtend.edits.draft import Draft
from memtend.edits.placing import destinations, open_target, place, refuse_log
from memtend.edits.plan import Plan
from memtend.edits.rewording import choose_column, source_note, write_fields
from memtend.edits.splicing import caption, required
from memtend.edits.wording import typed
from memtend.errors import RefusedError
from memtend.i18n import _
from memtend.project import Project
from memtend.store.model import Column
from memtend.text import wording_hash

__all__ = ["destinations", "plan_add"]


def plan_add(
    project: Project,
    text: str,
    to: str,
    source: str,
    *,
    expires: str | None = None,
    when: str | None = None,
    counter_example: str | None = None,
    column: Column | None = None,
) -> Plan:
    """Add an item at the end of a file. `column` is recorded if the file does not declare one."""
    text = typed(text)
    source = required(source, "no_source", _("The source is empty."), _("Say where the entry comes from."))
    draft = Draft(project)
    target = open_target(draft.store, to)
    refuse_log(target)
    for entry in target.entries:
        if entry.mark is None and wording_hash(entry.statement) == wording_hash(text):
            cause = _("{location} already says this.").format(location=entry.location)
            raise RefusedError("duplicate", cause, _("Amend or overwrite that entry instead."))
    added = place(draft, target, text)
    write_fields(draft, added, {"when": when, "not": counter_example, "source": source, "expires": expires})
    if column in (Column.EXPERIENCE, Column.STATE):
        choose_column(draft, added, column)
    return draft.plan(
        "add", _("Add: {what}").format(what=caption(added)), [*source_note(source), added.location]
    )
