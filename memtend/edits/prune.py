"""Removing everything that is marked invalid. Logs stay as they are."""

from memtend.edits.draft import Draft
from memtend.edits.plan import Plan
from memtend.edits.splicing import caption
from memtend.errors import RefusedError
from memtend.i18n import _, ngettext
from memtend.project import Project
from memtend.store.marks import may_hold_mark
from memtend.store.model import outermost


def plan_prune(project: Project) -> Plan:
    draft = Draft(project)
    documents = [d for d in draft.store.documents.values() if not d.is_log and may_hold_mark(d.text)]
    marked = outermost([part for d in documents for entry in d.entries for part in entry.walk() if part.mark])
    if not marked:
        raise RefusedError("nothing_to_prune", _("No entry is marked invalid."))
    draft.remove(marked)
    summary = ngettext("Prune {count} invalid entry", "Prune {count} invalid entries", len(marked))
    reasons = (entry.mark.reason if entry.mark else "" for entry in marked)
    notes = [
        f"{entry.location} {caption(entry)}" + (f" ({reason})" if reason else "")
        for entry, reason in zip(marked, reasons, strict=True)
    ]
    return draft.plan("prune", summary.format(count=len(marked)), notes)
