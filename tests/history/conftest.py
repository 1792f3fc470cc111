import pytest

from memtend.history.service import History


@pytest.fixture
def trace(folder):
    """The provenance of the entry, or innermost part, at `FILE:LINE`, as a new run of memtend finds it."""

    def find(address):
        project = folder.open()
        return project.service(History).provenance(project.store.find(address, part=True))

    return find


@pytest.fixture
def origin(trace):
    return lambda address: trace(address).origin.revision.commit


@pytest.fixture
def lost(folder):
    """The ids of what is lost, by text."""
    return lambda: {found["text"]: found["id"] for found in folder.run("lost", "--json").json["lost"]}
