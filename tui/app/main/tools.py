"""Opening the other screens from the main one. Each is imported when it is first wanted."""

import importlib
from functools import partial
from typing import TYPE_CHECKING

from memtend.i18n import _
from tui.app.screen import Handler

if TYPE_CHECKING:
    from tui.app.main.screen import MainScreen

_SCREENS = {
    "timeline": "timeline.TimelineScreen",
    "conversation": "conversation.OriginConversationScreen",
    "lost": "lost.LostScreen",
    "review": "review.ReviewScreen",
    "review_since": "review.SinceLastScreen",
    "findings": "findings.FindingsScreen",
    "health": "health.HealthScreen",
    "inbox": "inbox.InboxScreen",
    "slim": "slim.SlimScreen",
    "distill": "distill.DistillScreen",
    "search": "search.SearchScreen",
    "first_step": "first_step.FirstStepScreen",
    "welcome": "welcome.WelcomeScreen",
}
_ABOUT_AN_ENTRY = ("timeline", "conversation")


class Tools:
    def __init__(self, screen: "MainScreen") -> None:
        self.screen, self.workspace = screen, screen.workspace
        self.handlers: dict[str, Handler] = {name: partial(self.open, name) for name in _SCREENS}
        self.handlers["problems"] = self.show_problems
        self._reported: set[str] = set()
        self._greeted = False

    async def open(self, name: str) -> None:
        if name in _ABOUT_AN_ENTRY and self.screen.details.entry is None:
            return
        module, _dot, screen_class = _SCREENS[name].partition(".")
        create = getattr(importlib.import_module(f"tui.app.screens.{module}"), screen_class)
        await self.screen.open(create(self.screen))

    def _problems(self) -> list[str]:
        project = self.workspace.project
        return [
            *self.workspace.notices,
            *project.settings.problems,
            *self.screen.keymap.problems,
            *map(str, self.workspace.store.problems),
        ]

    def greet(self) -> None:
        """After each load, name what is newly skipped. After the first, open what the person came for."""
        app = self.screen.memtend
        fresh = [problem for problem in self._problems() if problem not in self._reported]
        self._reported.update(fresh)
        if fresh:
            more = _("{count} more: see “problems” in the palette.").format(count=len(fresh) - 1)
            app.warn(f"{fresh[0]} {more}" if len(fresh) > 1 else fresh[0])
        if not self._greeted:
            self._greeted = True
            first = app.first_action if self.workspace.store.documents else "welcome"
            app.call_later(self.screen.perform, partial(self.open, first) if first else self._offer_adoption)

    async def _offer_adoption(self) -> None:
        project = self.workspace.project
        known = project.private.orphans(self.workspace.store.documents.values())
        if orphans := [orphan for orphan in known if not orphan.declined]:
            from tui.app.dialogs.adoption import AdoptionDialog

            await self.screen.open(AdoptionDialog(self.screen, orphans[0]))

    async def show_problems(self) -> None:
        from memtend.agents.inbox import Inbox
        from tui.app.dialogs.base import Reader
        from widgets.paragraphs import labelled, say

        workspace = self.workspace
        inbox = Inbox(workspace.project)
        inbox.pending()
        others = (
            *workspace.history.problems,
            *workspace.review.problems,
            workspace.conversations.problem,
            *inbox.problems,
        )
        problems = [*self._problems(), *map(str, filter(None, others))]
        lines = [labelled("!", 2, self.workspace.shown(problem), style="caution") for problem in problems]
        await self.screen.open(Reader(self.screen, _("Problems"), lines or [say(_("Nothing was skipped."))]))
