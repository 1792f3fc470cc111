"""Turning one transcript's records into turns and file accesses, masked before anything is kept."""

import re
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from memtend.conversations.calls import Access, accesses_of
from memtend.patterns import regex
from memtend.store.layouts import MARKDOWN_SUFFIXES
from memtend.text import shorten

LONGEST_TEXT = 200_000
_MOST_WAITING = 64
_PARENTS_KEPT = 40
_LAST_SECOND = 7e9
_CREATED = regex(r"(?:file created|successfully created|created (?:a )?(?:new )?file)", re.I)


class Said(NamedTuple):
    role: str
    time: float
    text: str


class Touch(NamedTuple):
    """A read or write of one file. `before` and `after` are empty unless `detailed`."""

    turn: int
    time: float
    model: str
    file: str
    writes: bool
    detailed: bool
    before: str | None
    after: str


@dataclass(frozen=True)
class Lens:
    """How the project sees what a transcript holds."""

    mask: Callable[[str], str]
    name_of: Callable[[str, str], str]
    is_memory: Callable[[str], bool]


@dataclass
class State:
    """All that is needed to go on reading later. It is stored as JSON."""

    cwd: str = ""
    model: str = ""
    title: str = ""
    parent: str = ""
    """The session that started this one as its subagent."""
    time: float = 0
    turns: int = 0
    turn: int = 0
    last_said: str = ""
    turn_of: dict[str, int] = field(default_factory=dict)
    waiting: dict[str, list[Any]] = field(default_factory=dict)
    """The touches of calls whose result has not come yet."""
    unknown: int = 0
    damaged: int = 0
    oversized: int = 0


def text_of(content: Any) -> str:
    """The text in a string, a block or a list of blocks."""
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    is_text = isinstance(content, dict) and not content.get("thought")
    return text_of(content.get("text")) if is_text else ""


def _storable(text: str) -> str:
    """JSON can spell half a surrogate pair, which SQLite refuses. Anything but a string raises."""
    return text if str.isascii(text) else text.encode("utf-8", "replace").decode()


class Recorder:
    """A reader tells it what happened. A value of the wrong type raises, and the record counts as damaged."""

    def __init__(self, state: State, lens: Lens) -> None:
        self.state = state
        self._lens = lens
        self._said: dict[int, list[Said]] = {}
        self._touches: list[Touch] = []
        # Masking is the dearest step, and a text often comes twice in a row.
        self._cleaned = "", ""

    def take(self) -> tuple[dict[int, list[Said]], list[Touch]]:
        """What was recorded since the last call: messages by turn, and successful touches."""
        taken, self._said, self._touches = (self._said, self._touches), {}, []
        self.state.turn_of = dict(list(self.state.turn_of.items())[-_PARENTS_KEPT:])
        return taken

    def _clean(self, text: str) -> str:
        if text == self._cleaned[0] or text == "":
            return self._cleaned[1] if text else ""
        whole = text
        if len(text) > LONGEST_TEXT:
            self.state.oversized += 1
            # Cut at a space where there is one, so that no half of a secret escapes the mask.
            text = text[:LONGEST_TEXT].rsplit(None, 1)[0] if text[:LONGEST_TEXT].strip() else ""
        self._cleaned = whole, self._lens.mask(_storable(text))
        return self._cleaned[1]

    def _time(self, stamp: Any) -> float:
        """A record without a readable time has that of the one before."""
        try:
            if isinstance(stamp, str):
                seconds = datetime.fromisoformat(stamp).timestamp()
            else:
                seconds = stamp / 1000 if stamp > _LAST_SECOND else stamp
        except (TypeError, ValueError, OverflowError, OSError):
            return self.state.time
        if 86_400 < seconds < _LAST_SECOND:
            self.state.time = seconds
        return self.state.time

    def note(self, *, cwd: Any = None, model: Any = None, title: Any = None, parent: Any = None) -> None:
        if cwd:
            self.state.cwd = _storable(cwd)
        if model and model != self.state.model and not model.startswith("<"):
            self.state.model = _storable(model[:80])
        if title:
            self.state.title = shorten(self._clean(title), 120)
        if parent:
            self.state.parent = _storable(parent)

    def follow(self, record: Any, parent: Any) -> None:
        """Enter the turn of a record's parent, because branches of one session may alternate."""
        state = self.state
        state.turn = state.turn_of.get(parent, state.turn)
        if isinstance(record, str):
            state.turn_of[record] = state.turn

    def request(self, stamp: Any, text: str, record: Any = None) -> None:
        """The user speaks, which begins a turn."""
        if self._is_new(said := self._clean(text.strip()), "user"):
            state = self.state
            state.turn = state.turns = state.turns + 1
            self._said[state.turn] = [Said("user", self._time(stamp), said)]
            state.title = state.title or shorten(said[:400], 120)
            self.follow(record, None)

    def reply(self, stamp: Any, text: str) -> None:
        if self._is_new(said := self._clean(text.strip()), "assistant"):
            self._said.setdefault(self.state.turn, []).append(Said("assistant", self._time(stamp), said))

    def _is_new(self, text: str, role: str) -> bool:
        """Some hosts record one message in two or three ways."""
        mark = f"{role} {zlib.crc32(text.encode())}"
        if not text or mark == self.state.last_said:
            return False
        self.state.last_said = mark
        return True

    def call(self, call_id: Any, stamp: Any, tool: str, arguments: Any) -> None:
        self.state.last_said = ""
        if accesses := accesses_of(tool, arguments):
            self.attempt(call_id, stamp, accesses)

    def attempt(self, call_id: Any, stamp: Any, accesses: Iterable[Access]) -> None:
        """Accesses that count once `result` says that they succeeded."""
        state, touches = self.state, []
        for path, writes, before, after in accesses:
            if not path or not (writes or path.lower().endswith(MARKDOWN_SUFFIXES)):
                continue
            file = self._lens.name_of(_storable(path[:1000]).replace("\n", " "), state.cwd)
            detailed = self._lens.is_memory(file)
            old = None if before is None else self._clean(before) if detailed else ""
            new = self._clean(after) if detailed else ""
            touches.append(
                Touch(state.turn, self._time(stamp), state.model, file, writes, detailed, old, new)
            )
        if touches:
            state.waiting[_storable(str(call_id))] = touches
            if len(state.waiting) > _MOST_WAITING:
                del state.waiting[next(iter(state.waiting))]

    def result(self, call_id: Any, succeeded: bool, output: Any = "", change: Access | None = None) -> None:
        """`change` is what the host itself reports of a write, which says more than the call."""
        waiting = self.state.waiting.pop(str(call_id), ())
        for touch in map(Touch._make, waiting if succeeded else ()):
            if touch.detailed and not touch.writes and len(waiting) == 1:
                touch = touch._replace(before=self._clean(text_of(output)))
            elif touch.detailed and touch.writes and change:
                after = self._clean(change.after) if change.after else touch.after
                touch = touch._replace(before=self._clean(change.before or ""), after=after)
            elif touch.writes and touch.before is None and _CREATED.match(text_of(output)):
                touch = touch._replace(before="")
            self._touches.append(touch)
