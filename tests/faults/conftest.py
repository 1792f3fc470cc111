import pytest

from tests.faults.steps import MEMORY


@pytest.fixture
def plain(folder):
    """Memory with no git and no snapshots, so that the file and the journal are the only copies."""
    folder.write("MEMORY.md", MEMORY)
    folder.write(".memtend/config.toml", "snapshots = false\n")
    return folder


@pytest.fixture
def tracked(repo):
    repo.commit("Start", {"MEMORY.md": MEMORY, "app.py": "one\n"})
    return repo
