"""Which turn wrote an entry, and what is kept of it."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from memtend.conversations.service import Conversations
from memtend.errors import BadInputError
from tests.conversations.transcripts import Claude, WorkBuddy

FILE = "CLAUDE.md"
RULE = "Run the migration script before every deploy"
OTHER = "Keep the changelog in English"


def turn_for(folder, *texts, dates=()):
    conversations = folder.open().service(Conversations)
    conversations.refresh()
    return conversations.turn_for([(FILE, text) for text in texts], dates)


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda s: s.edit(FILE, f"- {RULE}", f"- {RULE}\n- {OTHER}"),
        lambda s: s.edit(FILE, f"- {RULE}", f"1. **{RULE[:17]}**\n   {RULE[18:]}\n2. {OTHER}"),
        lambda s: s.write(FILE, f"- {OTHER}\n- {RULE}", type="update", originalFile=f"- {RULE}\n"),
        lambda s: s.read(FILE, f"     1→# Rules\n     2→- {RULE}").write(FILE, f"- {OTHER}\n- {RULE}"),
    ],
)
def test_a_rewrite_around_an_entry_is_not_its_source(rewrite, home, folder):
    rewrite(Claude(home, folder.root).user("Add one")).save()
    assert turn_for(folder, RULE) is None
    assert turn_for(folder, OTHER).request == "Add one"


def test_the_first_writer_wins_over_later_rewrites(home, folder):
    WorkBuddy(home, folder.root, "old").user("first").edit(FILE, "", f"- {RULE}").save()
    WorkBuddy(home, folder.root, "new", "2026-09-09").user("tidy").write(FILE, f"- {OTHER}\n- {RULE}").save()
    assert turn_for(folder, RULE).request == "first"


def test_a_blind_overwrite_is_only_possible_and_history_can_rule_it_out(home, folder):
    WorkBuddy(home, folder.root).user("tidy").write(FILE, f"- {RULE}").save()
    assert turn_for(folder, RULE).confidence == "possible"
    assert turn_for(folder, RULE, dates=[datetime(2026, 8, 1, tzinfo=UTC)]) is None


def test_writing_a_log_on_its_day_is_likely(home, folder):
    name = f"memory/{datetime(2026, 9, 1, 12, tzinfo=UTC).astimezone().date()}.md"
    WorkBuddy(home, folder.root).user("work").write(name, f"## Deploy\n- {RULE}").save()
    conversations = folder.open().service(Conversations)
    conversations.refresh()
    assert conversations.turn_for([(name, f"## Deploy\n- {RULE}")]).confidence == "likely"


def test_creating_the_file_is_exact(home, folder):
    Claude(home, folder.root).user("begin").write(FILE, f"# Rules\n- {RULE}\n- 用 uv", type="create").save()
    assert turn_for(folder, RULE).confidence == turn_for(folder, "用 uv").confidence == "exact"
    assert turn_for(folder, "Rule") is None


def test_the_oldest_version_with_a_turn_is_named(home, folder):
    script = Claude(home, folder.root).user("note").edit(FILE, "", f"- {RULE}")
    script.user("condense").edit(FILE, f"- {RULE}", "- Migrate, then deploy").save()
    assert turn_for(folder, RULE, "Migrate, then deploy").request == "note"
    changed = turn_for(folder, "Typed by a person", "Migrate, then deploy")
    assert (changed.request, changed.version) == ("condense", 1)


def test_an_edit_of_a_few_characters(home, folder):
    WorkBuddy(home, folder.root).user("move the port").edit(FILE, "8080", "9090").save()
    assert turn_for(folder, "Dev server port: 8080", "Dev server port: 9090").confidence == "likely"
    assert turn_for(folder, "The proxy has listened on 9090 for years") is None


def test_a_touched_up_line_is_possible_but_another_number_is_another_fact(home, folder):
    Claude(home, folder.root).user("note").edit(FILE, "", "- The dev server listens on port 8080").save()
    assert turn_for(folder, "The dev server listens on port 8080!").confidence == "possible"
    assert turn_for(folder, "The dev server listens on port 8081") is None


def test_a_write_through_a_link_counts_for_the_real_file(home, folder):
    folder.write("AGENTS.md", f"- {RULE}\n")
    (folder.root / FILE).symlink_to("AGENTS.md")
    Claude(home, folder.root).user("note").edit(FILE, "", f"- {RULE}").save()
    conversations = folder.open().service(Conversations)
    conversations.refresh()
    assert conversations.turn_for([("AGENTS.md", RULE)])


def test_a_file_that_becomes_memory_later(home, folder):
    folder.write("docs/style.md", f"- {RULE}\n")
    Claude(home, folder.root).user("note").edit("docs/style.md", "", f"- {RULE}").save()
    turn_for(folder, RULE)
    folder.write(FILE, "@docs/style.md\n")
    conversations = folder.open().service(Conversations)
    conversations.refresh()
    assert conversations.turn_for([("docs/style.md", RULE)])


def test_an_excerpt_outlives_the_transcript_and_the_cache(home, folder):
    folder.write(FILE, f"- {RULE}\n")
    first = Claude(home, folder.root).user("note it, password: Tr0ub4dor9 " + "and so on " * 500)
    first.edit(FILE, "", f"- {RULE}").save()
    WorkBuddy(home, folder.root, "later", "2026-09-20").user("tidy").write(FILE, f"- {RULE}").save()
    project = folder.open()
    project.service(Conversations).refresh()
    first.path.unlink()
    shutil.rmtree(project.private.cache)

    turn = turn_for(folder, RULE)
    assert (turn.ref, turn.available, turn.model) == ("claude:s1#1", False, "claude-sonnet-5")
    assert turn.request.startswith("note it, password: •") and len(turn.request) <= 400
    transcript = project.service(Conversations).transcript(turn.ref)
    assert (transcript.available, transcript.messages[0].text) == (False, turn.request)
    with pytest.raises(BadInputError):
        project.service(Conversations).transcript("claude:s1#9")


def test_version_1_of_the_kept_file_opens(home, folder):
    fixture = Path(__file__).parents[1] / "fixtures/formats/v1/conversations"
    shutil.copytree(fixture, folder.open().private.folder)
    turn = turn_for(folder, RULE)
    assert (turn.agent, turn.request, turn.available) == ("Claude Code", "Remember to migrate first", False)
    Claude(home, folder.root, "other").user("the word is swordfish").save()
    conversations = folder.open().service(Conversations)
    conversations.refresh()
    assert conversations.transcript("claude:other#1").title == "the word is ••••••"
