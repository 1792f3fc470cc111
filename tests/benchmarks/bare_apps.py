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
            # It moves within the screen and repaints two rows: the least that a list can do.
            before, self.cursor = self.cursor, (self.cursor + 1) % 40
            self.refresh_line(before)
            self.refresh_line(self.cursor)

        def render_line(self, y):
            return Strip([Segment(f"{'▸' if y == self.cursor else ' '}row {y};", self.rich_style)])

    class ListApp(App):
        def compose(self):
            yield Rows()

    return ListApp()


if __name__ == "__main__":
    (bare_list() if sys.argv[1] == "list" else App()).run()
