"""Merging duplicates, so that a fact can be changed in one place."""

from collections.abc import Sequence

from memtend.edits.draft import Draft, curated, refuse_invalid
from memtend.edits.plan import Plan
from memtend.edits.rewording import known_fields, reword, write_fields
from memtend.edits.splicing import caption
from memtend.edits.topics import update_summaries
from memtend.edits.wording import typed
from memtend.errors import RefusedError
from memtend.i18n import _
from memtend.project import Project
from memtend.store.fields import LABELS
from memtend.store.model import Column, Entry
from memtend.store.outline import Kind


def plan_merge(project: Project, keep: Entry, others: Sequence[Entry], text: str | None = None) -> Plan:
    """Remove the others. The kept entry gets `text`, if given, and the fields that only the others had."""
    (keep,) = curated(project, [keep])
    refuse_invalid(project, keep)
    others = [other for other in curated(project, others) if other is not keep]
    if not others or any(keep in other.walk() or other in keep.walk() for other in others):
        cause = _("A merge needs two separate entries.")
        raise RefusedError("nothing_to_merge", cause, _("Name the one to keep, then its duplicates."))
    draft = Draft(project)
    store = draft.store
    draft.document(keep.document)
    fields: dict[str, str] = {}
    for entry in (*reversed(others), keep):
        if not store.invalidity(entry):
            fields |= known_fields(store, entry)
    if text is not None:
        reword(draft, keep, typed(text))
        if keep.top.kind is Kind.TOPIC:
            update_summaries(draft, keep.top, is_fact=store.column(keep) is Column.STATE)
    stated = draft.entry(keep).fields
    if draft.entry(keep).wording_hash != keep.wording_hash or fields != known_fields(store, keep):
        write_fields(draft, keep, {name: fields.get(name) for name in LABELS if name not in stated})
    summary = _("Merge duplicates: {what}").format(what=caption(draft.entry(keep)))
    draft.remove(others)
    return draft.plan("merge", summary, [f"{other.location} → {keep.location}" for other in others])
