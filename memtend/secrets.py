"""Recognising secrets and personal details, so that they can be masked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

MASK = "••••••"

_PATTERNS = {
    "key": re.compile(r"\b(?P<value>(?:ghp_|github_pat_|sk-|hf_|AKIA)[\w-]{16,})", re.ASCII),
    "password": re.compile(r"(?:password|密码)\s*[:=：]\s*`?(?P<value>[!-_a-~]{4,})", re.I),
}


@dataclass(frozen=True)
class Secret:
    kind: str
    start: int
    end: int


def find_secrets(text: str, names: Iterable[str] = ()) -> list[Secret]:
    """The secret values in `text`, in order and without overlap. `names` are the user's private names."""
    found = [
        Secret(kind, *match.span("value"))
        for kind, pattern in _PATTERNS.items()
        for match in pattern.finditer(text)
    ]
    found += [Secret("name", *match.span()) for name in names for match in re.finditer(re.escape(name), text)]
    apart: list[Secret] = []
    for secret in sorted(found, key=lambda secret: (secret.start, -secret.end)):
        if not apart or secret.start >= apart[-1].end:
            apart.append(secret)
    return apart


def mask(text: str, names: Iterable[str] = ()) -> str:
    """`text` with each secret hidden. Lines keep their number, so a masked diff still parses."""
    for secret in reversed(find_secrets(text, names)):
        text = text[: secret.start] + MASK + text[secret.end :]
    return text
