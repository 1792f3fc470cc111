"""Write keys.md and commands.md from the keymap and the commands: `make docs`."""

from pathlib import Path

import click

from tui.app.keymap import GROUPS, Keymap
from tui.cli import memtend

FOLDER = Path(__file__).parent
_NOTICE = "<!-- Made by `make docs`. Edit the code, not this page. -->"
_ABOUT_KEYS = """\
`?` shows the keys of the screen that you are on, and `ctrl+p` runs any action by name. To change a key,
set its action under `[keys]` in the [settings](settings.md). Full-width keys such as `？` work too.
In a dialog, Enter confirms, Esc cancels, Tab moves between fields and `ctrl+n` starts a new line."""
_ABOUT_COMMANDS = """\
`memtend [PATH]` opens the app. Every command takes `-C PATH` before its name, and `--json` and `--user`
after it. Those marked ✎ also take `--dry-run` and `--commit`. [Scripting](scripting.md) has the JSON,
the exit statuses and the ways to name an `ENTRY`."""
_SHARED_OPTIONS = ("--json", "--user", "--dry-run", "--commit", "--help")


def keys_page() -> str:
    keymap = Keymap({})
    lines = ["# Keys", "", _NOTICE, "", _ABOUT_KEYS]
    for group, actions in GROUPS.items():
        lines += ["", f"## {group}", "", "| Keys | Does | Action |", "|---|---|---|"]
        for action in actions:
            keys = " ".join(f"`{key}`" for key in keymap.keys(action.name)) or "palette"
            lines.append(f"| {keys} | {action.description} | `{action.name}` |")
    return "\n".join(lines) + "\n"


def commands_page() -> str:
    lines = ["# Commands", "", _NOTICE, "", _ABOUT_COMMANDS]
    context = click.Context(memtend)
    for name in memtend.list_commands(context):
        command = memtend.get_command(context, name)
        assert command is not None
        own = click.Context(command, parent=context)
        options = [option for option in command.params if isinstance(option, click.Option)]
        usage = " ".join([name, *command.collect_usage_pieces(own)[1:]])
        writes = " ✎" if any("--dry-run" in option.opts for option in options) else ""
        lines += ["", f"### `{usage}`{writes}", "", command.help or ""]
        records = [option.get_help_record(own) for option in options if option.opts[0] not in _SHARED_OPTIONS]
        if listed := [f"- `{record[0]}`: {' '.join(record[1].split())}" for record in records if record]:
            lines += ["", *listed]
    return "\n".join(lines) + "\n"


PAGES = {"keys.md": keys_page, "commands.md": commands_page}

if __name__ == "__main__":
    for file, page in PAGES.items():
        (FOLDER / file).write_text(page(), encoding="utf-8")
