"""An editable install finds files that a wheel may lack."""

import zipfile

from hatchling.builders.wheel import WheelBuilder

from tests.sandbox import CHECKOUT

PACKAGES = ("memtend", "tui", "widgets")
SHIPPED = (".py", ".tcss", ".txt", ".po", ".mo")


def test_the_wheel_holds_every_module_stylesheet_story_and_catalog(tmp_path):
    (built,) = WheelBuilder(str(CHECKOUT)).build(directory=str(tmp_path), versions=["standard"])
    paths = (path for package in PACKAGES for path in (CHECKOUT / package).rglob("*"))
    wanted = {path.relative_to(CHECKOUT).as_posix() for path in paths if path.suffix in SHIPPED}
    with zipfile.ZipFile(built) as wheel:
        names = set(wheel.namelist())
        (scripts,) = (name for name in names if name.endswith("entry_points.txt"))
        assert b"memtend = tui.main:main" in wheel.read(scripts)
    assert {"tui/app/app.tcss", "memtend/demo/stories/zh.txt"} <= wanted <= names
    assert {name.partition("/")[0] for name in names if ".dist-info/" not in name} == set(PACKAGES)
