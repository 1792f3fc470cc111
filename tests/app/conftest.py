import pytest

from memtend.demo.build import build_demo, write_demo_conversations
from tests.sandbox import Sandbox

MEMORY = """# Memory

## Rules

- Always run the migration script before a deploy.
  - Check the backup first.
  - Tell the team.
- Never force-push to main.

## Status

- The dev server port is 8080.
- Billing owner: Mei.

## Index

- [Caching](caching.md) — before touching the cache
"""


@pytest.fixture
def shop(repo):
    """A small store with something in each pane, written by two people."""
    files = {
        "memory/MEMORY.md": MEMORY.replace("is 8080", "is 3000"),
        "memory/caching.md": "---\nname: caching\ndescription: How the cache works\n---\n\nIn Redis.\n",
        "memory/2026-01-02.md": "## Failed release\n\n- The migration script was not run.\n",
    }
    repo.commit("Start the memory", files, author="Lin Example", date="2026-01-02")
    repo.commit("Move the port", {"memory/MEMORY.md": MEMORY}, author="Mei Example", date="2026-02-03")
    return repo


@pytest.fixture
def demo(tmp_path, home):
    root = build_demo(tmp_path / "demo", "en")
    write_demo_conversations(root, home / ".claude", "en")
    return Sandbox(root)
