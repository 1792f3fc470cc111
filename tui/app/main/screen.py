"""The main screen. It wires the panes and the details together, and keeps the focus and the layout."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.widget import Widget

from memtend.i18n import _
from memtend.store.model import Column, Entry
from tui.app.editing import Editing
from tui.app.main.details import Details
from tui.app.main.filtering import Filtering
from tui.app.main.greeting import Greeting
from tui.app.main.heading import heading
from tui.app.main.jumps import Jumps
from tui.app.main.panes import Panes
from tui.app.main.tools import tool_handlers
from tui.app.screen import KeyedScreen
from tui.app.workspace import News
from widgets.bars import Bar, Hint
from widgets.panel import Panel
from widgets.row_list import RowList

if TYPE_CHECKING:
    from tui.app.app import MemtendApp

_HEADING_FROM_HEIGHT = 30
_HISTORY_FROM_HEIGHT = 18
# Other actions wait until the whole store has been read.
_WORK_ON_THE_FIRST_SCREEN = frozenset({"quit", "down", "up", "next_pane", "previous_pane", *Column})


class MainScreen(KeyedScreen):
    def __init__(self, app: "MemtendApp") -> None:
        super().__init__(app)
        self.panes = Panes(self.workspace, self.keymap)
        self.details = Details(self.workspace, self.keymap)
        self.details.on_provenance = self._link
        self.heading = Bar(id="heading")
        self.upper = Widget(*self.panes.lists.values(), id="panes", classes="row")
        views = (self.details.entry_view, self.details.history_view)
        self.lower = Widget(*views, id="details", classes="row stacks")
        self.zoomed = False
        self.jumps, self.filtering, self.greeting = Jumps(self), Filtering(self), Greeting(self)
        self.editing = Editing(self, lambda: self.panes.active.targets, self._after_edit)
        self.editing.column = lambda: self.panes.column
        self.editing.current = lambda: self.panes.active.current
        self.handlers |= {
            **{column.value: partial(self.focus_pane, column) for column in Column},
            **self.editing.handlers,
            **self.jumps.handlers,
            **self.filtering.handlers,
            **tool_handlers(self),
            "problems": self.greeting.show_problems,
            "next_pane": partial(self._cycle, 1),
            "previous_pane": partial(self._cycle, -1),
            "detail": self._focus_detail,
            "zoom": self._toggle_zoom,
            "select": partial(self._select, RowList.toggle),
            "select_range": partial(self._select, RowList.toggle_range),
            "older": partial(self._step_version, 1),
            "newer": partial(self._step_version, -1),
            "basis": self.details.toggle_basis,
            "reload": partial(self.workspace.refresh, force=True),
            "cancel": self._cancel,
            "quit": app.exit,
        }

    def compose(self) -> ComposeResult:
        yield from (self.heading, self.upper, self.lower, self.key_bar)

    def on_mount(self) -> None:
        self.panes.fill()
        self.focus_pane(self.panes.column)
        self.draw()
        self.call_after_refresh(self.workspace.refresh)

    def on_resize(self) -> None:
        self._arrange()
        self.call_after_refresh(self.details.draw, keep_place=True)

    async def before_key(self, key: str) -> None:
        if _WORK_ON_THE_FIRST_SCREEN.isdisjoint(self.keymap.actions_for(key)):
            await self.workspace.ensure_complete()

    def hints(self) -> Sequence[Hint]:
        if self.filtering.is_open:
            return [("enter", _("keep the filter")), ("esc", _("clear it"))]
        hint, entry, standing = self.keymap.hint, self.details.entry, self.workspace.standing
        column = self.workspace.store.column(entry) if entry else None
        is_invalid = entry is not None and self.workspace.store.invalidity(entry) is not None
        change = {Column.EXPERIENCE: _("amend"), Column.INDEX: _("edit")}
        return [
            hint("invalidate", _("lift the mark") if is_invalid else ""),
            *([hint("commit", f"{_('commit')} ({standing.uncommitted})")] if standing.uncommitted else []),
            *([hint("inbox", f"{_('inbox')} ({standing.proposals})")] if standing.proposals else []),
            hint("open")
            if column in (Column.LOG, None)
            else hint("overwrite", change.get(column or Column.STATE, "")),
            *map(
                hint,
                ("self_check", "review", "filter", "undo", "timeline", "lost", "follow", "search", "health"),
            ),
            hint("palette"),
            hint("help"),
        ]

    def hear(self, news: News) -> None:
        if news == "store" or (news == "facts" and self.panes.status):
            self.panes.fill()
        if news == "store":
            self.greeting.after_load()
        super().hear(news)

    def draw(self) -> None:
        for pane in self.panes.lists.values():
            pane.restyle()
        self.heading.show(*heading(self.workspace))
        self.cursor_moved()

    def moving_panel(self) -> Panel | None:
        return self.panes.active if self.is_typing else super().moving_panel()

    def cursor_moved(self) -> None:
        self.details.show(self.panes.active.current)
        self.panes.set_titles()
        self._link()

    def _link(self) -> None:
        entry = self.details.entry
        linked = self.details.linked()
        self.panes.link(
            linked, whole_documents=entry is not None and self.workspace.store.column(entry) is Column.INDEX
        )

    def on_descendant_focus(self) -> None:
        if isinstance(self.focused, RowList) and self.focused is not self.panes.active:
            self.focus_pane(Column(self.focused.id or ""))

    def focus_pane(self, column: Column) -> None:
        self.panes.column = column
        self._focus(self.panes.active)
        self.panes.active.move(0)
        self.cursor_moved()

    def go_to(self, entry: Entry, column: Column | None = None) -> None:
        self.focus_pane(self.panes.reveal(entry, column))
        self.filtering.draw()

    def _focus(self, panel: Panel) -> None:
        self._arrange(panel)
        self.set_focus(panel, scroll_visible=False)
        self.redraw_panels()

    def _arrange(self, focus: Widget | None = None) -> None:
        width, height = self.app.size
        focus = focus or self.focused
        entry_view, history_view = self.details.entry_view, self.details.history_view
        in_details = focus in (entry_view, history_view)
        self.heading.display = height >= _HEADING_FROM_HEIGHT
        self.upper.display = not (self.zoomed and in_details)
        self.lower.display = in_details or not self.zoomed
        one_view = self.zoomed or (width < 100 and height < _HISTORY_FROM_HEIGHT)
        history_view.display = not one_view or focus is history_view
        entry_view.display = not one_view or focus is not history_view
        self.panes.arrange(width, zoomed=self.zoomed)

    def _cycle(self, direction: int) -> None:
        columns = list(Column)
        if self.filtering.is_open:
            self.filtering.keep()
        if self.focused is self.panes.active:
            self.focus_pane(columns[(columns.index(self.panes.column) + direction) % len(columns)])
        else:
            self._focus_detail()

    def _focus_detail(self) -> None:
        details = self.details
        self._focus(details.history_view if self.focused is details.entry_view else details.entry_view)
        details.draw(keep_place=True)

    def _toggle_zoom(self) -> None:
        self.zoomed = not self.zoomed
        self._arrange()
        self.call_after_refresh(self.details.draw, keep_place=True)

    def _select(self, how: Callable[[RowList[Entry]], None]) -> None:
        how(self.panes.active)
        self.panes.set_titles()

    def _step_version(self, count: int) -> None:
        if self.details.step_version(count):
            return
        if self.details.provenance is None:
            self.say(_("History is still loading."), "muted")
        else:
            self.say(
                _("This is the first version.") if count > 0 else _("This is the newest version."), "muted"
            )

    def _cancel(self) -> None:
        if self.filtering.is_open:
            self.filtering.clear()
        elif self.zoomed:
            self._toggle_zoom()
        elif self.focused is not self.panes.active:
            self.focus_pane(self.panes.column)
        elif not self.panes.active.clear_selection():
            self.filtering.clear()
        self.panes.set_titles()

    def _after_edit(self, _kind: str, _entries: Sequence[Entry]) -> None:
        self.panes.active.clear_selection()
        self.cursor_moved()
