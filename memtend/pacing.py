"""Letting the main thread go first. Threads share the interpreter, so long work would slow every key."""

import threading
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")
_paused_until = 0.0


def pause_background(seconds: float) -> None:
    global _paused_until
    _paused_until = time.monotonic() + seconds


def give_way() -> None:
    """Long loops call this. It waits out a pause that was asked for, except on the main thread."""
    if _paused_until:
        left = _paused_until - time.monotonic()
        if left > 0 and threading.current_thread() is not threading.main_thread():
            time.sleep(left)


def paced(items: Iterable[_Item]) -> Iterator[_Item]:
    for item in items:
        give_way()
        yield item
