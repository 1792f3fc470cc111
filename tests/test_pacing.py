import threading

import pytest

from memtend import pacing


@pytest.fixture(autouse=True)
def idle_afterwards():
    yield
    pacing.note_main_thread(is_busy=False)


def in_background():
    thread = threading.Thread(target=pacing.give_way)
    thread.start()
    return thread


def test_the_background_waits_until_the_main_thread_is_idle(monkeypatch):
    waiting, idle = threading.Event(), threading.Event()
    wait = idle.wait
    idle.wait = lambda seconds: waiting.set() or wait(seconds)
    monkeypatch.setattr(pacing, "_idle", idle)
    monkeypatch.setattr(pacing, "_LONGEST_WAIT", 600)
    pacing.note_main_thread(is_busy=True)
    thread = in_background()
    assert waiting.wait(30) and thread.is_alive()
    pacing.note_main_thread(is_busy=False)
    thread.join(30)
    assert not thread.is_alive()


def test_a_main_thread_that_stays_busy_holds_nothing_up_for_good():
    pacing.note_main_thread(is_busy=True)
    thread = in_background()
    thread.join(30)
    assert not thread.is_alive()
