import os

import pytest

from memtend.i18n import set_language
from tests.sandbox import Sandbox

_HOST_VARIABLES = ("CLAUDE", "CODEBUDDY", "WORKBUDDY", "CODEX", "GEMINI", "OPENCLAW", "SERENA", "COPILOT")
_OTHER_VARIABLES = ("GIT_", "XDG_", "LC_", "LANGUAGE", "EDITOR", "VISUAL", "NO_COLOR", "GITHUB_")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A throwaway home, so that no test sees the real agents' folders or git settings."""
    folder = tmp_path_factory.mktemp("home").resolve()
    for name in list(os.environ):
        if name.startswith(_HOST_VARIABLES + _OTHER_VARIABLES):
            monkeypatch.delenv(name)
    for name, value in {
        "HOME": folder,
        "USERPROFILE": folder,
        "XDG_CONFIG_HOME": folder / ".config",
        "XDG_DATA_HOME": folder / ".local/share",
        "XDG_CACHE_HOME": folder / ".cache",
        "GIT_CONFIG_NOSYSTEM": "1",
        "LANG": "C.UTF-8",
    }.items():
        monkeypatch.setenv(name, str(value))
    (folder / ".gitconfig").write_text(
        "[user]\nname = Ada Example\nemail = ada@example.com\n[init]\ndefaultBranch = main\n"
    )
    set_language("en")
    return folder


@pytest.fixture
def folder(tmp_path):
    """A project with no repository."""
    return Sandbox(tmp_path.resolve() / "project")


@pytest.fixture
def repo(folder):
    """A project with an empty git repository."""
    folder.git("init", "-q")
    return folder
