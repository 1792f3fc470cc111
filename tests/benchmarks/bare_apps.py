"""The baselines of the speed benchmark: `empty`, an empty Textual app, and `list`, a bare Line API list."""

import sys

from textual.app import App


def bare_list():
    from rich.segment import Segment
    from textual.geometry import Size
    from textual.scroll_view import ScrollView
    from textual.strip import Strip

    class Rows(ScrollView, can_focus=True):
        cursor = 0

        def on_mount(self):
            self.virtual_size = Size(0, 50_000)

        def key_j(self):
            self.cursor += 1
            self.scroll_to(y=max(0, self.cursor - self.size.height + 1), animate=False, immediate=True)
            self.refresh()

        def render_line(self, y):
            row = y + self.scroll_offset.y
            return Strip([Segment(f"{'▸' if row == self.cursor else ' '}row {row};", self.rich_style)])

    class ListApp(App):
        def compose(self):
            yield Rows()

    return ListApp()


if __name__ == "__main__":
    (bare_list() if sys.argv[1] == "list" else App()).run()
