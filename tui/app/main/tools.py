"""Opening the other screens from the main one. Each is imported when it is first wanted."""

import importlib
from functools import partial
from typing import TYPE_CHECKING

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


def tool_handlers(main: "MainScreen") -> dict[str, Handler]:
    return {name: partial(_open, main, name) for name in _SCREENS}


async def _open(main: "MainScreen", name: str) -> None:
    if name not in _ABOUT_AN_ENTRY or main.details.entry is not None:
        module, _dot, screen_class = _SCREENS[name].partition(".")
        await main.open(getattr(importlib.import_module(f"tui.app.screens.{module}"), screen_class)(main))
