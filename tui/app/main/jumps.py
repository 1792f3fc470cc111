"""Following links between the panes, opening parts, and finding the way back."""

from typing import TYPE_CHECKING

from memtend.i18n import _
from memtend.store.model import Column, Entry
from tui.app.screen import Handler

if TYPE_CHECKING:
    from tui.app.main.screen import MainScreen


class Jumps:
    def __init__(self, screen: "MainScreen") -> None:
        self.screen, self.panes = screen, screen.panes
        self.handlers: dict[str, Handler] = {"open": self.open, "follow": self.follow, "back": self.back}
        self._trail: list[tuple[Column, str]] = []

    def jump(self, entry: Entry) -> None:
        if here := self.panes.active.current:
            self._trail.append((self.panes.column, here.id))
        self.screen.go_to(self.screen.workspace.store.current(entry))

    def open(self) -> None:
        entry, store = self.panes.active.current, self.screen.workspace.store
        if entry is None:
            return
        if self.panes.column is Column.INDEX and store.column(entry) is not Column.INDEX:
            self.jump(entry)
        elif entry.parts and not (self.panes.column is Column.INDEX and store.follow(entry)):
            self.panes.opened ^= {entry.id}
            self.panes.fill()
        else:
            self.follow()

    def follow(self) -> None:
        if linked := self.screen.details.linked():
            self.jump(linked[0])
        else:
            self.screen.say(_("This entry leads nowhere."), "muted")

    def back(self) -> None:
        while self._trail:
            column, entry_id = self._trail.pop()
            if entry := self.screen.workspace.store.by_id(entry_id):
                self.screen.go_to(
                    entry, column if self.panes.lists[column].index_of(entry_id) is not None else None
                )
                return
