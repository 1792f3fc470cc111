"""What scripts depend on: JSON keys, exit statuses, errors, --dry-run and masking."""

import json
import re
from datetime import datetime

import pytest

from tui.commands import MODULES

TOKEN = "ghp_" + "r8Kq2LmZx7Vb4NcW9sYd3HtF6jPa1GuE5oXi"
NAME = "Zephyrine"
MEMORY = "memory/MEMORY.md"
START = f"""# Notes

- The port is 8080
- The CI token is {TOKEN}, and {NAME} owns it
- [INVALID 2024-01-02: moved] Deploys happen on Fridays
- Never edit generated files. The generator is at version 3.
- The port is 8080
"""
WRITES = {
    "invalidate": (f"{MEMORY}:4", "--reason", f"leaked {TOKEN} by {NAME}"),
    "revalidate": (f"{MEMORY}:5",),
    "overwrite": (f"{MEMORY}:3", "The port is 9090", "--source", "Mei"),
    "add": ("Backups run at midnight", "--to", "memory/ops.md", "--source", "Mei"),
    "answer": (f"{MEMORY}:4", "--source", "Mei"),
    "move": (f"{MEMORY}:4", "--to", "memory/ops.md"),
    "reclassify": (f"{MEMORY}:4", "--as", "experience"),
    "split": (f"{MEMORY}:6",),
    "merge": (f"{MEMORY}:3", f"{MEMORY}:7"),
    "pin": (f"{MEMORY}:6",),
    "prune": (),
    "redact": (f"{MEMORY}:4",),
    "init": (),
    "log": ("Rotated the key",),
    "connect": ("claude",),
    "inbox": ("accept", "--all"),
    "restore": lambda project: [project.run("lost", "--json").json["lost"][0]["id"]],
    "dismiss": lambda project: [project.run("check", "--json").json["findings"][0]["id"]],
    "undo": lambda project: project.run("prune") and [],
    "redo": lambda project: project.run("prune") and project.run("undo") and [],
}
READS = (
    *(["list"], ["blame", f"{MEMORY}:4", "--diff"], ["lost"], ["check"], ["check", "--report"]),
    *(["search", "token"], ["inbox"], ["context"], ["brief"]),
)


@pytest.fixture
def project(repo):
    dropped = f"- Staging is reached with {TOKEN} from the office of {NAME}\n"
    settings = f'private_names = ["{NAME}"]\n'
    repo.commit(f"Add {TOKEN}", {MEMORY: START + dropped, ".memtend/config.toml": settings})
    repo.commit(f"Tidy for {NAME}", {MEMORY: START})
    return repo


def propose(project):
    return project.run("propose", MEMORY, "--json", stdin=START.replace("owns it", "rotates it"))


def assert_masked(result):
    assert not re.search(f"{TOKEN[4:16]}|{NAME}", result.stdout + result.stderr)


def assert_keys(rows, keys):
    assert rows
    assert all(row.keys() >= set(keys.split()) for row in rows)


def test_list(project):
    payload = project.run("list", "--json").json
    entries = payload["entries"]
    assert_keys(entries, "id file line end_line text status column column_guessed self_check verdict")
    assert_keys([entry["self_check"] for entry in entries], "source expires location")
    assert payload["version"] == 1
    assert [(entry["file"], entry["line"], entry["end_line"]) for entry in entries] == [
        (MEMORY, line, line) for line in range(3, 8)
    ]
    assert (entries[2]["text"], entries[2]["status"]) == ("Deploys happen on Fridays", "invalid")
    assert len({entry["id"] for entry in entries}) == 5
    assert project.run("--json", "list").json == payload


def test_blame(project):
    entries = project.run("blame", f"{MEMORY}:6", f"{MEMORY}:3", "--json").json["entries"]
    assert_keys(entries, "id file line lines origin versions basis")
    assert [entry["line"] for entry in entries] == [6, 3]
    entry = entries[0]
    assert_keys(entry["lines"], "line commit author date")
    assert_keys([entry["origin"]], "commit author agent date file confidence")
    assert_keys(entry["versions"], "commit author date via file line text diff confidence")
    assert_keys(entry["basis"], "kind ref text confidence")
    assert (entry["origin"]["commit"], entry["origin"]["agent"]) == (
        project.git("rev-parse", "HEAD~")[:-1],
        None,
    )
    assert datetime.fromisoformat(entry["origin"]["date"]).tzinfo


def test_lost_check_search_and_inbox(project):
    propose(project)
    assert_keys(project.run("lost", "--json").json["lost"], "id file text removed_in")
    assert_keys(project.run("search", "port", "--json").json["hits"], "layer ref date text")
    assert_keys(project.run("inbox", "--json").json["proposals"], "id file diff source")
    result = project.run("check", "--json")
    assert_keys(result.json["findings"], "id rule file line message evidence level kind")
    assert (result.status, result.json["findings"][0]["level"]) == (1, "error")


def test_an_id_survives_shifts_and_marking_and_a_stale_one_is_refused(project):
    entry = project.run("list", "--json").json["entries"][3]["id"]
    project.write(MEMORY, START.replace("\n\n", "\n\n- A new first entry\n"))
    assert (
        project.run("invalidate", entry, "--reason", "old").status
        == project.run("revalidate", entry).status
        == 0
    )
    project.write(MEMORY, START.replace("version 3", "version 4"))
    assert project.run("invalidate", entry, "--reason", "old").status == 3


def test_reads_are_masked(project):
    assert_masked(propose(project))
    for command in READS:
        for style in ([], ["--json"]):
            result = project.run(*command, *style)
            assert result.status in (0, 1)
            assert_masked(result)


@pytest.mark.parametrize("name", WRITES)
def test_a_write_previews_exactly_then_commits(project, name):
    if name == "inbox":
        propose(project)
    arguments = WRITES[name](project) if callable(WRITES[name]) else WRITES[name]
    private = project.open().private.folder

    def state():
        kept = [*project.root.rglob("*"), *private.glob("journal/*"), *private.glob("inbox/*")]
        return {path: path.is_file() and path.read_bytes() for path in kept}

    before = state()
    dry = project.run(name, *arguments, "--dry-run", "--commit", "--json")
    assert (dry.status, dry.json["operation"], dry.json["commit"], state()) == (0, None, None, before)
    real = project.run(name, *arguments, *(["--commit"] if name != "undo" else []), "--json")
    assert (real.status, bool(real.json["operation"]), bool(real.json["diff"])) == (0, True, True)
    assert real.json["commit"] == (project.git("rev-parse", "HEAD").strip() if name != "undo" else None)
    assert project.git("status", "--porcelain") == ""
    record = re.compile(r'\+\{"v".*')
    assert record.sub("", dry.json["diff"]) == record.sub("", real.json["diff"])
    assert_masked(dry)
    assert_masked(real)
    assert TOKEN not in project.git("log", "HEAD~..", "--format=%B")


def test_a_diff_that_would_start_inside_a_key_shows_none_of_it(folder):
    body = [
        "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8c" + end for end in ("Kj", "Mz", "Yy")
    ]
    key = "\n".join(
        f"  {line}" for line in ["-----BEGIN PRIVATE KEY-----", *body, "-----END PRIVATE KEY-----"]
    )
    folder.write("MEMORY.md", f"- The deploy key\n{key}\n- The port is 8080\n")
    result = folder.run("invalidate", "MEMORY.md:7", "--reason", "moved")
    assert "END PRIVATE" in result.stdout
    assert "MIIEvQ" not in result.stdout


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        (["lsit"], 2, "no_such_path"),
        (["list", f"--{TOKEN}"], 2, "usage"),
        (["list", "--column", NAME], 2, "usage"),
        (["invalidate", f"{MEMORY}:3"], 2, "usage"),
        (["blame", f"{NAME} {TOKEN}"], 2, "bad_entry"),
        (["blame", f"{MEMORY}:99"], 2, "no_entry"),
        (["blame", "0123456789ab"], 3, "stale_entry"),
        (["undo", NAME], 2, "no_operation"),
        (["undo"], 3, "nothing_to_undo"),
        (["commit"], 3, "nothing_to_commit"),
        (["-C", "no/such/place", "list"], 2, "no_such_path"),
        (["review"], 2, "no_terminal"),
        ([], 2, "no_terminal"),
    ],
)
def test_a_failure_is_json_with_its_status_and_is_masked(project, arguments, status, code):
    result = project.run(*arguments, "--json")
    assert (result.status, result.json["version"], result.json["error"]["code"]) == (status, 1, code)
    assert result.json["error"]["message"] in result.stderr
    assert_masked(result)
    assert project.run(*arguments).stdout == ""


@pytest.mark.parametrize("name", [name for names in MODULES.values() for name in names])
def test_every_command_has_help_and_takes_json(folder, name):
    result = folder.run(name, "--help")
    assert (result.status, "--json" in result.stdout) == (0, True)


def test_with_no_memory_reads_are_empty_and_say_where_they_looked(folder):
    empty = {"list": "entries", "lost": "lost", "check": "findings", "inbox": "proposals", "search x": "hits"}
    for command, key in empty.items():
        result = folder.run(*command.split(), "--json")
        assert (result.status, result.json[key]) == (0, [])
    assert ".workbuddy/memory" in folder.run("list").stderr
    assert [folder.run(command).status for command in ("context", "prune", "undo", "commit")] == [0, 3, 3, 3]
    assert list(folder.root.iterdir()) == []


def test_without_git_memory_is_still_read_and_written(project, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert project.run("list").status == project.run("blame", f"{MEMORY}:3").status == 0
    result = project.run("prune", "--commit", "--json")
    assert (result.status, result.json["error"]["code"]) == (4, "no_git")
    assert project.run("undo").status == 0
    assert project.read(MEMORY) == START


@pytest.mark.parametrize(
    "settings",
    [
        *(b"language = ", b"\xff\xfe\0", b"a = " + b"[" * 2000, b'language = ["zh"]', b"colour = 1"),
        *(b'snapshots = "no"', b"budgets = { claude = 0 }", b"keys = 1", b'paths = ["a\\u0000"]'),
        *(b'paths = ["../other"]', b'paths = ["~"]', b'editor = "vi"', f"{TOKEN} = 1".encode()),
    ],
    ids=lambda settings: ascii(settings[:20]),
)
def test_a_bad_setting_is_named_and_ignored(folder, settings):
    folder.write("MEMORY.md", "- The port is 8080\n")
    folder.write("../other/MEMORY.md", "- Not this project's\n")
    folder.write(".memtend/config.toml", settings)
    result = folder.run("context", "--json")
    assert (result.status, "config.toml" in result.stderr, "other" in result.stdout) == (0, True, False)
    assert_masked(result)


def test_text_in_memory_cannot_steer_the_terminal(folder):
    text = "Title \x1b]0;owned\x07 \x9b2J \u202e end"
    folder.write("MEMORY.md", f"- {text}\n")
    for command in (["list"], ["list", "--json"], ["invalidate", "MEMORY.md:1", "--reason", "odd"]):
        result = folder.run(*command)
        assert not re.search("[\x1b\x07\x9b\u202e]", result.stdout + result.stderr)
    assert json.loads(folder.run("list", "--json").stdout)["entries"][0]["text"] == text
