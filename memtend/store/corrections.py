"""How a later log withdraws, or reinstates, an entry of an earlier one. Old logs are never edited."""

from collections.abc import Iterator
from typing import NamedTuple

from memtend.patterns import regex
from memtend.store import marks
from memtend.store.model import Document, Entry

_STATEMENT = regex(
    r"(?:(?P<corrects>Corrects|更正)|Reinstates|恢复) `(?P<reference>[^`\r\n]+)`"
    r" ?[(（](?:entry|条目) (?P<id>\w+)[)）]"
    rf"(?(corrects)[:：] ?{marks.PATTERN})"
)


class Correction(NamedTuple):
    reference: str
    entry_id: str
    mark: marks.Mark | None
    """None reinstates the entry."""


def write_correction(entry: Entry, language: str, mark: str | None) -> str:
    reference = entry.reference
    if language == "zh":
        return (
            f"更正 `{reference}`（条目 {entry.id}）：{mark}"
            if mark
            else f"恢复 `{reference}`（条目 {entry.id}）"
        )
    return (
        f"Corrects `{reference}` (entry {entry.id}): {mark}"
        if mark
        else f"Reinstates `{reference}` (entry {entry.id})"
    )


def corrections_in(document: Document) -> Iterator[Correction]:
    if "(entry " in document.text or "（条目 " in document.text:
        for match in _STATEMENT.finditer(document.text):
            mark = marks.Mark.from_match(match) if match["corrects"] else None
            yield Correction(match["reference"], match["id"], mark)
