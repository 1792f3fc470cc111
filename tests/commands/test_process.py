"""What only a process of its own can show."""

import json
import os
import subprocess
import sys

import pytest

from tests.sandbox import CHECKOUT
from tui import cli

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
LOAD_EVERY_COMMAND = """
import sys
from tui import cli
for words in ("--help", "list", "blame MEMORY.md:1", "check --report", "lost", "search port", "context",
              "inbox", "invalidate MEMORY.md:1 --reason=old --commit", "undo"):
    assert cli.run(words.split()) == 0, words
loaded = {"textual", "rich", "widgets", "mcp"} & {name.partition(".")[0] for name in sys.modules}
assert not loaded, loaded
"""


def test_subcommands_load_no_textual(repo):
    repo.commit("Start", {"MEMORY.md": "- The port is 8080\n"})
    environment = {**os.environ, "PYTHONPATH": str(CHECKOUT)}
    done = subprocess.run(
        [sys.executable, "-c", LOAD_EVERY_COMMAND], cwd=repo.root, env=environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.skipif(os.name == "nt", reason="has no such locale")
def test_chinese_in_an_ascii_locale(repo):
    repo.commit("Start", {"memory/经验/规则.md": "- 禁止跨模块导入\n"})
    command = ("invalidate", "memory/经验/规则.md:1", "--reason", "已经放开", "--commit", "--json")
    stdout, stderr = repo.spawn(*command, env=ASCII).communicate()
    assert "已经放开] 禁止跨模块导入" in json.loads(stdout)["diff"], stderr
    assert "已经放开" in repo.git("log", "-1", "--format=%B")
    assert repo.run("undo").status == 0
    assert repo.read("memory/经验/规则.md") == "- 禁止跨模块导入\n"


def test_a_reader_that_stops_early_causes_no_traceback(folder):
    folder.write("MEMORY.md", "- The port is 8080\n")
    with folder.spawn("list") as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def complete(monkeypatch, capsys, instruction, line=""):
    monkeypatch.setenv("_MEMTEND_COMPLETE", instruction)
    monkeypatch.setenv("COMP_WORDS", line)
    monkeypatch.setenv("COMP_CWORD", str(line.count(" ")))
    with pytest.raises(SystemExit, match="0"):
        cli.run([])
    return capsys.readouterr().out


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_a_completion_script_is_printed(monkeypatch, capsys, shell):
    assert "_MEMTEND_COMPLETE" in complete(monkeypatch, capsys, f"{shell}_source")


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("memtend inv", "plain,invalidate"),
        ("memtend -C . invalidate --re", "plain,--reason plain,--remove"),
        ("memtend connect cl", "plain,claude"),
        ("memtend list --column s", "plain,state"),
        ("memtend -C some", "file,some"),
        ("memtend ./some", "file,./some"),
    ],
)
def test_completion(monkeypatch, capsys, line, offered):
    assert complete(monkeypatch, capsys, "bash_complete", line).split() == offered.split()
