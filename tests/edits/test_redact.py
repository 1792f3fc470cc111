import contextlib
import subprocess
import zlib

import pytest

SECRET = "Tr0ub4dor-x9"
FACTS = "memory/state/db.md"
LOG = "memory/2020-01-02.md"


@pytest.fixture
def leaked(repo):
    files = {
        FACTS: f"- Port 80\n- Test password: {SECRET}\n- Owner: Ann\n",
        LOG: f"## 登录\r\n\r\n今天用 {SECRET} 登录了测试数据库。\r\n".encode("gb18030"),
    }
    return repo.commit(files=files)


def private_bytes(home):
    """All that memtend keeps in the home folder, unpacked."""
    found = b""
    for path in home.rglob("*"):
        if path.is_file():
            found += path.read_bytes()
            with contextlib.suppress(zlib.error):
                found += zlib.decompress(path.read_bytes())
        elif path.name == "objects":
            command = ["git", "--git-dir", str(path.parent), "cat-file", "--batch-all-objects", "--batch"]
            found += subprocess.run(command, capture_output=True, check=True).stdout
    return found


def test_the_value_leaves_every_file_and_private_copy(repo, leaked, home):
    repo.run("invalidate", f"{FACTS}:1", "--reason", "moved")
    repo.run("blame", f"{FACTS}:2")
    repo.run("propose", FACTS, stdin=repo.read(FACTS) + "- More\n")
    assert SECRET.encode() in private_bytes(home)
    result = repo.run("redact", f"{FACTS}:2", "--json")
    assert (result.status, result.json["commits_holding"]) == (0, [leaked])
    assert SECRET not in result.stdout + result.stderr
    assert "- Test password: REDACTED\n" in repo.read(FACTS)
    assert repo.files()[LOG] == "## 登录\r\n\r\n今天用 REDACTED 登录了测试数据库。\r\n".encode("gb18030")
    assert SECRET.encode() not in private_bytes(home)


def test_it_is_final_but_earlier_operations_can_be_undone(repo, leaked):
    marking = repo.run("invalidate", f"{FACTS}:2", "--reason", "rotated", "--json").json["operation"]
    repo.run("redact", f"{FACTS}:2")
    assert repo.run("undo", "--json").json["error"]["code"] == "final"
    assert repo.run("undo", marking).status == 0
    assert repo.read(FACTS) == "- Port 80\n- Test password: REDACTED\n- Owner: Ann\n"


@pytest.mark.parametrize("at_once", [True, False])
@pytest.mark.parametrize("marked_line", [1, 2])
def test_it_can_be_committed_with_earlier_changes_and_without_an_agents(repo, leaked, at_once, marked_line):
    repo.run("invalidate", f"{FACTS}:{marked_line}", "--reason", "old")
    repo.write(FACTS, repo.read(FACTS) + "- By an agent\n")
    assert repo.run("redact", f"{FACTS}:2", *["--commit"] * at_once).status == 0
    assert at_once or repo.run("commit").status == 0
    assert repo.git("show", f"HEAD:{FACTS}") + "- By an agent\n" == repo.read(FACTS)
    assert repo.git("status", "--porcelain") == f" M {FACTS}\n"


def test_a_dry_run_changes_and_shows_nothing(repo, leaked):
    before = repo.files()
    result = repo.run("redact", f"{FACTS}:2", "--dry-run")
    assert (result.status, repo.files()) == (0, before)
    assert SECRET not in result.stdout


def test_a_value_that_is_not_recognised_can_be_named(folder, home):
    folder.write(FACTS, "- The door opens with 4711\n- Port 47110\n")
    folder.run("invalidate", f"{FACTS}:1", "--reason", "4711 was changed")
    assert folder.run("redact", f"{FACTS}:1").status == 3
    assert folder.run("redact", f"{FACTS}:1", "--value", "9999").status == 2
    assert folder.run("redact", f"{FACTS}:1", "--value", "4711").status == 0
    assert folder.read(FACTS).endswith("REDACTED was changed] The door opens with REDACTED\n- Port 47110\n")
    assert b"with 4711" not in private_bytes(home)


def test_an_everyday_word_goes_only_where_it_is_the_secret(folder):
    folder.write(FACTS, "- 测试库密码：admin\n- Open the admin page\n")
    assert folder.run("redact", f"{FACTS}:1").status == 0
    assert folder.read(FACTS) == "- 测试库密码：REDACTED\n- Open the admin page\n"
