"""memtend's own themes. Any of Textual's can be chosen too."""

from dataclasses import replace

from textual.theme import BUILTIN_THEMES, Theme

THEMES = (
    Theme(
        "dark",
        primary="#82aaff",
        secondary="#7fd4c8",
        accent="#c99cf0",
        success="#8fd18a",
        warning="#f0c06a",
        error="#f47f86",
        foreground="#d9dee8",
        background="#14171e",
        surface="#1b1f29",
        panel="#262c3a",
    ),
    Theme(
        "light",
        primary="#2457c5",
        secondary="#0b7572",
        accent="#8340bd",
        success="#22772f",
        warning="#9a6100",
        error="#c22b39",
        foreground="#20252e",
        background="#fbfaf7",
        surface="#f2f1ec",
        panel="#e4e3dc",
        dark=False,
    ),
    replace(BUILTIN_THEMES["ansi-dark"], name="terminal"),
)
