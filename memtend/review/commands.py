"""The scripts and targets that a sentence tells the reader to run."""

import re
from typing import NamedTuple

from memtend.patterns import regex
from memtend.review.claims import Claim

_NAME = r"(?P<name>[a-zA-Z][\w:.-]*+)(?![/*<{=\[])"
_FLAGS = r"(?:(?:--filter|-F|-C|--prefix|--workspace|-w) \S+ |-[\w=-]+ )*"
_CALLS = [
    (runner, regex(rf"(?<![\w./-]){call} {_FLAGS}{_NAME}", re.ASCII), needs_quotes)
    for runner, call, needs_quotes in (
        ("npm", rf"(?:npm|pnpm|yarn|bun) {_FLAGS}run(?:-script)?", False),
        ("npm", "(?P<short>pnpm|yarn|bun|npm(?= (?:start|test)\\b))", True),
        ("deno", "deno task", False),
        ("composer", "(?P<short>composer)(?: run(?:-script)?)?", True),
        ("make", "make", True),
        ("just", "just", True),
        ("task", "task", True),
    )
]
_ANY_RUNNER = regex(r"npm |yarn |bun |composer |make |just |task ")
_COMMAND_START = regex(r"(?:^\s*(?:\$ )?|[`;|&] ?|\w=\S+ )$")


class Call(NamedTuple):
    runner: str
    name: str
    start: int
    end: int
    ambiguous: bool
    """As in `pnpm add`, the word may be one of the tool's own commands."""


def calls_in(claim: Claim) -> list[Call]:
    if not _ANY_RUNNER.search(claim.text):
        return []
    calls = []
    for runner, pattern, needs_quotes in _CALLS:
        for match in pattern.finditer(claim.text):
            is_command = claim.is_quoted(match.start()) and _COMMAND_START.search(claim.text[: match.start()])
            name = match["name"].rstrip(".:")
            if (is_command or not needs_quotes) and name != "run":
                calls.append(Call(runner, name, match.start(), match.end(), "short" in match.groupdict()))
    return calls
