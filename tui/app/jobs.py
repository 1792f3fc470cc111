"""Background work. Each kind has one thread, which keeps only the newest request."""

import asyncio
import contextlib
import contextvars
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

_Result = TypeVar("_Result")


class SupersededError(Exception):
    """Raised inside work that nobody waits for any more."""


class Jobs:
    """Threads of our own, because Textual's would hold up quitting until a long job has ended."""

    def __init__(self, on_failure: Callable[[Exception], None]) -> None:
        self._on_failure = on_failure
        self._changed = threading.Condition()
        self._waiting: dict[str, Callable[[], None]] = {}
        self._delays: dict[str, float] = {}
        self._newest: dict[str, object] = {}
        self._threads: set[str] = set()
        self._local = threading.local()
        self._idle = asyncio.Event()
        self._idle.set()
        self._ui: tuple[asyncio.AbstractEventLoop, contextvars.Context] | None = None

    def run(
        self,
        kind: str,
        work: Callable[[], _Result],
        done: Callable[[_Result], object],
        failed: Callable[[Exception], object] | None = None,
        *,
        delay: float = 0,
    ) -> None:
        """Do `work` in a thread, then `done` on the UI's thread, unless a newer request of this kind came.

        With `delay`, work starts only once requests have paused that long, as after a held key.
        """
        # Textual finds the running app in a context variable, which our threads do not have.
        self._ui = self._ui or (asyncio.get_running_loop(), contextvars.copy_context())
        ticket = self._newest[kind] = object()
        self._idle.clear()

        def attempt() -> None:
            self._local.request = (kind, ticket)
            try:
                outcome: tuple[Callable[[Any], object], Any] = (done, work())
            except SupersededError:
                return
            except Exception as error:
                outcome = (failed or self._on_failure, error)
            self.on_ui_thread(lambda: self._finish(kind, ticket, *outcome))

        with self._changed:
            self._waiting[kind], self._delays[kind] = attempt, delay
            if kind not in self._threads:
                self._threads.add(kind)
                threading.Thread(target=self._serve, args=(kind,), name=kind, daemon=True).start()
            self._changed.notify_all()

    def _serve(self, kind: str) -> None:
        while True:
            with self._changed:
                attempt = self._waiting.get(kind)
                if attempt is None:
                    self._threads.discard(kind)
                    return
                if self._changed.wait_for(partial(self._is_replaced, kind, attempt), self._delays[kind]):
                    continue
                del self._waiting[kind]
            attempt()

    def _is_replaced(self, kind: str, attempt: Callable[[], None]) -> bool:
        return self._waiting.get(kind) is not attempt

    def _finish(self, kind: str, ticket: object, deliver: Callable[[Any], object], value: object) -> None:
        if self._newest.get(kind) is ticket:
            del self._newest[kind]
            try:
                deliver(value)
            except Exception as error:
                self._on_failure(error)
            if not self._newest:
                self._idle.set()

    def on_ui_thread(self, call: Callable[[], object]) -> None:
        # The loop is closed if the app has quit meanwhile.
        with contextlib.suppress(RuntimeError):
            if self._ui:
                loop, context = self._ui
                loop.call_soon_threadsafe(call, context=context)

    def check(self) -> None:
        """Called by long work, to end it once it is superseded."""
        kind, ticket = self._local.request
        if self._newest.get(kind) is not ticket:
            raise SupersededError

    def cancel(self, kind: str) -> None:
        with self._changed:
            self._waiting.pop(kind, None)
        self._newest.pop(kind, None)
        if not self._newest:
            self._idle.set()

    def cancel_all(self) -> None:
        for kind in list(self._newest):
            self.cancel(kind)

    @property
    def busy(self) -> bool:
        return bool(self._newest)

    async def idle(self) -> None:
        await self._idle.wait()
