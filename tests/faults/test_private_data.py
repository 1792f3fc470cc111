"""A project that moves, and `forget`."""

import json
import os
import shutil
import stat

import pytest

from tests.faults.steps import MEMORY, mark
from tests.sandbox import Sandbox


def copy_and_delete(project):
    """As a move to another disk does."""
    copy = Sandbox(shutil.copytree(project.root, project.root.with_name("copied")))
    shutil.rmtree(project.root)
    return copy


@pytest.mark.parametrize("memory", [MEMORY, "# 笔记\n\n- 端口八千\n"])
def test_a_renamed_project_keeps_its_undo(plain, memory):
    plain.write("MEMORY.md", memory)
    mark(plain)
    moved = Sandbox(plain.root.rename(plain.root.with_name("新 名字")))
    assert moved.run("undo").status == 0
    assert moved.read("MEMORY.md") == memory


def test_a_copied_project_is_asked_about_and_adopted(tracked):
    mark(tracked)
    copy = copy_and_delete(tracked)
    result = copy.run("undo")
    assert (result.status, "memtend adopt" in result.stderr) == (3, True)
    assert copy.run("adopt", "--dry-run").status == 0
    assert copy.run("undo").status == 3
    assert copy.run("adopt", "--json").json["old_path"] == str(tracked.root)
    assert copy.run("commit").status == copy.run("undo").status == 0
    assert copy.read("MEMORY.md") == MEMORY
    assert copy.run("adopt").status == 3


def test_a_copy_takes_nothing_from_a_project_that_is_still_there(plain):
    mark(plain)
    copy = Sandbox(shutil.copytree(plain.root, plain.root.with_name("copied")))
    assert [copy.run("adopt").status, copy.run("undo").status, plain.run("undo").status] == [3, 3, 0]


def test_a_reused_inode_and_a_templates_line_do_not_make_two_projects_one(plain):
    plain.write("MEMORY.md", MEMORY.replace("Notes", "Project memory"))
    mark(plain)
    card = plain.open().private.folder / "project.json"
    other = copy_and_delete(plain)
    other.write("MEMORY.md", "# Project memory\n\n- Something else entirely\n")
    card.write_text(json.dumps(json.loads(card.read_text()) | {"inode": other.root.stat().st_ino}))
    other.run("context")
    assert card.exists()


def test_forget_deletes_this_projects_data_and_nothing_else(tracked, home):
    other = Sandbox(shutil.copytree(tracked.root, tracked.root.with_name("other")))
    mark(other)
    before = set(home.rglob("*"))
    mark(tracked)
    tracked.run("propose", "MEMORY.md", stdin=MEMORY + "- New\n")
    tracked.run("check")
    files, private = tracked.files(), tracked.open().private
    if os.name != "nt":
        assert {stat.S_IMODE(folder.stat().st_mode) for folder in (private.folder, private.cache)} == {0o700}
    assert len(tracked.run("forget", "--dry-run", "--json").json["folders"]) == 2
    assert tracked.run("forget").status == 0
    assert {path for path in set(home.rglob("*")) ^ before if path.is_file()} == set()
    assert tracked.files() == files
    assert [tracked.run("undo").status, other.run("undo").status] == [3, 0]
