"""No transcript and no query is fatal."""

import json
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memtend.conversations.calls import accesses_of
from memtend.conversations.service import Conversations
from memtend.search import search
from tests.conversations.transcripts import SCRIPTS, Claude

fuzz = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
ODD = ["", " ", "\0", "\ud800", "a.md", "user", "message", "/", "~/x.md", "0001-01-01T00:00:00", "{", "\n"]
TEXT = st.sampled_from(ODD) | st.text(max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "text", "id"]), inner)
    ),
    max_leaves=4,
)


def places(value):
    """Every (container, key) in a record."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [place for key in keys for place in [(value, key), *places(value[key])]]


@pytest.mark.parametrize("host", SCRIPTS)
@settings(fuzz, max_examples=25)
@given(
    changes=st.lists(st.tuples(st.integers(0, 10_000), VALUES), min_size=1, max_size=12), noise=st.binary()
)
def test_any_field_may_hold_anything(host, home, folder, changes, noise):
    folder.write("AGENTS.md", "- a rule\n")
    script = host(home, folder.root).user("hello").read("AGENTS.md").shell("cat a.md")
    script.edit("AGENTS.md", "", "- a rule", structuredPatch=[{"lines": ["+- a rule"]}]).reply("done")
    first, *rest = json.loads(json.dumps(script.records))
    spots = places(rest)
    for number, value in changes:
        container, key = spots[number % len(spots)]
        container[key] = value
    script.records = [first, *rest]
    damaged, script.records = script.lines() + noise + b"\n", []
    script.user("walrus").save().path.write_bytes(damaged + script.lines())
    project = folder.open()
    shutil.rmtree(project.private.cache, ignore_errors=True)
    conversations = project.service(Conversations)
    hits = search(project, "walrus", layers=["conversation"])
    assert conversations.problem == ""
    assert conversations.transcript(hits[0].ref).messages
    conversations.turn_for([("AGENTS.md", "a rule")])


@fuzz
@given(
    st.lists(st.sampled_from([*"'\"\\>|;&\n ", "cat", "tee", "cd", "echo", "a.md", "<<E", "\nE\n", "<<<"]))
)
def test_any_shell_command(pieces):
    assert all(access.path for access in accesses_of("Bash", {"command": " ".join(pieces)}))


@fuzz
@given(
    st.lists(
        TEXT | st.sampled_from([*'"*^-+#:()的月', "9", "NEAR", "缓存", "c++", "in may", "İ"]), max_size=8
    )
)
def test_any_query(home, folder, pieces):
    folder.write("AGENTS.md", "- İ 9 月的缓存 c++\n")
    if not (script := Claude(home, folder.root).user("İ 9 月的缓存 c++")).path.exists():
        script.save()
    project = folder.open()
    project.service(Conversations).refresh()
    # An expression that FTS5 refused would look like damage, and the index would be made again.
    project.service(Conversations).refresh = None
    for hit in search(project, "".join(pieces), layers=["memory", "conversation"], refresh=False):
        assert all(0 <= start < end <= len(hit.text) for start, end in hit.highlights)
