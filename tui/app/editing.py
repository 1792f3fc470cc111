"""The keys that change entries, for every screen that shows some. Their dialogs are imported on demand."""

import importlib
from collections.abc import Callable, Sequence
from functools import partial

from memtend.i18n import _
from memtend.store.model import Column, Entry
from tui.app.screen import Handler, KeyedScreen

_DIALOGS = {
    "invalidate": "retiring.invalidate",
    "remove": "retiring.remove",
    "prune": "retiring.prune",
    "redact": "retiring.redact",
    "overwrite": "rewriting.overwrite",
    "add": "rewriting.add",
    "split": "rewriting.split",
    "merge": "rewriting.merge",
    "move": "placing.move",
    "reclassify": "placing.reclassify",
    "pin": "placing.pin",
    "self_check": "checking.self_check",
    "dismiss": "checking.dismiss",
    "commit": "committing.commit",
}
_NEED_NO_ENTRY = ("add", "prune", "commit")


class Editing:
    def __init__(
        self,
        screen: KeyedScreen,
        targets: Callable[[], list[Entry]],
        done: Callable[[str, Sequence[Entry]], None],
    ) -> None:
        """`done` hears of each operation, by its kind, with the entries that it was about."""
        self.screen, self.workspace, self.project = screen, screen.workspace, screen.workspace.project
        self.targets, self.done = targets, done
        self.current: Callable[[], Entry | None] = lambda: next(iter(targets()), None)
        self.column: Callable[[], Column] = lambda: Column.STATE
        self.handlers: dict[str, Handler] = {name: partial(self.begin, name) for name in _DIALOGS}
        self.handlers |= {
            "undo": partial(self._reverse, "undo"),
            "redo": partial(self._reverse, "redo"),
            "edit": self._edit,
            "copy": lambda: screen.copy("\n".join(entry.text for entry in targets())),
            "copy_location": lambda: screen.copy("\n".join(entry.location for entry in targets())),
        }

    async def begin(self, name: str) -> None:
        entries = self.targets()
        if not entries and name not in _NEED_NO_ENTRY:
            self.screen.say(_("No entry is selected."), "muted")
            return
        # The entry under the cursor comes first, for the dialogs that are about one.
        entries.sort(key=lambda entry: entry is not self.current())
        module, _dot, function = _DIALOGS[name].partition(".")
        await getattr(importlib.import_module(f"tui.app.dialogs.{module}"), function)(self, entries)

    async def _reverse(self, kind: str) -> None:
        from memtend.edits.undo import plan_redo, plan_undo

        self.screen.say("…", "muted")
        planner = partial(plan_undo, pass_over_logs=True) if kind == "undo" else plan_redo
        try:
            plan = await self.workspace.write(partial(planner, self.project))
        finally:
            self.screen.say("")
        self.done(kind, ())
        self.screen.say(plan.summary if kind == "undo" else _("Redo: {summary}").format(summary=plan.summary))

    async def _edit(self) -> None:
        from tui.app.desktop import open_editor

        if entry := self.current():
            open_editor(self.screen.memtend, entry.document.path, entry.line)
            await self.workspace.refresh_now()
