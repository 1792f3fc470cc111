"""Whatever is damaged among memtend's own files, memory stays readable and writable."""

import json

import pytest

from tests.faults.steps import MEMORY, edit, mark

LEDGER = ".memtend/ledger.jsonl"
LOOKING = (["list"], ["check"], ["lost"], ["blame", "MEMORY.md:3"], ["search", "port"], ["inbox"])
DAMAGE = {
    "empty": lambda raw: b"",
    "cut": lambda raw: raw[: len(raw) // 2],
    "noise": lambda raw: raw[: len(raw) // 2] + b"\xff\0\x93" * 9 + raw[len(raw) // 2 + 27 :],
    "other JSON": lambda raw: b'{"version": 1}',
}


@pytest.fixture
def used(tracked):
    """With a snapshot, a lost entry, a journal, a proposal and caches."""
    tracked.write("memory/draft.md", "- Backups run at midnight\n- The staging cluster has three nodes\n")
    mark(tracked, 5)
    tracked.run("answer", "memory/draft.md:1", "--source", "Mei")
    tracked.write("memory/draft.md", "- Backups run at midnight\n")
    tracked.run("propose", "MEMORY.md", stdin=tracked.read("MEMORY.md") + "- Proposed by an agent\n")
    return tracked


def look(project):
    results = [project.run(*command, "--json") for command in LOOKING]
    assert [result.status for result in results] == [0] * len(LOOKING), [r.stderr for r in results]
    return [result.json for result in results]


def damage(files, how):
    for file in [file for file in files if file.is_file()]:
        file.chmod(0o600)
        file.write_bytes(DAMAGE[how](file.read_bytes()))


def test_damaged_caches_change_no_answer(used):
    expected, cache = look(used), used.open().private.cache
    assert list(cache.iterdir())
    for how in DAMAGE:
        damage(cache.rglob("*"), how)
        assert look(used) == expected, how


@pytest.mark.parametrize("how", ["empty", "noise", "other JSON"])
def test_all_private_data_damaged(used, how):
    look(used)
    files = used.files()
    damage(used.open().private.folder.rglob("*"), how)
    look(used)
    assert used.run("undo").status == 3
    assert used.files() == files
    assert mark(used, 3, "--commit").status == used.run("undo").status == 0
    assert used.files() == files


@pytest.mark.parametrize("part", ["objects/*/*", "refs/heads/*"])
def test_damaged_snapshots_are_named_and_cost_no_undo(used, part):
    damage(used.open().private.folder.glob(f"snapshots.git/{part}"), "noise")
    files, result = used.files(), mark(used)
    assert (result.status, "snapshot" in result.stderr) == (0, True)
    used.write("memory/later.md", "- Written after the damage\n")
    assert "snapshot" not in used.run("list").stderr
    (used.root / "memory/later.md").unlink()
    assert "memory/later.md" in used.run("lost").stdout
    assert used.run("undo").status == 0
    assert used.files() == files


@pytest.mark.parametrize(
    "fields",
    [
        {"version": 2},
        {"number": "2"},
        {"number": 7},
        {"notes": [None]},
        {"reverses": []},
        {"files": [{"name": 5, "before": None, "after": None}]},
        {"files": [{"name": "a\0", "before": None, "after": None}]},
        {"files": "none"},
    ],
)
def test_a_damaged_record_stops_undo_before_it_reaches_an_older_operation(plain, fields):
    first = mark(plain, 3).json["operation"]
    mark(plain, 4)
    record = max(plain.open().private.folder.glob("journal/*.json"))
    record.write_text(json.dumps(json.loads(record.read_text()) | fields))
    files = plain.files()
    assert mark(plain, 5).status == plain.run("undo").status == 0
    result = plain.run("undo")
    assert (result.status, record.name in result.stderr, plain.files()) == (3, True, files)
    assert plain.run("undo", first).status == 0


def test_a_damaged_blob_is_never_written_into_memory(tracked):
    mark(tracked)
    files = tracked.files()
    damage(tracked.open().private.folder.glob("journal/blobs/*"), "cut")
    assert tracked.run("undo", "--json").json["error"]["code"] == "damaged_journal"
    assert "damaged" in tracked.run("commit").stderr
    assert tracked.files() == files


def test_a_proposal_whose_text_is_damaged_is_never_accepted(plain):
    plain.run("propose", "MEMORY.md", stdin=MEMORY + "- Never deploy without a backup\n")
    (proposal,) = plain.run("inbox", "--json").json["proposals"]
    for text in plain.open().private.folder.glob("inbox/texts/*"):
        text.write_bytes(text.read_bytes().replace(b" without a backup\n", b""))
    assert "damaged" in plain.run("inbox").stderr
    assert plain.run("inbox", "accept", proposal["id"]).status == 2
    assert plain.read("MEMORY.md") == MEMORY
    assert plain.run("inbox", "reject", proposal["id"]).status == 0


@pytest.mark.parametrize("junk", [b'{"id": "cut', b"\0" * 40, b"<<<<<<< HEAD\n\xff\xfe\n"])
def test_a_damaged_ledger_line_is_named_kept_and_written_past(tracked, junk):
    tracked.run("answer", "MEMORY.md:3", "--source", "Mei", "--commit")
    damaged = tracked.files()[LEDGER] + junk
    tracked.write(LEDGER, damaged)
    result = tracked.run("answer", "MEMORY.md:4", "--source", "Lin")
    assert (result.status, "damaged lines" in result.stderr) == (0, True)
    assert tracked.files()[LEDGER].startswith(damaged)
    assert answered(tracked) == [3, 4]
    assert tracked.run("undo").status == 0
    assert tracked.files()[LEDGER] == damaged


def test_ledger_records_with_wrong_values_stop_nothing(tracked):
    tracked.run("answer", "MEMORY.md:3", "--source", "Mei", "--expires", "2031-01-01")
    record = json.loads(tracked.read(LEDGER).splitlines()[0])
    types = ("answer", "column", "dismissal", "dismiss", "checked", "proposed", "distilled", "rejected-link")
    names = (*record["data"], "column", "link", "finding", "rule", "outcome", "by", "citations")
    for value in (None, 5, [[]], {}, "?"):
        wrong = {"data": dict.fromkeys(names, value), "anchor": record["anchor"] | {"commit": value}}
        lines = [
            json.dumps(record | wrong | {"id": kind + at, "type": kind, "at": at})
            for kind in types
            for at in (record["at"], "never")
        ]
        tracked.write(LEDGER, "\n".join(lines))
        for command in (["list"], ["check", "--report"], ["blame", "MEMORY.md:3"]):
            assert tracked.run(*command).status == 0, (value, command)


def answered(project):
    entries = project.run("list", "--json").json["entries"]
    return [entry["line"] for entry in entries if entry["self_check"]["source"] == "answered"]


@pytest.mark.parametrize("has_ledger", [False, True])
def test_a_ledger_merged_from_two_branches_keeps_both_sides(tracked, has_ledger):
    if has_ledger:
        tracked.run("answer", "MEMORY.md:5", "--source", "Ada", "--commit")
    tracked.git("branch", "other")
    ours = tracked.run("answer", "MEMORY.md:3", "--source", "Mei", "--commit", "--json").json["operation"]
    tracked.git("switch", "-q", "other")
    edit(tracked, "# Notes", "# Team notes")
    tracked.commit()
    tracked.run("answer", "MEMORY.md:4", "--source", "Lin", "--commit")
    tracked.git("merge", "-q", "--no-edit", "main")
    assert answered(tracked) == [3, 4, 5][: 2 + has_ledger]
    assert tracked.run("undo", ours).status == 0
    assert answered(tracked) == [4, 5][: 1 + has_ledger]
    assert "merge=union" in tracked.read(".memtend/.gitattributes")
