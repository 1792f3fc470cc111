"""The findings of the last check, kept for as long as nothing that they rest on has changed."""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import memtend
from memtend.atomic import write_atomically
from memtend.i18n import language
from memtend.project import Project
from memtend.review.code.listing import list_files
from memtend.review.model import Excerpt, Finding, FindingKind, Level
from memtend.store.model import Entry
from memtend.store.store import Store

_FILE = "findings.json"
# Beyond this, reading them back would cost as much memory as it saves time.
_MOST_FINDINGS = 5_000


class Checked(NamedTuple):
    findings: list[Finding]
    """Dismissed ones too."""
    problems: list[str]
    """For people: what kept history from being read in full."""


class Memo:
    """Make it before a check, so that a change during the check is noticed by the next."""

    def __init__(self, project: Project, store: Store) -> None:
        self._project = project
        self._store = store
        self._key = _hash(self._inputs())

    def _inputs(self) -> Iterator[object]:
        project, store = self._project, self._store
        yield from (
            language(),
            date.today(),
            project.head(),
            project.settings,
            store.scope,
            store.ledger.version,
        )
        for name, document in store.documents.items():
            yield name, hashlib.sha256(document.raw).digest()
        yield from _stamps(project.root, [*list_files(project), ".git/shallow", ".git/info/exclude"])
        # Another version of memtend may judge otherwise.
        package = Path(memtend.__file__).parent
        yield from _stamps(package, sorted(map(str, package.glob("**/*.[pm][yo]"))))

    def _late_key(self, probed: list[str]) -> str:
        """Covers what is known only after a check: the ignored paths it looked at, and its own snapshot."""
        private = self._project.private.folder
        history = ("snapshots.git/refs/heads/snapshots", "snapshots.git/packed-refs", "journal")
        return _hash([self._key, *_stamps(self._project.root, probed), *_stamps(private, history)])

    def recall(self) -> Checked | None:
        try:
            saved = json.loads((self._project.private.cache / _FILE).read_bytes())
            rows = saved["findings"]
            if saved["key"] != _hash([self._late_key(saved["probed"]), rows, saved["problems"]]):
                return None
            return Checked([self._finding(*row) for row in rows], saved["problems"])
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            return None

    def keep(self, checked: Checked, probed: Iterable[str]) -> None:
        if len(checked.findings) > _MOST_FINDINGS:
            return
        rows, paths = list(map(self._row, checked.findings)), sorted(probed)
        key = _hash([self._late_key(paths), rows, checked.problems])
        saved = {"key": key, "probed": paths, "findings": rows, "problems": checked.problems}
        with contextlib.suppress(OSError, UnicodeError):
            data = json.dumps(saved, ensure_ascii=False).encode()
            write_atomically(self._project.private.ensure_cache() / _FILE, data)

    def _row(self, found: Finding) -> list[Any]:
        """No secret is copied into the cache."""
        mask, excerpt = self._project.mask, found.excerpt
        is_safe = found.replacement is not None and mask(found.replacement) == found.replacement
        return [
            [found.id, found.rule, found.kind.value, found.level.value, found.file, found.line],
            [mask(text) for text in (found.message, found.evidence, found.action)],
            [entry and [entry.file, entry.top.line, entry.id] for entry in (found.entry, found.other)],
            excerpt and [excerpt.file, excerpt.line, mask(excerpt.text), excerpt.focus],
            found.replacement if is_safe else None,
            found.seal,
        ]

    def _finding(
        self, head: Any, texts: Any, entries: Any, excerpt: Any, replacement: str | None, seal: str
    ) -> Finding:
        name, rule, kind, level, file, line = head
        message, evidence, action = texts
        entry, other = (self._entry(*place) if place else None for place in entries)
        shown = Excerpt(*excerpt) if excerpt else None
        known = (name, rule, FindingKind(kind), Level(level), file, line, message, evidence, action)
        return Finding(*known, entry, other, shown, replacement, seal)

    def _entry(self, file: str, line: int, entry_id: str) -> Entry:
        tops = (top for top in self._store.documents[file].entries if top.line == line)
        return {part.id: part for top in tops for part in top.walk()}[entry_id]


def _stamps(folder: Path, paths: Iterable[str]) -> Iterator[object]:
    for path in paths:
        try:
            status = os.stat(os.path.join(folder, path))
            yield path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        except (OSError, ValueError):
            yield path


def _hash(values: Iterable[object]) -> str:
    return hashlib.sha256(ascii(list(values)).encode()).hexdigest()
