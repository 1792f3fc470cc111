"""The mark that makes an entry invalid: `[INVALID 2026-12-25: reason]` or `[已失效 2026-12-25：原因]`."""

import re
from datetime import date
from typing import NamedTuple

from memtend.patterns import regex
from memtend.text import one_line, visible

# A reason holds no bare "[", and a mark starts with no escaped one: a failed match is then never read twice.
PATTERN = (
    r"\[(?<!\\\[)(?:INVALID|已失效)(?: (?P<date>\d{4}-\d\d-\d\d))?"
    r"(?:[:：] ?(?P<reason>(?:\\.|[^\[\]\\\r\n])*+))?\](?!\()"
)
# A mark in front of these would change what they are, so it gets a line of its own above them.
FENCE_OR_HTML = r"```|~~~|<[A-Za-z!/?]"
# A mark owns the space after it or, on a line of its own, the rest of that line.
MARK = regex(rf"{PATTERN}(?:(?:\r\n|\r|\n)[ \t>\xa0\u3000]*(?={FENCE_OR_HTML})| )?")

_SPECIAL = regex(r"[\\\[\]|`<]")
_ESCAPED = regex(r"\\([!-/:-@\[-`{-~])")


class Mark(NamedTuple):
    date: str | None
    reason: str

    @property
    def is_bare(self) -> bool:
        return self.date is None and not self.reason

    @classmethod
    def from_match(cls, match: re.Match[str]) -> "Mark":
        return cls(match["date"], _ESCAPED.sub(r"\1", match["reason"] or ""))


def write_mark(language: str, day: date, reason: str) -> str:
    escaped = _SPECIAL.sub(r"\\\g<0>", visible(one_line(reason)))
    return f"[已失效 {day}：{escaped}]" if language == "zh" else f"[INVALID {day}: {escaped}]"


def bare_mark(language: str) -> str:
    return "[已失效]" if language == "zh" else "[INVALID]"


def may_hold_mark(text: str) -> bool:
    return "[INVALID" in text or "[已失效" in text


def without_marks(text: str) -> str:
    return MARK.sub("", text) if may_hold_mark(text) else text
