import re
from dataclasses import fields

import pytest

from docs.generate import FOLDER, PAGES
from memtend.settings import Settings


@pytest.mark.parametrize("file", PAGES)
def test_generated_pages_are_current(file):
    assert (FOLDER / file).read_text(encoding="utf-8") == PAGES[file](), "run `make docs`"


@pytest.mark.parametrize(
    "page", [FOLDER.parent / "README.md", *sorted(FOLDER.glob("*.md"))], ids=lambda page: page.name
)
def test_links_and_pictures_exist(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_setting_is_documented():
    page = (FOLDER / "settings.md").read_text(encoding="utf-8")
    assert [field.name for field in fields(Settings) if f"`{field.name}`" not in page] == ["problems"]
