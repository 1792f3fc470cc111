"""Where the hosts keep memory in the user's home."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

_CLAUDE_SLUG_LIMIT = 200


class HomeSource(NamedTuple):
    host: str
    path: Path
    """A memory folder, or a single file."""


def _from_environment(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default).expanduser()


def host_homes(host: str) -> list[Path]:
    """The folders in which a host keeps its state, after its own variables."""
    if host == "workbuddy":
        name = os.environ.get("WORKBUDDY_DATA_FOLDER_NAME") or ".workbuddy"
        return [_from_environment("WORKBUDDY_CONFIG_DIR", name), Path.home() / ".workbuddy-ai"]
    if host == "gemini":
        return [_from_environment("GEMINI_CLI_HOME", "") / ".gemini"]
    if host == "openclaw":
        profile = os.environ.get("OPENCLAW_PROFILE", "default")
        suffix = "" if profile in ("", "default") else f"-{profile}"
        return [_from_environment("OPENCLAW_STATE_DIR", f".openclaw{suffix}")]
    variable = f"{host.upper()}_CONFIG_DIR" if host in ("claude", "codebuddy") else f"{host.upper()}_HOME"
    return [_from_environment(variable, f".{host}")]


def claude_slug(folder: Path) -> str:
    # Claude Code replaces UTF-16 units, so a character beyond them gives two dashes.
    return re.sub(r"[^A-Za-z0-9]", lambda match: "--" if ord(match[0]) > 0xFFFF else "-", str(folder))


def codebuddy_slug(folder: Path) -> str:
    return re.sub(r"[-/\\:]+", "-", str(folder)).strip("-")


def _read_json(file: Path) -> dict[str, Any]:
    try:
        value = json.loads(file.read_bytes())
    except (OSError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}


def _children(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def gemini_project_folder(root: Path) -> Path | None:
    """Gemini CLI's private folder for a project, if it has registered the project."""
    (home,) = host_homes("gemini")
    projects = _read_json(home / "projects.json").get("projects")
    name = projects.get(str(root)) if isinstance(projects, dict) else None
    return home / "tmp" / Path(name).name if isinstance(name, str) else None


def main_worktree(root: Path) -> Path:
    """The checkout that a linked worktree belongs to; any other root is its own."""
    try:
        pointer = (root / ".git").read_text(encoding="utf-8").partition("gitdir:")[2].strip()
    except (OSError, ValueError):
        return root
    private = (root / pointer).resolve()
    return private.parents[2] if private.parts[-3:-1] == (".git", "worktrees") else root


def _claude_memory(root: Path) -> Iterator[Path]:
    (home,) = host_homes("claude")
    moved = _read_json(home / "settings.json").get("autoMemoryDirectory")
    if isinstance(moved, str) and moved:
        yield Path(moved).expanduser()
    chosen = os.environ.get("CLAUDE_CONFIG_DIR") and os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")
    slug = chosen or claude_slug(main_worktree(root))
    if len(slug) <= _CLAUDE_SLUG_LIMIT:
        yield home / "projects" / slug / "memory"
    else:
        prefix = slug[:_CLAUDE_SLUG_LIMIT]
        yield from (
            child / "memory" for child in _children(home / "projects") if child.name.startswith(prefix)
        )


def _codebuddy_memory(root: Path) -> list[Path]:
    (home,) = host_homes("codebuddy")
    slug = codebuddy_slug(root).lower()
    current = [child / "memory" for child in _children(home / "projects") if child.name.lower() == slug]
    older = [child for child in _children(home / "memories") if child.name.lower() == slug]
    return [folder for folder in current if folder.is_dir()] or older


def project_sources(root: Path) -> list[HomeSource]:
    """The folders in the user's home that may hold this project's memory."""
    gemini = gemini_project_folder(root)
    return [
        *(HomeSource("claude", folder) for folder in _claude_memory(root)),
        *(HomeSource("codebuddy", folder) for folder in _codebuddy_memory(root)),
        *([HomeSource("gemini", gemini / "memory")] if gemini else []),
    ]


_USER_LEVEL = {
    "workbuddy": ("MEMORY.md", "SOUL.md", "IDENTITY.md", "USER.md", "AGENTS.md"),
    "codebuddy": ("CODEBUDDY.md", "rules", "memories/global"),
    "claude": ("CLAUDE.md", "rules"),
    "codex": ("AGENTS.override.md", "AGENTS.md", "memories/MEMORY.md", "memories/memory_summary.md"),
    "gemini": ("GEMINI.md",),
    "serena": ("memories/global",),
    "copilot": ("copilot-instructions.md",),
}
_OPENCLAW_WORKSPACE = ("MEMORY.md", "AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "memory")


def user_sources() -> list[HomeSource]:
    """The hosts' global memory, which applies to every project."""
    workspace = Path(os.environ.get("OPENCLAW_WORKSPACE_DIR") or host_homes("openclaw")[0] / "workspace")
    return [
        *(
            HomeSource(host, home / name)
            for host, names in _USER_LEVEL.items()
            for home in host_homes(host)
            for name in names
        ),
        *(HomeSource("claude", folder) for folder in _children(host_homes("claude")[0] / "agent-memory")),
        *(HomeSource("openclaw", workspace / name) for name in _OPENCLAW_WORKSPACE),
    ]
