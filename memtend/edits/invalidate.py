"""Marking entries invalid, lifting the mark, and removing entries."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from memtend.edits.draft import Draft, curated
from memtend.edits.journal import Journal, hash_of
from memtend.edits.logs import append_to_log, todays_log
from memtend.edits.plan import FileChange, Plan, read_bytes
from memtend.edits.splicing import by_document, caption, describe, required, splice_document
from memtend.edits.undo import in_effect, plan_undo
from memtend.errors import RefusedError
from memtend.i18n import _
from memtend.project import Project
from memtend.store import marks
from memtend.store.corrections import write_correction
from memtend.store.frontmatter import yaml_safe
from memtend.store.model import Document, Entry, outermost
from memtend.store.outline import Kind, marked_blocks
from memtend.store.splice import Splice
from memtend.store.store import Store
from memtend.text import one_line


def plan_invalidate(project: Project, entries: Sequence[Entry], reason: str) -> Plan:
    """Mark entries where they stand. A log entry gets a correction in today's log instead."""
    store = project.store
    reason = required(reason, "no_reason", _("The reason is empty."), _("Say why the entry no longer holds."))
    reason = project.mask(one_line(reason))
    entries = _those(store, entries, invalid=False)
    standing = [entry for entry in entries if not entry.document.is_log]
    standing += [line for line in _index_lines(store, standing) if line.mark is None]
    changes = _edit(outermost(standing), lambda entry: _marking(entry, reason))
    changes += _corrections(store, [entry for entry in entries if entry.document.is_log], reason)
    summary = _("Mark invalid: {what}").format(what=describe(entries))
    return Plan("invalidate", summary, tuple(changes), _notes(entries, reason))


def plan_revalidate(project: Project, entries: Sequence[Entry]) -> Plan:
    store = project.store
    entries = outermost([_bearer(store, entry) for entry in _those(store, entries, invalid=True)])
    summary = _("Lift the mark: {what}").format(what=describe(entries))
    marked = [entry for entry in entries if entry.mark]
    corrected = [entry for entry in entries if not entry.mark]
    if len(entries) == 1 and corrected and (withdrawal := _withdraw_todays_correction(project, corrected[0])):
        return replace(withdrawal, kind="revalidate", summary=summary, reverses=None)
    marked += [
        line for entry in marked for line in _index_lines(store, [entry]) if _marked_together(line, entry)
    ]
    changes = _edit(outermost(marked), Entry.mark_removal) + _corrections(store, corrected, None)
    return Plan("revalidate", summary, tuple(changes), _notes(entries, ""))


def plan_remove(project: Project, entries: Sequence[Entry], reason: str = "") -> Plan:
    """Take entries out. A topic file is deleted, together with its index lines."""
    entries = curated(project, entries)
    draft = Draft(project)
    draft.remove(entries)
    return draft.plan(
        "remove", _("Remove: {what}").format(what=describe(entries)), _notes(entries, one_line(reason))
    )


def _those(store: Store, entries: Sequence[Entry], *, invalid: bool) -> list[Entry]:
    current = outermost([store.current(entry) for entry in entries])
    chosen = [entry for entry in current if (store.invalidity(entry) is not None) == invalid]
    if chosen:
        return chosen
    if invalid:
        raise RefusedError("not_invalid", _("That entry is not marked invalid."))
    cause = _("That entry is already marked invalid.")
    raise RefusedError("already_invalid", cause, _("To give another reason, lift the mark first."))


def _bearer(store: Store, entry: Entry) -> Entry:
    """The entry whose mark makes this one invalid: itself, or one that it is a part of."""
    return _bearer(store, entry.parent) if entry.parent and store.invalidity(entry.parent) else entry


def _index_lines(store: Store, entries: Sequence[Entry]) -> list[Entry]:
    topics = (entry for entry in entries if entry.kind is Kind.TOPIC)
    return [line for topic in topics for line in store.index_lines.get(topic.file, [])]


def _marked_together(line: Entry, topic: Entry) -> bool:
    if line.mark is None or topic.mark is None:
        return False
    return (line.mark.date, yaml_safe(line.mark.reason)) == (topic.mark.date, yaml_safe(topic.mark.reason))


def _edit(entries: Sequence[Entry], splices_for: Callable[[Entry], list[Splice]]) -> list[FileChange]:
    changes = []
    for document, chosen in by_document(entries).items():
        change = splice_document(
            document, [splice for entry in chosen for splice in splices_for(entry)], chosen
        )
        edited = Document(document.name, change.after or b"", document.place)
        if not document.is_log and [entry.id for entry in edited.entries] != [e.id for e in document.entries]:
            cause = _("A mark would change how the text at {location} is read.").format(
                location=chosen[0].location
            )
            raise RefusedError(
                "changes_other_entry", cause, _("Remove the entry, or change it in your editor.")
            )
        changes.append(change)
    return changes


def _marking(entry: Entry, reason: str) -> list[Splice]:
    document, text = entry.document, entry.document.text
    language, today = document.language, date.today()
    splices: list[Splice] = []
    for point, block in zip(entry.mark_points, marked_blocks(entry.span), strict=True):
        if splices and marks.MARK.match(text, point):
            continue
        mark = marks.bare_mark(language) if splices else marks.write_mark(language, today, reason)
        if (block.fenced or block.tag == "HtmlBlock") and not marks.MARK.match(text, point):
            indent = re.sub(r"[^>\t]", " ", text[document.line_start(point) : point])
            splices.append(Splice(point, point, mark + document.line_end + indent))
        else:
            splices.append(Splice(point, point, f"{mark} "))
    if entry.kind is Kind.TOPIC:
        splices += document.front_matter.mark_description(
            text, marks.write_mark(language, today, yaml_safe(reason))
        )
    if not splices:
        cause = _("{file} has no text to carry a mark.").format(file=entry.file)
        raise RefusedError("nothing_to_mark", cause, _("Remove it instead."))
    return splices


def _corrections(store: Store, entries: Sequence[Entry], reason: str | None) -> list[FileChange]:
    """Corrections in today's log or, without a reason, reinstatements."""
    changes = []
    for folder in dict.fromkeys(entry.document.place.folder for entry in entries):
        notes = []
        for entry in (entry for entry in entries if entry.document.place.folder == folder):
            language = entry.document.language
            mark = marks.write_mark(language, date.today(), reason) if reason else None
            headings = ("更正：", "恢复：") if language == "zh" else ("Correction: ", "Reinstated: ")
            notes.append((headings[mark is None] + caption(entry), write_correction(entry, language, mark)))
        changes.append(append_to_log(store, todays_log(store, folder), notes))
    return changes


def _withdraw_todays_correction(project: Project, entry: Entry) -> Plan | None:
    """Today's correction of this entry alone is taken back, unless the log has grown or been committed."""
    journal = Journal(project)
    for operation in reversed(in_effect(journal.operations())):
        is_todays = operation.kind == "invalidate" and operation.at.startswith(str(date.today()))
        if is_todays and operation.notes[1:] == list(map(project.mask, _notes([entry], ""))):
            untouched = all(hash_of(read_bytes(journal.path_of(f))) == f.after for f in operation.files)
            return (
                plan_undo(project, operation.id) if untouched and operation.head == project.head() else None
            )
    return None


def _notes(entries: Sequence[Entry], reason: str) -> tuple[str, ...]:
    places = (f"{entry.location} {caption(entry)}" for entry in entries)
    return (_("Reason: {reason}").format(reason=reason), *places) if reason else tuple(places)
