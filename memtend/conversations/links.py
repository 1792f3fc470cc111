"""Linking an entry's versions to a turn, from the index and from what was kept of deleted transcripts."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta

from memtend.conversations import lookup
from memtend.conversations.authorship import Timeline, wordings
from memtend.conversations.kept import Kept
from memtend.conversations.model import Turn
from memtend.store.model import Document
from memtend.text import digest, visible

# A commit may be made in the same breath as the write, by a machine whose clock differs.
_CLOCK_SLACK = timedelta(minutes=10)
_TIMELINES_KEPT = 32

Versions = Sequence[tuple[str, str]]
Dates = Sequence[datetime | None]
Timelines = dict[str, tuple[str, Timeline]]


class Linker:
    """One piece of linking. `found` collects the links that are not kept yet."""

    def __init__(
        self, db: sqlite3.Connection | None, kept: Kept, mask: Callable[[str], str], timelines: Timelines
    ) -> None:
        self._db, self._kept, self._mask, self._timelines = db, kept, mask, timelines
        self._stamps: dict[str, str] = {}
        self.found: dict[str, Turn] = {}

    def _timeline(self, db: sqlite3.Connection, file: str) -> Timeline | None:
        if file not in self._stamps:
            self._stamps[file] = lookup.touch_stamp(db, file)
        if not (stamp := self._stamps[file]):
            return None
        cached = self._timelines.get(file)
        if cached is None or cached[0] != stamp:
            if len(self._timelines) >= _TIMELINES_KEPT:
                self._timelines.clear()
            cached = self._timelines[file] = (stamp, Timeline(lookup.touches(db, file)))
        return cached[1]

    def _indexed_turn(self, file: str, lines: list[str], earlier: set[str]) -> Turn | None:
        timeline = self._db and self._timeline(self._db, file)
        sighting = timeline and timeline.writer_of(lines, earlier)
        if self._db and sighting and sighting.wrote:
            return lookup.turn(self._db, sighting.source, sighting.touch, sighting.wrote)
        return None

    def _turn(self, file: str, lines: list[str], earlier: set[str]) -> Turn | None:
        key = digest(file, "".join(lines))
        turn, kept = self._indexed_turn(file, lines, earlier), self._kept.turns.get(key)
        # Once the first writer's transcript is gone, a later rewrite would look like the first.
        is_older = kept is not None and (turn is None or kept.date < turn.date)
        if kept and is_older and not (self._db and lookup.has_turn(self._db, kept.ref)):
            return kept._replace(available=False)
        if turn and self._kept.lacks(key, turn):
            self.found[key] = turn
        return turn

    def turn_for(self, versions: Versions, dates: Dates) -> Turn | None:
        earlier: set[str] = set()
        for version, (file, text) in enumerate(versions):
            lines = wordings(self._mask(text.encode(errors="replace").decode()))
            # A version that was only moved or wrapped anew says nothing new.
            if earlier.issuperset(lines) or "".join(lines) in earlier:
                continue
            turn, recorded = self._turn(visible(file), lines, earlier), dates[version] if dates else None
            if turn and (recorded is None or turn.date <= recorded.astimezone() + _CLOCK_SLACK):
                return turn._replace(version=version)
            earlier.update([*lines, "".join(lines)])
        return None

    def link_changed(
        self, db: sqlite3.Connection, documents: Mapping[str, Document]
    ) -> Iterator[tuple[str, str]]:
        """Link every entry of the documents that changed, or were written, since this was last done."""
        done = dict(db.execute("SELECT file, stamp FROM linked"))
        for name, document in documents.items():
            if touched := lookup.touch_stamp(db, name):
                stamp = digest(touched, document.text)
                if done.get(name) != stamp:
                    for entry in document.entries:
                        self.turn_for([(name, entry.text)], ())
                    yield name, stamp
