"""What the list and the text view share: a titled box that draws only the rows in sight."""

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from widgets.paragraphs import title


class Panel(Widget, can_focus=True):
    """It scrolls by itself, because a `ScrollView` lays the screen out again whenever its content changes."""

    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.top = 0
        self._rows: list[Strip] | None = None
        self._titles = ("", "")

    @property
    def is_active(self) -> bool:
        # `has_focus` lags behind by a message.
        return self.screen.focused is self

    def draw_rows(self, width: int, height: int) -> tuple[list[Strip], int]:
        """The rows in sight, and how many there are in all."""
        return [], 0

    def set_titles(self, top: str, bottom: str = "") -> None:
        if top != self._titles[0]:
            self.border_title = title(top) if top else None
        if bottom != self._titles[1]:
            self.border_subtitle = title(bottom) if bottom else None
        self._titles = (top, bottom)

    def redraw(self) -> None:
        self._rows = None
        self.refresh()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._rows = None

    def on_resize(self) -> None:
        self.redraw()

    def scroll_rows(self, count: int) -> None:
        self.top = max(0, self.top + count)
        self.redraw()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.scroll_rows(3)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.scroll_rows(-3)

    def render_line(self, y: int) -> Strip:
        width, height = self.size
        if self._rows is None or len(self._rows) != height or (height and self._rows[0].cell_length != width):
            self._rows = self._with_scrollbar(width, height)
        return self._rows[y] if y < height else Strip.blank(width, self.rich_style)

    def _with_scrollbar(self, width: int, height: int) -> list[Strip]:
        base: Style = self.rich_style
        if width < 4 or height < 1:
            return [Strip.blank(width, base)] * height
        drawn, total = self.draw_rows(width - 1, height)
        drawn = (drawn + [Strip.blank(width - 1, base)] * height)[:height]
        thumb = range(0)
        if total > height:
            size = max(1, height * height // total)
            start = round(min(1, self.top / (total - height)) * (height - size))
            thumb = range(start, start + size)
        bar, gap = Strip([Segment("▐", base + self.app.console.get_style("faint"))]), Strip.blank(1, base)
        return [Strip.join([row, bar if y in thumb else gap]) for y, row in enumerate(drawn)]
