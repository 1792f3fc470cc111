"""The hosts that memtend connects to."""

import os
from dataclasses import dataclass
from pathlib import Path

from memtend.errors import BadInputError
from memtend.i18n import N_, _
from memtend.store.discover import Source
from memtend.store.layouts import Role
from memtend.store.model import Document
from memtend.store.store import Store


@dataclass(frozen=True)
class Host:
    name: str
    title: str
    settings: str
    """The project's file that holds hooks."""
    edit_tools: str
    instructions: tuple[str, ...]
    """Instruction files that the host loads itself. Of `a|b`, the first that exists."""
    activation: str
    """For people: what to do after connecting."""
    limit: tuple[int, str] = (10_000, "chars")
    """Of the text that a hook may hand over at the start."""
    edit_event: str = "PreToolUse"
    timeout: int = 30


HOSTS = {
    host.name: host
    for host in (
        Host(
            "workbuddy",
            "WorkBuddy",
            ".workbuddy/settings.json",
            "Write|Edit|MultiEdit|write_to_file|replace_in_file",
            ("AGENTS.md",),
            N_("Restart WorkBuddy. Whether it obeys a project's hooks is unconfirmed."),
            limit=(3_000, "chars"),
        ),
        Host(
            "codebuddy",
            "CodeBuddy",
            ".codebuddy/settings.json",
            "Write|Edit|MultiEdit|write_to_file|replace_in_file",
            ("CODEBUDDY.md|.codebuddy/CODEBUDDY.md|AGENTS.md", "CODEBUDDY.local.md"),
            N_("Restart CodeBuddy, or review the hooks with /hooks."),
        ),
        Host(
            "claude",
            "Claude Code",
            ".claude/settings.json",
            "Write|Edit|MultiEdit",
            ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
            N_("Start a new Claude Code session."),
        ),
        Host(
            "codex",
            "Codex",
            ".codex/hooks.json",
            "apply_patch|Edit|Write",
            ("AGENTS.override.md|AGENTS.md",),
            N_("In Codex, trust the new hooks with /hooks."),
            limit=(2_500, "tokens"),
        ),
        Host(
            "gemini",
            "Gemini CLI",
            ".gemini/settings.json",
            "write_file|replace",
            ("GEMINI.md",),
            N_("Restart Gemini CLI."),
            edit_event="BeforeTool",
            timeout=30_000,
        ),
    )
}


def host_named(name: str) -> Host:
    if name not in HOSTS:
        cause = _("“{host}” is not a host that memtend knows.").format(host=name)
        raise BadInputError("bad_host", cause, _("Use one of: {names}.").format(names=", ".join(HOSTS)))
    return HOSTS[name]


def loaded_by(host: Host, store: Store) -> set[Document]:
    """The documents that a host reads at the start without being asked."""
    scope = store.scope
    waiting = [document for document in store.documents.values() if _is_own(host, document)]
    for folder in {scope.root, scope.start, *(p for p in scope.start.parents if scope.root in p.parents)}:
        for choice in host.instructions:
            names = (scope.name_of(Path(os.path.realpath(folder / name))) for name in choice.split("|"))
            waiting += [store.documents[name] for name in names if name in store.documents][:1]
    loaded = set()
    while waiting:
        document = waiting.pop()
        if document not in loaded and host.name not in ("codex", "workbuddy"):
            imports = scope.imports(Source(document.name, document.path, document.place), document.text)
            waiting += [store.documents[found.name] for found in imports if found.name in store.documents]
        loaded.add(document)
    return loaded


def _is_own(host: Host, document: Document) -> bool:
    """Memory in the host's home, its rules, and WorkBuddy's index. No CLI loads an index in the project."""
    place = document.place
    if place.host != host.name or "agent-memory" in place.folder:
        return False
    if Path(document.name).is_absolute():
        return place.role in (Role.INDEX, Role.INSTRUCTIONS)
    if place.role is Role.INDEX:
        return host.name == "workbuddy" and document.path.name.lower() == "memory.md"
    is_conditional = "paths:" in document.text[: document.front_matter.end]
    return document.name.startswith(f".{host.name}/rules/") and not is_conditional
