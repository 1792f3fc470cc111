"""Several edits, one after the other, that become one plan."""

from collections.abc import Iterable, Sequence
from typing import Any

from memtend.edits.plan import FileChange, Plan
from memtend.edits.records import Decision, record_changes
from memtend.edits.splicing import as_creation, by_document, removals, splice_document
from memtend.errors import RefusedError
from memtend.i18n import _
from memtend.project import Project
from memtend.store.model import Document, Entry, outermost
from memtend.store.outline import Kind
from memtend.store.splice import Splice


class Draft:
    """Files are written in the order in which the draft first sees them."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.store = project.store
        self._versions: dict[str, list[Document]] = {}
        self._splices: dict[Document, list[Splice]] = {}
        self._deleted: set[str] = set()
        self._decisions: list[tuple[str, Entry, dict[str, Any]]] = []

    def document(self, document: Document) -> Document:
        """The document as the edits so far leave it."""
        return self._versions.setdefault(document.name, [document])[-1]

    def entry(self, entry: Entry) -> Entry:
        """The entry that now starts where an entry of an earlier version did."""
        document = self.document(entry.document)
        if document is entry.document:
            return entry
        versions, start = self._versions[entry.file], entry.start
        for version in versions[versions.index(entry.document) : -1]:
            above = (s for s in self._splices[version] if s.end <= start)
            start += sum(len(splice.text) - (splice.end - splice.start) for splice in above)
        tops = (top for top in document.entries if top.start <= start < top.end)
        for part in (part for top in tops for part in top.walk()):
            if part.start == start and (part.parent is None) == (entry.parent is None):
                return part
        cause = _("The new text would not be read as an entry at {location}.").format(location=entry.location)
        raise RefusedError("not_an_entry", cause, _("Reword it, or make the change in your editor."))

    def splice(
        self, document: Document, splices: Iterable[Splice], touched: Iterable[Entry] = ()
    ) -> Document:
        """Edit the newest version of a document. Only the `touched` entries may read differently after."""
        self.document(document)
        self._splices[document] = list(splices)
        change = splice_document(document, self._splices[document], touched)
        edited = Document(document.name, change.after or b"", document.place, document.path)
        self._versions[document.name].append(edited)
        return edited

    def remove(self, entries: Sequence[Entry]) -> None:
        """Take entries out. A topic file is deleted, together with its index lines."""
        topics = [entry for entry in entries if entry.kind is Kind.TOPIC]
        lines = [line for topic in topics for line in self.store.index_lines.get(topic.file, [])]
        current = [self.entry(entry) for entry in outermost([*lines, *entries])]
        for document, gone in by_document(current).items():
            if gone[0].kind is Kind.TOPIC:
                self.delete(document)
            else:
                self.splice(document, removals(gone), gone)

    def delete(self, document: Document) -> None:
        self.document(document)
        self._deleted.add(document.name)

    def decide(self, record_type: str, entry: Entry, data: dict[str, Any]) -> None:
        """Record a decision about the entry as it will read in the end."""
        self._decisions.append((record_type, entry, data))

    def plan(self, kind: str, summary: str, notes: Iterable[str] = ()) -> Plan:
        changes = [
            as_creation(FileChange(first.path, name, first.raw, None if name in self._deleted else last.raw))
            for name, versions in self._versions.items()
            for first, last in [(versions[0], versions[-1])]
            if first.raw != last.raw or name in self._deleted
        ]
        decisions = [Decision(name, self.entry(entry), data) for name, entry, data in self._decisions]
        changes += record_changes(self.project, decisions)
        return Plan(kind, summary, tuple(changes), tuple(map(self.project.mask, notes)))


def curated(project: Project, entries: Sequence[Entry]) -> list[Entry]:
    """The entries as the present store has them. Those of a log are refused."""
    current = outermost([project.store.current(entry) for entry in entries])
    if not current:
        raise RefusedError("no_entry", _("No entry is selected."))
    if any(entry.document.is_log for entry in current):
        raise RefusedError(
            "log_is_history", _("Logs only grow."), _("Mark it invalid: that appends a correction.")
        )
    return current


def refuse_invalid(project: Project, entry: Entry | None) -> None:
    if entry is not None and project.store.invalidity(entry):
        cause = _("The entry at {location} is marked invalid.").format(location=entry.location)
        raise RefusedError("already_invalid", cause, _("Lift the mark first."))
