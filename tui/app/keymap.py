"""Every action with its keys. The help, the palette, the key bar and docs/keys.md all come from here."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from memtend.i18n import N_, _


@dataclass(frozen=True)
class Action:
    name: str
    keys: str
    """Separated by spaces. Without any, the action is in the palette only."""
    hint: str
    description: str


GROUPS: dict[str, tuple[Action, ...]] = {
    N_("Move about"): (
        Action("down", "j down", N_("down"), N_("Move down")),
        Action("up", "k up", N_("up"), N_("Move up")),
        Action("first", "g home", N_("top"), N_("Go to the first row")),
        Action("last", "G end", N_("last"), N_("Go to the last row")),
        Action("page_down", "pagedown ctrl+d", N_("page down"), N_("Move down a page")),
        Action("page_up", "pageup ctrl+u", N_("page up"), N_("Move up a page")),
        Action("next_pane", "l tab right", N_("next pane"), N_("Focus the next pane")),
        Action("previous_pane", "h shift+tab left", N_("previous pane"), N_("Focus the previous pane")),
        Action("index", "1", N_("index"), N_("Focus the index")),
        Action("experience", "2", N_("experience"), N_("Focus experience")),
        Action("state", "3", N_("state"), N_("Focus state")),
        Action("log", "4", N_("logs"), N_("Focus the logs")),
        Action("detail", "0", N_("entry"), N_("Focus the entry; again, its diff")),
        Action("scroll_down", "J", N_("scroll"), N_("Scroll the detail down")),
        Action("scroll_up", "K", N_("scroll up"), N_("Scroll the detail up")),
        Action("zoom", "+ _", N_("zoom"), N_("Zoom the focused pane, or go back")),
        Action("open", "enter", N_("open"), N_("Open the entry's parts, or follow its link")),
        Action("follow", "f", N_("follow"), N_("Jump to the linked log, entry or index line")),
        Action("back", "backspace", N_("back"), N_("Go back to where the last jump began")),
    ),
    N_("Find and select"): (
        Action("filter", "/", N_("filter"), N_("Filter the panes")),
        Action(
            "filter_status",
            "F",
            N_("show only"),
            N_("Show only findings, liabilities, assets or invalid entries"),
        ),
        Action("search", "ctrl+f", N_("search"), N_("Search memory, logs and conversations")),
        Action("select", "space", N_("select"), N_("Select this row")),
        Action("select_range", "v", N_("range"), N_("Start or end a range")),
        Action("cancel", "escape", N_("back"), N_("Clear the selection, filter or zoom; close a screen")),
    ),
    N_("Change"): (
        Action("invalidate", "x", N_("invalid"), N_("Mark invalid, or lift the mark")),
        Action("overwrite", "o", N_("overwrite"), N_("Overwrite a fact, or amend a rule")),
        Action("add", "a", N_("add"), N_("Add an entry to this column")),
        Action("remove", "d", N_("remove"), N_("Remove")),
        Action("move", "m", N_("move"), N_("Move to another file")),
        Action("reclassify", "t", N_("reclassify"), N_("Switch between experience and state")),
        Action("split", "S", N_("split"), N_("Split into a rule and a fact")),
        Action("merge", "M", N_("merge"), N_("Merge duplicates, keeping this one")),
        Action("pin", "p", N_("pin"), N_("Pin to the top, or unpin")),
        Action("edit", "e", N_("editor"), N_("Open your editor at the line")),
        Action("redact", "X", N_("redact"), N_("Redact the entry's secrets, for good")),
        Action("prune", "P", N_("prune"), N_("Remove all invalid entries")),
        Action("undo", "z", N_("undo"), N_("Undo")),
        Action("redo", "Z", N_("redo"), N_("Redo")),
        Action("commit", "c", N_("commit"), N_("Commit memtend's changes")),
    ),
    N_("History"): (
        Action("older", ",", N_("older"), N_("Show the older version")),
        Action("newer", ". 。", N_("newer"), N_("Show the newer version")),
        Action("timeline", "b", N_("timeline"), N_("Open the timeline and the full blame")),
        Action("basis", "B", N_("basis"), N_("Read the basis and later logs in place")),
        Action("conversation", "T", N_("conversation"), N_("Open the conversation that wrote it")),
        Action("lost", "L", N_("lost"), N_("Show what rewrites dropped")),
    ),
    N_("Clean up"): (
        Action("self_check", "s", N_("self-check"), N_("Answer the three questions")),
        Action("review", "r", N_("review"), N_("Review, most doubtful first")),
        Action(
            "review_since", "", N_("since last"), N_("Review what changed or fell due since the last review")
        ),
        Action("findings", "!", N_("findings"), N_("List all findings")),
        Action("dismiss", "D", N_("dismiss"), N_("Dismiss the finding")),
        Action("health", "H", N_("health"), N_("Show the store's health")),
        Action("inbox", "i", N_("inbox"), N_("Open the inbox of proposals")),
        Action("slim", "", N_("slim"), N_("Slim memory down to its budget")),
        Action("distill", "", N_("distill"), N_("Distill old logs")),
        Action("first_step", "I", N_("get started"), N_("Set up the two columns, and take the first step")),
    ),
    N_("On other screens"): (
        Action("confirm", "enter", N_("still true"), N_("Review: still true")),
        Action("skip", "n", N_("skip"), N_("Review: skip. Distilling: pass")),
        Action("previous", "N backspace", N_("back"), N_("Review: go back one entry")),
        Action("select_batch", "A", N_("select batch"), N_("Select all rows of this group")),
        Action("reject", "x", N_("reject"), N_("Timeline: reject the link. Inbox: reject the proposal")),
        Action("brief", "w", N_("brief"), N_("Slimming: copy a brief for your agent")),
    ),
    N_("General"): (
        Action("copy", "y", N_("copy"), N_("Copy the text")),
        Action("copy_location", "Y", N_("copy place"), N_("Copy FILE:LINE")),
        Action("reveal", "*", N_("reveal"), N_("Reveal or mask secrets")),
        Action("reload", "R f5", N_("reload"), N_("Read everything again")),
        Action("problems", "", N_("problems"), N_("Show the files and settings that were skipped")),
        Action("theme", "ctrl+t", N_("theme"), N_("Switch between the dark, light and terminal themes")),
        Action("palette", "ctrl+p", N_("commands"), N_("Open the command palette")),
        Action("help", "? f1", N_("help"), N_("Show the keys and signs")),
        Action("quit", "q ctrl+c", N_("quit"), N_("Quit, or close a screen")),
    ),
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}
_ON_OTHER_SCREENS = GROUPS["On other screens"]
_DISPLAY = {"escape": "esc", "down": "↓", "up": "↑", "left": "←", "right": "→", "backspace": "⌫"}


def pressed(key: str, character: str | None) -> str:
    """A key as the keymap names it. Under a Chinese input method, `？` and `，` count as `?` and `,`."""
    if character and character.isprintable() and key != "space" and "+" not in key:
        return unicodedata.normalize("NFKC", character)
    return key


class Keymap:
    def __init__(self, overrides: Mapping[str, str]) -> None:
        self.problems: list[str] = []
        self._keys = {name: action.keys.split() for name, action in ACTIONS.items()}
        self._remapped: list[str] = []
        for name, keys in overrides.items():
            self._remap(name, keys)
        taken = {
            key: name
            for name in self._remapped
            for key in self._keys[name]
            if key not in ACTIONS[name].keys.split()
        }
        for name in ACTIONS.keys() - self._remapped - {action.name for action in _ON_OTHER_SCREENS}:
            kept = [key for key in self._keys[name] if key not in taken]
            if self._keys[name] and not kept:
                message = _("[keys] “{name}” has lost its key to “{other}”. The palette still runs it.")
                self.problems.append(message.format(name=name, other=taken[self._keys[name][0]]))
            self._keys[name] = kept

    def _remap(self, name: str, keys: str) -> None:
        from textual.keys import Keys

        known = {key.value for key in Keys}
        chosen = [key.rstrip(",") or key for key in keys.split()]
        if name not in ACTIONS:
            self.problems.append(
                _("[keys] names no action “{name}”. docs/keys.md lists them.").format(name=name)
            )
        elif all(len(key) == 1 or key in known or key.startswith("alt+") for key in chosen):
            self._keys[name] = chosen
            self._remapped.append(name)
        else:
            message = _("[keys] {name} = “{keys}” was ignored. Write keys like “x”, “ctrl+x” or “f2”.")
            self.problems.append(message.format(name=name, keys=keys))

    def actions_for(self, key: str) -> list[str]:
        """The actions on a key. The user's own choices come first, and so win over a default."""
        return [name for name in dict.fromkeys([*self._remapped, *self._keys]) if key in self._keys[name]]

    def keys(self, name: str) -> list[str]:
        return [_DISPLAY.get(key, key) for key in self._keys[name] if key != "。"]

    def key(self, name: str) -> str:
        """The key to show for an action; the palette's, if it has none."""
        return next(iter(self.keys(name) or self.keys("palette")), "")

    def hint(self, name: str, label: str = "") -> tuple[str, str]:
        return self.key(name), label or _(ACTIONS[name].hint)
