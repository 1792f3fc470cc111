import errno
import os

import pytest

from tests.faults.steps import FILE_STEPS, MEMORY, before_each, copies, in_child, mark, needs_fork

MOVE = ("move", "MEMORY.md:3", "--to", "memory/ports.md", "--json")


def full_disk(is_full, steps=FILE_STEPS):
    def fail(number):
        if is_full(number):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    return before_each(steps, fail)


@pytest.mark.parametrize("stays_full", [False, True])
def test_at_each_step_of_a_move_the_status_tells_the_truth(plain, stays_full):
    plain.write("memory/ports.md", "- The proxy listens on 3128\n")
    original, statuses = plain.files(), set()
    for step, project in copies(plain):
        with full_disk(lambda number, step=step: number >= step if stays_full else number == step) as calls:
            result = project.run(*MOVE)
        statuses.add(result.status)
        assert project.files().keys() == original.keys()
        if result.status == 0:
            assert "8080" not in project.read("MEMORY.md")
            assert "8080" in project.read("memory/ports.md")
        else:
            assert "No space left" in result.json["error"]["message"]
            assert project.read("MEMORY.md") == MEMORY
            assert (project.files() == original) == (result.status == 3)
        project.run("undo")
        assert project.files() == original
        if len(calls) <= step:
            break
    assert statuses == ({0, 2, 3} if stays_full else {0, 3})


@needs_fork
@pytest.mark.parametrize("hard_linked", [False, True])
def test_a_write_that_the_system_cuts_short_leaves_the_old_bytes(plain, hard_linked):
    import resource

    path = plain.write("MEMORY.md", MEMORY + "- One more entry, which compresses well\n" * 200)
    if hard_linked:
        os.link(path, plain.root / "twin.txt")
    original = plain.files()

    def work():
        resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size + 5,) * 2)
        return mark(plain).status

    assert in_child(work) == 3
    assert plain.files() == original
    assert mark(plain).status == 0


def test_a_commit_with_no_room_is_written_but_not_committed(tracked, home):
    (home / ".cache").write_text("not a folder")
    result = mark(tracked, 3, "--commit")
    assert (result.status, result.json["error"]["code"]) == (4, "write_failed")
    assert "INVALID" in tracked.read("MEMORY.md")


def test_a_commit_that_cannot_be_noted_still_counts(tracked):
    mark(tracked)
    tracked.run("context")
    with full_disk(lambda _number: True):
        assert tracked.run("commit").status == 0
    assert tracked.run("commit", "--json").json["error"]["code"] == "nothing_to_commit"


def test_looking_needs_no_room(tracked, home):
    tracked.write("memory/new.md", "- Not committed yet\n")
    for name in (".cache", ".local"):
        (home / name).write_text("not a folder")
    for command in (["list"], ["check"], ["lost"], ["blame", "MEMORY.md:3"], ["search", "port"], ["inbox"]):
        assert tracked.run(*command).status == 0, command
    assert mark(tracked).status == 3
    assert tracked.read("MEMORY.md") == MEMORY
