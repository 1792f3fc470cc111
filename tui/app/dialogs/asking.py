"""What the dialogs about entries share."""

from collections.abc import Sequence
from dataclasses import replace

from memtend.edits.plan import Plan
from memtend.i18n import _
from memtend.store.model import Entry
from tui.app.dialogs.plan import Form, PlanDialog
from tui.app.editing import Editing
from widgets.paragraphs import Paragraph, joined, say

_NAMED = 3


def subject(editing: Editing, entries: Sequence[Entry]) -> list[Paragraph]:
    """The entries that a dialog is about, a line each."""
    lines = [
        Paragraph(joined((editing.workspace.shown(entry.title), "strong")), wraps=False)
        for entry in entries[:_NAMED]
    ]
    more = len(entries) - _NAMED
    return [*lines, say((_("and {count} more").format(count=more), "muted"))] if more > 0 else lines


async def ask(editing: Editing, entries: Sequence[Entry], form: Form) -> None:
    def done(plan: Plan) -> object:
        editing.done(plan.kind, entries)
        return form.done(plan)

    await editing.screen.open(PlanDialog(editing.screen, replace(form, done=done)))
