from pathlib import Path

import pytest

from memtend.store.model import Column

FIXTURE = Path(__file__).parents[1] / "fixtures/formats/v1/ledger"
LEDGER = ".memtend/ledger.jsonl"


@pytest.fixture
def recorded(folder):
    folder.write("MEMORY.md", (FIXTURE / "MEMORY.md").read_bytes())
    folder.write(LEDGER, (FIXTURE / "ledger.jsonl").read_bytes())
    return folder


def answered(folder):
    store = folder.open().store
    return [entry.location for entry in store.entries if store.ledger.latest(entry, "answer")]


def test_version_1_opens_in_the_order_of_time_and_keeps_unknown_types(recorded):
    store = recorded.open().store
    assert [record.type for record in store.ledger.records] == [
        "column",
        "answer",
        "column",
        "from-a-later-version",
    ]
    assert store.placement(store.entries[1]) == (Column.STATE, False)
    assert answered(recorded) == ["MEMORY.md:3"]
    assert {record.to_line() for record in store.ledger.records} == {
        f"{line}\n" for line in (FIXTURE / "ledger.jsonl").read_text("utf-8").splitlines()
    }


def test_a_record_follows_reflow_and_moves_but_no_copy_or_rewording(recorded):
    recorded.write("MEMORY.md", "1. The **port**\n   is 8080.\n")
    recorded.write("memory/copy.md", "- The port is 8080.\n")
    assert answered(recorded) == ["MEMORY.md:1"]
    recorded.write("MEMORY.md", "- The port is 9090.\n")
    assert answered(recorded) == ["memory/copy.md:1"]


def test_files_win_over_the_ledger(recorded):
    recorded.write("MEMORY.md", "")
    recorded.write("memory/experience/a.md", "- 禁止跨模块导入。\n")
    store = recorded.open().store
    assert store.column(store.entries[0]) is Column.EXPERIENCE


def test_damaged_and_repeated_lines_cost_no_other_record(recorded):
    good = recorded.files()[LEDGER]
    recorded.write(
        LEDGER, good.replace(b"\n", b"\r\n") + b'<<<<<<<\n[1]\n{"id":1}\n\xff\n' + good + good[:40]
    )
    store = recorded.open().store
    assert len(store.ledger.records) == 4
    assert "5, 6, 7, 8, 13" in store.problems[0].cause
