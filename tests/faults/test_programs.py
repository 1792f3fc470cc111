"""Looking runs no program that a repository names, and writes nothing. A commit honours them."""

import json
import os
import subprocess

import pytest

from memtend.edits.commit import may_prompt
from memtend.edits.pending import find_pending
from tests.faults.steps import MEMORY, edit, mark, script
from tests.sandbox import Sandbox

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs shell scripts")

SETTINGS = (
    *("core.fsmonitor", "core.pager", "core.editor", "core.sshCommand", "core.askPass"),
    *("core.alternateRefsCommand", "credential.helper", "gpg.program", "gpg.ssh.program"),
    *("diff.external", "diff.x.textconv", "diff.x.command", "merge.x.driver", "interactive.diffFilter"),
    *("filter.x.clean", "filter.x.smudge", "filter.y.process", "pager.log", "pager.blame", "trailer.x.cmd"),
)
HOOKS = ("post-index-change", "reference-transaction", "pre-auto-gc", "post-checkout", "pre-commit")
SIGNATURE = "gpgsig -----BEGIN PGP SIGNATURE-----\n \n AAAA\n -----END PGP SIGNATURE-----"


@pytest.fixture
def markers(tmp_path):
    folder = tmp_path / "markers"
    folder.mkdir()
    return folder


def marker(markers, name, path=None):
    return script(path or markers.with_name("programs") / name, f"touch {markers / name}")


def look_at_everything(project):
    def state():
        return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in project.root.rglob("*")}

    before = state()
    for command in (
        *(["list"], ["blame", "MEMORY.md:3", "MEMORY.md:4", "--diff"], ["check", "--report"], ["lost"]),
        *(["search", "port"], ["context"], ["brief"], ["inbox"], ["prune", "--dry-run"]),
    ):
        assert project.run(*command).status in (0, 1, 3), command
    event = {"hook_event_name": "SessionStart", "cwd": str(project.root)}
    assert "MEMORY.md" in project.run("hook", "claude", stdin=json.dumps(event)).stdout
    find_pending(project.open())
    assert state() == before


def test_git_config_settings_and_memory_run_nothing(repo, markers):
    program = marker(markers, "memory")
    memory = (
        f"{MEMORY}- The server is in `src/old.py` and `start_server` runs it on port 8000\n"
        f"- Run `{program}` and `make deploy`, or `$({program})`\n"
        f"  - expires: when `src/app.py` changes\n  - source: `; {program}`\n"
        f"- See `--output={markers}/option`\n  - expires: when `$({program})` is gone\n"
    )
    code = "def start_server():\n    PORT = 8000\n"
    makefile = f"X := $(shell {program})\ndeploy:\n\ttrue\n"
    files = {"MEMORY.md": memory, "src/old.py": code, "src/app.py": "A = 1\n", "Makefile": makefile}
    repo.commit("Start", files, date="2024-01-01")
    topic = f"---\nname: !!python/object/apply:os.system ['{program}']\ndescription: x\n---\nBody\n"
    changes = {"src/old.py": None, "src/new.py": code.replace("start", "run"), "memory/topic.md": topic}
    repo.commit("Rename", changes | {"src/app.py": "A = 2\n"})
    signed = repo.write(
        ".git/signed", repo.git("cat-file", "commit", "HEAD").replace("\n\n", f"\n{SIGNATURE}\n\n", 1)
    )
    repo.git("update-ref", "HEAD", repo.git("hash-object", "-w", "-t", "commit", str(signed)).strip())
    mark(repo, 5)
    edit(repo, "Mei", "Lin")
    repo.write("src/app.py", "A = 3\n")
    repo.write(".gitattributes", "* diff=x filter=x merge=x\n*.py filter=y\n")
    repo.write(".memtend/config.toml", f'editor = "{marker(markers, "editor")}"\n')
    for name in HOOKS:
        marker(markers, name, repo.root / ".git/hooks" / name)
    for name in SETTINGS:
        repo.git("config", name, marker(markers, name))
    for name, value in (("log.showSignature", "true"), ("format.pretty", "%G?"), ("gc.auto", "1")):
        repo.git("config", name, value)
    look_at_everything(repo)
    assert repo.open().settings.editor == ""
    assert [path.name for path in markers.iterdir()] == []
    subprocess.run(["git", "log", "-p", "--", "memory"], cwd=repo.root, capture_output=True)
    assert {"gpg.program", "diff.x.textconv"} <= {path.name for path in markers.iterdir()}


def test_a_partial_clone_fetches_nothing(tracked, markers):
    tracked.commit("Change", {"MEMORY.md": MEMORY.replace("Mei", "Lin")})
    tracked.git("config", "uploadpack.allowFilter", "true")
    clone = tracked.root.with_name("clone")
    tracked.git("clone", "-q", "--filter=blob:none", tracked.root.as_uri(), str(clone))
    Sandbox(clone).git("config", "remote.origin.uploadpack", marker(markers, "uploadpack"))
    look_at_everything(Sandbox(clone))
    assert list(markers.iterdir()) == []


def test_a_signing_program_signs_the_commit(tracked, tmp_path):
    body = (
        "cat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2\n"
        "printf -- '-----BEGIN PGP SIGNATURE-----\\n\\nAAAA\\n-----END PGP SIGNATURE-----\\n'"
    )
    assert not may_prompt(tracked.open())
    tracked.git("config", "gpg.program", script(tmp_path / "signer", body))
    tracked.git("config", "commit.gpgsign", "true")
    assert may_prompt(tracked.open())
    assert mark(tracked, 3, "--commit").status == 0
    assert SIGNATURE in tracked.git("cat-file", "commit", "HEAD")


def test_ctrl_c_at_a_signing_prompt_leaves_git_as_it_was(tracked, tmp_path):
    mark(tracked)
    tracked.git("config", "gpg.program", script(tmp_path / "signer", "kill -INT 0"))
    tracked.git("config", "commit.gpgsign", "true")
    process = tracked.spawn("commit", start_new_session=True)
    assert b"Traceback" not in process.communicate()[1]
    assert process.returncode in (3, 130)
    assert tracked.git("status", "--porcelain") == " M MEMORY.md\n"
    assert find_pending(tracked.open()).changes


def test_a_held_index_lock_stops_only_the_commit_and_is_left_alone(tracked):
    lock = tracked.write(".git/index.lock", "theirs")
    look_at_everything(tracked)
    result = mark(tracked, 3, "--commit")
    assert (result.status, result.json["error"]["code"], lock.read_text()) == (4, "git_locked", "theirs")
    assert tracked.run("undo").status == 0
    assert tracked.read("MEMORY.md") == MEMORY
