import os
import stat

import pytest

from tests.faults.steps import MEMORY, mark

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs symlinks and modes")


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_the_mode_is_kept_in_the_file_and_in_git(repo, mode):
    path = repo.write("MEMORY.md", MEMORY)
    path.chmod(mode)
    repo.commit()
    assert mark(repo, 3, "--commit").status == 0
    assert (mode_of(path), repo.git("status", "--porcelain")) == (mode, "")


def test_a_deleted_file_comes_back_with_its_mode(plain):
    path = plain.write("memory/topic.md", "---\nname: topic\ndescription: A topic\n---\n\nThe body.\n")
    path.chmod(0o600)
    plain.run("invalidate", "memory/topic.md:6", "--reason", "done", "--remove")
    assert not path.exists()
    plain.run("undo")
    assert mode_of(path) == 0o600


def test_extended_attributes_are_kept_and_the_time_is_new(plain):
    path = plain.root / "MEMORY.md"
    try:
        os.setxattr(path, "user.label", b"kept")
    except (AttributeError, OSError):
        pytest.skip("no extended attributes here")
    os.utime(path, (1, 1))
    mark(plain)
    assert (os.getxattr(path, "user.label"), path.stat().st_mtime > 1) == (b"kept", True)


def test_a_read_only_file_is_refused(plain):
    (plain.root / "MEMORY.md").chmod(0o444)
    assert [mark(plain, 3, *more).json["error"]["code"] for more in ([], ["--dry-run"])] == ["read_only"] * 2
    assert plain.read("MEMORY.md") == MEMORY


def test_a_symlink_stays_and_its_target_is_written_and_committed(repo):
    repo.write("docs/notes.md", MEMORY)
    (repo.root / "MEMORY.md").symlink_to("docs/notes.md")
    repo.commit()
    assert mark(repo, 3, "--commit").status == 0
    assert repo.git("show", "--format=", "--name-only") == "docs/notes.md\n"
    assert repo.run("undo").status == 0
    assert (os.readlink(repo.root / "MEMORY.md"), repo.read("docs/notes.md")) == ("docs/notes.md", MEMORY)


def test_no_write_follows_a_symlink_out_of_the_project(tracked, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (tracked.root / ".memtend").symlink_to(outside)
    assert tracked.run("answer", "MEMORY.md:3", "--source", "Mei").status == 3
    mark(tracked)
    marked = (tracked.root / "MEMORY.md").rename(outside / "MEMORY.md").read_bytes()
    (tracked.root / "MEMORY.md").symlink_to(outside / "MEMORY.md")
    assert tracked.run("undo").status == 3
    assert [path.read_bytes() for path in outside.iterdir()] == [marked]


def test_hard_links_stay_one_file(plain):
    os.link(plain.root / "MEMORY.md", plain.root / "AGENTS.md")
    mark(plain)
    assert "INVALID" in plain.read("AGENTS.md")
    assert plain.run("prune").status == 0
    assert plain.read("AGENTS.md") == MEMORY.replace("- The port is 8080\n", "")
    assert [plain.run("undo").status for _operation in range(2)] == [0, 0]
    assert plain.read("AGENTS.md") == MEMORY
    assert (plain.root / "MEMORY.md").samefile(plain.root / "AGENTS.md")
