"""Two programs edit one memory file: both edits survive, or ours is refused with the cause.

That is the outcome asked for in NousResearch/hermes-agent#26045.
"""

import os
import threading
from datetime import date

import pytest

from memtend import atomic
from memtend.edits import writer
from memtend.edits.invalidate import plan_invalidate, plan_remove
from memtend.edits.undo import plan_undo
from memtend.errors import RefusedError
from memtend.review.service import Review
from memtend.store.marks import without_marks
from tests.faults.steps import FILE_STEPS, MEMORY, before_each, copies, edit, mark

NOTE = "- Added by an agent\n"
RENAME = os.replace


def append(path):
    with path.open("a") as stream:
        stream.write(NOTE)


def rewrite(path):
    path.write_text(path.read_text().replace("Mei", "Lin"))


def rename_over(path, old="Mei", new="Lin"):
    path.with_name("theirs").write_text(path.read_text().replace(old, new))
    RENAME(path.with_name("theirs"), path)


def at_each_moment(sandbox, name, agent, *command):
    """Run a command once for each of its steps, with the agent acting just before that step."""
    for step, project in copies(sandbox):
        path = project.root / name
        with before_each(FILE_STEPS, lambda n, step=step, path=path: n == step and agent(path)) as calls:
            result = project.run(*command, "--json")
        if len(calls) <= step:
            return
        assert not list(project.root.rglob("*.memtend-tmp"))
        yield project, result


@pytest.fixture
def can_exchange(plain):
    if not atomic.exchange(*[plain.root / "MEMORY.md"] * 2):
        pytest.skip("this file system cannot swap two files")


@pytest.mark.parametrize("agent", [append, rewrite, rename_over])
def test_both_edits_survive_and_undo_keeps_theirs(plain, can_exchange, agent):
    theirs = MEMORY + NOTE if agent is append else MEMORY.replace("Mei", "Lin")
    for project, result in at_each_moment(
        plain, "MEMORY.md", agent, "invalidate", "MEMORY.md:3", "--reason=x"
    ):
        assert result.status == 0
        assert without_marks(project.read("MEMORY.md")) == theirs != project.read("MEMORY.md")
        assert project.run("undo").status == 0
        assert project.read("MEMORY.md") == theirs


def test_an_append_survives_where_files_cannot_be_swapped(plain, monkeypatch):
    monkeypatch.setattr(atomic, "exchange", lambda _first, _second: False)
    for project, _result in at_each_moment(
        plain, "MEMORY.md", append, "invalidate", "MEMORY.md:3", "--reason=x"
    ):
        assert without_marks(project.read("MEMORY.md")) == MEMORY + NOTE != project.read("MEMORY.md")


def test_their_change_to_the_entry_being_moved_refuses_the_whole_move(plain, can_exchange):
    theirs, statuses = MEMORY.replace("8080", "9090"), set()
    move = ("move", "MEMORY.md:3", "--to", "memory/ports.md")
    for project, result in at_each_moment(
        plain, "MEMORY.md", lambda p: rename_over(p, "8080", "9090"), *move
    ):
        statuses.add(result.status)
        if result.status:
            assert result.json["error"]["code"] == "changed"
            assert project.files() == plain.files() | {"MEMORY.md": theirs.encode()}
        else:
            assert "8080" in project.read("memory/ports.md")
    assert statuses == {0, 3}


def test_both_start_todays_log(plain):
    plain.write("memory/2020-01-01.md", "- An old note\n")
    today = f"memory/{date.today()}.md"
    for project, result in at_each_moment(plain, today, append, "log", "Our note"):
        assert result.status == 0
        assert (project.read(today).count(NOTE), project.read(today).count("Our note")) == (1, 1)


def test_a_file_that_we_delete_keeps_what_they_have_just_added(plain):
    def add_if_there(path):
        if path.exists():
            append(path)
            added.append(path)

    plain.write("memory/keep.md", "- Keeps the folder\n")
    for step, project in copies(plain):
        added, path = [], project.root / "memory/ports.md"
        project.run("move", "MEMORY.md:3", "--to", "memory/ports.md")
        with before_each(
            FILE_STEPS, lambda n, step=step, path=path: n == step and add_if_there(path)
        ) as calls:
            assert project.run("undo").status == 0
        assert project.read("MEMORY.md") == MEMORY
        assert project.files().get("memory/ports.md", b"").count(NOTE.encode()) == len(added)
        if len(calls) <= step:
            break


def test_a_writer_who_never_pauses_loses_nothing_and_ours_is_refused(plain):
    with before_each([(os, "fsync")], lambda _number: append(plain.root / "MEMORY.md")) as calls:
        result = mark(plain)
    assert (result.status, result.json["error"]["code"]) == (3, "busy")
    assert plain.read("MEMORY.md") == MEMORY + NOTE * len(calls)


def test_a_file_deleted_meanwhile_is_not_brought_back(plain):
    project = plain.open()
    plan = plan_invalidate(project, project.store.entries[:1], "moved")
    (plain.root / "MEMORY.md").unlink()
    with pytest.raises(RefusedError, match=r"MEMORY\.md"):
        writer.apply(project, plan)
    assert "MEMORY.md" not in plain.files()


def test_memtends_at_once_lose_no_edit(tracked):
    tracked.commit("Log", {"memory/2020-01-01.md": "- An old note\n"})
    ids = [entry.id for entry in tracked.open().store.entries if entry.file == "MEMORY.md"]
    commands = [("invalidate", one, "--reason", "moved") for one in ids[:2]] + [
        ("log", "One"),
        ("log", "Two"),
    ]
    processes = [tracked.spawn(*command) for command in commands]
    assert [(process.communicate(), process.returncode)[1] for process in processes] == [0] * 4
    assert tracked.read("MEMORY.md").count("[INVALID") == 2
    assert tracked.read(f"memory/{date.today()}.md").count("\n") == 2
    assert [tracked.run("undo").status for _command in commands] == [0] * 4
    assert tracked.git("status", "--porcelain") == ""


def test_two_memtends_make_their_first_decisions_from_the_same_state(tracked):
    projects = [tracked.open(), tracked.open()]
    plans = [p.service(Review).plan_answer(p.store.entries[n], source="Mei") for n, p in enumerate(projects)]
    for project, plan in zip(projects, plans, strict=True):
        writer.apply(project, plan)
    assert {record.anchor.hash for record in tracked.open().store.ledger.records} == {
        entry.wording_hash for entry in projects[0].store.entries[:2]
    }


def test_two_memtends_do_not_undo_one_operation_twice(plain):
    project = plain.open()
    writer.apply(project, plan_remove(project, project.store.entries[:1], "moved"))
    late = plan_undo(project)
    plain.run("undo")
    edit(plain, "Mei", "Lin")
    with pytest.raises(RefusedError):
        writer.apply(project, late)
    assert plain.read("MEMORY.md") == MEMORY.replace("Mei", "Lin")


def test_a_held_lock_refuses_a_write_and_lets_others_look(plain, monkeypatch):
    monkeypatch.setattr(writer, "_LOCK_SECONDS", 0)
    results = []
    with writer.write_lock(plain.open()):
        other = threading.Thread(target=lambda: results.extend([mark(plain), plain.run("context")]))
        other.start()
        other.join()
    assert [result.status for result in results] == [3, 0]
    assert results[0].json["error"]["code"] == "busy"
    assert plain.read("MEMORY.md") == MEMORY
