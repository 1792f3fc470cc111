"""What the ledger holds about reviewing: answers, checks and dismissals."""

from datetime import UTC, datetime
from typing import NamedTuple

from memtend.store.ledger import Record
from memtend.store.model import Entry
from memtend.store.store import Store

ANSWER = "answer"
CHECK = "check"
DISMISSAL = "dismiss"
QUESTIONS = ("source", "expires")


class Stated(NamedTuple):
    value: str
    record: Record | None
    """None for an answer that stands in the entry."""


def stated_answers(store: Store, entry: Entry) -> dict[str, Stated]:
    """The answers that a person gave. One in the file wins over one in the ledger."""
    answers = answers_in(store.ledger.about(entry, ANSWER))
    fields = entry.fields if ":" in entry.text or "：" in entry.text else {}
    return answers | {name: Stated(fields[name].value, None) for name in QUESTIONS if name in fields}


def answers_in(records: list[Record]) -> dict[str, Stated]:
    return {
        name: Stated(value, record)
        for record in records
        for name in QUESTIONS
        if record.type == ANSWER and isinstance(value := record.data.get(name), str) and value.strip()
    }


def last_check(store: Store, entry: Entry) -> Record | None:
    checks = [record for record in store.ledger.about(entry) if record.type in (ANSWER, CHECK)]
    return checks[-1] if checks else None


def time_of(record: Record | None) -> datetime | None:
    try:
        time = datetime.fromisoformat(record.at) if record else None
    except ValueError:
        return None
    return time.replace(tzinfo=UTC) if time and time.tzinfo is None else time


def dismissed_seals(store: Store, entry: Entry) -> set[str]:
    return {str(record.data.get("seal")) for record in store.ledger.about(entry, DISMISSAL)}
