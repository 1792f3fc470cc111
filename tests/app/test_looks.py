"""A few snapshots. Behaviour is tested elsewhere; these catch a change of look."""

from datetime import date

import pytest

from memtend.i18n import set_language
from memtend.project import Project
from tests.driver import Driver
from tui.app import facts
from tui.app.app import MemtendApp


@pytest.mark.parametrize(
    ("size", "language", "theme", "keys"),
    [((130, 32), "en", "dark", "3"), ((80, 24), "zh", "light", "3"), ((80, 24), "en", "dark", "3d")],
    ids=["wide", "small-chinese-light", "dialog"],
)
def test_look(snap_compare, shop, monkeypatch, size, language, theme, keys):
    class Today(date):
        @classmethod
        def today(cls):
            return cls(2026, 3, 1)

    async def prepare(pilot):
        pilot.app.theme = theme
        driver = Driver(pilot.app, pilot)
        await driver.settle()
        await driver.press(*keys)

    monkeypatch.setattr(facts, "date", Today)
    set_language(language)
    assert snap_compare(MemtendApp(Project(shop.root)), terminal_size=size, run_before=prepare)
