from datetime import date

import pytest
import yaml

from memtend.edits.invalidate import plan_invalidate, plan_remove
from memtend.edits.writer import apply
from memtend.errors import RefusedError

NOTES = "memory/notes.md"
INDEX = "memory/MEMORY.md"
OLD_LOG = "memory/2020-01-02.md"
TODAY = date.today()
MARK = f"[INVALID {TODAY}: old]"


def invalid(folder):
    store = folder.open().store
    return [entry.title for entry in store.entries if store.invalidity(entry)]


# "@" is where the full mark goes, and "%" a bare one.
@pytest.mark.parametrize(
    ("marked", "line", "options", "removed"),
    [
        ("- a\n- @ b\n- c\n", 2, (), "- a\n- c\n"),
        ("- a\n- @ b", 2, (), "- a"),
        ("- [ ] @ a\n- b\n", 1, (), "- b\n"),
        ("- @ a\n  - % b\n\n  % c\n- d\n", 2, (), "- d\n"),
        ("- a\n  - @ b\n  - c\n", 2, ("--part",), "- a\n  - c\n"),
        ("Steps:\n1. @ a\n2. b\n", 2, (), "Steps:\n\n2. b\n"),
        ("- Steps\n  1. @ a\n  2. b\n", 2, ("--part",), "- Steps\n\n  2. b\n"),
        ("1. a\n2. @ b\n3. c\n", 2, (), "1. a\n3. c\n"),
        ("a\n\n@ b\nc\n\nd\n", 4, (), "a\n\nd\n"),
        ("a\n- @ b\n---\n", 2, (), "a\n\n---\n"),
        ("> @ a\n\nb\n", 1, (), "b\n"),
        ("**Problem**: a\n@ **Fix**: b\n", 2, ("--part",), "**Problem**: a\n"),
        ("| k |\n|---|\n| @ a |\n| b |\n", 3, (), "| k |\n|---|\n| b |\n"),
        ("- a\n@\n```\nb\n```\n", 3, (), "- a\n"),
        ("@ Run:\n```\nb\n```\n", 3, (), ""),
        ("a\n\n- @ b\n\n```\nc\n```\n", 3, (), "a\n\n```\nc\n```\n"),
        ("a\n@\n```\nb\n```\nc\n", 3, ("--part",), "a\n\nc\n"),
        ("a\n@\n<!-- b -->\nc\n", 2, (), "a\n\nc\n"),
    ],
)
def test_each_kind_is_marked_lifted_and_removed(folder, marked, line, options, removed):
    plain = marked.replace("@ ", "").replace("@\n", "").replace("% ", "")
    folder.write(NOTES, plain)
    entry = folder.open().store.find(f"{NOTES}:{line}", part=bool(options)).id
    assert folder.run("invalidate", f"{NOTES}:{line}", "--reason", "old", *options).status == 0
    assert folder.read(NOTES) == marked.replace("@", MARK).replace("%", "[INVALID]")
    assert folder.run("invalidate", entry, "--reason", "again").status == 3
    assert folder.run("revalidate", entry).status == 0
    assert folder.read(NOTES) == plain
    assert folder.run("invalidate", entry, "--reason", "old", "--remove").status == 0
    assert folder.read(NOTES) == removed


def test_a_clause_is_marked_in_the_files_language(folder):
    folder.write(NOTES, "- 约束：① 无单测 ② 只用工具 ③ 端口\n")
    project = folder.open()
    clause = project.store.entries[0].parts[1]
    assert plan_remove(project, [clause]).changes[0].after.decode() == "- 约束：① 无单测 ③ 端口\n"
    apply(project, plan_invalidate(project, [clause], "见 ①"))
    assert folder.read(NOTES) == f"- 约束：① 无单测 ② [已失效 {TODAY}：见 ①] 只用工具 ③ 端口\n"
    assert [part.mark is not None for part in project.store.entries[0].parts] == [False, True, False]


def test_a_reason_is_one_escaped_line(folder):
    folder.write(NOTES, "| k | v |\n|-|-|\n| a | b |\n")
    folder.run("invalidate", f"{NOTES}:3", "--reason", "x | [y](z)\n`w` \\")
    (row,) = folder.open().store.entries
    assert (row.mark.reason, row.text) == ("x | [y](z) `w` \\", "| a | b |")


def test_lifting_a_parent_leaves_a_parts_own_mark(folder):
    before = f"- a\n  - {MARK} b\n  - c\n"
    folder.write(NOTES, before)
    folder.run("invalidate", f"{NOTES}:1", "--reason", "all")
    folder.run("revalidate", f"{NOTES}:3", "--part")
    assert folder.read(NOTES) == before


@pytest.mark.parametrize(
    "description",
    ["description: It's a port", 'description: "a: b"', "description: >\n  folded\n  text", "x: y"],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_topic_is_marked_with_its_description_and_index_line(folder, description, line_end):
    folder.write(INDEX, "- [Port](port.md) — dev\n- Other\n")
    topic = f"---\nname: port\n{description}\n---\n\n# Port\n\nIt is 80.\n\nMore.\n"
    folder.write("memory/port.md", topic.replace("\n", line_end))
    before = folder.files()
    folder.run("invalidate", "port.md:1", "--reason", "it's [old]")
    front_matter = yaml.safe_load(folder.read("memory/port.md").split("---")[1])
    assert front_matter.get("description", "[INVALID").startswith("[INVALID")
    assert len(invalid(folder)) == 2
    assert "] It is 80." in folder.read("memory/port.md")
    folder.run("revalidate", "port.md:1")
    assert folder.files() == before
    folder.run("invalidate", "port.md:1", "--reason", "old", "--remove")
    assert folder.files() == {INDEX: b"- Other\n"}


def test_a_topic_whose_description_is_nested_can_be_marked(folder):
    folder.write(NOTES, "---\nname: n\nmetadata:\n  description: d\n---\nBody.\n")
    folder.run("invalidate", f"{NOTES}:1", "--reason", "old")
    assert invalid(folder) == ["d"]


def test_a_marked_index_line_leaves_its_document_unindexed(folder):
    folder.write(INDEX, "- [Notes](notes.md)\n")
    folder.write(NOTES, "- a\n")
    folder.run("invalidate", f"{INDEX}:1", "--reason", "old")
    assert [document.name for document in folder.open().store.unindexed] == [NOTES]


@pytest.mark.parametrize("log", ["# Day\n\n## Did it\n\n- a\n\n## Did it\n\n- b\n", "- Did it\n- Did it\n"])
def test_a_log_is_corrected_in_todays_and_never_edited(folder, log):
    folder.write(OLD_LOG, log)
    second = folder.open().store.entries[1].id
    assert folder.run("invalidate", second, "--reason", "old", "--remove").status == 3
    folder.run("invalidate", second, "--reason", "old")
    store = folder.open().store
    assert [store.invalidity(entry) is not None for entry in store.entries] == [False, True, False]
    assert folder.read(f"memory/{TODAY}.md").startswith("## " if "#" in log else f"- [{TODAY}] ")
    folder.run("revalidate", second)
    assert folder.files() == {OLD_LOG: log.encode()}


def test_an_older_correction_is_answered_by_a_reinstatement(folder):
    folder.write(OLD_LOG, "## Did it\n")
    entry = folder.open().store.entries[0].id
    folder.write("memory/2020-01-03.md", f"## Fix\nCorrects `2020-01-02.md#did-it` (entry {entry}): {MARK}\n")
    assert invalid(folder) == ["Did it"]
    folder.run("revalidate", entry)
    assert invalid(folder) == []


@pytest.mark.parametrize(
    ("theirs", "merged"),
    [
        ("- new\n- a\n- b\n- more\n", f"- new\n- {MARK} a\n- b\n- more\n"),
        ("- a\r\n- B\r\n", f"- {MARK} a\r\n- B\r\n"),
        ("- A\n- b\n", None),
        ("- a\n  - child\n- b\n", None),
    ],
)
def test_a_change_is_carried_over_others_edits_unless_they_touch_its_entry(folder, theirs, merged):
    folder.write(NOTES, "- a\n- b\n")
    project = folder.open()
    plan = plan_invalidate(project, project.store.entries[:1], "old")
    folder.write(NOTES, theirs)
    if merged:
        apply(project, plan)
    else:
        with pytest.raises(RefusedError):
            apply(project, plan)
    assert folder.read(NOTES) == (merged or theirs)
