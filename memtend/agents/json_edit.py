"""Adding to and removing from a JSON text, with every other character left alone. Comments are allowed."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from memtend.patterns import regex

_TOKEN = regex(r'//[^\r\n]*|/\*.*?\*/|(?P<token>"(?:\\.|[^"\\])*"|[-+.\w]+|\S)', re.S)
_CLOSERS = {"{": "}", "[": "]"}


@dataclass(eq=False)
class Node:
    start: int
    """Of the value, or of its key if it has one."""
    end: int
    kind: str
    """The opening bracket, or empty for a scalar."""
    key: str | None = None
    scalar: Any = None
    children: list["Node"] = field(default_factory=list)
    comma: int | None = None
    """Where the comma after it is."""

    def get(self, key: str) -> "Node | None":
        return next((child for child in reversed(self.children) if child.key == key), None)


def parse(text: str) -> Node:
    """Raises `json.JSONDecodeError`."""
    tokens = (match for match in _TOKEN.finditer(text) if match["token"])
    try:
        root = _value(next(tokens), tokens)
    except (StopIteration, RecursionError):
        raise json.JSONDecodeError("Unexpected end", text, len(text)) from None
    if extra := next(tokens, None):
        raise _unexpected(extra)
    return root


def _unexpected(token: re.Match[str]) -> json.JSONDecodeError:
    return json.JSONDecodeError("Unexpected text", token.string, token.start())


def _scalar(token: re.Match[str]) -> Any:
    try:
        return json.loads(token[0])
    except ValueError:
        raise _unexpected(token) from None


def _value(token: re.Match[str], tokens: Iterator[re.Match[str]]) -> Node:
    if token[0] not in _CLOSERS:
        return Node(*token.span(), "", scalar=_scalar(token))
    node = Node(token.start(), 0, token[0])
    token = next(tokens)
    while token[0] != _CLOSERS[node.kind]:
        if node.kind == "[":
            child = _value(token, tokens)
        elif isinstance(key := _scalar(token), str) and next(tokens)[0] == ":":
            child = _value(next(tokens), tokens)
            child.start, child.key = token.start(), key
        else:
            raise _unexpected(token)
        node.children.append(child)
        token = next(tokens)
        if token[0] == ",":
            child.comma, token = token.start(), next(tokens)
        elif token[0] != _CLOSERS[node.kind]:
            raise _unexpected(token)
    node.end = token.end()
    return node


def add_last(text: str, container: Node, value: Any, key: str | None = None) -> str:
    """Add a value, laid out like the rest of the text."""
    line_end = "\r\n" if "\r\n" in text else "\n"
    step = found[1] if (found := re.search(r'\n([ \t]+)"', text)) else "  "
    label = f"{json.dumps(key)}: " if key else ""
    inside_end = len(text[: container.end - 1].rstrip())
    closing = text[inside_end : container.end - 1]
    last = container.children[-1] if container.children else None
    if last and "\n" not in closing:
        added = f" {label}{json.dumps(value)}"
    else:
        outer = _indent_at(text, container.start)
        indent = _indent_at(text, last.start) if last else outer + step
        added = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", line_end + indent)
        closing = closing if "\n" in closing else line_end + outer
    head = text[:inside_end]
    if last:
        head, added = (
            (f"{head[: last.end]},{head[last.end :]}", added) if last.comma is None else (head, f"{added},")
        )
    return head + added + closing + text[container.end - 1 :]


def remove(text: str, container: Node, child: Node) -> str:
    """The reverse of `add_last`, for any child."""
    position = container.children.index(child)
    start = len(text[: child.start].rstrip())
    if child.comma is not None:
        rest = text[child.end : child.comma] + text[child.comma + 1 :]
        # What follows on the same line takes this child's place, and must not join a comment above.
        is_last_on_line = re.match(r"[ \t]*\r?\n", rest)
        return text[:start] + rest if is_last_on_line else text[: child.start] + rest.lstrip(" ")
    comma = container.children[position - 1].comma if position else None
    head = text[:start] if comma is None else text[:comma] + text[comma + 1 : start]
    rest = text[child.end :]
    if (
        "//" in head.rpartition("\n")[2]
        and "\n" in text[start : child.start]
        and not re.match(r"[ \t]*\r?\n", rest)
    ):
        head += text[start : child.start]
    return head + (rest.lstrip() if head.endswith(container.kind) and rest.lstrip()[0] in "}]" else rest)


def _indent_at(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip())]
