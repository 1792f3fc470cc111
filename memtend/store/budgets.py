"""How much of a file each host loads at the start, and which entries lie past the cut."""

import bisect
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from memtend.i18n import N_
from memtend.patterns import regex
from memtend.store import homes
from memtend.store.layouts import Role
from memtend.store.model import Document, Entry
from memtend.store.store import Store

UNITS = {"chars": N_("characters"), "lines": N_("lines"), "bytes": N_("bytes"), "tokens": N_("tokens")}

_BLOCK_COMMENT = regex(r"^ {0,3}<!--(?:(?!<!--).)*?-->[ \t]*(?:\r?\n|\Z)", re.M | re.S)
_OPENCLAW_HEAD = 0.75


class Limit(NamedTuple):
    unit: str
    size: int
    setting: str
    """The key under `[budgets]` that changes it."""


@dataclass(frozen=True)
class Budget:
    host: str
    document: Document
    unit: str
    """A key of `UNITS`."""
    used: int
    limit: int
    past_cut: list[Entry]
    """The entries that the host does not load in full."""


def measure(text: str, unit: str) -> int:
    if unit == "lines":
        return text.count("\n") + (bool(text) and not text.endswith("\n"))
    if unit == "chars":
        # The hosts cut JavaScript strings, in which most emoji count twice.
        return len(text.encode("utf-16-le", "surrogatepass")) // 2
    size = len(text.encode("utf-8", "surrogatepass"))
    return -(-size // 4) if unit == "tokens" else size


def budgets(store: Store, overrides: Mapping[str, int]) -> list[Budget]:
    """One budget for each file that a host cuts, in the unit that runs out first."""
    found = []
    for document in store.documents.values():
        own = [
            _budget(store, document, limit.unit, overrides.get(limit.setting, limit.size))
            for limit in _limits(document)
        ]
        if document.name in overrides:
            own = [_budget(store, document, own[0].unit if own else "chars", overrides[document.name])]
        if own:
            found.append(max(own, key=lambda budget: (len(budget.past_cut), budget.used / budget.limit)))
    return sorted(found, key=lambda budget: budget.document.place.role is not Role.INDEX)


def advised_budgets(store: Store, overrides: Mapping[str, int]) -> Iterator[Budget]:
    """Sizes that a host only advises: it cuts nothing there."""
    advice = {
        ("workbuddy", Role.INDEX): Limit("chars", 3_000, "workbuddy"),
        ("claude", Role.INSTRUCTIONS): Limit("lines", 200, "claude-instructions"),
        ("cursor", Role.INSTRUCTIONS): Limit("lines", 500, "cursor"),
    }
    for document in store.documents.values():
        limit = advice.get((document.place.host, document.place.role))
        if limit and document.name not in overrides:
            used, size = measure(document.text, limit.unit), overrides.get(limit.setting, limit.size)
            yield Budget(document.place.host, document, limit.unit, used, size, [])


def _limits(document: Document) -> list[Limit]:
    host, name = document.place.host, posixpath.basename(document.name).lower()
    if host == "codex":
        if name == "memory_summary.md":
            return [Limit("tokens", 2_500, "codex-summary")]
        return [Limit("bytes", 32 * 1024, "codex")] if name.startswith("agents.") else []
    if host == "openclaw" and name == "user.md" and not document.name.startswith("memory/"):
        return [Limit("chars", 4_000, "openclaw-user")]
    if document.place.role is not Role.INDEX:
        return []
    if host == "workbuddy" and document.path.parent in homes.host_homes(host):
        return [Limit("chars", 4_000, "workbuddy-user")]
    if host in ("claude", "codebuddy"):
        return [Limit("lines", 200, host), Limit("bytes", 25_000, f"{host}-bytes")]
    sizes = {"workbuddy": 8_000, "openclaw": 20_000}
    return [Limit("chars", sizes[host], host)] if host in sizes else []


def _budget(store: Store, document: Document, unit: str, limit: int) -> Budget:
    host, text = document.place.host, document.text
    skipped = _not_loaded(document)
    before = sum(measure(parent.text, unit) for parent in _loaded_before(store, document))

    def used_up_to(offset: int) -> int:
        free = sum(measure(text[start : min(end, offset)], unit) for start, end in skipped if start < offset)
        return before + measure(text[:offset], unit) - free

    def offset_of(amount: float) -> int:
        return bisect.bisect_right(range(len(text) + 1), amount, key=used_up_to) - 1

    used = used_up_to(len(text))
    if used <= limit:
        return Budget(host, document, unit, used, limit, [])
    start, end = offset_of(limit), len(text)
    if host == "openclaw":
        start, end = offset_of(limit * _OPENCLAW_HEAD), offset_of(used - limit * (1 - _OPENCLAW_HEAD))
    past_cut = [entry for entry in document.entries if entry.end > start and entry.start < end]
    return Budget(host, document, unit, used, limit, past_cut)


def _not_loaded(document: Document) -> list[tuple[int, int]]:
    """Claude Code drops front matter and block comments before it counts."""
    if document.place.host != "claude":
        return []
    front = document.next_line_start(document.front_matter.end) if document.front_matter.end else 0
    return [(0, front), *(comment.span() for comment in _BLOCK_COMMENT.finditer(document.text, front))]


def _loaded_before(store: Store, document: Document) -> Iterator[Document]:
    """Codex has one limit for the chain of `AGENTS.md` files from the root down."""
    if document.place.host == "codex" and not posixpath.isabs(document.name):
        folders = document.name.split("/")[:-1]
        for depth in range(len(folders)):
            names = ("/".join([*folders[:depth], name]) for name in ("AGENTS.override.md", "AGENTS.md"))
            yield from [store.documents[name] for name in names if name in store.documents][:1]
