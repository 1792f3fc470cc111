"""Each `run` is a restart: nothing but the journal carries over."""

import pytest

from tests.faults.steps import MEMORY, edit, mark


def test_undo_and_redo_walk_through_the_same_bytes(plain):
    states = [plain.files()]
    for command in (
        ("invalidate", "MEMORY.md:3", "--reason", "moved"),
        ("move", "MEMORY.md:4", "--to", "memory/people/owners.md"),
        ("prune",),
    ):
        plain.run(*command)
        states.append(plain.files())
    for command, expected in (("undo", states[-2::-1]), ("redo", states[1:]), ("undo", states[-2::-1])):
        assert [(plain.run(command).status, plain.files()) for _state in expected] == [
            (0, s) for s in expected
        ]
        assert plain.run(command, "--json").json["error"]["code"] == f"nothing_to_{command}"
    assert not (plain.root / "memory").exists()


def test_a_new_operation_ends_redo(plain):
    mark(plain, 3)
    plain.run("undo")
    mark(plain, 4)
    assert plain.run("redo").status == 3


def test_a_named_operation_is_undone_alone_and_once(plain):
    first = mark(plain, 3).json["operation"]
    mark(plain, 4)
    for command in (["undo", first], ["redo"], ["undo", first]):
        assert plain.run(*command).status == 0
    assert ["INVALID" in line for line in plain.read("MEMORY.md").splitlines()[2:]] == [False, True, False]
    assert (plain.run("undo", first).status, plain.run("undo", "0badc0de").status) == (3, 2)


def test_undo_after_a_commit_rewrites_no_commit(tracked):
    commit = mark(tracked, 3, "--commit").json["commit"]
    assert tracked.run("undo").status == 0
    assert (tracked.read("MEMORY.md"), tracked.git("rev-parse", "HEAD").strip()) == (MEMORY, commit)


@pytest.mark.parametrize("more", [(), ("--remove",)])
def test_others_edits_on_both_sides_stay(plain, more):
    mark(plain, 4, *more)
    for old, new in (("8080", "9090"), ("Fridays\n", "Mondays\n- New\n"), ("\n", "\r\n")):
        edit(plain, old, new)
    assert plain.run("undo").status == 0
    expected = MEMORY.replace("8080", "9090").replace("Fridays\n", "Mondays\n- New\n")
    assert plain.read("MEMORY.md") == expected.replace("\n", "\r\n")


@pytest.mark.parametrize(("old", "new"), [("Mei", "Lin"), ("Mei\n", "Mei\n  - since May\n")])
def test_a_changed_entry_is_refused_and_the_way_on_is_named(plain, old, new):
    earlier = mark(plain, 3).json["operation"]
    mark(plain, 4)
    edit(plain, old, new)
    files, result = plain.files(), plain.run("undo", "--json")
    assert (result.status, result.json["error"]["code"], plain.files()) == (3, "changed", files)
    assert f"memtend undo {earlier}" in result.stderr


@pytest.mark.parametrize("addition", ["", "- New\n"])
def test_an_entry_that_someone_put_back_is_not_doubled(plain, addition):
    mark(plain, 4, "--remove")
    plain.write("MEMORY.md", MEMORY + addition)
    assert plain.run("undo").status == 3
    assert plain.read("MEMORY.md") == MEMORY + addition


def test_a_move_whose_destination_was_cleaned_away_gives_the_entry_back(plain):
    plain.run("move", "MEMORY.md:3", "--to", "memory/ports.md")
    (plain.root / "memory/ports.md").unlink()
    assert plain.run("undo").status == 0
    assert plain.read("MEMORY.md") == MEMORY


def test_a_proposal_sent_again_does_not_block_the_undo_of_its_acceptance(plain):
    proposed = MEMORY.replace("8080", "9090")
    plain.run("propose", "MEMORY.md", stdin=proposed)
    ticket = next(plain.open().private.folder.glob("inbox/*.json"))
    again = ticket.read_bytes().replace(b'"why": ""', b'"why": "again"')
    plain.run("inbox", "accept", "--all")
    ticket.write_bytes(again)
    assert plain.run("undo").status == 0
    assert plain.read("MEMORY.md") == MEMORY
