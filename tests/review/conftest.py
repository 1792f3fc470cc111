import pytest


@pytest.fixture
def check():
    """Runs `check` in a project, and returns the findings of one rule or kind."""

    def findings(project, wanted=None):
        found = project.run("check", "--json").json["findings"]
        return [finding for finding in found if wanted in (None, finding["rule"], finding["kind"])]

    return findings
