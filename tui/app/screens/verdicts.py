"""What a review has decided about its items, kept in step with entries that change under it."""

from collections.abc import Sequence

from memtend.review.queue import SKIPPED, ReviewItem, ReviewProgress
from memtend.store.model import Entry
from tui.app.workspace import Workspace


class Verdicts:
    def __init__(self, workspace: Workspace, progress: ReviewProgress) -> None:
        self.workspace, self.progress = workspace, progress
        self._successors: dict[str, str] = {}
        """An edit gives an entry a new id, under which a resumed review will meet it."""
        self._written: list[list[ReviewItem]] = []

    def id_of(self, item: ReviewItem) -> str:
        return self._successors.get(item.entry.id, item.entry.id)

    def entry_of(self, item: ReviewItem) -> Entry | None:
        """The item's entry as it is now, unless it has gone."""
        document, wanted = self.workspace.store.documents.get(item.entry.file), self.id_of(item)
        if document is item.entry.document:
            return item.entry
        return next((entry for entry in (document.entries if document else ()) if entry.id == wanted), None)

    def outcome_of(self, item: ReviewItem) -> str | None:
        return self.progress.outcomes.get(self.id_of(item))

    def tally(self, items: Sequence[ReviewItem]) -> tuple[int, int]:
        """How many are decided, and how many there are with those that earlier decisions took away."""
        outcomes = self.progress.outcomes
        return len(outcomes), len(outcomes.keys() | set(map(self.id_of, items)))

    def record(self, items: list[ReviewItem], outcome: str) -> None:
        for item in items:
            if self.entry_of(item) is None and (successor := self._successor(item.entry)):
                self.progress.reopen(self.id_of(item))
                self._successors[item.entry.id] = successor.id
        self.progress.record_all(map(self.id_of, items), outcome)
        if outcome != SKIPPED:
            self._written.append(items)

    def _successor(self, entry: Entry) -> Entry | None:
        """The one new entry in the same file that no earlier decision accounts for."""
        document = self.workspace.store.documents.get(entry.file)
        known = {old.id for old in entry.document.entries} | self.progress.outcomes.keys()
        new = [candidate for candidate in (document.entries if document else ()) if candidate.id not in known]
        return new[0] if len(new) == 1 else None

    def reopen_last(self) -> list[str]:
        """After an undo, take back the last written decision. Returns its items' first ids."""
        items = self._written.pop() if self._written else []
        for item in items:
            self.progress.reopen(self.id_of(item))
            self._successors.pop(item.entry.id, None)
        return [item.entry.id for item in items]
